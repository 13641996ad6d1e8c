"""Branch and bound for the largest pointwise complexity on a box.

On a cell, the complexity is at most its largest value at a corner plus the error of
interpolating k(x, .) between the corners; docs/methods/domains.md has the proof.
"""

import itertools
import math

import numpy as np

from rfdual.bracket import Bracket
from rfdual.complexity.domains import Box, Pool
from rfdual.complexity.pointwise.gram import Progress
from rfdual.complexity.pointwise.posterior import TIGHT, Posterior
from rfdual.complexity.pointwise.precise import PreciseSolver, precise_solver, recomputed
from rfdual.complexity.pool import pool_floor
from rfdual.complexity.results import UniformComplexity
from rfdual.kernels.base import Kernel
from rfdual.norms import MACHINE_EPS, Array

TARGET_RATIO = 1.01
"""The search ends when no cell can exceed the largest value seen by more than this factor."""

_MAX_HALVINGS = 48  # of one side; the fractions of a side stay exact in doubles
_MAX_LATTICE = 2.0**61  # corners are numbered in 64 bits
_MAX_CORNERS = 2**23  # of the cells that one round halves, with repeats
_CORNERS_PER_EVALUATION = 64  # sorting this many takes about as long
_SAMPLE = 1500
_FINALISTS = 48  # points at which a singular Gram matrix is solved in high precision
_SAFETY = 1 + 1e-6  # covers the rounding of sums of positive terms, and of tail probabilities
_OUT_OF_BUDGET = (
    "The search of the box used up its budget of evaluations, so the bounds may be more than 1% "
    "apart. This happens with a rough kernel, many coordinates, a box that is many length scales "
    "wide, or a very small worst-case error."
)


def evaluation_budget(n: int) -> int:
    """How many pointwise complexities a search may compute: about the same work for each n."""
    return max(int(4e11 / ((n + 100) * (n + 1000))), 20_000)


def interpolation_error(kernel: Kernel, sides: Array) -> float:
    """How far the complexity can rise above its values at the corners of such a cell."""
    return _SAFETY * math.sqrt(kernel.interpolation_variance(sides))


def box_uniform(
    posterior: Posterior, box: Box, eps: float, rng: np.random.Generator, progress: Progress
) -> UniformComplexity:
    """Bracket the uniform complexity; ``rng`` draws samples for the floor and the lower bound."""
    solver = precise_solver(posterior, eps)
    # A misfit doubles the work of an evaluation, and high precision may repeat the search.
    budget = evaluation_budget(len(posterior.points)) // (2 if eps or solver else 1)
    search = _Search(posterior, box, eps, budget)
    upper = search.run(progress)

    size = min(8 * posterior.size + 64, _SAMPLE)
    floor = pool_floor(posterior, Pool(search.locate(rng.uniform(size=(size, len(search.axes))))))
    # Half the coordinates of this sample lie on a face, where the worst point usually is.
    sample = search.locate(rng.uniform(-0.5, 1.5, (size, len(search.axes))).clip(0, 1))
    sample = np.unique(sample, axis=0)
    lower, uppers = posterior.bounds(sample, eps)
    best = np.argsort(-(lower if lower.any() else uppers))[:_FINALISTS]
    finalists = np.vstack([search.worst_point, sample[best]])
    bounds = posterior.bounds(finalists, eps)

    if solver and bounds.lower.max() < TIGHT * bounds.upper.max():
        bounds = recomputed(solver, posterior, finalists, bounds)
        # A second search helps if the budget allows cells whose error is below the value.
        finest = (box.high - box.low) / budget ** (1 / max(len(search.axes), 1))
        if not bounds.notes and interpolation_error(posterior.kernel, finest) < bounds.lower.max():
            search = _Search(posterior, box, eps, budget, solver)
            upper = min(upper, search.run(progress))
            finalists = np.vstack([search.worst_point, finalists[np.argmax(bounds.lower)]])
            bounds = recomputed(solver, posterior, finalists, posterior.bounds(finalists, eps))

    worst = np.argmax(bounds.lower)
    attained, notes = float(bounds.lower[worst]), bounds.notes
    if attained < TIGHT * max(bounds.upper[0], search.largest):
        notes += posterior.notes
    if upper > TARGET_RATIO * search.largest:
        notes += (_OUT_OF_BUDGET,)
    bracket = Bracket(max(attained, floor), upper)
    return UniformComplexity(bracket, finalists[worst], attained, None, floor, notes)


