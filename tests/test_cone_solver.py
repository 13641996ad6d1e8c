"""Every caller of Clarabel survives a breakdown, and none starts threads."""

import os
import subprocess
import sys

import cvxpy as cp
import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from rfdual import FiniteModel, function_norm, solve_lp_ball
from rfdual.claims.lemma_09.experiments import _best_kernel
from rfdual.claims.theorem_20.experiments.spectral_floor import spectral_floor
from rfdual.cone_solver import solve_cones

PHI = np.random.default_rng(0).normal(size=(4, 7))
VALUES = PHI.sum(axis=1)
CALLERS = {
    "finite": lambda: function_norm(FiniteModel(PHI), VALUES, 3).upper,
    "lp fit": lambda: solve_lp_ball(PHI, VALUES, 3, 0.5).objective,
    "lemma 9": lambda: _best_kernel(PHI, VALUES),
    "theorem 20": lambda: spectral_floor(FiniteModel(PHI), 2).upper,
}


def break_down(monkeypatch, above):
    solve = cp.Problem.solve

    def fragile(program, **options):
        if options["max_step_fraction"] > above:
            raise cp.SolverError
        return solve(program, **options)

    monkeypatch.setattr(cp.Problem, "solve", fragile)


@pytest.mark.parametrize("caller", CALLERS)
def test_shorter_steps_follow_a_breakdown(caller, monkeypatch):
    expected = CALLERS[caller]()
    break_down(monkeypatch, above=0.95)
    assert CALLERS[caller]() == pytest.approx(expected, abs=1e-4)


def test_a_second_breakdown_is_reported(monkeypatch):
    break_down(monkeypatch, above=0)
    assert not function_norm(FiniteModel(PHI), VALUES, 3).closed
    with pytest.warns(ConvergenceWarning):
        CALLERS["lp fit"]()
    for caller in ("lemma 9", "theorem 20"):
        with pytest.raises(ValueError, match="found no solution"):
            CALLERS[caller]()


def test_an_infeasible_program_has_no_point():
    x = cp.Variable()
    assert not solve_cones(cp.Problem(cp.Minimize(x), [x >= 1, x <= 0]), 1e-8)


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_a_large_program_starts_no_threads():
    script = """
import os, numpy as np
from rfdual.claims.lemma_09.experiments import _best_kernel
phi = np.random.default_rng(0).normal(size=(30, 120))
before = len(os.listdir("/proc/self/task"))
_best_kernel(phi, phi.sum(axis=1))
assert len(os.listdir("/proc/self/task")) == before
"""
    environment = os.environ | {"OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "2"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0
