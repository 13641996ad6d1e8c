"""The checks and the table of Theorem 19."""

import pandas as pd

from rfdual.claims.common.comparisons import (
    FALSE_ALARM,
    Ends,
    at_least,
    at_most,
    equal,
    overlap,
    usually_at_most,
)
from rfdual.claims.common.tables import Results, log_slopes, summarise, tidy
from rfdual.protocol.check import Check

_CURVE = ["activation", "dim", "p", "noise"]
_SLOPE_TOLERANCE = 0.05  # room for terms of lower order
# With the tolerance, an interval this narrow admits no two of the rates 0, -1/3, -2/3 and -1.
_WIDEST_SLOPE_INTERVAL = 0.23
_RATES = {
    "noisy": r"With noise, the squared error of the hard case falls like $n^{-1/2}$ for all $p$.",
    "noiseless": "Without noise, the squared error of the hard case falls like $1/n$ for all $p$.",
    "width": "The squared error of the hard case falls like $m^{-2/p'}$.",
}


def _hard_slopes(hard: pd.DataFrame, level: float) -> pd.DataFrame:
    by = ["regime", "p", "rate"]
    return summarise(log_slopes(hard, "size", "error", [*by, "repetition"]), by, ["slope"], level)


def _sphere_slopes(fits: pd.DataFrame, x: str, fixed: str) -> pd.DataFrame:
    sweep = fits[fits[fixed] == fits[fixed].max()]
    return summarise(log_slopes(sweep, x, "error", [*_CURVE, "repetition"]), _CURVE, ["slope"])


def tabulate(results: Results) -> pd.DataFrame:
    fits, hard = results["fits"], results["hard"]
    fits = fits.assign(
        over_ridge=fits["error"] / fits["ridge_error"],
        over_best_ridge=fits["error"] / fits["best_ridge_error"],
    )
    errors = ["error", "bound", "over_ridge", "over_best_ridge"]
    target = ["beta", "density_norm", "square_norm", "growth"]
    return tidy(
        targets=summarise(results["targets"], ["activation", "dim", "p"], target),
        curves=summarise(fits, [*_CURVE, "n", "m"], errors),
        slopes_in_n=_sphere_slopes(fits, "n", "m"),
        slopes_in_m=_sphere_slopes(fits, "m", "n"),
        hard=summarise(hard, ["regime", "p", "size"], ["error", "atoms"]),
        hard_slopes=_hard_slopes(hard, 0.95),
        lemmas=summarise(
            results["lemmas"], ["family", "p", "n"], ["rademacher", "gaussian", "quantile"]
        ),
    )


def _target_checks(targets: pd.DataFrame) -> list[Check]:
    text = "By quadrature each density has norm $1$ in $L^p$: its target is in the ball of $F_p$."
    checks = [equal("targets_in_ball", text, targets["density_norm"], 1.0, rtol=1e-8)]
    outside = targets[targets["p"] < 2]
    if len(outside):
        text = (
            r"For $p < 2$ the squared RKHS norm up to degree $k$ diverges: its measured exponent "
            r"of growth in $k$ is at least half of the predicted $4\beta - d + 1 > 0$."
        )
        predicted = 4 * outside["beta"] - outside["dim"] + 1
        checks.append(at_least("targets_outside_rkhs", text, outside["growth"], predicted / 2))
    return checks


def _fit_checks(fits: pd.DataFrame, hard: pd.DataFrame) -> list[Check]:
    delta = fits["delta"].max()
    clean, noisy = fits[fits["noise"] == 0], fits[fits["noise"] > 0]
    text = "Every fit is optimal to a relative duality gap of $10^{-8}$."
    checks = [at_most("fits_certified", text, pd.concat([fits["gap"], hard["gap"]]), 1e-8)]
    text = r"The exact squared error is under the explicit bound in a share $1 - 3\delta$ of fits."
    checks.append(
        usually_at_most(
            "explicit_bound", text, fits["error"], fits["bound"], failure_probability=3 * delta
        )
    )
    if len(clean):
        text = "Lemma 31: the ball holds a model within the explicit bound on the sample."
        misfit, bound = clean["misfit"], clean["misfit_bound"]
        checks.append(usually_at_most("lemma_31", text, misfit, bound, failure_probability=delta))
    if len(noisy):
        text = (
            "Eq. 57: on the sample, noise adds to the squared error at most twice its correlation "
            "with the change that it makes to the fit."
        )
        slack = 1e-7 * (noisy["noise"] ** 2 + noisy["misfit"])  # what the duality gap allows
        misfit, bound = noisy["misfit"], noisy["basic_bound"]
        checks.append(at_most("basic_inequality", text, misfit, bound, atol=slack))
    return checks


def _rate_checks(hard: pd.DataFrame) -> list[Check]:
    slopes = _hard_slopes(hard, 1 - FALSE_ALARM)
    checks = []
    for regime, text in _RATES.items():
        rows = slopes[slopes["regime"] == regime]
        interval = Ends(rows["ci_low"], rows["ci_high"])
        checks.append(
            overlap(f"rate_{regime}", text, interval, rows["rate"], atol=_SLOPE_TOLERANCE)
        )
    text = (
        "Each slope's interval is narrow enough to tell the rates apart. A wider one leaves the "
        "claim undecided: raise hard_repetitions, or spread the scales."
    )
    widths = Ends(0.0, slopes["ci_high"] - slopes["ci_low"])
    return [*checks, at_most("rates_resolved", text, widths, _WIDEST_SLOPE_INTERVAL)]


def _learning_check(fits: pd.DataFrame, targets: pd.DataFrame) -> list[Check]:
    """The theorem does not promise this at a given size, so a miss is undecided."""
    largest = fits[(fits["n"] == fits["n"].max()) & (fits["m"] == fits["m"].max())]
    rows = largest[largest["noise"] == 0].merge(targets, on=["activation", "dim", "p"])
    text = (
        "On the sphere, without noise and at the largest $n$ and $m$, each fit has at most half "
        "the squared error of predicting $0$. Otherwise these sizes show no learning."
    )
    shares = Ends(0.0, rows["error"] / rows["square_norm"])
    return [at_most("beats_zero", text, shares, 0.5)] if len(rows) else []


def _lemma_checks(lemmas: pd.DataFrame) -> list[Check]:
    def share(*quantities: str) -> Ends:
        rows = summarise(lemmas, ["family", "p", "n"], quantities, 1 - FALSE_ALARM)
        return Ends(rows["ci_low"], rows["ci_high"])

    mean = r"The Rademacher and Gaussian complexities over $C M G_{p'}/\sqrt{n}$ are at most $1$."
    tail = (
        r"The $1 - \delta$ quantile of the largest correlation with noise, over "
        r"$C M \varsigma (G_{p'} + \sqrt{2 \log(1/\delta)})/\sqrt{n}$, is at most $1$."
    )
    return [
        at_most("lemma_30", mean, share("rademacher", "gaussian"), 1.0),
        at_most("lemma_32", tail, share("quantile"), 1.0),
    ]


def check(results: Results) -> list[Check]:
    return [
        *_target_checks(results["targets"]),
        *_fit_checks(results["fits"], results["hard"]),
        *_learning_check(results["fits"], results["targets"]),
        *_rate_checks(results["hard"]),
        *_lemma_checks(results["lemmas"]),
    ]
