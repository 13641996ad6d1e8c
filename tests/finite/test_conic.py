"""A breakdown of the cone solver leaves no bracket open."""

# ruff: noqa: E501

import cvxpy as cp
import pytest

from rfdual import FiniteModel, approximation_error, i_complexity

# GELU neurons on which Clarabel's usual steps break down, at the setting below.
PHI = [
    [-0.03823353506981322, -0.14388791747655907, -0.09273648799157169, -0.12294167144701046, 0.6267228419532238],
    [-0.1557859233109502, -0.16796992806975292, 0.16159238971253084, -0.12151228799301142, 0.8305943467341814],
    [0.7795033595726117, 0.4886360496398597, -0.16957837219213392, 0.20006422034465032, -0.12266714247235554],
    [0.04120542501998431, -0.05964972723034368, -0.1628951844305943, -0.1639747003811513, -0.16651629605147394],
]  # fmt: skip
RHO = [0.13398344289443354, 0.11916399327358494, 0.42000431696001744, 0.32684824687196395]
PI = [0.1704933157013062, 0.21390033483418924, 0.167384966399268, 0.11415481043321722, 0.3340665726320194]  # fmt: skip
MODEL, SETTING = FiniteModel(PHI, RHO, PI, RHO), (1.2, 1, 1.5, 0.8)


def assert_both_sides_close():
    left, right = i_complexity(MODEL, *SETTING), approximation_error(MODEL, *SETTING)
    assert left.closed and right.closed
    assert left.lower == pytest.approx(right.upper, rel=2e-6)


def test_a_model_on_which_the_solver_breaks_down():
    assert_both_sides_close()


def test_every_first_attempt_may_break_down(monkeypatch):
    solve, tried = cp.Problem.solve, []

    def fail_first(program, **options):
        tried.append(options["max_step_fraction"])
        if len(tried) % 2:
            raise cp.SolverError
        return solve(program, **options)

    monkeypatch.setattr(cp.Problem, "solve", fail_first)
    assert_both_sides_close()
    assert tried[1] < tried[0]
