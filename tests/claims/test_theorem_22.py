import pytest
from claim_kit import assert_sound, checks_of, quick_results

from rfdual.protocol.check import verdict


def found(name, results):
    (check,) = (c for c in checks_of("theorem_22", results) if c.name == name)
    return check


def test_the_claim_holds():
    assert_sound("theorem_22", "holds")


@pytest.mark.parametrize(
    ("group", "printed", "predicted"),
    [
        ("projections", "residual_printed", "beyond"),
        ("projections", "norm_printed", "count_printed"),
        ("step", "beyond", "tail"),
    ],
)
def test_a_counterexample_that_vanishes_leaves_the_claim_undecided(group, printed, predicted):
    results = quick_results("theorem_22")
    results[group][printed] = results[group][predicted]
    assert verdict(checks_of("theorem_22", results)) == "undecided"


def test_lemma_36_by_hand_on_the_ordinary_sphere():
    rows = quick_results("theorem_22")["projections"].query("dim == 3").set_index("degree")
    assert rows.loc[1, ["residual", "residual_printed"]].tolist() == pytest.approx([1 / 48, 1 / 12])
    assert rows.loc[3, ["norm_printed", "count_printed"]].tolist() == pytest.approx([8, 15])


def test_the_step_of_lemma_37_fails_by_these_factors():
    excess = (
        quick_results("theorem_22")["step"].set_index(["kernel", "degree"]).eval("beyond / tail")
    )
    assert [excess["relu", 3], excess["sigmoid", 4]] == pytest.approx([2.4, 2.1e3], rel=0.03)


def test_the_main_check_alone_refuses_the_zero_estimator_and_an_oracle():
    results = quick_results("theorem_22")
    for error in (results["fits"]["zero_error"], 0.0):
        results["fits"]["ball_uniform"] = error
        assert found("ball_error", results).status == "violated"


def test_a_fit_inside_the_ball_can_break_the_explicit_bound():
    results = quick_results("theorem_22")
    hidden = results["hidden"]
    hidden["lower"] = hidden["upper"] = hidden["trivial"]
    assert found("uniform_error", results).status != "holds"


@pytest.mark.parametrize(
    ("check", "group", "bound", "trivial"),
    [
        ("ball_error", "fits", "complexity", "zero_error"),
        ("covariance", "gaps", "covariance_bound", "top_eigenvalue"),
        ("lemma_38", "gaps", "bound", "trivial"),
        ("uniform_error", "hidden", "explicit_bound", "trivial"),
    ],
)
def test_vacuous_cases_are_not_counted(check, group, bound, trivial):
    results = quick_results("theorem_22")
    results[group][bound] = results[group][trivial]
    assert (found(check, results).status, found(check, results).cases) == ("undecided", 0)
