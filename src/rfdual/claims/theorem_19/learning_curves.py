"""The l_p fit of singular zonal targets on the sphere, with exact L2 errors."""

import math

import numpy as np
import pandas as pd
from scipy.special import beta as beta_function
from scipy.special import roots_jacobi

from rfdual.claims.theorem_19.bounds import learning_bound, theorem_radius
from rfdual.claims.theorem_19.zonal import SingularTarget
from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.spectrum import Spectrum

_LAST_DEGREE = 2**14


def singular_target(spectrum: Spectrum, p: float) -> SingularTarget:
    """A target with a density of norm 1 in L^p: outside the RKHS if p < 2, and inside for p = 2.

    The density leaves L2 at order = (d - 1)/4. Far beyond that, in high dimension, the target is
    next to 0.
    """
    edge = (spectrum.dim - 1) / 4
    beyond = min(0.25, edge * (2 / p - 1) / 2)
    return SingularTarget(spectrum, edge + beyond if p < 2 else edge / 2, p)


def describe_targets(
    *, activation: Activation, spectrum: Arrays, exponents: list[float]
) -> pd.DataFrame:
    """The L^p norm of each density by quadrature, and how fast the RKHS norm grows with degree."""
    levels = Spectrum.from_arrays(activation, spectrum)
    power = (levels.dim - 3) / 2
    rows = []
    for p in exponents:
        target = singular_target(levels, p)
        nodes, weights = roots_jacobi(24, power - p * target.order, power)
        moment = weights @ (target.density(nodes) * (1 - nodes) ** target.order) ** p
        row = {
            "p": p,
            "order": target.order,
            "density_norm": (moment / beta_function(0.5, power + 1)) ** (1 / p),
            "square_norm": target.l2_norm**2,
            "growth": math.nan,
        }
        if p < 2:
            degrees = [_LAST_DEGREE // 4, _LAST_DEGREE // 2, _LAST_DEGREE]
            octaves = np.diff(target.partial_rkhs_norms(_LAST_DEGREE)[degrees] ** 2)
            row["growth"] = math.log2(octaves[1] / octaves[0])
        rows.append(row)
    return pd.DataFrame(rows)


def fit_curves(
    *,
    activation: Activation,
    spectrum: Arrays,
    sample: Arrays,
    p: float,
    sizes: list[int],
    widths: list[int],
    noises: list[float],
    delta: float,
) -> pd.DataFrame:
    """Errors for each n at the largest m, and for each m at the largest n."""
    target = singular_target(Spectrum.from_arrays(activation, spectrum), p)
    shapes = sorted({(n, max(widths)) for n in sizes} | {(max(sizes), m) for m in widths})
    rows = []
    for repetition, (points, weights, noise) in enumerate(
        zip(sample["points"], sample["weights"], sample["noise"], strict=True)
    ):
        values, features = target(points), activation(points @ weights.T)
        for n, m in shapes:
            fits = _fit(target, p, features[:n, :m] / m, weights[:m], values[:n], noise[:n], noises)
            rows += [
                {"repetition": repetition, "n": n, "m": m, **row}
                | {"bound": learning_bound(n, m, p, row["noise"], delta)}
                for row in fits
            ]
    return pd.DataFrame(rows)


def _fit(
    target: SingularTarget,
    p: float,
    A: Array,
    weights: Array,
    values: Array,
    unit_noise: Array,
    noises: list[float],
) -> list[dict[str, float]]:
    """The l_p fit at each noise level, with both sides of eq. 57."""
    n, m = A.shape
    radius = theorem_radius(p) * m ** (1 / p)
    clean = solve_lp_ball(A, values, p, radius)
    fits = [solve_lp_ball(A, values + s * unit_noise, p, radius) if s else clean for s in noises]
    errors = target.l2_error(weights, np.array([fit.coef for fit in fits]) / m) ** 2
    return [
        {
            "noise": noise,
            "error": error,
            "misfit": float(np.mean((A @ fit.coef - values) ** 2)),
            "basic_bound": 2
            * (clean.objective + noise * unit_noise @ A @ (fit.coef - clean.coef))
            / n,
            "gap": fit.gap,
        }
        for noise, fit, error in zip(noises, fits, errors, strict=True)
    ]
