"""The checks and the table of Theorem 22."""

import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_most, equal, usually_at_most
from rfdual.claims.common.tables import Results, log_slopes, summarise, tidy
from rfdual.protocol.check import Check

_FIT = [
    *("error_lower", "error_upper", "ridge_error", "computed_bound", "explicit_bound", "trivial"),
    *("training_error", "training_bound", "covariance_lower", "covariance_upper"),
    *("covariance_bound", "top_eigenvalue", "ball_error", "norm"),
]
_PROJECTION = ["residual", "residual_printed", "tail", "norm", "count"]


def _far_slopes(rate: pd.DataFrame) -> pd.DataFrame:
    """The slope over the last quarter of each curve, where the best m is large."""
    far = rate[rate.groupby("dim")["n"].rank(pct=True) > 0.75]
    return log_slopes(far, "n", "bound", ["dim", "exponent"])


def tabulate(results: Results) -> pd.DataFrame:
    kernel = ["activation", "dim"]
    return tidy(
        fits=summarise(results["fits"], [*kernel, "n", "noise"], _FIT),
        pointwise=summarise(
            results["pointwise"], [*kernel, "relative_eps"], ["lower", "bound", "trivial"]
        ),
        rate=summarise(results["rate"], ["dim", "n"], ["bound", "trivial"]),
        slopes=summarise(_far_slopes(results["rate"]), ["dim"], ["slope", "exponent"]),
        projections=summarise(results["projections"], ["dim", "degree"], _PROJECTION),
    )


def check(results: Results) -> list[Check]:
    fits, pointwise, slopes = results["fits"], results["pointwise"], _far_slopes(results["rate"])
    delta = fits["delta"].max()
    # A case counts only if it could fail. That is settled before the noise or the fit is seen.
    sample = fits[fits["training_bound"] < fits["trivial"] / 2]
    covariance = fits[fits["covariance_bound"] < fits["top_eigenvalue"]]
    uniform = fits[fits["explicit_bound"] < fits["ball_error"]]
    return [
        at_most("in_ball", "The fit lies in the unit ball.", fits["norm"], 1.0, rtol=1e-6),
        usually_at_most(
            "training_error",
            r"Link 1: the root mean square error on the sample is at most the root of "
            r"$2\varsigma\sqrt{\kappa/n}\,(1 + \sqrt{2\log(1/\delta)})$.",
            sample["training_error"],
            sample["training_bound"],
            failure_probability=delta,
        ),
        usually_at_most(
            "covariance",
            r"Link 2: on the whole ball, the squared $L^2$ norm is at most twice the empirical one "
            r"plus $10\kappa\log(n/\delta)/n$, where that is below the top eigenvalue.",
            Ends(covariance["covariance_lower"], covariance["covariance_upper"]),
            covariance["covariance_bound"],
            failure_probability=delta,
        ),
        at_most(
            "pointwise",
            r"Link 3: on the whole ball, $\|f\|_\infty \le \Lambda(m) + \sqrt{m}\,\|f\|_2$.",
            Ends(pointwise["lower"], pointwise["upper"]),
            pointwise["bound"],
            rtol=1e-8,
        ),
        usually_at_most(
            "uniform_error",
            "The uniform error is at most the explicit bound that the three links give, where "
            "some function of the ball would exceed it.",
            Ends(uniform["error_lower"], uniform["error_upper"]),
            uniform["explicit_bound"],
            failure_probability=2 * delta,
        ),
        at_most(
            "equation_9",
            "The uniform error is at most the upper end of twice the I-complexity at half the "
            "error on the sample.",
            Ends(fits["error_lower"], fits["error_upper"]),
            fits["computed_bound"],
        ),
        equal(
            "equation_35",
            r"For ReLU the explicit bound falls like $n^{-\beta/(2(2\beta+1))}$, with "
            r"$2\beta = 3/(d-1)$.",
            slopes["slope"],
            slopes["exponent"],
            rtol=0.02,
        ),
        *_lemma_36(results["projections"]),
    ]


def _lemma_36(rows: pd.DataFrame) -> list[Check]:
    return [
        equal(
            "lemma_36_residual",
            "Fitting a neuron by degrees 0 to $k$ leaves the mass beyond $k$.",
            rows["residual"],
            rows["tail"],
            rtol=1e-8,
        ),
        equal(
            "lemma_36_norm",
            "The squared RKHS norm of that fit counts the harmonics with $t_i > 0$.",
            rows["norm"],
            rows["count"],
            rtol=1e-8,
        ),
        equal(
            "lemma_36_residual_printed",
            "As printed, degrees 1 to $k$ leave the mass beyond $k$.",
            rows["residual_printed"],
            rows["tail"],
            rtol=1e-8,
            expected="violated",
        ),
        equal(
            "lemma_36_norm_printed",
            "As printed, the squared norm counts all harmonics of degrees 1 to $k$.",
            rows["norm_printed"],
            rows["count_printed"],
            rtol=1e-8,
            expected="violated",
        ),
    ]
