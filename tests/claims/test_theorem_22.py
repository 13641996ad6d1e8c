import io

import pandas as pd
import pytest
from claim_kit import assert_sound, checks_of, conclusion, quick_results
from figure_kit import claim_figures, drawn_texts
from matplotlib.figure import Figure

from rfdual.claims.registry import get_claim
from rfdual.claims.theorem_22.figure import ridge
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


def test_the_limit_on_the_sphere_refuses_predicting_zero():
    results = quick_results("theorem_22")
    results["fits"]["ball_uniform"] = results["fits"]["zero_error"]
    assert found("ball_error", results).status == "violated"


def test_tuned_ridge_does_not_lose_in_high_dimension():
    """With the penalty ς²/n alone, its error here is about twice the ball's."""
    rows = quick_results("theorem_22")["fits"].query("kernel == 'relu' and dim == 30")
    assert rows["ridge_uniform"].mean() < 1.2 * rows["ball_uniform"].mean()


def test_the_theorem_has_many_cases_and_predicting_zero_fails_it():
    results = quick_results("theorem_22")
    assert found("uniform_error", results).cases >= 30
    circle = results["circle"]
    circle["ball_uniform"] = circle["ball_upper"] = circle["zero_error"]
    assert found("uniform_error", results).status == "violated"


def test_the_leading_panel_follows_the_users_choice_without_titles():
    claim = get_claim("theorem_22")
    table = pd.read_csv(io.StringIO(conclusion(claim.id, quick_results(claim.id))[0]))
    figure = claim_figures(claim, table, titles=False, kernel="sigmoid")[claim.id]
    texts = [text.get_text() for text, _ in drawn_texts(figure) if text.axes is figure.axes[0]]
    assert figure.axes[0].get_title() == "sigmoid, $d$ = 2"
    assert not [text for text in texts if "n^{" in text]  # ReLU's powers are not borrowed


@pytest.mark.parametrize(
    ("check", "group", "bound"),
    [
        ("uniform_error", "circle_bounds", "explicit_bound"),
        ("ball_error", "bounds", "complexity"),
        ("lemma_38", "gaps", "bound"),
    ],
)
def test_vacuous_cases_are_not_counted(check, group, bound):
    results = quick_results("theorem_22")
    results[group][bound] = 1.0  # above the error of predicting 0
    assert (found(check, results).status, found(check, results).cases) == ("undecided", 0)


def test_the_ridge_panel_leaves_out_no_kernel_on_the_circle():
    case = {"experiment": "rivals", "quantity": "ridge_over_ball", "dim": 2, "n": 100}
    values = dict.fromkeys(("mean", "min", "ci_low", "ci_high"), 1.0)
    table = pd.DataFrame([case | values | {"kernel": f"k{index}"} for index in range(8)])
    ridge(ax := Figure().add_subplot(), table)
    assert len(ax.get_legend().get_texts()) == 8
