"""Minimax errors of polytope balls, where the factor 2 of Proposition 3 is needed."""

import numpy as np
import pandas as pd

from rfdual.claims.proposition_03.minimax import (
    polytope_complexity,
    polytope_minimax,
    simplex_model,
)
from rfdual.finite.model import FiniteModel

_RANDOM_CORNERS = 6


def _row(family: str, model: FiniteModel, shares: list[float]) -> tuple[object, ...]:
    minimax = polytope_minimax(model, shares)
    return family, len(model.pi), polytope_complexity(model), minimax.lower, minimax.upper


def polytope_errors(*, corners: list[int], count: int, rng: np.random.Generator) -> pd.DataFrame:
    """The simplex example at each number of corners, and simplices disturbed ever more.

    Gaussian polytopes alone would test little: nearly all of them have the ratio 1.
    """
    rows = [_row("simplex", simplex_model(size), [1.0]) for size in corners]
    simplex = simplex_model(_RANDOM_CORNERS).phi
    for size in np.geomspace(0.01, 1, count):
        phi = simplex + size * rng.normal(size=simplex.shape)
        model = FiniteModel(phi, rng.dirichlet(np.full(len(phi), 8.0))).observe([0])
        rows.append(_row("random", model, [0.0, *np.abs(phi[0]) / np.abs(phi[0]).max()]))
    return pd.DataFrame(rows, columns=["family", "corners", "value", "lower", "upper"])
