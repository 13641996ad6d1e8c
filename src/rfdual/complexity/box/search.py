"""Branch and bound for the largest pointwise complexity on a box.

On a cell, the complexity is at most its largest value at a corner plus the error of
interpolating k(x, .) between the corners; docs/methods/domains.md has the proof.
"""

import itertools
import math

import numpy as np

from rfdual.bracket import Bracket
from rfdual.complexity.box.smoothness import interpolation_errors
from rfdual.complexity.domains import Box, Pool
from rfdual.complexity.pointwise.gram import ROUNDING, Progress
from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.complexity.pointwise.refined import TIGHT, Refinement
from rfdual.complexity.pool.l2 import pool_floor
from rfdual.complexity.results import UniformComplexity
from rfdual.norms import Array

AIM = 1.01
"""The search ends when no cell can exceed the largest value seen by more than this factor."""

_MOST_HALVINGS = 48  # of one side; the fractions of a side stay exact in doubles
_MOST_CORNERS = 2**20  # made in one round, with repeats
_SAMPLE = 1500
_OUT_OF_BUDGET = (
    "The search of the box ran out of its budget, so the bracket is wider than it aims for. A "
    "rough kernel, many coordinates, a box many scales wide or a very small value cause this."
)


def evaluation_budget(n: int) -> int:
    """How many pointwise complexities a search may compute: about the same work for each n."""
    return max(int(1e11 / ((n + 100) * (n + 1000))), 20_000)


def refinement_budget(n: int) -> int:
    """How many of them it may compute again in 32 digits."""
    return int(1.5e8 / ((n + 10) * (n + 100)))


def box_uniform(
    posterior: Posterior, box: Box, eps: float, rng: np.random.Generator, progress: Progress
) -> UniformComplexity:
    """Bracket the uniform complexity; ``rng`` draws samples for the floor and the lower end."""
    search, refinement = _Search(posterior, box, eps), Refinement(posterior, eps)
    upper = search.run(progress)
    finalists = search.worst_point[None]
    ends = posterior.bounds(finalists, eps)
    if ends.lower[0] < TIGHT * ends.upper[0] and refinement.usable:
        search = _Search(posterior, box, eps, refinement)
        upper = min(upper, search.run(progress))
        finalists = search.worst_point[None]
        ends = posterior.bounds(finalists, eps)
    ends = refinement.sharpened(finalists, ends)
    worst_point, attained, notes = finalists[0], float(ends.lower[0]), ends.notes
    if attained < TIGHT * max(ends.upper[0], search.largest):
        notes += posterior.notes
    if upper > AIM * search.largest:
        notes += (_OUT_OF_BUDGET,)

    size = min(8 * posterior.size + 64, _SAMPLE)
    sample = search.locate(rng.uniform(size=(size, len(search.axes))))
    floor = pool_floor(posterior, Pool(sample))
    # Half the coordinates of this sample lie on a face, where the worst point usually is.
    sample = search.locate(rng.uniform(-0.5, 1.5, (size, len(search.axes))).clip(0, 1))
    lower = posterior.bounds(sample, eps).lower
    if lower.max() > attained:
        worst_point, attained = sample[np.argmax(lower)], float(lower.max())
    bracket = Bracket(max(attained, floor), upper)
    return UniformComplexity(bracket, worst_point.copy(), attained, None, floor, notes)