class _Search:
    """All live cells have one shape, and every round halves them along one axis.

    Positions are fractions of the box's sides, along the axes on which it has a length.
    """

    def __init__(
        self,
        posterior: Posterior,
        box: Box,
        eps: float,
        budget: int,
        solver: PreciseSolver | None = None,
    ) -> None:
        self.posterior, self.box, self.eps, self.solver = posterior, box, eps, solver
        self.axes = np.flatnonzero(box.low < box.high)
        self.lengths = np.nextafter(box.high - box.low, math.inf)  # so fraction 1 reaches high
        self.left = budget
        self.precise_left = 3 * solver.max_queries if solver else 0
        self.largest, self.worst_point = 0.0, box.low

    def locate(self, fractions: Array) -> Array:
        """The points at these fractions. The map is monotone, so rounded cells still tile."""
        points = np.zeros((len(fractions), self.box.dim))
        points[:, self.axes] = fractions
        return np.minimum(self.box.low + points * self.lengths, self.box.high)

    def run(self, progress: Progress) -> float:
        """An upper bound over the whole box."""
        dim, budget = len(self.axes), self.left
        trivial = math.sqrt(self.posterior.largest_prior * (1 + self.posterior.relative_slack))
        if 2**dim > budget // 4:
            return trivial
        offsets = np.array(list(itertools.product((0.0, 1.0), repeat=dim)))
        origins, sides = np.zeros((1, dim)), np.ones(dim)
        corners = self._evaluate(offsets)[None]
        upper = 0.0  # over the cells that have been set aside
        cost = 2.0**dim  # of halving a cell in the last round; neighbours share their corners
        while True:
            uppers = (corners.max(axis=1) + self._error(sides)) * (1 + 2 * MACHINE_EPS)
            uppers = np.minimum(uppers, trivial)
            axis = self._roughest_axis(sides)
            # A round spends a share of what is left, so that the worst cells get deep enough.
            room = int(min(max(self.left, 0) / 2 / cost, _MAX_CORNERS / 2**dim))
            if (
                not dim
                or sides[axis] < 2.0**-_MAX_HALVINGS
                or np.prod(1 / sides + 1) > _MAX_LATTICE
            ):
                room = 0
            upper = max(upper, np.sort(uppers)[::-1][room:].max(initial=0.0))
            live = uppers > max(upper, TARGET_RATIO * self.largest)
            upper = max(upper, uppers[~live].max(initial=0.0))
            if not live.any():
                progress("box", 1.0)
                return upper
            before = self.left
            origins, corners = self._halve(origins[live], corners[live], sides, offsets, axis)
            cost = (before - self.left) / np.count_nonzero(live)
            progress("box", min(1 - self.left / budget, 1.0))

    def _roughest_axis(self, sides: Array) -> int:
        """The side with the largest error of its own; the longest, if several have saturated."""
        alone = np.diag(sides)
        return max(range(len(sides)), key=lambda j: (self._error(alone[j]), sides[j]), default=0)

    def _error(self, sides: Array) -> float:
        lengths = np.zeros(self.box.dim)
        moved = 8 * MACHINE_EPS * np.maximum(-self.box.low, self.box.high)  # by ``locate``
        lengths[self.axes] = sides * self.lengths[self.axes] + moved[self.axes]
        return interpolation_error(self.posterior.kernel, lengths)

    def _halve(
        self, origins: Array, corners: Array, sides: Array, offsets: Array, axis: int
    ) -> tuple[Array, Array]:
        """The origins and corner values of both halves of each cell; ``sides`` is updated."""
        sides[axis] /= 2
        far = offsets[:, axis] == 1
        strides = np.cumprod(np.append(1, 1 / sides[:-1] + 1).astype(np.int64))
        starts, steps = (
            part.astype(np.int64) @ strides for part in (origins / sides, offsets[far])
        )
        numbers = (starts[:, None] + steps).ravel()
        _, first, shared = np.unique(numbers, return_index=True, return_inverse=True)
        cell, corner = np.divmod(first, len(steps))
        values = self._evaluate(origins[cell] + offsets[far][corner] * sides)
        values = values[shared].reshape(len(origins), -1)
        self.left -= len(numbers) // _CORNERS_PER_EVALUATION
        near_half, far_half, moved = corners.copy(), corners, origins.copy()
        near_half[:, far] = far_half[:, ~far] = values
        moved[:, axis] += sides[axis]
        return np.vstack([origins, moved]), np.vstack([near_half, far_half])

    def _evaluate(self, fractions: Array) -> Array:
        points = self.locate(fractions)
        values = self.posterior.bounds(points, self.eps).upper
        self.left -= len(points)
        # Only a value above the largest so far needs more digits.
        rows = np.flatnonzero(values > self.largest)
        if self.solver and len(rows):
            self.precise_left -= len(rows)
            if self.precise_left >= 0:
                values[rows] = np.fmin(values[rows], self.solver.bounds(points[rows]).upper)
        if values.max() > self.largest:
            self.largest = float(values.max())
            if self.precise_left >= 0:  # after that, a new maximum may be only rounding
                self.worst_point = points[np.argmax(values)]
        return values
