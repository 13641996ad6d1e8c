"""Worst-case approximation by random features that are disjoint atoms, in closed form.

There are N equally likely features with disjoint supports and unit L^q norm (orthonormal, for
q = 2). They are the hardest case of Theorem 18: a feature says nothing about any other.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array, conjugate


def atom_approximation_error(
    counts: ArrayLike, p: float, q: float = 2.0, radius: float = math.inf
) -> Array:
    """The worst L^q error over the unit ball of F_p, given how often each atom was drawn.

    ``counts`` has shape (..., N) and the result (...). ``radius`` bounds the coefficients'
    ((1/m) sum |c_j|^p)^(1/p); a finite one needs p <= q, where a single atom is the worst target.
    """
    drawn = np.asarray(counts, dtype=float)
    if drawn.ndim == 0 or not np.all(np.isfinite(drawn) & (drawn >= 0)):
        raise ValueError("counts must be an array of finite numbers that are not negative")
    if not np.all(drawn.sum(axis=-1) > 0):
        raise ValueError("counts must hold at least one draw")
    if not (p > 1 and q >= 1):
        raise ValueError(f"exponents need p > 1 and q >= 1, got p = {p} and q = {q}")
    if not radius >= 0:
        raise ValueError(f"radius must not be negative, got {radius}")

    power = 1 / conjugate(p)
    one_atom = drawn.shape[-1] ** -power
    if math.isinf(radius):
        missed = np.sum(drawn == 0, axis=-1)
        return one_atom * (missed > 0) * missed ** max(1 / q - 1 / p, 0.0)
    if p > q:
        raise ValueError(f"a finite radius needs p <= q, got p = {p} and q = {q}")
    rarest = drawn.min(axis=-1) / drawn.sum(axis=-1)
    return np.maximum(one_atom - radius * rarest**power, 0.0)
