import pytest
from claim_kit import assert_sound, preset_settings


def test_the_verdict():
    assert_sound("theorem_20", "holds")


@pytest.mark.parametrize("changes", [{"sizes": [9]}, {"inputs": 60, "atoms": 60, "sizes": [10]}])
def test_designs_that_cannot_be_enumerated_are_refused(changes):
    settings = preset_settings("theorem_20", "quick")
    with pytest.raises(ValueError, match="sizes"):
        settings.model_validate(settings.model_dump() | changes)
