"""Finds lower precision inside a user's function k(X, Y), whatever type it returns.

Rounding to single or half precision, of inputs, values or anything between, gives a function many
small steps, and later arithmetic in doubles keeps them. docs/methods/rounding.md has the method.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from rfdual.norms import MACHINE_EPS, Array

Values = Callable[[Array, Array], Any]

_SEGMENTS = 12
_CELLS = 16  # of one search grid; the next grid covers two of them
_PARTNERS = 4.0 ** -np.arange(7)  # distances for any length scale, in halves of the segment
_HALF_STEP = 2.0**-6  # two steps of bfloat16, the coarser half precision, relative


def type_rounding(values: Any) -> float:
    """The machine epsilon of the values' type, or of a shorter type that they just fill."""
    values = np.asarray(values)
    if values.dtype.kind == "f" and values.itemsize < 8:
        return float(np.finfo(values.dtype).eps)
    values = values.astype(float)
    mantissas = np.frexp(values[np.isfinite(values) & (values != values.round())])[0]
    bits = next((n for n in range(25) if not (mantissas * 2**n % 1).any()), 53)
    if 20 <= bits <= 24:
        return float(np.finfo(np.float32).eps)
    return float(np.finfo(np.float16).eps) if bits == 11 else MACHINE_EPS


def rounding_step(kernel: Values, rows: Array, known_error: float) -> float:
    """The largest step that rounding explains, relative to √(k(x, x) k(y, y)); else 0.

    Steps below ``known_error`` are ignored. So are a kernel's own jumps, as between categories,
    which are large and far apart.
    """
    rows = np.random.default_rng(0).permutation(np.unique(rows, axis=0))
    pairs = list(zip(rows, np.roll(rows, 1, axis=0), strict=True))[:_SEGMENTS]
    whole = (rows == rows.round()).all(axis=0)
    largest = 0.0
    # Columns of whole numbers may be labels or indices, so they move apart from the others.
    for columns in (~whole, whole):
        segments = [(x, np.where(columns, y, x)) for x, y in pairs if (x != y)[columns].any()]
        anywhere, nearby = (
            np.array([_step_between(kernel, x, y, whole, span, known_error) for x, y in segments])
            for span in (1.0, _HALF_STEP)
        )
        largest = anywhere.max(initial=largest, where=anywhere <= _HALF_STEP)
        if 2 * np.count_nonzero(nearby) > len(segments):
            largest = nearby.max(initial=largest)
    return float(largest)


def _step_between(
    kernel: Values, x: Array, y: Array, whole: Array, span: float, known_error: float
) -> float:
    """A step on the way from the middle towards x, over at most ``span`` of the inputs' size."""
    size = np.maximum(np.abs(x), np.abs(y))
    moves = np.abs(x - y) > 2.0**-36 * size
    start = np.where(moves, 0.53 * x + 0.47 * y, x)
    length = np.minimum(0.45 * np.abs(x - y), span * size)
    # An index stays inside one cell, whether the kernel rounds or truncates it.
    start = np.where(np.logical_and(whole, moves), np.floor(start) + 0.25, start)
    length = np.where(whole, np.minimum(length, 0.2), length)
    partners = start + np.outer(_PARTNERS, y - start)

    # With powers of 2 as strides, the grids themselves are free of rounding.
    spacing = np.spacing(2 * size)
    start = np.where(moves, np.round(start / spacing) * spacing, x)
    stride = np.ldexp(np.sign(x - y) * moves, np.frexp(length / _CELLS)[1] - 1)
    with np.errstate(all="ignore"), suppress(Exception):  # it need not be defined between inputs
        rows = np.vstack([start, partners])
        roots = np.sqrt(np.diag(np.asarray(kernel(rows, rows), float)))
        scales, heights = roots[0] * roots[1:], []
        while moves.any() and np.all(np.abs(stride) >= spacing, where=moves):
            grid = start + np.outer(np.arange(_CELLS + 1), stride)
            bends = np.abs(np.diff(np.asarray(kernel(grid, partners), float), 2, axis=0)) / scales
            bends = bends.max(axis=1, initial=0.0, where=np.isfinite(bends))
            if bends.max() <= known_error:
                return 0.0
            heights.append(float(bends.max()))
            start, stride = grid[np.argmax(bends)], 2 * stride / _CELLS
        if len(heights) > 2 and heights[-1] > heights[-3] / 2:  # a curve or a corner would shrink
            return heights[-1]
    return 0.0
