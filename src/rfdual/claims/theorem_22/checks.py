"""The checks and the table of Theorem 22."""

import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_most, equal, rate, usually_at_most
from rfdual.claims.common.fit_checks import CASE, between, fit_checks, fit_table
from rfdual.claims.common.sharpness import by_power, by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.claims.common.trends import fitted_slopes
from rfdual.protocol.check import Check, Sharpness

_KERNEL = ["kernel", "dim"]
_GAP = ["lower", "upper", "bound", "explicit_bound", "trivial"]


def _fits(results: Results) -> pd.DataFrame:
    bounds = results["bounds"][[*CASE, "delta", "training_bound", "explicit_bound"]]
    return results["fits"].merge(bounds, on=CASE)


def _far_slopes(curves: pd.DataFrame) -> pd.DataFrame:
    """The slope over the last quarter of each curve, where the best m is large."""
    far = curves[curves.groupby("dim")["n"].rank(pct=True) > 0.75]
    return fitted_slopes(far, "n", "bound", ["dim", "exponent"])


def _model_slopes(results: Results) -> pd.DataFrame:
    return fitted_slopes(results["model"], "n", "error", ["dim", "exponent"])


def tabulate(results: Results) -> pd.DataFrame:
    gaps, step = results["gaps"], results["step"].eval("excess = beyond / tail")
    projected = ["residual", "residual_printed", "beyond", "norm", "count"]
    return tidy(
        fits=fit_table(_fits(results), "explicit_bound", "training_error", "training_bound"),
        hidden=summarise(results["hidden"], CASE, ["lower", "upper", "explicit_bound", "trivial"]),
        gaps=summarise(
            gaps, [*CASE, "relative_eps"], [*_GAP, "covariance_upper", "covariance_bound"]
        ),
        pointwise=summarise(results["pointwise"], [*_KERNEL, "relative_eps"], ["lower", "bound"]),
        neurons=summarise(results["neurons"], [*_KERNEL, "m"], ["error", "tail"]),
        step=summarise(step, [*_KERNEL, "degree"], ["beyond", "tail", "excess"]),
        slopes=summarise(_far_slopes(results["rate"]), ["dim"], ["slope", "exponent"]),
        model=summarise(_model_slopes(results), ["dim"], ["slope", "exponent"]),
        projections=summarise(results["projections"], ["dim", "degree"], projected),
    )


def sharpness(results: Results) -> Sharpness:
    """At sampled sizes the fits fall faster than they do in the limit, so the model is asked."""
    slopes, fits = _model_slopes(results), _fits(results)
    return by_power(
        Ends(slopes["slope_low"], slopes["slope_high"]),
        slopes["exponent"],
        "n",
        "against its own estimator at one point, for ReLU at $d = 3$, in the sequence model",
    ) or by_ratio(fits["ball_uniform"], fits["explicit_bound"], "real fits against our constants")


def check(results: Results) -> list[Check]:
    return [
        *fit_checks(results["fits"]),
        *_explicit_bound(results),
        *_lemma_38(results["gaps"], results["pointwise"]),
        *_lemma_37(results),
        *_lemma_36(results["projections"]),
    ]


def _explicit_bound(results: Results) -> list[Check]:
    fits, hidden, slopes = _fits(results), results["hidden"], _far_slopes(results["rate"])
    delta = fits["delta"].max()
    # A case counts only if it could fail. That is settled before the noise or the fit is seen.
    fits = fits[fits["training_bound"] < fits["zero_error"]]
    hidden = hidden[hidden["explicit_bound"] < hidden["trivial"]]
    return [
        usually_at_most(
            "training_error",
            r"On the sample, the mean squared error on every target is at most "
            r"$2\varsigma\sqrt{\kappa/n}\,(1 + \sqrt{2\log(1/\delta)})$.",
            fits["training_error"],
            fits["training_bound"],
            failure_probability=delta,
        ),
        usually_at_most(
            "uniform_error",
            "On a target that the design hides, the whole bracket of the uniform error is below "
            "our explicit bound, where some function of the ball would exceed it.",
            Ends(hidden["lower"], hidden["upper"]),
            hidden["explicit_bound"],
            failure_probability=2 * delta,
        ),
        rate(
            "equation_35",
            r"For ReLU the explicit bound falls like $n^{-\beta/(4\beta+2)}$, with "
            r"$2\beta = 3/(d-1)$.",
            Ends(slopes["slope_low"], slopes["slope_high"]),
            "=",
            slopes["exponent"],
            atol=0.02 * slopes["exponent"].abs(),
        ),
    ]


def _lemma_38(gaps: pd.DataFrame, pointwise: pd.DataFrame) -> list[Check]:
    designs = gaps.drop_duplicates([*CASE, "repetition"]).query("covariance_bound < top_eigenvalue")
    telling = gaps.query("bound < trivial")
    return [
        at_most(
            "lemma_38",
            r"In the ball, a misfit of $\varepsilon$ on the sample allows a uniform norm of "
            r"at most $\min_m \Lambda(m) + \sqrt{m\,(2\varepsilon^2 + c)}$, where $c$ is the "
            "level of the covariance inequality that the sample needs.",
            Ends(telling["lower"], telling["upper"]),
            telling["bound"],
        ),
        usually_at_most(
            "covariance",
            r"That level is at most $10\kappa\log(n/\delta)/n$, where this is below the top "
            "eigenvalue.",
            Ends(designs["covariance_lower"], designs["covariance_upper"]),
            designs["covariance_bound"],
            failure_probability=gaps["delta"].max(),
        ),
        between(
            "pointwise",
            r"$\min_m \Lambda(m) + \sqrt{m}\,\varepsilon$ lies between $I_\rho(\varepsilon)$ and "
            "twice that.",
            pointwise["bound"],
            pointwise["lower"] * (1 - 1e-8),
            2 * pointwise["upper"],
        ),
    ]


def _lemma_37(results: Results) -> list[Check]:
    neurons, step, projections = results["neurons"], results["step"], results["projections"]
    return [
        between(
            "lemma_37",
            r"With RKHS norm at most $\sqrt{m}$, the least squared error on a neuron lies between "
            r"$\mathrm{tail}(4m)/4$ and $\mathrm{tail}(m)$, to within the merging of levels.",
            neurons["error"],
            0.99 * neurons["quarter_tail"],
            1.01 * neurons["tail"],
        ),
        at_most(
            "lemma_37_step",
            r"As the proof has it, the mass beyond degree $k$ is at most the tail after all "
            r"harmonics up to degree $k$.",
            step["beyond"],
            step["tail"],
            rtol=1e-6,
            expected="violated",
        ),
        equal(
            "lemma_37_ranked",
            "With the levels ranked by eigenvalue, the error of the fit on a grid is the tail.",
            projections["residual"],
            projections["ranked_tail"],
            rtol=1e-8,
        ),
    ]


def _lemma_36(rows: pd.DataFrame) -> list[Check]:
    return [
        equal(
            "lemma_36_residual",
            "Fitting a neuron by degrees 0 to $k$ leaves the mass beyond $k$.",
            rows["residual"],
            rows["beyond"],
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
            rows["beyond"],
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
