"""The checks and the table of Remark 23."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_most, computation, control, equal, ours, rate
from rfdual.claims.common.fit_checks import (
    CASE,
    SLOPE,
    beside_bounds,
    between,
    exponent_pairs,
    interval,
    last_slopes,
    over,
)
from rfdual.claims.common.quoted import Quoted, at_largest, each
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.experiments.fits.bounds import bound_exponent, two_point_constant
from rfdual.protocol.check import Check, Sharpness

_LEAST_LEARNT = 15  # harmonics above the noise; with fewer, the error follows no power law yet
_FASTEST_DECAY = 2  # for a larger β, the ball is as fast as ridge regression up to n = 1e12
_QUADRATURE = 0.02  # the circle's measures are replaced by their quantiles
_ADVICE = "Raise `decades` and `draws`, and use a kernel whose eigenvalues follow a power law"


def _circle(results: Results) -> pd.DataFrame:
    """In a ``dense`` sample, the gaps between the points inflate the noise by about 5% at most."""
    rows = beside_bounds(results["circle"], results["bounds"])
    least = two_point_constant() * rows["complexity"]
    return rows.assign(proposition_04=least, dense=rows["learnt"] <= rows["n"] / 10)


def _slopes(circle: pd.DataFrame, estimator: str) -> pd.DataFrame:
    """The slope of the error at a point, beside the powers that β predicts."""
    rows = circle[
        circle["dense"] & (circle["learnt"] >= _LEAST_LEARNT) & np.isfinite(circle["beta"])
    ]
    slopes = last_slopes(rows, f"{estimator}_peak").assign(estimator=estimator)
    beta = slopes["beta"]
    best, ball = -beta / (2 * beta + 1), -beta / (2 * beta + 2)
    # A slope must be nearer its own power than the other estimator's.
    slopes = slopes.assign(best=best, tolerance=(ball - best) / 2, exponent=-bound_exponent(beta))
    if estimator == "ridge":
        return slopes.assign(predicted=best)
    return slopes.assign(predicted=ball)[beta <= _FASTEST_DECAY]


def tabulate(results: Results) -> pd.DataFrame:
    circle = _circle(results)
    slopes = pd.concat([_slopes(circle, "ball"), _slopes(circle, "ridge")])
    at_a_point = ["ball_peak", "ridge_peak", "explicit_bound", "proposition_04"]
    uniform = ["ball_uniform", "ridge_uniform"]
    return tidy(
        circle=summarise(over(circle, "zero_error", at_a_point), CASE, at_a_point),
        rates=summarise(slopes, ["kernel", "estimator"], [*SLOPE, "predicted"]),
        multiples=summarise(over(circle, "complexity", uniform), CASE, uniform),
        densities=summarise(
            results["densities"], ["relative_eps"], ["lower", "density_bound", "even"]
        ),
    )


def sharpness(results: Results) -> list[Sharpness]:
    basis = "Theorem 22's uniform bound, against the error of ridge regression at a point"
    return exponent_pairs(_slopes(_circle(results), "ridge"), basis)


def check(results: Results) -> list[Check]:
    return [*_rates(_circle(results)), *_densities(results["densities"])]


def _rates(circle: pd.DataFrame) -> list[Check]:
    def falls(name: str, description: str, slopes: pd.DataFrame, power: str) -> Check:
        description += r" The exponent may be off by half the distance between $\beta/(2\beta+1)$"
        description += r" and $\beta/(2\beta+2)$."
        return rate(
            name, description, interval(slopes), "=", slopes[power], atol=slopes["tolerance"]
        )

    ball, ridge = _slopes(circle, "ball"), _slopes(circle, "ridge")
    means = circle[circle["dense"]].dropna().groupby(CASE).mean(numeric_only=True)
    best = falls(
        "true_rate",
        r"On the circle, ridge regression's error at a point falls like $n^{-\beta/(2\beta+1)}$.",
        ridge,
        "best",
    )
    near = between(
        "ridge_is_near_best",
        "Ridge regression's mean error at a point lies between Proposition 4's lower bound and "
        r"$I_\rho(\varsigma/\sqrt{n})$, which is about three times that bound.",
        means["ridge_peak"],
        means["proposition_04"],
        means["complexity"],
    )
    ball_falls = "The error of least squares on the ball at a point falls like"
    rival = falls("ball_has_the_best_rate", ball_falls + r" $n^{-\beta/(2\beta+1)}$.", ball, "best")
    slower = falls("ball_rate", ball_falls + r" $n^{-\beta/(2\beta+2)}$.", ball, "predicted")
    return [
        ours("At a point, ridge regression has the best rate", best, advice=_ADVICE),
        ours("Ridge is within a factor 3 of the best", near, advice="Raise `decades` or `noise`"),
        control(computation("The paper's estimator misses the best rate", rival, advice=_ADVICE)),
        ours("The paper's estimator has the predicted slower rate", slower, advice=_ADVICE),
    ]


def _densities(rows: pd.DataFrame) -> list[Check]:
    truth, finest = Ends(rows["lower"], rows["upper"]), rows.nsmallest(1, "relative_eps")
    bounded = at_most(
        "densities",
        r"Under uneven densities the I-complexity is at most $\sqrt{B}\,I_\tau(\varepsilon/"
        r"\sqrt{aB})$.",
        truth,
        rows["density_bound"],
        rtol=_QUADRATURE,
    )
    attained = equal(
        "densities_attained",
        r"At the smallest $\varepsilon$, the I-complexity is within 5% of that bound.",
        Ends(finest["lower"], finest["upper"]),
        finest["density_bound"],
        rtol=0.05,
    )
    without_weights = at_most(
        "weights_do_not_matter",
        "The bound holds with $B = 1$, as if the weights were uniform.",
        truth,
        rows["inputs_only"],
        rtol=_QUADRATURE,
    )
    return [
        ours("Uneven densities cost only a constant factor", bounded),
        ours("The factor for uneven densities cannot be lowered", attained),
        control(computation("The weights' density matters", without_weights)),
    ]


def quoted(table: pd.DataFrame) -> Quoted:
    slopes = table.query("quantity == 'slope'")
    last = at_largest(table.query("experiment == 'multiples'"), "n")
    rate = "Measured exponent of the error at a point"
    multiple = "Uniform error divided by the I-complexity, at the largest n"
    exponents = each("exponent", slopes, ["estimator", "kernel"], rate)
    return exponents | each("last", last, ["quantity", "kernel"], multiple)
