"""Worst-case approximation by random features that are disjoint atoms, in closed form.

There are N equally likely features with disjoint supports and unit L^q norm (orthonormal, for
q = 2). They are the hardest case of Theorem 18: a feature says nothing about any other.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rfdual.norms import Array, conjugate

# The explicit bound for p = 2 holds when the coefficients' root mean square is at most this.
COEFFICIENT_RADIUS = math.sqrt(2)
_FAMILY_STEP = 1.1  # the ratio between one number of atoms and the next


@dataclass(frozen=True, eq=False)
class AtomDraw:
    """What the error depends on in a draw of features, or in an array of draws.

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
        total = drawn.sum(axis=-1)
        return cls(drawn.shape[-1], np.sum(drawn == 0, axis=-1), drawn.min(axis=-1) / total)

    def worst_error(self, p: float, q: float = 2.0, radius: float = math.inf) -> Array:
        """The largest L^q distance from the unit ball of F_p to the models.

        ``radius`` bounds the coefficients' ((1/m) sum |c_j|^p)^(1/p). A finite one needs p <= q,
        where a single atom is the worst target.
        """
        power = 1 / conjugate(p)
        one_atom = self.atoms**-power
        if math.isinf(radius):
            missed = np.asarray(self.missed, dtype=float)
            return one_atom * (missed > 0) * missed ** max(1 / q - 1 / p, 0.0)
        if p > q:
            raise ValueError(f"a finite radius needs p <= q, got p = {p} and q = {q}")
        return np.maximum(one_atom - radius * np.asarray(self.rarest) ** power, 0.0)


def _draws(m: int, trials: int, rng: np.random.Generator) -> list[AtomDraw]:
    """Draws of m features for numbers of atoms from 1 to 2m, a range that holds the hardest."""
    least, most = m / (3 * math.log(m)), 2 * m
    near = np.geomspace(least, most, math.ceil(math.log(most / least, _FAMILY_STEP)))
    # Without the small numbers, predicting 0 would follow the rate too.
    sizes = np.append(np.geomspace(1, least, 4), near)
    draws, places = [], rng.random((trials, m))  # shared by all numbers of atoms
    for size in np.unique(sizes.astype(int)):
        counts = [np.bincount((size * row).astype(int), minlength=size) for row in places]
        draws.append(AtomDraw.from_counts(counts))
    return draws


def hardest_atoms(
    *,
    rng: np.random.Generator,
    widths: list[int],
    exponents: list[float],
    delta: float,
    trials: int,
    repetitions: int,
) -> pd.DataFrame:
    """The 1 - delta quantile of the worst error, at the number of atoms that makes it largest.

    For p <= 2 it is the same in every norm q >= 2. For p > 2 we show that a typical draw fails,
    so the error is the median, in L2 with free coefficients. The radius 0 predicts 0.
    """
    cases = [(p, math.inf) for p in exponents]
    cases += [(p, radius) for p in exponents if p <= 2 for radius in (COEFFICIENT_RADIUS, 0.0)]
    rows = []
    for repetition in range(repetitions):
        for m in widths:
            draws = _draws(m, trials, rng)
            for p, radius in cases:
                errors = [draw.worst_error(p, 2.0, radius) for draw in draws]
                levels = np.quantile(errors, 1 - delta if p <= 2 else 0.5, axis=1, method="higher")
                labels = {"repetition": repetition, "m": m, "p": p, "radius": radius}
                rows.append(labels | {"error": levels.max()})
    return pd.DataFrame(rows)


def counterexamples(*, steep_exponent: float, decades: int) -> pd.DataFrame:
    """The constant that eq. 29 needs, with R_q = M_q, for two exact errors.

    ``steep``: p > 2, delta = 1/2 and 2m atoms, of which every draw misses at least m.
    ``scaled``: p = 2 and two atoms of norm m, of which one is missed with probability 2^(1 - m),
    which is twice delta.
    """
    rows = []
    for m in 10.0 ** np.arange(2, decades + 1, 2):
        for example, p, scale, log_odds, draw in (
            ("steep", steep_exponent, 1.0, math.log(2), AtomDraw(2 * m, missed=m)),
            ("scaled", 2.0, m, m * math.log(2), AtomDraw(2, missed=1)),
        ):
            dual = conjugate(p)
            main, confidence = scale**dual * math.log(m) ** 3 / m, log_odds / m
            error = scale * float(draw.worst_error(p))
            printed = error / (main + scale * confidence) ** (1 / dual)
            corrected = error / (main + scale**dual * confidence) ** (1 / dual)
            rows.append((example, m, p, printed, corrected))
    columns = ["example", "m", "p", "printed_constant", "corrected_constant"]
    return pd.DataFrame(rows, columns=columns)
