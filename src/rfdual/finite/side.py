"""One side of the duality as a function of the direction w, with the best direction so far."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np

from rfdual.finite.hilbert import HilbertSide
from rfdual.finite.problem import Problem
from rfdual.finite.screening import screen
from rfdual.finite.vectors import norm, norming, norms, unseen_part
from rfdual.norms import Array, conjugate

Program = Callable[[Array, int], tuple[Array, Array]]
ProgramType = Callable[[Array, float, float, float], Program]


def program_budget(observed: int, atoms: int) -> int:
    """How many convex programs one call may solve: fewer as each gets dearer."""
    return 10**9 // ((atoms + 50) * (observed + 50) ** 2)


@dataclass(frozen=True)
class Trial:
    """A direction w, a feasible u and coefficients c; the value of w lies between their values."""

    w: Array
    u: Array
    c: Array
    lower: float
    upper: float


class Side:
    """Values directions by one side's own solvers, within a budget of convex programs."""

    def __init__(
        self,
        problem: Problem,
        hilbert: type[HilbertSide],
        program: ProgramType,
        max_programs: int | None,
        max_iterations: int,
    ) -> None:
        if max_programs is None:
            max_programs = program_budget(*problem.sensors.shape)
        for name, count in ("max_programs", max_programs), ("max_iterations", max_iterations):
            if not isinstance(count, Integral) or count < 0:
                raise ValueError(f"{name} must be an integer >= 0, got {count!r}")
        self.problem, self.programs_left = problem, max_programs
        self._program_type, self._max_iterations = program, max_iterations
        self.is_hilbert = problem.p == 2 and (problem.r == 2 or problem.eps == 0)

        # Diagonal scalings under which Euclidean balls contain both constraints' balls.
        model = problem.model
        self.atom_scaling = model.pi[problem.atoms] ** max(0.5 - 1 / problem.p, 0.0)
        self._sensor_scaling = model.nu[problem.observed] ** max(0.5 - 1 / problem.r, 0.0)
        sensors = problem.sensors * self._sensor_scaling[:, None]
        rows = sensors if problem.eps > 0 else problem.basis
        self.relaxation = hilbert(rows / self.atom_scaling, problem.eps)
        """This side for p = r = 2, on a feasible set that contains the problem's."""

        (inputs, atoms), observed = problem.targets.shape, len(problem.sensors)
        self.best = Trial(np.zeros(inputs), np.zeros(atoms), np.zeros(observed), 0.0, 0.0)

    @property
    def exhausted(self) -> bool:
        """Whether further directions would be valued by the relaxation alone."""
        return not self.is_hilbert and self.programs_left <= 0

    def bounds(self, g: Array) -> Array:
        """Upper bounds for the (k, atoms) functionals g, at no cost in programs."""
        relaxed = self.problem.costs(g, self._relaxed(g)[1])
        if self.is_hilbert:
            return np.minimum(relaxed, norms(g, 2))
        return np.minimum(relaxed, screen(self.problem, g))

    def evaluate(self, w: Array) -> Trial:
        """Bracket the value of a direction with |w|_q' <= 1, and remember it if it is the best."""
        problem = self.problem
        g = w @ problem.targets
        if len(problem.basis) == 0:  # the observations say nothing
            u, c = norming(g, conjugate(problem.p)), np.zeros(len(problem.sensors))
        elif self.is_hilbert or self.exhausted:
            u, c = (rows[0] for rows in self._relaxed(g[None]))
        else:
            u, c = self._solved(g)
        u = problem.feasible(u, g)
        fits = np.array([c, np.zeros_like(c)])
        costs = problem.costs(g, fits)
        trial = Trial(w, u, fits[costs.argmin()], float(g @ u), float(costs.min()))
        if trial.lower > self.best.lower:
            self.best = trial
        return trial

    def _relaxed(self, g: Array) -> tuple[Array, Array]:
        u, c = self.relaxation.solve(g / self.atom_scaling)
        fit = c * self._sensor_scaling if self.problem.eps > 0 else c @ self.problem.from_basis
        return u / self.atom_scaling, fit

    def _solved(self, g: Array) -> tuple[Array, Array]:
        problem = self.problem
        self.programs_left -= 1
        # With exact observations only the unseen part of g counts, and it may be tiny.
        part = g if problem.eps > 0 else unseen_part(g, problem.basis)
        size = norm(part, conjugate(problem.p)) or 1.0
        u, c = self._program(part / size, self._max_iterations)
        if problem.eps > 0:
            return u, c * size / self._sensor_size
        return u, (c * size + g @ problem.basis.T) @ problem.from_basis

    @cached_property
    def _sensor_size(self) -> float:
        """A bound on |S u|_r over the ball: a larger eps leaves the constraint idle."""
        problem = self.problem
        return norm(norms(problem.sensors, conjugate(problem.p)), problem.r)

    @cached_property
    def _program(self) -> Program:
        problem = self.problem
        if problem.eps == 0:
            return self._program_type(problem.basis, problem.p, problem.r, 0.0)
        size = self._sensor_size
        eps = min(problem.eps / size, 2.0)
        return self._program_type(problem.sensors / size, problem.p, problem.r, eps)
