"""A Cholesky factorisation that always pivots on the candidate with the largest variance."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from rfdual.complexity.pointwise.gram import Kernel, cross_matrix, diagonal, require_finite
from rfdual.limits import require_memory
from rfdual.norms import Array

_SHORTLIST = 512
_BATCH = 48
_BLOCK_ENTRIES = 2**22
_CACHED_ENTRIES = 2**18  # a factor this small is cheap to read once for every pivot


class Pivot(NamedTuple):
    """The next candidate and its variance; ``sound`` until some correlation has exceeded 1."""

    row: int
    variance: float
    sound: bool


def pivots(
    kernel: Kernel, candidates: Array, known: Array, ridge: float, noise: float = 0.0, room: int = 0
) -> Iterator[Pivot]:
    """The pivots of K + ridge - known.T @ known, without end; ``known`` is (n, candidates).

    With noise a row can come again. Without, the variance is -inf once all have come.
    ``room`` is the number of pivots to allocate for at first.
    """
    variance = diagonal(kernel, candidates) + ridge - np.einsum("ij,ij->j", known, known)
    require_finite(variance)
    factor, filled, sound = _extended(known, room), len(known), bool(variance.min() >= 0)
    ready: dict[int, Array] = {}
    while True:
        best = int(np.argmax(variance))
        yield Pivot(best, float(variance[best]), sound)
        if filled == len(factor):
            factor = _extended(factor, max(filled // 2, 64))
        if best not in ready:
            # One product for several likely pivots reads the factor once instead of once for each.
            rows = [best, *_likely(kernel, candidates, factor[:filled], variance, ridge, noise)]
            rows, start = list(dict.fromkeys(rows)), filled
            block = cross_matrix(kernel, candidates[rows], candidates)
            require_finite(block)
            ready = dict(zip(rows, block - factor[:start, rows].T @ factor[:start], strict=True))
        row = ready.pop(best) - factor[start:filled, best] @ factor[start:filled]
        row /= np.sqrt(max(variance[best], ridge) + noise**2)
        if not noise:
            variance[best] = -np.inf
        # No correlation exceeds 1; without the clip, rounding errors would feed on themselves.
        over = np.flatnonzero(row * row > variance)
        sound = sound and bool(np.isinf(variance[over]).all())
        row[over] = np.copysign(np.sqrt(np.maximum(variance[over], 0.0)), row[over])
        factor[filled] = row
        variance -= row * row
        filled += 1


def _likely(
    kernel: Kernel, candidates: Array, factor: Array, variance: Array, ridge: float, noise: float
) -> list[int]:
    """The next pivots among the best candidates, for as long as no other can be better."""
    if len(candidates) <= 2 * _SHORTLIST or factor.size <= _CACHED_ENTRIES:
        return []
    shortlist = np.sort(np.argpartition(variance, -_SHORTLIST)[-_SHORTLIST:])
    batch = min(_BATCH, _BLOCK_ENTRIES // len(candidates))
    least = variance[shortlist].min()
    ahead = pivots(kernel, candidates[shortlist], factor[:, shortlist], ridge, noise, _BATCH)
    certain = takewhile(lambda pivot: pivot.variance > least, islice(ahead, batch))
    return [int(shortlist[pivot.row]) for pivot in certain]


def _extended(factor: Array, more: int) -> Array:
    rows, size = len(factor) + more, factor.shape[1]
    require_memory(
        8 * (size * (rows + len(factor) + 8) + 4 * _BLOCK_ENTRIES),
        f"choosing up to {rows:,} points from {size:,} candidates",
    )
    larger = np.empty((rows, size))
    larger[: len(factor)] = factor
    return larger
