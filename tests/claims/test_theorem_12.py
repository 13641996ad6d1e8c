import math

import pytest
from claim_kit import (
    assert_corruption_shows,
    assert_sound,
    checks_of,
    preset_settings,
    quick_results,
)

from rfdual.claims.theorem_12.plan import jobs
from rfdual.finite.problem import Problem
from rfdual.pipeline.evaluate import evaluate
from rfdual.protocol.check import verdict

ENDS = ["lower", "upper"]
IDENTITIES = ["part_1", "part_2", "part_3", "case_1_rkhs", "case_1_barron", "case_2", "case_3"]


def test_the_claim_holds():
    assert_sound("theorem_12", "holds")


@pytest.mark.parametrize("side", ["estimation", "approximation"])
@pytest.mark.parametrize("check", [*IDENTITIES, "remark_13", "brackets_meet"])
def test_a_side_that_is_off_in_the_fourth_digit_shows(check, side):
    assert_corruption_shows("theorem_12", check, side, ENDS, 0.999)


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("refined", "refined_approximation", ENDS, 1.0001),
        ("refinement_settles", "refined_approximation", ENDS, 1.1),
        ("refinement_limit", "refined_estimation", ["limit"], 1.1),
        ("remark_13_limit", "refined_estimation", ENDS, 0.99),
        ("witnesses", "approximation", ["rechecked"], 0.999),
    ],
)
def test_corrupted_data_show(check, group, columns, factor):
    assert_corruption_shows("theorem_12", check, group, columns, factor)


def test_open_brackets_establish_no_identity():
    results = quick_results("theorem_12")
    results["estimation"]["upper"] *= 1.2
    results["estimation"][["closed", "exhaustive"]] = False
    assert verdict(checks_of("theorem_12", results)) == "undecided"


def test_a_duality_gap_fails_the_claim(monkeypatch):
    results, costs = quick_results("theorem_12"), Problem.costs
    monkeypatch.setattr(Problem, "costs", lambda s, g, c: costs(s, g, c) * (1 + (s.p != 2) / 100))
    groups = jobs(preset_settings("theorem_12", "quick"))
    results |= evaluate({side: groups[side][:1] for side in ("estimation", "approximation")}, 0)
    checks = checks_of("theorem_12", results)
    assert {"part_1", "part_2", "part_3"} <= {c.name for c in checks if c.status == "violated"}
    assert verdict(checks) == "fails"


def test_step_densities_reach_their_closed_form():
    rows = quick_results("theorem_12")["refined_estimation"].query("family == 'parabola'")
    assert len(rows) > 1
    for cells, lower in zip(rows["number"], rows["lower"], strict=True):
        assert math.isclose(lower, (1 - 1 / cells) ** 2 / 2, rel_tol=1e-6)


def test_the_sides_share_nothing_but_the_sample():
    groups = jobs(preset_settings("theorem_12", "quick"))
    for name, members in groups.items():
        for job in members:
            assert job.stage == ("complexity" if "estimation" in name else "approximation")
            assert [source.stage for source in job.inputs.values()] == ["sample"]
