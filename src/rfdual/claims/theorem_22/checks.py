"""The checks and the table of Theorem 22."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import (
    Ends,
    at_least,
    at_most,
    computation,
    control,
    equal,
    ours,
    rate,
    statement,
    usually_at_most,
)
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
from rfdual.claims.common.quoted import Quoted, at_largest, each, span
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.experiments.fits.bounds import bound_exponent, two_point_constant
from rfdual.protocol.check import Check, Expected, Sharpness

_LARGER_SAMPLES = "Raise `decades`, or use a smoother kernel"


def _circle(results: Results) -> pd.DataFrame:
    return beside_bounds(results["circle"], results["circle_bounds"])


def _fits(results: Results) -> pd.DataFrame:
    """A case counts if predicting 0 would fail, and the noise outweighs the gaps between points."""
    fits = beside_bounds(results["fits"], results["bounds"])
    limit = (1 + np.sqrt(2 * fits["dim"])) * fits["complexity"]
    counted = (limit < fits["zero_error"]) & (fits["learnt"] <= fits["n"] / 2)
    return fits.assign(limit=limit, counted=counted)


def _slopes(circle: pd.DataFrame) -> pd.DataFrame:
    """The ball's slope where the bound beats predicting 0, if eigenvalues fall as a power."""
    rows = circle[(circle["explicit_bound"] < circle["zero_error"]) & np.isfinite(circle["beta"])]
    slopes = last_slopes(rows, "ball_uniform")
    return slopes.assign(exponent=-bound_exponent(slopes["beta"]))


def tabulate(results: Results) -> pd.DataFrame:
    circle, fits = _circle(results), _fits(results)
    errors = ["ball_uniform", "ridge_uniform", "explicit_bound"]
    on_circle, on_sphere = [*errors, "affine"], [*errors, "limit"]
    means = pd.concat([circle, fits]).groupby(CASE, as_index=False).mean(numeric_only=True)
    ratios = means.eval("ridge_over_ball = ridge_uniform / ball_uniform")
    step = results["step"].eval("excess = beyond / tail")
    gap = ["lower", "upper", "bound"]
    return tidy(
        circle=summarise(over(circle, "zero_error", on_circle), CASE, on_circle),
        rates=summarise(_slopes(circle), ["kernel"], [*SLOPE, "exponent"]),
        fits=summarise(over(fits, "zero_error", on_sphere), CASE, [*on_sphere, "counted"]),
        rivals=summarise(ratios, CASE, ["ridge_over_ball"]),
        gaps=summarise(over(results["gaps"], "zero_error", gap), CASE, gap),
        step=summarise(step, ["kernel", "dim", "degree"], ["excess"]),
    )


def sharpness(results: Results) -> list[Sharpness]:
    circle = _circle(results)
    means = circle.groupby(CASE).mean(numeric_only=True)
    size = by_ratio(
        means["ball_uniform"],
        means["explicit_bound"],
        "the uniform error on the circle, against the bound with our constants",
        part="size of the bound",
        share_of_trivial=means["explicit_bound"] / means["zero_error"],
    )
    return [*exponent_pairs(_slopes(circle), "the uniform error", "rate of the bound"), size]


def check(results: Results) -> list[Check]:
    return [
        *_on_the_circle(_circle(results)),
        *_on_the_sphere(_fits(results)),
        _lemma_38(results["gaps"]),
        *_lemma_37(results),
        *_lemma_36(results["projections"]),
    ]


def _on_the_circle(circle: pd.DataFrame) -> list[Check]:
    # A case counts only if predicting 0 would fail it, which the spectrum settles beforehand.
    rows, failures = circle.query("explicit_bound < zero_error"), 2 * circle["delta"].max()
    rough, slopes = rows[np.isfinite(rows["beta"])], _slopes(circle)
    means = circle.dropna(subset="complexity").groupby(CASE).mean(numeric_only=True)
    uniform = usually_at_most(
        "uniform_error",
        "On the circle, the uniform error of least squares on the ball is at most the theorem's "
        "bound with our constants, wherever that is below the error of predicting 0. It may fail "
        r"in a share $2\delta$ of the draws.",
        Ends(rows["ball_uniform"], rows["ball_upper"]),
        rows["explicit_bound"],
        failure_probability=failures,
    )
    noisy = at_least(
        "circle_is_noisy",
        "On the circle, the mean uniform error of least squares on the ball is at least "
        "Proposition 4's lower bound, which holds for every method.",
        means["ball_uniform"],
        two_point_constant() * means["complexity"],
    )
    affine = usually_at_most(
        "affine_fit",
        "The uniform error of an affine fit is at most the theorem's bound, for the kernels whose "
        r"eigenvalues follow a power law. It may fail in a share $2\delta$ of the draws.",
        rough["affine"],
        rough["explicit_bound"],
        failure_probability=failures,
    )
    falls = rate(
        "equation_35",
        r"On the circle, the uniform error falls at least as fast as $n^{-\beta/(4\beta+2)}$, for "
        r"every kernel with $\lambda_j \sim j^{-(1+2\beta)}$.",
        interval(slopes),
        "<=",
        slopes["exponent"],
    )
    checks = [
        statement("The uniform error is below the bound", uniform, advice=_LARGER_SAMPLES),
        computation("No fit on the circle beats the lower bound", noisy, advice="Raise `noise`"),
    ]
    if len(slopes):  # smooth kernels are nearly affine, and eq. 35 says nothing of them
        checks += [
            control(
                computation("An affine fit exceeds the bound", affine, advice="Raise `decades`")
            ),
            statement("The error falls at least as fast as eq. 35", falls, advice="Raise `draws`"),
        ]
    return checks


