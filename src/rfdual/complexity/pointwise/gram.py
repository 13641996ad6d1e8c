"""Calling an arbitrary kernel safely, and the size of the errors in what it returns."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from rfdual.complexity.pointwise.conditioning import lost_roundings, seen_error
from rfdual.norms import MACHINE_EPS, Array

Kernel = Callable[..., Array]
"""``kernel(X, Y)`` gives the matrix of values. ``kernel.diag(X)`` is used if it exists."""

Progress = Callable[[str, float], None]
"""Called with the name of a stage and the fraction of it that is done."""

NOT_POSITIVE = (
    "the kernel is not symmetric positive semidefinite on these points, "
    "or its values are less accurate than kernel_error allows"
)
_DIAGONAL_BLOCK = 64


def silent(stage: str, fraction: float) -> None:
    """The progress callback that does nothing."""


def require_kernel(kernel: Kernel) -> None:
    if not callable(kernel):
        raise ValueError(
            "kernel must be callable as kernel(X, Y), like a SphereKernel, a named_kernel or a "
            f"scikit-learn kernel; got {kernel!r}"
        )


def require_finite(values: Array) -> None:
    if not np.isfinite(values).all():
        raise ValueError("the kernel returned NaN or an infinity")


def as_points(values: ArrayLike, name: str, dim: int | None = None) -> Array:
    """A finite (n, dim) array with n >= 1."""
    points = np.asarray(values, dtype=float)
    if points.ndim != 2 or 0 in points.shape:
        raise ValueError(f"{name} must be a non-empty (n, dim) array, got shape {points.shape}")
    if dim is not None and points.shape[1] != dim:
        raise ValueError(f"{name} must have {dim} columns, got {points.shape[1]}")
    finite = np.isfinite(points).all(axis=1)
    if not finite.all():
        raise ValueError(f"row {np.argmin(finite)} of {name} holds NaN or an infinity")
    return points


def as_tolerance(eps: float) -> float:
    """The fitting tolerance as a finite float >= 0."""
    if not 0 <= eps < math.inf:
        raise ValueError(f"eps must be finite and at least 0, got {eps}")
    return float(eps)


def distinct_rows(points: Array) -> tuple[Array, Array]:
    """The distinct rows, and how often each occurs."""
    rows, counts = np.unique(points + 0.0, axis=0, return_counts=True)  # -0.0 becomes 0.0
    return rows, counts.astype(float)


def cross_matrix(kernel: Kernel, rows: Array, columns: Array) -> Array:
    """``kernel(rows, columns)``, with its shape checked."""
    values = np.asarray(kernel(rows, columns), dtype=float)
    if values.shape != (len(rows), len(columns)):
        raise ValueError(
            f"kernel(X, Y) must have shape {(len(rows), len(columns))}, got {values.shape}"
        )
    return values


def gram_matrix(kernel: Kernel, points: Array) -> Array:
    """A fresh Gram matrix. Kernel objects get one argument, so that they fix the diagonal."""
    gram = kernel(points) if hasattr(kernel, "diag") else cross_matrix(kernel, points, points)
    require_finite(gram)
    return np.array(gram, dtype=float)


def diagonal(kernel: Kernel, points: Array) -> Array:
    """k(x, x) for each row."""
    if hasattr(kernel, "diag"):
        return np.array(kernel.diag(points), dtype=float)
    return _cross_diagonal(kernel, points)


def _cross_diagonal(kernel: Kernel, points: Array) -> Array:
    blocks = np.split(points, range(_DIAGONAL_BLOCK, len(points), _DIAGONAL_BLOCK))
    return np.concatenate([np.diag(cross_matrix(kernel, block, block)) for block in blocks])


def refuse_white_noise(kernel: Kernel, points: Array, error: float) -> None:
    """A term that only ``diag`` sees is no function of two inputs, so it has no RKHS."""
    if not hasattr(kernel, "diag") or hasattr(kernel, "error") or hasattr(kernel, "relative_error"):
        return
    stated = diagonal(kernel, points)
    with np.errstate(all="ignore"):  # a Bessel function of high order overflows at distance 0
        gap = np.abs(stated - _cross_diagonal(kernel, points))
    if (np.isfinite(gap) & (gap > 2 * error * np.abs(stated))).any():
        raise ValueError(
            "kernel.diag(X) differs from the diagonal of kernel(X, X), as with a WhiteKernel: "
            "leave the noise term out and allow for noise with eps. If the difference is an "
            "error of computation, state it in kernel_error"
        )


def entry_error(
    kernel: Kernel, points: Array, stated: float | None = None, queries: Array | None = None
) -> float:
    """A bound on the error of k(x, y) relative to sqrt(k(x, x) k(y, y)).

    It is the kernel's own error plus an allowance for the backward error of LAPACK.
    """
    if stated is not None:
        if not 0 <= stated < 1:
            raise ValueError(f"kernel_error must lie in [0, 1), got {stated}")
    elif hasattr(kernel, "relative_error"):
        stated = kernel.relative_error(points.shape[1])
    elif hasattr(kernel, "error"):
        stated = kernel.error / float(diagonal(kernel, points[:1])[0])
    else:
        kind = np.asarray(kernel(points[:1], points[:1])).dtype
        unit = float(np.finfo(kind).eps) if kind.kind == "f" else MACHINE_EPS
        lost = lost_roundings(kernel, points, points if queries is None else queries)
        places = [points] if queries is None else [points, queries]
        seen = max(seen_error(partial(cross_matrix, kernel), place) for place in places)
        stated = max(lost * max(unit, MACHINE_EPS), seen)
    return stated + 8 * MACHINE_EPS
