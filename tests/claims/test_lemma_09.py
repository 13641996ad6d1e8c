import pytest
from claim_kit import assert_corruption_shows, assert_sound, preset_settings

from rfdual.claims.lemma_09.plan import Lemma09Settings


def test_the_claim_holds():
    assert_sound("lemma_09", "holds")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("own_distribution_attains", "norms", ["lower", "upper"], 1.001),
        ("no_distribution_gives_less", "norms", ["lower", "upper"], 0.999),
        ("best_kernel_attains", "norms", ["barron_lower", "barron_upper"], 0.999),
        ("f1_is_barron", "norms", ["lower", "upper"], 1.001),
        ("fixed_features_meet_the_floor", "spans", ["hardest", "hardest_upper"], 0.5),
        ("network_passes_the_floor", "fits", ["network_noiseless"], 1e6),
    ],
)
def test_corruption_shows(check, group, columns, factor):
    assert_corruption_shows("lemma_09", check, group, columns, factor)


def test_too_few_samples_to_find_a_neuron_are_refused():
    settings = preset_settings("lemma_09", "quick").model_dump() | {"sizes": [20]}
    with pytest.raises(ValueError, match="at least 5 times"):
        Lemma09Settings.model_validate(settings)