def _on_the_sphere(fits: pd.DataFrame) -> list[Check]:
    counted = fits[fits["counted"]].groupby(CASE).mean(numeric_only=True)
    rows = fits.query("training_bound < zero_error")
    advice = "Add a small dimension to `dims`, or a large size to `sizes`"
    ball = at_most(
        "ball_error",
        r"On the sphere, the mean uniform error that a search finds is at most $(1 + \sqrt{2d})\,"
        r"I_\rho(\varsigma/\sqrt{n})$, wherever predicting 0 would exceed that.",
        counted["ball_uniform"],
        counted["limit"],
    )
    training = usually_at_most(
        "training_error",
        r"On the sample, the mean squared error on every target is at most "
        r"$2\varsigma\sqrt{\kappa/n}\,(1 + \sqrt{2\log(1/\delta)})$. It may fail in a share "
        r"$\delta$ of the draws.",
        rows["training_error"],
        rows["training_bound"],
        failure_probability=fits["delta"].max(),
    )
    optimal = at_most(
        "fits_are_optimal",
        "On the sphere, every least squares fit on the ball has a norm of at most 1, and its "
        "duality gap, which bounds its excess loss, is 0.",
        fits["suboptimality"],
        1e-6,
    )
    return [
        ours("On the sphere, the error is below our threshold", ball, advice=advice),
        ours("The error on the sample is below its bound", training, advice=advice),
        computation("The least squares fits are optimal", optimal),
    ]


def _lemma_38(gaps: pd.DataFrame) -> Check:
    rows = gaps.query("bound < zero_error")
    lemma = usually_at_most(
        "lemma_38",
        r"A function in the unit ball with a root mean square of $\varepsilon$ on the sample is "
        r"nowhere above $\min_m \Lambda(m) + \sqrt{m\,(2\varepsilon^2 + c)}$. The proofs give $c$. "
        r"The bound may fail in a share $\delta$ of the draws.",
        Ends(rows["lower"], rows["upper"]),
        rows["bound"],
        failure_probability=gaps["delta"].max(),
    )
    title = "Lemma 38: a function that is small on the sample is small everywhere"
    return statement(title, lemma, advice="Raise `lemma_size`")


def _lemma_37(results: Results) -> list[Check]:
    neurons, step, projections = results["neurons"], results["step"], results["projections"]
    lemma = between(
        "lemma_37",
        r"The best approximation of a neuron with RKHS norm at most $\sqrt{m}$ has a squared error "
        r"between $\mathrm{tail}(4m)/4$ and $\mathrm{tail}(m)$. We allow 1%, because the "
        "computation merges nearly equal eigenvalues.",
        neurons["error"],
        0.99 * neurons["quarter_tail"],
        1.01 * neurons["tail"],
    )
    printed = at_most(
        "lemma_37_step",
        r"The eigenvalues beyond degree $k$ sum to at most $\mathrm{tail}(m_k)$, where $m_k$ "
        "counts the harmonics up to degree $k$.",
        step["beyond"],
        step["tail"],
        rtol=1e-6,
        expected="violated",
    )
    ranked = equal(
        "lemma_37_ranked",
        "Fitting a ReLU neuron by the harmonics with the $m$ largest eigenvalues leaves the "
        r"squared error $\mathrm{tail}(m)$.",
        projections["residual"],
        projections["ranked_tail"],
        rtol=1e-8,
    )
    return [
        statement("Lemma 37: a function of small norm approximates a neuron", lemma),
        statement("The printed step in the proof of Lemma 37", printed),
        ours("The step holds with the harmonics ordered by eigenvalue", ranked),
    ]


def _lemma_36(rows: pd.DataFrame) -> list[Check]:
    def identity(column: str, total: str, description: str) -> Check:
        expected: Expected = "violated" if column.endswith("printed") else "holds"
        sides = rows[column], rows[total]
        return equal(f"lemma_36_{column}", description, *sides, rtol=1e-8, expected=expected)

    fit = "Fitting a neuron by the harmonics of degrees"
    leaves = "leaves a squared error equal to the sum of the eigenvalues beyond degree $k$."
    error = identity("residual", "beyond", f"{fit} 0 to $k$ {leaves}")
    printed_error = identity("residual_printed", "beyond", f"{fit} 1 to $k$ {leaves}")
    counts = "The fit's squared RKHS norm is the number of harmonics of degrees"
    norm = identity("norm", "count", f"{counts} 0 to $k$ whose eigenvalue is not 0.")
    printed_norm = identity("norm_printed", "count_printed", f"{counts} 1 to $k$.")
    return [
        statement("Lemma 36: the error of a fit by harmonics", error),
        statement("Lemma 36: the norm of that fit", norm),
        statement("The error in Lemma 36, as printed", printed_error),
        statement("The norm in Lemma 36, as printed", printed_norm),
    ]


def quoted(table: pd.DataFrame) -> Quoted:
    ratios = table.query("quantity == 'ridge_over_ball'")
    last = at_largest(ratios.query("dim == 2"), "n")
    slopes = table.query("quantity == 'slope'")
    ratio = "Uniform error of tuned ridge divided by the ball's"
    return (
        span("ridge_over_ball", ratios, ratio)
        | each("ridge_over_ball_last", last, ["kernel"], f"{ratio}, on the circle at the largest n")
        | each("exponent", slopes, ["kernel"], "Measured exponent of the ball's uniform error")
    )
