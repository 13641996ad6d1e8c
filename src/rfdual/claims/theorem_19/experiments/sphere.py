"""The fit of eq. 30 beside its rivals, for ReLU neurons with dense weights on the sphere.

An average of such neurons is nearly affine. Linear regression alone would fit it well, so the
affine part is removed from every feature and target.
"""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import betaincinv, betaln, poch, roots_jacobi

from rfdual.claims.theorem_19.bounds import theorem_radius
from rfdual.claims.theorem_19.experiments.separation import least_error, ridge_weights
from rfdual.estimators.lp_ball import solve_lp_path
from rfdual.expansions.harmonics import legendre, legendre_series, multiplicities
from rfdual.norms import Array, weighted_norm
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

_TEST_POINTS = 2000
_PENALTIES = tuple(np.geomspace(1e-9, 10, 21))
_POLE = 0.8  # the singular density is in L^p for p < 1/0.8

Target = tuple[Callable[[Array], Array], float]  # f, and the L^p norm of its density


def _zonal(dim: int, moments: Array) -> Callable[[Array], Array]:
    """The mixture of neurons whose density has E[a P_k(v_1)] = ``moments[k]``."""
    degree = len(moments) - 1
    series = moments * Spectrum("relu", dim).coefficients(degree) * multiplicities(dim, degree)
    series[:2] = 0.0
    return lambda x: legendre_series(series, dim, x[:, 0])


def peaked(dim: int, p: float) -> Target:
    """The density v_1^8, which gathers the neurons about one axis."""
    half = (dim - 1) / 2
    nodes, masses = roots_jacobi(9, half - 1, half - 1)
    moments = legendre(dim, 8, nodes) @ (nodes**8 * masses) / masses.sum()
    return _zonal(dim, moments), math.exp((betaln(4 * p + 0.5, half) - betaln(0.5, half)) / p)


def spread(dim: int, p: float) -> Target:
    """The centred sum of v_i² over half of the axes: a density of degree 2 that has no peak."""
    axes, coefficient = dim // 2, Spectrum("relu", dim).coefficients(2)[2]
    # The sum has a beta law, so its quantiles serve as equally weighted nodes.
    nodes = betaincinv(axes / 2, (dim - axes) / 2, (np.arange(4096) + 0.5) / 4096)
    norm = weighted_norm(nodes - axes / dim, p)
    return lambda x: coefficient * (np.sum(x[:, :axes] ** 2, axis=1) - axes / dim), norm


def singular(dim: int, p: float) -> Target:
    """The density (1 - v_1)^(-0.8) for d = 3. It is not in L², so f is outside the RKHS."""
    degrees = np.arange(161)  # the rest holds under 1e-7 of the squared norm
    moments = 2**-_POLE * poch(_POLE, degrees) / poch(1 - _POLE, degrees + 1)
    return _zonal(dim, moments), 2**-_POLE * (1 - _POLE * p) ** (-1 / p)


def fit_with_rivals(
    *,
    rng: np.random.Generator,
    target: str,
    dim: int,
    p: float,
    n: int,
    ratios: list[float],
    noise: float,
    repetitions: int,
) -> pd.DataFrame:
    """Squared errors divided by that of predicting 0, with m = ratio * n features.

    ``noise`` is relative to the target's L² norm. ``best_ridge`` has the least test error.
    """
    values, norm = {"peaked": peaked, "spread": spread, "singular": singular}[target](dim, p)
    mean, rows = Spectrum("relu", dim).coefficients(0)[0], []
    for repetition, stream in enumerate(rng.spawn(repetitions)):
        counts = (n, _TEST_POINTS, round(max(ratios) * n))
        points, test, weights = (sample_sphere(count, dim, stream) for count in counts)
        design, on_test = (np.abs(x @ weights.T) / 2 - mean for x in (points, test))
        truth = values(test)
        y = values(points) + noise * truth.std() * stream.standard_normal(n)
        for ratio in ratios:
            m = round(ratio * n)
            # These coefficients include the model's factor 1/m.
            A, radius = design[:, :m], theorem_radius(p) * norm * m ** (1 / p - 1)
            ball, free = solve_lp_path(A, y, p, [radius, math.inf])
            coefs = (ball.coef, free.coef, ridge_weights(A @ A.T, y, _PENALTIES) @ A)
            errors = [least_error(coef @ on_test[:, :m].T, truth) for coef in coefs]
            rows.append((repetition, ratio, *errors, ball.gap))
    names = ["repetition", "ratio", "lp_fit", "least_norm", "best_ridge", "gap"]
    return pd.DataFrame(rows, columns=names)
