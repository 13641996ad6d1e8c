"""Theorem 18 on disjoint atoms, where the worst case over the ball is exact."""

import math

import numpy as np
import pandas as pd

from rfdual.claims.theorem_18.atoms import AtomDraw
from rfdual.claims.theorem_18.bounds import COEFFICIENT_RADIUS
from rfdual.norms import conjugate

_FAMILY_STEP = 1.1  # the ratio between one number of atoms and the next


def _draws(m: int, trials: int, rng: np.random.Generator) -> list[AtomDraw]:
    """Draws of m features, for numbers of atoms from far below the hardest to above it."""
    least, most = m / (3 * math.log(m)), 2 * m
    sizes = np.geomspace(least, most, math.ceil(math.log(most / least, _FAMILY_STEP)))
    draws, places = [], rng.random((trials, m))  # one set of places serves every number of atoms
    for size in np.unique(sizes.astype(int)):
        counts = [np.bincount((size * row).astype(int), minlength=size) for row in places]
        draws.append(AtomDraw.from_counts(counts))
    return draws


def hardest_atoms(
    *,
    rng: np.random.Generator,
    widths: list[int],
    exponents: list[float],
    norms: list[float],
    delta: float,
    trials: int,
    repetitions: int,
) -> pd.DataFrame:
    """The error that a share delta of the draws reach, at the hardest number of atoms.

    Above p = 2 the question is what a typical draw cannot do, so the error is the median, in L2
    with free coefficients.
    """
    cases = [(p, 2.0, math.inf) for p in exponents if p > 2]
    radii = (math.inf, COEFFICIENT_RADIUS)
    cases += [(p, q, radius) for p in exponents if p <= 2 for q in norms for radius in radii]
    rows = []
    for repetition in range(repetitions):
        for m in widths:
            draws = _draws(m, trials, rng)
            for p, q, radius in cases:
                errors = [draw.worst_error(p, q, radius) for draw in draws]
                levels = np.quantile(errors, 1 - delta if p <= 2 else 0.5, axis=1, method="higher")
                labels = {"repetition": repetition, "m": m, "p": p, "q": q, "radius": radius}
                rows.append(labels | {"error": levels.max(), "atoms": draws[levels.argmax()].atoms})
    return pd.DataFrame(rows)


def counterexamples(*, steep_exponent: float, decades: int) -> pd.DataFrame:
    """Two exact errors, each beside the right side of eq. 29 with the constant 1 and R_q = M_q.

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
            rows.append(
                {
                    "example": example,
                    "m": m,
                    "p": p,
                    "error": scale * float(draw.worst_error(p)),
                    "printed": (main + scale * confidence) ** (1 / dual),
                    "homogeneous": (main + scale**dual * confidence) ** (1 / dual),
                }
            )
    return pd.DataFrame(rows)
