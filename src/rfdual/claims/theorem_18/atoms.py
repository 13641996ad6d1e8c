"""Worst-case approximation by random features that are disjoint atoms, in closed form.

There are N equally likely features with disjoint supports and unit L^q norm (orthonormal, for
q = 2). They are the hardest case of Theorem 18: a feature says nothing about any other.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array, conjugate


@dataclass(frozen=True, eq=False)
class AtomDraw:
    """All that matters of a draw of features, or of an array of draws.

    ``missed`` counts the atoms never drawn, and ``rarest`` is the least share of the draws that
    any one atom got.
    """

    atoms: float
    missed: Array | float
    rarest: Array | float = 0.0

    @classmethod
    def from_counts(cls, counts: ArrayLike) -> Self:
        """From how often each atom was drawn, of shape (..., N)."""
        drawn = np.asarray(counts)
        if drawn.ndim == 0 or not np.all(np.isfinite(drawn) & (drawn >= 0)):
            raise ValueError("counts must be an array of finite numbers that are not negative")
        total = drawn.sum(axis=-1)
        if not np.all(total > 0):
            raise ValueError("counts must hold at least one draw")
        return cls(drawn.shape[-1], np.sum(drawn == 0, axis=-1), drawn.min(axis=-1) / total)

    def worst_error(self, p: float, q: float = 2.0, radius: float = math.inf) -> Array:
        """The largest L^q distance from the unit ball of F_p to the models.

        ``radius`` bounds the coefficients' ((1/m) sum |c_j|^p)^(1/p). A finite one needs p <= q,
        where a single atom is the worst target.
        """
        if not (p > 1 and q >= 1):
            raise ValueError(f"exponents need p > 1 and q >= 1, got p = {p} and q = {q}")
        if not radius >= 0:
            raise ValueError(f"radius must not be negative, got {radius}")
        power = 1 / conjugate(p)
        one_atom = self.atoms**-power
        if math.isinf(radius):
            missed = np.asarray(self.missed, dtype=float)
            return one_atom * (missed > 0) * missed ** max(1 / q - 1 / p, 0.0)
        if p > q:
            raise ValueError(f"a finite radius needs p <= q, got p = {p} and q = {q}")
        return np.maximum(one_atom - radius * np.asarray(self.rarest) ** power, 0.0)
