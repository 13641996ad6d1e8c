import pytest
from claim_kit import assert_corruption_shows, assert_sound, quick_results


def test_the_claim_holds():
    assert_sound("corollary_24", "holds")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("tail_law", "constants", ["least"], 0.9),
        ("exponent_is_attained", "constants", ["far"], 1 + 1e-6),
        ("noiseless", "noiseless", ["attained", "upper"], 0.1),
        ("noisy_minimax", "noisy", ["population_lower", "population_upper"], 1e-3),
        ("noisy_risk", "noisy", ["risk"], 1e-3),
    ],
)
def test_corruption_shows(check, group, columns, factor):
    assert_corruption_shows("corollary_24", check, group, columns, factor)


def test_part_2_meets_both_branches_of_its_minimum():
    rows = quick_results("corollary_24")["noisy"]
    assert set(rows["noise"] > 1) == {False, True}
