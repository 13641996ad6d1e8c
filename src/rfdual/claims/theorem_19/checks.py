"""The checks and the table of Theorem 19."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import (
    FALSE_ALARM,
    Ends,
    at_least,
    at_most,
    equal,
    rate,
    usually_at_most,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, log_slopes, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

_CURVE = ["activation", "dim", "p", "noise"]
_GAIN = ["dim", "n", "concentration", "p", "ratio"]
# Room for the interval and for terms of lower order; neighbouring rates differ by 1/6 or more.
_SLOPE_TOLERANCE = 0.1
_ANY_CONSTANT = 1000.0  # the ratios that meet it grow without end


def _hard(results: Results) -> pd.DataFrame:
    """The hard cases with their term of the bound, less its constant and logarithms."""
    hard = results["hard"]
    dual = hard["p"] / (hard["p"] - 1)
    exponent = hard["regime"].map({"noisy": -0.5, "noiseless": -1.0}).fillna(-2 / dual)
    scaled = hard["size"] / dual.where(hard["regime"] != "width", 1.0)
    return hard.assign(rate=exponent, term=scaled**exponent)


def _hard_slopes(hard: pd.DataFrame) -> pd.DataFrame:
    return log_slopes(hard, "size", "error", ["regime", "p", "rate", "repetition"])


def _gains(results: Results) -> pd.DataFrame:
    gains = results["gains"]
    return gains.assign(
        n=gains["sample_size"], over_best_ridge=gains["error"] / gains["best_ridge"]
    )


def _sphere_slopes(fits: pd.DataFrame, x: str, fixed: str) -> pd.DataFrame:
    sweep = fits[fits[fixed] == fits[fixed].max()]
    return summarise(log_slopes(sweep, x, "error", [*_CURVE, "repetition"]), _CURVE, ["slope"])


def tabulate(results: Results) -> pd.DataFrame:
    fits, hard = results["fits"], _hard(results)
    target = ["order", "density_norm", "square_norm", "growth"]
    return tidy(
        hard=summarise(hard, ["regime", "p", "size"], ["error", "atoms"]),
        hard_slopes=summarise(_hard_slopes(hard), ["regime", "p"], ["slope", "rate"]),
        bounded=summarise(
            results["bounded"], ["atoms", "p", "size"], ["error", "bound", "square_norm"]
        ),
        examples=summarise(
            results["examples"], ["scarce", "size"], ["printed_constant", "corrected_constant"]
        ),
        gains=summarise(
            _gains(results), _GAIN, ["error", "best_ridge", "over_best_ridge", "interpolates"]
        ),
        targets=summarise(results["targets"], ["activation", "dim", "p"], target),
        curves=summarise(fits, [*_CURVE, "n", "m"], ["error", "bound"]),
        slopes_in_n=_sphere_slopes(fits, "n", "m"),
        slopes_in_m=_sphere_slopes(fits, "m", "n"),
        lemmas=summarise(
            results["lemmas"], ["family", "p", "n"], ["rademacher", "gaussian", "quantile"]
        ),
    )


def _target_checks(targets: pd.DataFrame) -> list[Check]:
    text = r"By quadrature each density has $L^p$ norm $1$: its target is in the unit ball."
    checks = [equal("targets_in_ball", text, targets["density_norm"], 1.0, rtol=1e-8)]
    outside = targets[targets["p"] < 2]
    if len(outside):
        text = (
            r"For $p < 2$ the squared RKHS norm up to degree $k$ diverges: its measured exponent "
            r"of growth in $k$ is at least half of the predicted $4\gamma - d + 1 > 0$."
        )
        predicted = 4 * outside["order"] - outside["dim"] + 1
        checks.append(at_least("targets_outside_rkhs", text, outside["growth"], predicted / 2))
    return checks


def _rate_check(hard: pd.DataFrame) -> Check:
    slopes = summarise(_hard_slopes(hard), ["regime", "p", "rate"], ["slope"])
    text = (
        r"On the hardest Walsh features the squared error falls like $n^{-1/2}$ with noise, like "
        r"$1/n$ without, and like $m^{-2/p'}$. If undecided, raise hard_repetitions or spread the "
        "scales."
    )
    intervals = Ends(slopes["ci_low"], slopes["ci_high"])
    return rate("rates", text, intervals, "=", slopes["rate"], atol=_SLOPE_TOLERANCE)


def _bound_checks(bounded: pd.DataFrame) -> list[Check]:
    delta = bounded["delta"].max()
    counted = " Only cases where the bound is below the error of predicting 0 count."
    learning, fitting = (
        bounded[bounded[bound] < bounded["square_norm"]] for bound in ("bound", "misfit_bound")
    )
    return [
        usually_at_most(
            "explicit_bound",
            r"The squared error is under our explicit bound in a share $1 - 3\delta$ of fits."
            + counted,
            learning["error"],
            learning["bound"],
            failure_probability=3 * delta,
        ),
        usually_at_most(
            "lemma_31",
            "Lemma 31: the ball holds a model within the explicit bound on the sample." + counted,
            fitting["misfit"],
            fitting["misfit_bound"],
            failure_probability=delta,
        ),
    ]


def _example_checks(examples: pd.DataFrame) -> list[Check]:
    return [
        at_most(
            "printed_confidence_terms",
            r"At least one of the two terms $M\log(1/\delta)$ holds with a constant up to 1000.",
            examples.groupby("scarce")["printed_constant"].max().min(),
            _ANY_CONSTANT,
            expected="violated",
        ),
        at_most(
            "corrected_confidence_terms",
            "With the powers of $M$, the same examples need only the constant 1.",
            examples["corrected_constant"],
            1.0,
        ),
    ]


def _gain_checks(gains: pd.DataFrame) -> list[Check]:
    clearest = gains.query(
        "dim == dim.min() and p == p.min() and ratio == ratio.max() "
        "and concentration == concentration.max()"
    )
    logs = summarise(clearest.assign(log=np.log(clearest["over_best_ridge"])), _GAIN, ["log"])
    return [
        at_most(
            "beats_best_ridge",
            "On the narrow cap, at the least $p$ and $d$ and the most features, the 95% interval "
            "of the fit's squared error over the best ridge's lies below 0.8. The theorem does not "
            "promise it, so a miss is undecided.",
            Ends(0.0, np.exp(logs["ci_high"])),
            0.8,  # ridge itself, at a penalty off the grid, can score just under 1
        ),
        at_most(
            "ridge_is_a_fair_rival",
            r"The best ridge is no worse than the interpolant of least $\ell_2$ norm, which "
            "another solver finds.",
            gains["best_ridge"],
            gains["ridgeless"],
            rtol=0.01,
        ),
    ]


def _fit_checks(results: Results) -> list[Check]:
    gaps = pd.concat([results[group]["gap"] for group in ("hard", "bounded", "gains", "fits")])
    text = "Every fit is optimal to a relative duality gap of $10^{-8}$."
    checks = [at_most("fits_certified", text, gaps, 1e-8)]
    noisy = results["fits"].query("noise > 0")
    if len(noisy):
        text = (
            "Eq. 57: on the sample, noise adds to the squared error at most twice its correlation "
            "with the change that it makes to the fit."
        )
        slack = 1e-7 * (noisy["noise"] ** 2 + noisy["misfit"])  # what the duality gap allows
        misfit, bound = noisy["misfit"], noisy["basic_bound"]
        checks.append(at_most("basic_inequality", text, misfit, bound, atol=slack))
    return checks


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
    def share(rows: pd.DataFrame, *quantities: str) -> Ends:
        means = summarise(rows, ["family", "p", "n"], quantities, 1 - FALSE_ALARM)
        return Ends(means["ci_low"], means["ci_high"])

    mean = r"The Rademacher and Gaussian complexities over $C M G_{p'}/\sqrt{n}$ are at most $1$."
    sharp = "At $p = 2$, features of independent signs reach 90% of that bound."
    tail = (
        r"The $1 - \delta$ quantile of the largest correlation with noise, over "
        r"$C M \varsigma (G_{p'} + \sqrt{2 \log(1/\delta)})/\sqrt{n}$, is at most $1$."
    )
    flat = lemmas.query("p == 2 and family == 'independent'")
    return [
        at_most("lemma_30", mean, share(lemmas, "rademacher", "gaussian"), 1.0),
        at_least("lemma_30_is_sharp", sharp, share(flat, "rademacher", "gaussian"), 0.9),
        at_most("lemma_32", tail, share(lemmas, "quantile"), 1.0),
    ]


def check(results: Results) -> list[Check]:
    return [
        _rate_check(_hard(results)),
        *_bound_checks(results["bounded"]),
        *_example_checks(results["examples"]),
        *_gain_checks(_gains(results)),
        *_target_checks(results["targets"]),
        *_learning_check(results["fits"], results["targets"]),
        *_fit_checks(results),
        *_lemma_checks(results["lemmas"]),
    ]


def sharpness(results: Results) -> Sharpness:
    means = _hard(results).groupby(["regime", "p", "size"])[["error", "term"]].mean()
    basis = "each term with constant 1 and no logarithms, on Walsh features"
    counted = results["bounded"].query("bound < square_norm")
    if len(counted):
        explicit = counted.groupby(["atoms", "p", "size"])[["error", "bound"]].mean()
        excess = float(f"{(explicit['bound'] / explicit['error']).min():.2g}")
        basis += f"; where it counts, our explicit bound is {excess:,g} times the error or more"
    return by_ratio(means["error"], means["term"], basis)
