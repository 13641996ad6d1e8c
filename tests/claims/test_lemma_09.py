import pytest
from claim_kit import assert_sound, preset_settings

from rfdual.claims.lemma_09.plan import Lemma09Settings


def test_the_claim_holds():
    assert_sound("lemma_09", "holds")


def test_too_few_samples_to_find_a_neuron_are_refused():
    settings = preset_settings("lemma_09", "quick").model_dump() | {"sizes": [20]}
    with pytest.raises(ValueError, match="at least 5 times"):
        Lemma09Settings.model_validate(settings)
