import math

import pytest
from claim_kit import assert_sound, checks_of, preset_settings, quick_results

from rfdual.claims.theorem_14.plan import jobs
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.finite.problem import Problem
from rfdual.finite.search import EXHAUSTIVE
from rfdual.finite.vectors import norms
from rfdual.norms import conjugate
from rfdual.pipeline.evaluate import evaluate
from rfdual.protocol.check import verdict

ENDS = ["lower", "upper"]


def test_the_claim_holds_since_its_corrections_are_slips():
    assert_sound("theorem_14", "holds")


def test_a_theorem_with_too_high_a_penalty_fails(monkeypatch):
    results, costs = quick_results("theorem_14"), Problem.costs

    def dearer(problem, g, c, *sensors):
        extra = 0.5 * problem.eps * norms(c, conjugate(problem.r))
        return costs(problem, g, c, *sensors) + (problem.p != 2) * extra

    monkeypatch.setattr(Problem, "costs", dearer)
    groups = jobs(preset_settings("theorem_14", "quick").model_copy(update={"inner_qs": []}))
    results |= evaluate({side: groups[side] for side in ("estimation", "approximation")}, 0)
    checks = checks_of("theorem_14", results)
    assert {c.name: c.status for c in checks}["brackets_meet"] == "holds"
    assert verdict(checks) == "fails"


def test_a_wide_open_bracket_leaves_the_claim_undecided():
    results = quick_results("theorem_14")
    rows = results["approximation"]
    searched = rows.index[~rows["exhaustive"]][0]
    rows.loc[searched, ["upper", "closed"]] = 1.6 * rows.loc[searched, "upper"], False
    checks = checks_of("theorem_14", results)
    assert [c.name for c in checks if c.status != c.expected] == ["brackets_narrow"]
    assert verdict(checks) == "undecided"


@pytest.mark.parametrize("q", [1, math.inf])
def test_a_search_that_runs_out_of_programs_is_not_exhaustive(q):
    model = FiniteModel([[1, 2, 0], [0, 1, 3], [2, 1, 1]], nu=[1, 0, 0])
    assert i_complexity(model, 1.5, q).method in EXHAUSTIVE
    assert i_complexity(model, 1.5, q, max_programs=0).method not in EXHAUSTIVE


@pytest.mark.parametrize(
    ("check", "form"), [("displayed_sum", "displayed"), ("displayed_exponent", "rescaled")]
)
def test_a_counterexample_that_vanishes_leaves_the_claim_undecided(check, form):
    results = quick_results("theorem_14")
    rows = results["example_approximation"]
    rows.loc[rows["form"] == form, ENDS] = rows.loc[rows["form"] == "theorem", ENDS].to_numpy()
    checks = checks_of("theorem_14", results)
    assert [c.name for c in checks if c.status != c.expected] == [check]
    assert verdict(checks) == "undecided"


@pytest.mark.parametrize(
    ("family", "form", "value"),
    [
        ("constant", "theorem", 0.5),
        ("constant", "displayed", 0.25),
        ("spike", "theorem", 0.5),
        ("spike", "rescaled", math.sqrt(0.5)),
    ],
)
def test_the_examples_have_their_closed_forms(family, form, value):
    rows = quick_results("theorem_14")["example_approximation"].set_index(["family", "form", "eps"])
    assert rows.loc[(family, form, 0.5), "lower"] == pytest.approx(value, rel=1e-6)
