import pytest
from claim_kit import assert_corruption_shows, assert_sound


def test_the_verdict():
    assert_sound("lemma_07", "holds_corrected")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("kernel_is_rebuilt", "finite", ["error"], 1e8),
        ("norms_agree", "finite", ["rkhs"], 1.001),
        ("spectra_agree", "finite", ["dual"], 1.001),
        ("series_converges", "sphere", ["left_out"], 1.001),
        ("any_measure", "finite", ["error"], 0.0),
    ],
)
def test_each_check_can_turn(check, group, columns, factor):
    assert_corruption_shows("lemma_07", check, group, columns, factor)
