import pytest
from claim_kit import (
    assert_corruption_shows,
    assert_sound,
    checks_of,
    preset_settings,
    quick_results,
)

from rfdual.claims.theorem_22.plan import jobs
from rfdual.pipeline.evaluate import evaluate
from rfdual.protocol.check import verdict


def test_the_claim_holds_with_lemma_36_corrected():
    assert_sound("theorem_22", "holds_corrected")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("in_ball", "fits", ["norm"], 1.01),
        ("training_error", "fits", ["training_error"], 100.0),
        ("covariance", "fits", ["covariance_lower", "covariance_upper"], 1e12),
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


def test_a_fit_inside_the_ball_can_break_the_uniform_bound():
    results = quick_results("theorem_22")
    fits = results["fits"]
    fits["error_lower"] = fits["error_upper"] = fits["ball_error"]
    assert (fits["ball_error"] < fits["trivial"]).all()
    status = {c.name: c.status for c in checks_of("theorem_22", results)}
    assert status["in_ball"] == "holds" != status["uniform_error"]


@pytest.mark.parametrize(
    ("check", "bound", "trivial"),
    [
        ("training_error", "training_bound", "trivial"),
        ("covariance", "covariance_bound", "top_eigenvalue"),
        ("uniform_error", "explicit_bound", "ball_error"),
    ],
)
def test_vacuous_cases_are_not_counted(check, bound, trivial):
    results = quick_results("theorem_22")
    results["fits"][bound] = results["fits"][trivial]
    (found,) = (c for c in checks_of("theorem_22", results) if c.name == check)
    assert (found.status, found.cases) == ("undecided", 0)


def test_cancelling_coefficients_leave_equation_9_undecided_and_not_violated():
    changes = {"dims": [2], "sizes": [50], "noise": 1e-3}
    errors = jobs(preset_settings("theorem_22", "quick").model_copy(update=changes))["fits"]
    results = quick_results("theorem_22") | evaluate({"fits": errors}, seed=0)
    (found,) = (c for c in checks_of("theorem_22", results) if c.name == "equation_9")
    assert found.status == "undecided"
