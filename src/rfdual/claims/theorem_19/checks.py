"""The table, the checks and the sharpness of Theorem 19."""

import numpy as np
import pandas as pd
from scipy.special import comb

from rfdual.claims.common.comparisons import (
    FALSE_ALARM,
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
from rfdual.claims.common.quoted import Quoted, at_largest, span
from rfdual.claims.common.sharpness import by_exponents
from rfdual.claims.common.tables import Results, log_slopes, summarise, tidy
from rfdual.claims.theorem_19 import bounds
from rfdual.claims.theorem_19.plan import WIDTH_THRESHOLD
from rfdual.protocol.check import Check, Sharpness

_CASE = ["setting", "dim", "method", "p"]
_SPHERE = ["target", "dim", "p", "n", "ratio"]
_ERRORS = ["lp_fit", "least_norm", "best_ridge", "over_best_ridge"]
_FIT = r"the $\ell_p$ fit"
# Room for the interval and for terms of lower order; neighbouring rates differ by 1/6 or more.
_SLOPE_TOLERANCE = 0.1
_WITHIN = f", to within {_SLOPE_TOLERANCE} in the exponent."


def _separation(results: Results) -> pd.DataFrame:
    rows = results["separation"]
    cases = zip(rows["setting"], rows["dim"], rows["level"], strict=True)
    return rows.assign(linear_floor=[bounds.kernel_floor(*case) for case in cases])


def _parities(results: Results) -> pd.DataFrame:
    """Samples divided by p'‖f‖², with the smallest p for ridge regression."""
    rows = results["separation"].query("setting == 'parities'")
    p = rows["p"].mask(rows["method"] == "ridge", rows["p"].min())
    term = p / (p - 1) * comb(rows["dim"], 3) ** (2 - 2 / p)
    return rows.assign(p=p, over_term=rows["samples"] / term)


def _on_sphere(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(over_best_ridge=rows["lp_fit"] / rows["best_ridge"])


def _interval(rows: pd.DataFrame, by: list[str], *quantities: str, level: float = 0.95) -> Ends:
    if rows[quantities[0]].isna().all():
        return Ends(np.nan, np.nan)
    means = summarise(rows, by, quantities, level)
    return Ends(means["ci_low"], means["ci_high"])


def _geometric(rows: pd.DataFrame, by: list[str], quantity: str) -> Ends:
    """The 95% interval of a geometric mean, which suits values that spread over decades."""
    return Ends(*map(np.exp, _interval(rows.assign(log=np.log(rows[quantity])), by, "log")))


def _slopes(rows: pd.DataFrame, quantity: str, *by: str) -> Ends:
    """One interval for each p, in rising order, or for each p and ``by``."""
    slopes = log_slopes(rows, "size", quantity, ["p", *by, "repetition"])
    return _interval(slopes, ["p", *by], "slope")


def tabulate(results: Results) -> pd.DataFrame:
    noisy = ["error", "least_squares", "zero"]
    return tidy(
        separation=summarise(_separation(results), _CASE, ["samples", "linear_floor"]),
        parities=summarise(_parities(results), _CASE[1:], ["over_term"]),
        noise=summarise(results["noise"], ["regime", "p", "size"], noisy),
        features=summarise(results["features"], ["p", "size"], ["error", "zero"]),
        gains=summarise(_on_sphere(results["gains"]), _SPHERE, _ERRORS),
        outside=summarise(_on_sphere(results["outside"]), _SPHERE, _ERRORS),
        widths=summarise(_on_sphere(results["widths"]), _SPHERE, _ERRORS),
        bounded=summarise(results["bounded"], ["atoms", "p", "size"], ["error", "bound", "zero"]),
        examples=summarise(
            results["examples"], ["scarce", "size"], ["printed_constant", "corrected_constant"]
        ),
    )


def _sample_checks(parities: pd.DataFrame, separation: pd.DataFrame) -> list[Check]:
    def within_term(name: str, method: str, who: str) -> Check:
        text = rf"{who} learns a parity from at most $p'\Vert f\Vert^2$ samples, for each $d$."
        needed = _interval(parities[parities["method"] == method], _CASE, "over_term")
        return at_most(name, text, needed, 1.0)

    means = separation.groupby(_CASE)[["samples", "linear_floor"]].mean().dropna().reset_index()
    share = means["samples"] / means["linear_floor"]
    fits = parities.query("method == 'lp_fit'").groupby(_CASE)["over_term"].mean()
    text = r"On average the fit needs at least $p'\Vert f\Vert^2/8$ samples, for each $d$ and $p$."
    sharp = at_least("samples_follow_the_norm", text, Ends(fits, np.inf), 1 / 8)
    least = share[means["method"] == "lp_fit"].groupby(means["setting"]).min()
    text = (
        "On parities and on sparse neurons, the fit at its best $d$ and $p$ needs at most half "
        "of the samples that every kernel method needs."
    )
    beyond = at_most("beyond_kernels", text, Ends(0.0, least), 0.5)
    text = (
        "On parities, at the largest $d$ that it is run on, the samples of ridge regression are "
        "within 25% of the lower bound for every kernel."
    )
    ridge = share[(means["method"] == "ridge") & (means["setting"] == "parities")]
    floor = equal("ridge_meets_the_floor", text, ridge.tail(1), 1.0, atol=0.25)  # the largest d
    own = within_term("samples", "lp_fit", r"The $\ell_p$ fit")
    rival = control(within_term("ridge_samples", "ridge", "Tuned ridge regression"))
    advice = (
        "Raise `separation_repetitions`, and give `parity_dims` a wide range that starts at 10."
    )
    return [
        statement("The target's norm sets the samples needed", own, advice=advice),
        computation("Ridge regression needs more samples", rival, advice=advice),
        ours("The fit needs a fixed share of those samples", sharp, advice=advice),
        ours(
            "The fit beats every kernel", beyond, advice="Extend `parity_dims` and `sparse_dims`."
        ),
        ours("Ridge regression is near the lower bound for kernels", floor, advice=advice),
    ]


def _rate_checks(noise: pd.DataFrame, features: pd.DataFrame) -> list[Check]:
    def in_noise(name: str, quantity: str, who: str) -> Check:
        text = f"With noise, the squared error of {who} falls at least as fast as $n^{{-1/2}}$"
        slopes = _slopes(noise, quantity, "regime")
        return rate(name, text + _WITHIN, slopes, "<=", -0.5, atol=_SLOPE_TOLERANCE)

    def in_width(name: str, quantity: str, who: str) -> Check:
        text = f"With infinite data, the squared error of {who} falls like $m^{{-2/p'}}$"
        text += _WITHIN
        stated = 2 / np.unique(features["p"]) - 2
        return rate(name, text, _slopes(features, quantity), "=", stated, atol=_SLOPE_TOLERANCE)

    text = r"With $\sqrt n$ distinct features, the fit's error falls no faster than $n^{-1/2}$"
    critical = _slopes(noise.query("regime == 'critical'"), "error")
    sharp = rate("noise_term_is_sharp", text + _WITHIN, critical, ">=", -0.5, atol=_SLOPE_TOLERANCE)
    squares = in_noise("noise_least_squares", "least_squares", "least squares")
    zero_in_noise = control(in_noise("noise_zero", "zero", "predicting 0"))
    zero_in_width = control(in_width("width_zero", "zero", "predicting 0"))
    advice = "Raise `hard_repetitions`, or give `scales` a wider range."
    return [
        statement("The rate with noise", in_noise("noise_term", "error", _FIT), advice=advice),
        computation("Least squares misses the rate with noise", control(squares), advice=advice),
        computation("Predicting 0 misses the rate with noise", zero_in_noise),
        ours("The rate with noise cannot be improved", sharp, advice=advice),
        statement("The rate in the features", in_width("width_term", "error", _FIT), advice=advice),
        computation("Predicting 0 misses the rate in the features", zero_in_width),
    ]


def _width_checks(widths: pd.DataFrame) -> list[Check]:
    def learns(name: str, quantity: str, who: str) -> Check:
        text = f"With noise, {who} has at most half the squared error of predicting 0 at each $m$."
        return at_most(name, text, _geometric(widths, ["ratio"], quantity), WIDTH_THRESHOLD)

    own = learns("any_width", "lp_fit", _FIT)
    rival = control(learns("interpolant_at_any_width", "least_norm", "the fit of minimum norm"))
    return [
        statement(
            "The fit learns with few features or many", own, advice="Raise `gain_repetitions`."
        ),
        computation(
            "Without the constraint it fails at m = n", rival, advice="Raise `gain_repetitions`."
        ),
    ]


def _gain_checks(gains: pd.DataFrame, outside: pd.DataFrame) -> list[Check]:
    """No theorem promises these, so each interval is open on one side and a miss is undecided."""
    rows = _on_sphere(pd.concat([gains.query("p == p.min()"), outside], ignore_index=True))
    widest = rows.query("ratio == ratio.max()")
    in_largest_dim = widest.query("target != 'singular'").query("dim == dim.max()")
    many = widest, "at the largest $m/n$, over all dimensions run"
    few = rows.query("ratio == 2"), "at $m = 2n$, over all dimensions run"
    highest = in_largest_dim, "at the largest $m/n$ and $d$"
    densities = {"singular": "an infinite peak", "peaked": "a peak", "spread": "no peak"}

    def finding(
        name: str, title: str, case: tuple[pd.DataFrame, str], target: str, **limit: float
    ) -> Check:
        among, where = case
        low, high = _geometric(among[among["target"] == target], ["target"], "over_best_ridge")
        [(side, value)] = limit.items()
        text = (
            f"With {densities[target]} and {where}, the fit's squared error divided by that of "
            f"tuned ridge regression has a 95% interval {side} {value:g}."
        )
        compare, ends = (at_most, (0.0, high)) if side == "below" else (at_least, (low, np.inf))
        advice = "Raise `gain_repetitions`, or add a larger value to `gain_ratios`."
        return ours(title, compare(name, text, Ends(*ends), value), advice=advice)

    return [  # ridge itself, at a penalty off the grid, can score just under 1
        finding("outside_the_rkhs", "A gain outside the RKHS", many, "singular", below=0.8),
        finding("beats_best_ridge", "A gain on a peaked density", many, "peaked", below=0.8),
        finding("gain_is_modest", "That gain is modest at large d", highest, "peaked", above=0.1),
        finding("gain_needs_features", "That gain is gone at m = 2n", few, "peaked", above=0.8),
        finding("loses_to_best_ridge", "A loss with no peak", many, "spread", above=1.0),
    ]


def _bound_checks(bounded: pd.DataFrame, examples: pd.DataFrame) -> list[Check]:
    def usually(name: str, text: str, quantity: str, bound: str, steps: int) -> Check:
        rows, chance = bounded[bounded[bound] < bounded["zero"]], steps * bounded["delta"].max()
        text += " Only cases where the bound is below the error of predicting 0 count."
        return usually_at_most(name, text, rows[quantity], rows[bound], failure_probability=chance)

    text = r"The squared error is under our explicit bound in a share $1 - 3\delta$ of fits."
    explicit = usually("explicit_bound", text, "error", "bound", 3)
    text = "Some model within the constraint has an error on the sample below our explicit bound."
    text += r" It may fail in a share $\delta$ of the draws."
    lemma_31 = usually("lemma_31", text, "misfit", "misfit_bound", 1)
    text = r"At least one of the two terms $M\log(1/\delta)$ holds with a constant up to 1000."
    needed = examples.groupby("scarce")["printed_constant"].max().min()
    printed = at_most("printed_confidence_terms", text, needed, 1000.0, expected="violated")
    text = "With the corrected powers of $M$, both counterexamples need only the constant 1."
    corrected = at_most("corrected_confidence_terms", text, examples["corrected_constant"], 1.0)
    advice = "Add a larger value to `bound_sizes`."
    return [
        statement("The bound with explicit constants", explicit, advice=advice),
        statement("Lemma 31: approximation on the sample", lemma_31, advice=advice),
        statement("The confidence terms as printed", printed),
        statement("The confidence terms as corrected", corrected),
    ]


def _lemma_checks(generalisation: pd.DataFrame, lemmas: pd.DataFrame) -> list[Check]:
    def share(*quantities: str) -> Ends:
        return _interval(lemmas, ["family", "p", "n"], *quantities, level=1 - FALSE_ALARM)

    text = (
        "The model that generalises worst obeys the lemma with the constant $K = 1$. The lemma "
        "names no constant, so a miss leaves this check undecided."
    )
    lemma_29 = at_most("lemma_29", text, Ends(0.0, generalisation["constant"]), 1.0)
    text = r"The Rademacher and Gaussian complexities are at most $C M G_{p'}/\sqrt{n}$."
    lemma_30 = at_most("lemma_30", text, share("rademacher", "gaussian"), 1.0)
    text = r"The $1 - \delta$ quantile of the largest correlation with noise is under its bound."
    lemma_32 = at_most("lemma_32", text, share("quantile"), 1.0)
    advice = "Raise `lemma_batches`."
    return [
        statement("Lemma 29: generalisation under a smooth loss", lemma_29),
        statement("Lemma 30: the model's complexity", lemma_30, advice=advice),
        statement("Lemma 32: the model's correlation with noise", lemma_32, advice=advice),
    ]


def check(results: Results) -> list[Check]:
    gaps = pd.concat([rows["gap"] for rows in results.values() if "gap" in rows])
    text = r"Every $\ell_p$ fit is optimal to a relative duality gap of $10^{-8}$."
    certified = at_most("fits_certified", text, gaps, 1e-8)
    text = "Every method reached the required error within the samples tried."
    ended = at_least("searches_ended", text, Ends(results["separation"]["reached"], 1.0), 1.0)
    return [
        *_sample_checks(_parities(results), _separation(results)),
        *_rate_checks(results["noise"], results["features"]),
        *_width_checks(results["widths"]),
        *_gain_checks(results["gains"], results["outside"]),
        *_bound_checks(results["bounded"], results["examples"]),
        *_lemma_checks(results["generalisation"], results["lemmas"]),
        computation("The fits are optimal", certified),
        computation("The counts of samples are complete", ended, advice="Raise `most_samples`."),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    """By exponents, since the theorem names no constant."""
    critical = _slopes(results["noise"].query("regime == 'critical'"), "error")
    noisy = r"the squared error when the target is one of $\sqrt n$ orthonormal features"
    p = results["features"]["p"].min()
    in_width = _slopes(results["features"][results["features"]["p"] == p], "error")
    rare = f"a target built from features that are ever less likely to be drawn, at $p = {p:g}$"
    return [
        by_exponents(-0.5, critical, "n", noisy, part="with noise"),
        by_exponents(2 / p - 2, in_width, "m", rare, part="with few features"),
    ]


def _gap(rows: pd.DataFrame, setting: str) -> Quoted:
    """The arrow of the figure ``beyond_kernels``."""
    rows = rows[rows["setting"] == setting]
    fits = at_largest(rows.query("quantity == 'samples' and method == 'lp_fit'"), "dim")
    rows = rows[rows["dim"].isin(fits["dim"])]
    kernels, rival = rows.query("quantity == 'linear_floor'"), "the lower bound for every kernel"
    if kernels.empty:
        kernels, rival = rows.query("method in ('ridge', 'kernel_ridge')"), "tuned kernel ridge"
    ours, theirs = fits["mean"].min(), kernels["mean"].min()
    return {
        f"{setting}_dim": (fits["dim"].max(), f"The largest dimension for {setting}"),
        f"{setting}_samples": (ours, "Samples of the fit in that dimension, at its best p"),
        f"{setting}_kernel_samples": (theirs, f"Samples in that dimension, for {rival}"),
        f"{setting}_gap": (theirs / ours, "The kernel's samples divided by the fit's"),
    }


def quoted(table: pd.DataFrame) -> Quoted:
    numbers: Quoted = {}
    for setting in ("parities", "sparse_relu", "fourier"):
        numbers |= _gap(table.query("experiment == 'separation'"), setting)
    for method in ("lp_fit", "ridge"):
        rows = table[(table["quantity"] == "over_term") & (table["method"] == method)]
        numbers |= span(f"{method}_over_term", rows, f"Samples of {method} over p'|f|^2")
    dense = table.query("experiment in ('gains', 'outside') and quantity == 'over_best_ridge'")
    for target, rows in dense.groupby("target"):
        meaning = f"Squared error over tuned ridge's on the {target} density, at the largest m/n"
        numbers |= span(f"{target}_over_ridge", at_largest(rows, "ratio"), meaning)
    return numbers
