import pytest
from claim_kit import assert_corruption_shows, assert_sound, preset_settings


def test_the_verdict():
    assert_sound("theorem_20", "holds")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("exact_values", "designs", ["best_lower", "best_upper"], 0.6),
        ("supremum_is_solved", "floors", ["floor_lower"], 0.99),
        ("supremum_matters", "floors", ["floor_uniform"], 2.0),
        ("noisy_complexity", "noisy", ["lower", "upper"], 0.4),
        ("noisy_risk", "noisy", ["two_point", "ridge"], 0.1),
        ("lemma_33", "bases", ["hardest_eigenfunctions"], 0.8),
        ("lemma_34", "bases", ["root_nth"], 0.3),
        ("lemma_34_is_exact", "bases", ["root_next"], 1.01),
    ],
)
def test_each_check_can_turn(check, group, columns, factor):
    assert_corruption_shows("theorem_20", check, group, columns, factor)


@pytest.mark.parametrize("changes", [{"sizes": [9]}, {"inputs": 60, "atoms": 60, "sizes": [10]}])
def test_designs_that_cannot_be_enumerated_are_refused(changes):
    settings = preset_settings("theorem_20", "quick")
    with pytest.raises(ValueError, match="sizes"):
        settings.model_validate(settings.model_dump() | changes)
