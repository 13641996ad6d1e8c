"""Wrong functions for the claims that rest on finite models or on the kernel estimators."""

import math
from dataclasses import replace

from mutation_kit import Mutant

from rfdual.norms import conjugate


def scaled(target, factor):
    """Both ends of the bracket that ``target`` returns are off by the factor."""

    def wrong(real, *args, **kwargs):
        found = real(*args, **kwargs)
        return replace(found, lower=factor * found.lower, upper=factor * found.upper)

    return Mutant(f"{target.rpartition(':')[2]}_times_{factor}", target, wrong)


def _unconjugated_weights(real, model, p):
    exponent, factors = real(model, p)
    return exponent, factors if p == "barron" else model.pi ** (1 / p)


def _first_inputs_only(real, side, g, direction):
    if side.problem.q < math.inf:
        return real(side, g, direction)
    bound = real(side, g[: len(g) // 2 + 1], direction)
    return max(bound, abs(g @ side.best.u).max())  # or the bracket would refuse its own ends


ESTIMATION = "rfdual.finite.estimation:i_complexity"
APPROXIMATION = "rfdual.finite.approximation:approximation_error"
SIDES = [scaled(side, factor) for side in (ESTIMATION, APPROXIMATION) for factor in (0.85, 1.15)]

# These two mislead both sides alike, so that only a third route can show them.
SHARED = [
    Mutant("weights_with_p", "rfdual.finite.model:unit_scaling", _unconjugated_weights),
    Mutant("half_the_inputs_searched", "rfdual.finite.search:_largest", _first_inputs_only),
]
WRONG_ERROR_NORM = Mutant(
    "fit_in_l_p",
    "rfdual.finite.approximation:_program",
    lambda real, sensors, p, r, eps: real(sensors, conjugate(p), r, eps),
)

FIT = "rfdual.estimators.kernel_fit:KernelFit"
ESTIMATORS = [
    Mutant("interpolant_is_zero", f"{FIT}.interpolant", lambda real, fit, y: 0 * real(fit, y)),
    Mutant("interpolant_smooths", f"{FIT}.interpolant", lambda _, fit, y: fit.ridge(y, 1e-3)),
    Mutant(
        "ridge_is_zero",
        f"{FIT}.ridge",
        lambda real, fit, y, penalty: (penalty == 0) * real(fit, y, penalty),
    ),
    Mutant(
        "ridge_falls_short",
        f"{FIT}.ridge",
        lambda real, fit, y, penalty: (0.85 if penalty else 1) * real(fit, y, penalty),
    ),
]
