import pytest
from claim_kit import assert_corruption_shows, assert_sound, checks_of, quick_results

from rfdual.protocol.check import verdict


def test_the_claim_holds_with_lemma_36_corrected():
    assert_sound("theorem_22", "holds_corrected")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("in_ball", "fits", ["norm"], 1.01),
        ("training_error", "fits", ["training_error"], 30.0),
        ("covariance", "fits", ["covariance_bound"], 1e-5),
        ("pointwise", "pointwise", ["bound"], 0.5),
        ("uniform_error", "fits", ["explicit_bound"], 0.01),
        ("equation_9", "fits", ["computed_bound"], 0.2),
        ("equation_35", "rate", ["exponent"], 1.05),
        ("lemma_36_residual", "projections", ["residual"], 1.0001),
        ("lemma_36_norm", "projections", ["count"], 1.0001),
    ],
)
def test_corruption_shows(check, group, columns, factor):
    assert_corruption_shows("theorem_22", check, group, columns, factor)


@pytest.mark.parametrize(
    ("printed", "predicted"), [("residual_printed", "tail"), ("norm_printed", "count_printed")]
)
def test_a_counterexample_that_vanishes_leaves_the_claim_undecided(printed, predicted):
    results = quick_results("theorem_22")
    results["projections"][printed] = results["projections"][predicted]
    assert verdict(checks_of("theorem_22", results)) == "undecided"


def test_lemma_36_by_hand_on_the_ordinary_sphere():
    rows = quick_results("theorem_22")["projections"].query("dim == 3").set_index("degree")
    assert rows.loc[1, ["residual", "residual_printed"]].tolist() == pytest.approx([1 / 48, 1 / 12])
    assert rows.loc[3, ["norm_printed", "count_printed"]].tolist() == pytest.approx([8, 15])
