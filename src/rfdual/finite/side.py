"""One side of the duality as a function of the direction w, with the best direction so far."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from rfdual.arrays import as_count
from rfdual.finite.hilbert import HilbertSide, top_singular_pair
from rfdual.finite.model import iteration_limit
from rfdual.finite.problem import Problem
from rfdual.finite.screening import screen
from rfdual.finite.vectors import by_blocks, norm, norming, norms, unseen_part
from rfdual.norms import Array, conjugate

ACCURATE = 1e-7
SMALL_EPS = 1e-3
MAX_FITTED = 5e7  # functionals times sensors, past which no fit is written out for each
NEWTON_LEAST_ENTRIES = 20_000  # of the sensors; on fewer, a compiled cone program is as fast
NEWTON_EXPONENTS = (1.04, 26.0)  # nearer to 1 or inf, one side needs hundreds of steps
NEWTON_COST = 1 / 16  # in cone programs

Progress = Callable[[str, float], None]
Program = Callable[[Array, int], tuple[Array, Array]]


class Solvers(NamedTuple):
    """The methods by which one side solves its own program."""

    hilbert: type[HilbertSide]
    newton: Callable[[Array, float, Array, int], tuple[Array, Array]]
    cones: Callable[[Array, float, float, float], Program]


def program_budget(observed: int, atoms: int) -> float:
    """How many cone programs one call may solve: fewer as each takes longer."""
    return 10**9 / ((atoms + 50) * (observed + 50) ** 2)


@dataclass(frozen=True)
class Trial:
    """A direction w, a feasible u and coefficients c; the value of w lies between their values."""

    w: Array
    u: Array
    c: Array
    lower: float
    upper: float


class Side:
    """Evaluates directions w with one side's solvers, within a budget of convex programs."""

    def __init__(
        self,
        problem: Problem,
        solvers: Solvers,
        max_programs: int | None,
        max_iter: int | None,
        progress: Progress | None,
    ) -> None:
        if max_programs is None:
            self._budget = program_budget(*problem.sensors.shape)
        else:
            self._budget = as_count("max_programs", max_programs, 0)
        self.problem, self.programs_left = problem, self._budget
        self._solvers, self._max_iter = solvers, iteration_limit(max_iter)
        self._progress = progress or (lambda stage, fraction: None)
        self._programs: dict[float, Program] = {}
        # A bound on |S u|_r over the ball: a larger eps leaves the constraint inactive.
        self._sensor_size = norm(norms(problem.sensors, conjugate(problem.p)), problem.r)
        self.is_hilbert = problem.p == 2 and (problem.r == 2 or problem.eps == 0)
        self._uses_newton = (
            problem.eps == 0
            and NEWTON_EXPONENTS[0] <= problem.p <= NEWTON_EXPONENTS[1]
            and problem.sensors.size >= NEWTON_LEAST_ENTRIES
        )

        # Diagonal scalings under which Euclidean balls contain both constraints' balls.
        model = problem.model
        self.atom_scaling = model.pi[problem.atoms] ** max(0.5 - 1 / problem.p, 0.0)
        self._sensor_scaling = model.nu[problem.observed] ** max(0.5 - 1 / problem.r, 0.0)
        rows = problem.sensors * self._sensor_scaling[:, None] if problem.eps > 0 else problem.basis
        self.relaxation = solvers.hilbert(rows / self.atom_scaling, problem.loose_eps)
        """This side for p = r = 2, on a feasible set that contains the problem's."""

        (inputs, atoms), observed = problem.targets.shape, len(problem.sensors)
        self.best = Trial(np.zeros(inputs), np.zeros(atoms), np.zeros(observed), 0.0, 0.0)

    @property
    def exhausted(self) -> bool:
        """Whether further directions would be valued by the relaxation alone."""
        if self.is_hilbert:
            return False
        return self.programs_left <= 0 if self._uses_newton else self.programs_left < 1

    def bounds(self, g: Array, largest_only: bool = False) -> Array:
        """Upper bounds for the (k, atoms) functionals g, at no cost in programs."""
        problem, sensors = self.problem, len(self.problem.sensors)
        if sensors > g.shape[1] and len(g) * sensors > MAX_FITTED:
            relaxed = self.relaxation.bounds(g / self.atom_scaling)
            return np.minimum(relaxed, norms(g, conjugate(problem.p)))
        relaxed = by_blocks(lambda rows: problem.costs(rows, self._relaxed(rows)[1]), g, sensors)
        if self.is_hilbert:
            return np.minimum(relaxed, norms(g, 2))
        report = partial(self._progress, "screening")
        return np.minimum(relaxed, screen(problem, g, largest_only, report))

    def ellipsoid(self, targets: Array) -> tuple[float, Array]:
        """A bound on |targets @ u|_2 over the relaxation, and the direction that attains it."""
        problem, scaled = self.problem, targets / self.atom_scaling
        bound, w = self.relaxation.worst_direction(scaled)
        if problem.eps == 0:  # the basis may have drifted, so only explicit fits prove a bound
            fits, sensors = self._relaxed(targets)[1], problem.sensors / self.atom_scaling
            cancellation = problem.roundoff * norm(np.abs(fits) @ norms(sensors, 2), 2)
            bound = top_singular_pair(scaled - fits @ sensors)[0] + cancellation
        return bound, w

    def evaluate(self, w: Array) -> Trial:
        """Bracket the value of a direction with |w|_q' <= 1, and remember it if it is the best."""
        problem = self.problem
        g = w @ problem.targets
        u, c = np.zeros_like(g), np.zeros(len(problem.sensors))
        lower, upper = 0.0, float(problem.costs(g, c))
        for point, fit in self._proposals(g):
            point, cost = problem.feasible(point, g), float(problem.costs(g, fit))
            if g @ point > lower:
                u, lower = point, float(g @ point)
            if cost < upper:
                c, upper = fit, cost
            if upper - lower <= ACCURATE * upper + problem.slack:
                break
        trial = Trial(w, u, c, lower, upper)
        if lower > self.best.lower:
            self.best = trial
        return trial

    def _proposals(self, g: Array) -> Iterator[tuple[Array, Array]]:
        """Pairs (u, c); the first one is nearly always enough."""
        problem = self.problem
        if len(problem.basis) == 0:  # the observations say nothing
            yield norming(g, conjugate(problem.p)), np.zeros(len(problem.sensors))
            return
        if not self.is_hilbert:
            if self._uses_newton and self.programs_left > 0:
                self._spend(NEWTON_COST)
                yield self._exactly_observed(
                    g, partial(self._solvers.newton, problem.basis, problem.p)
                )
            eps = min(problem.eps / self._sensor_size, 2.0)
            # A value of the order of a tiny eps drowns in the solver's tolerance. It is then linear
            # in eps, so the solution at a larger eps has the same shape.
            for level in (eps, SMALL_EPS) if 0 < eps < SMALL_EPS else (eps,):
                if self.programs_left >= 1:
                    yield self._solved(g, level)
        u, c = self._relaxed(g[None])
        yield u[0], c[0]

    def _relaxed(self, g: Array) -> tuple[Array, Array]:
        u, c = self.relaxation.solve(g / self.atom_scaling)
        fit = c * self._sensor_scaling if self.problem.eps > 0 else c @ self.problem.from_basis
        return u / self.atom_scaling, fit

    def _solved(self, g: Array, eps: float) -> tuple[Array, Array]:
        """One cone program's proposal, for an eps in units of the sensors' size."""
        problem = self.problem
        if eps not in self._programs:
            rows = problem.sensors / self._sensor_size if eps > 0 else problem.basis
            self._programs[eps] = self._solvers.cones(rows, problem.p, problem.r, eps)
        self._spend(1)
        if eps == 0:
            return self._exactly_observed(g, self._programs[eps])
        size = norm(g, conjugate(problem.p)) or 1.0
        u, c = self._programs[eps](g / size, self._max_iter)
        return u, c * size / self._sensor_size

    def _exactly_observed(self, g: Array, program: Program) -> tuple[Array, Array]:
        """At eps = 0 only the part of g outside the sensors' span counts, and it may be tiny."""
        problem = self.problem
        part, fit = unseen_part(g, problem.basis), g @ problem.basis.T
        size = norm(part, conjugate(problem.p))
        if size == 0:
            return part, fit @ problem.from_basis
        u, c = program(part / size, self._max_iter)
        return u, (c * size + fit) @ problem.from_basis

    def _spend(self, programs: float) -> None:
        self._progress("budget of programs", 1 - self.programs_left / self._budget)
        self.programs_left -= programs