class _Search:
    """All live cells have one shape, and every round halves them along one axis.

    Positions are fractions of the box's sides, along the axes on which it has a length.
    """

    def __init__(
        self, posterior: Posterior, box: Box, eps: float, refinement: Refinement | None = None
    ) -> None:
        self.posterior, self.box, self.eps, self.refinement = posterior, box, eps, refinement
        self.axes = np.flatnonzero(box.low < box.high)
        self.lengths = np.nextafter(box.high - box.low, math.inf)  # so fraction 1 reaches high
        self.left = evaluation_budget(len(posterior.points))
        self.refinements_left = refinement_budget(len(posterior.points))
        self.largest, self.worst_point = 0.0, box.low

    def locate(self, fractions: Array) -> Array:
        """The points at these fractions. The map is monotone, so rounded cells still tile."""
        points = np.zeros((len(fractions), self.box.dim))
        points[:, self.axes] = fractions
        return np.minimum(self.box.low + points * self.lengths, self.box.high)

    def run(self, progress: Progress) -> float:
        """An upper end over the whole box."""
        dim, budget = len(self.axes), self.left
        trivial = math.sqrt(self.posterior.largest_prior * (1 + self.posterior.relative_slack))
        if 2**dim > budget // 4:
            return trivial
        offsets = np.array(list(itertools.product((0.0, 1.0), repeat=dim)))
        origins, sides = np.zeros((1, dim)), np.ones(dim)
        corners = self._evaluate(offsets)[None]
        upper = 0.0  # over the cells that have been set aside
        while True:
            errors = self._errors(sides)
            ceilings = (corners.max(axis=1) + errors.sum()) * (1 + 4 * dim * ROUNDING)
            ceilings = np.minimum(ceilings, trivial)
            axis = int(np.argmax(errors)) if dim else 0
            # A round spends a share of what is left, so that the worst cells get deep enough.
            room = min(self.left // 2, _MOST_CORNERS) // 2**dim * 2
            if not dim or sides[axis] < 2.0**-_MOST_HALVINGS:
                room = 0
            ranked = np.argsort(-ceilings, kind="stable")
            upper = max(upper, ceilings[ranked[room:]].max(initial=0.0))
            live = ceilings > max(upper, AIM * self.largest)
            upper = max(upper, ceilings[~live].max(initial=0.0))
            if not live.any():
                progress("box", 1.0)
                return upper
            origins, corners = self._halve(origins[live], corners[live], sides, offsets, axis)
            progress("box", 1 - self.left / budget)

    def _errors(self, sides: Array) -> Array:
        lengths = np.zeros(self.box.dim)
        lengths[self.axes] = sides * self.lengths[self.axes]
        # Rounding in ``locate`` moves each end of a side.
        lengths += 8 * ROUNDING * np.maximum(-self.box.low, self.box.high)
        return interpolation_errors(self.posterior.kernel, lengths)[self.axes]

    def _halve(
        self, origins: Array, corners: Array, sides: Array, offsets: Array, axis: int
    ) -> tuple[Array, Array]:
        """The origins and corner values of both halves of each cell; ``sides`` is updated."""
        sides[axis] /= 2
        far = offsets[:, axis] == 1
        cuts = (origins[:, None] + offsets[far] * sides).reshape(-1, len(sides))
        # Neighbours share corners, and rows sort fastest as strings of bytes.
        keys = cuts.view(f"V{cuts.itemsize * len(sides)}").ravel()
        _, first, shared = np.unique(keys, return_index=True, return_inverse=True)
        values = self._evaluate(cuts[first])[shared].reshape(len(origins), -1)
        near_half, far_half, moved = corners.copy(), corners, origins.copy()
        near_half[:, far] = far_half[:, ~far] = values
        moved[:, axis] += sides[axis]
        return np.vstack([origins, moved]), np.vstack([near_half, far_half])

    def _evaluate(self, fractions: Array) -> Array:
        points = self.locate(fractions)
        values = self.posterior.bounds(points, self.eps).upper
        self.left -= len(points)
        # Only a value that would set a record needs more digits.
        rows = np.flatnonzero(values > self.largest)
        if self.refinement is not None and len(rows):
            self.refinements_left -= len(rows)
            if self.refinements_left >= 0:
                values[rows] = np.fmin(values[rows], self.refinement.upper(points[rows]))
        if values.max() > self.largest:
            self.largest = float(values.max())
            if self.refinements_left >= 0:  # after that, rounding sets the records
                self.worst_point = points[np.argmax(values)]
        return values
