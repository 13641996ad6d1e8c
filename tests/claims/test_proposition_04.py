import pytest
from claim_kit import assert_corruption_shows, assert_sound


def test_the_verdict():
    assert_sound("proposition_04", "holds_corrected")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("minimax_bound", "constants", ["lower", "upper"], 1.5),
        ("minimax_is_exact", "constants", ["risk_upper"], 1.02),
        ("constant_one", "constants", ["risk_lower", "risk_upper"], 2.2),
        ("ridge_bound", "ridge", ["hard_target", "worst_target"], 0.4),
    ],
)
def test_each_check_can_turn(check, group, columns, factor):
    assert_corruption_shows("proposition_04", check, group, columns, factor)
