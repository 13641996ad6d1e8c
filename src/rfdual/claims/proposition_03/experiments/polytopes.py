"""The noiseless minimax error in L1(rho) of a Barron ball, of which the first input is observed.

The ball is the polytope conv{+-phi(., v)}, so everything is a linear program or a maximum over
vertices. Estimates lie in the span of the features, as Proposition 3 asks.
"""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linprog

from rfdual.bracket import Bracket
from rfdual.finite.model import FiniteModel
from rfdual.norms import Array, weighted_norms
from rfdual.svd import thin_svd

_RANDOM_CORNERS = (3, 4, 6)


def polytope_errors(*, corners: list[int], count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Errors over I(0), for the simplex example and for ever more strongly perturbed copies.

    Gaussian polytopes alone would test little: nearly all of them have the ratio 1.
    """
    rows = [_row("simplex", simplex_model(size), [1.0]) for size in corners]
    for size, number in zip(np.geomspace(0.01, 1, count), cycle(_RANDOM_CORNERS)):
        simplex = simplex_model(number).phi
        phi = simplex + size * rng.normal(size=simplex.shape)
        model = FiniteModel(phi, rng.dirichlet(np.full(len(phi), 8.0))).observe([0])
        rows.append(_row("random", model, [0.0, *np.abs(phi[0]) / np.abs(phi[0]).max()]))
    return pd.DataFrame(rows, columns=["family", "corners", "lower", "upper", "trivial"])


def _row(family: str, model: FiniteModel, shares: list[float]) -> tuple[object, ...]:
    minimax, trivial = polytope_minimax(model, shares), weighted_norms(model.phi.T, 1, model.rho)
    errors = np.array([minimax.lower, minimax.upper, trivial.max()])
    return family, len(model.pi), *errors / polytope_complexity(model)


def simplex_model(corners: int) -> FiniteModel:
    """Atoms (1, e_j - 1/N), of which the first input is observed: minimax/I = 2(1 - 1/N)."""
    return FiniteModel(np.vstack([np.ones(corners), np.eye(corners) - 1 / corners])).observe([0])


def consistent_functions(model: FiniteModel, value: float) -> Array:
    """(count, inputs) functions whose convex hull is the ball's slice at this observed value."""
    vertices = np.vstack([model.phi.T, -model.phi.T])
    excess = vertices[:, 0] - value
    above, below = vertices[excess > 0], vertices[excess < 0]
    share = (excess[excess > 0, None] / (excess[excess > 0, None] - excess[excess < 0]))[..., None]
    crossings = (1 - share) * above[:, None] + share * below
    return np.vstack([vertices[excess == 0], crossings.reshape(-1, len(model.phi))])


def polytope_complexity(model: FiniteModel) -> float:
    """The I-complexity at eps = 0: the largest norm among the functions observed as 0."""
    return float(weighted_norms(consistent_functions(model, 0.0), 1, model.rho).max())


def polytope_minimax(model: FiniteModel, shares: Sequence[float] = (1.0,)) -> Bracket:
    """The least worst-case error of any estimator.

    The upper bound is that of the best linear estimator. The lower bound is the largest Chebyshev
    radius of the consistent functions, at the given shares of the largest value that can be seen.
    """
    seen = model.phi[0]
    upper = _least_worst_error(model, model.phi.T, seen).upper
    slices = (consistent_functions(model, share * np.abs(seen).max()) for share in shares)
    lower = max(_least_worst_error(model, part, np.ones(len(part))).lower for part in slices)
    return Bracket(lower * (1 - 1e-12), upper * (1 + 1e-12))  # for rounding


def _least_worst_error(model: FiniteModel, targets: Array, factors: Array) -> Bracket:
    """The minimum over g in the span of max_i |targets[i] - factors[i] g|, from both sides."""
    left, singular, _ = thin_svd(model.phi)
    span = left[:, singular > 1e-12 * singular[0]]
    # The variables are g's coordinates, the size of each entry of each error, and the worst error.
    fits = sparse.kron(factors[:, None], span * model.rho[:, None], format="csr")
    values, sizes = (targets * model.rho).ravel(), sparse.eye_array(targets.size)
    sums = sparse.kron(sparse.eye_array(len(targets)), np.ones((1, len(model.rho))))
    worst = -np.ones((len(targets), 1))
    matrix = sparse.block_array([[fits, -sizes, None], [-fits, -sizes, None], [None, sums, worst]])
    limits = np.concatenate([values, -values, np.zeros(len(targets))])
    cost = np.append(np.zeros(matrix.shape[1] - 1), 1.0)
    solution = linprog(cost, matrix, limits, bounds=(None, None))
    if not solution.success:
        raise ValueError(f"the linear program failed: {solution.message}")

    def norms(entries: Array) -> Array:
        return np.abs(entries).reshape(targets.shape)

    upper = norms(values - fits @ solution.x[: span.shape[1]]).sum(axis=1).max()
    # A functional that vanishes on every fit bounds the error of each from below.
    multipliers = solution.ineqlin.marginals
    test = multipliers[: targets.size] - multipliers[targets.size : 2 * targets.size]
    test -= fits @ np.linalg.lstsq((fits.T @ fits).toarray(), fits.T @ test)[0]
    size = norms(test).max(axis=1).sum()
    return Bracket(min(abs(test @ values) / size, upper) if size else 0.0, upper)
