"""The table and the checks of Theorem 18. Errors are divided by the features' norm."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rfdual.claims.common.comparisons import (
    Ends,
    at_least,
    at_most,
    computation,
    control,
    ours,
    rate,
    statement,
    usually_at_most,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, log_slopes, summarise, tidy
from rfdual.experiments.fits.bounds import covariance_level
from rfdual.norms import conjugate
from rfdual.protocol.check import Check, Sharpness

ATOM_CASE = ["p", "radius"]
GENEROUS_CONSTANT = 100.0  # stands for "any constant": the counterexamples need ever larger ones
SLOPE_TOLERANCE = 0.15  # relative; a log-log slope bends by about 5% under log log m
STATED, TRUE_EXPONENT = 0.5, 1.25  # the powers of the gap for ReLU at d = 3 and p = 2


def approximation_bound(m: int, p: float, delta: float) -> float:
    """Our explicit bound (10 log(m/delta)/m)^(1/p'), for 1 < p <= 2; proofs.md proves it."""
    return covariance_level(m, delta) ** (1 / conjugate(p))


def _with_bounds(results: Results) -> tuple[float, pd.DataFrame, pd.DataFrame]:
    atoms, sphere, delta = results["atoms"], results["sphere"], results["atoms"]["delta"].iloc[0]
    cases = zip(atoms["m"], atoms["p"], strict=True)
    on_atoms = [approximation_bound(m, p, delta) if p <= 2 else np.nan for m, p in cases]
    on_sphere = [approximation_bound(m, 2, delta) for m in sphere["m"]]
    return delta, atoms.assign(bound=on_atoms), sphere.assign(bound=on_sphere)


def _atom_slopes(atoms: pd.DataFrame) -> pd.DataFrame:
    """Slopes against m/log m for p <= 2, and against m beyond."""
    size = atoms["m"] / np.where(atoms["p"] <= 2, np.log(atoms["m"]), 1.0)
    slopes = log_slopes(atoms.assign(size=size), "size", "error", [*ATOM_CASE, "repetition"])
    return slopes.assign(rate=1 / np.minimum(slopes["p"], 2) - 1)


def _cap_slopes(caps: pd.DataFrame) -> pd.DataFrame:
    slopes = log_slopes(caps, "gap", "error", ["repetition"])
    return slopes.assign(dim=3, stated=STATED, exponent=TRUE_EXPONENT)


def tabulate(results: Results) -> pd.DataFrame:
    _, atoms, sphere = _with_bounds(results)
    constants = ["printed_constant", "corrected_constant"]
    bounds = ["lower", "upper", "bound", "trivial"]
    cap_slopes = _cap_slopes(results["caps"])
    return tidy(
        atoms=summarise(atoms, [*ATOM_CASE, "m"], ["error", "bound"]),
        atom_slopes=summarise(_atom_slopes(atoms), ATOM_CASE, ["slope", "rate"]),
        examples=summarise(results["examples"], ["example", "p", "m"], constants),
        sphere=summarise(sphere, ["kernel", "dim", "radius", "m"], bounds),
        caps=summarise(results["caps"], ["m"], ["gap", "error"]),
        cap_slopes=summarise(cap_slopes, ["dim"], ["slope", "exponent", "stated"]),
    )


def _has_slope(
    name: str, text: str, rows: pd.DataFrame, slope: ArrayLike, atol: ArrayLike
) -> Check:
    return rate(name, text, Ends(rows["ci_low"], rows["ci_high"]), "=", slope, atol=atol)


def _rate_checks(atoms: pd.DataFrame) -> list[Check]:
    def follows(name: str, text: str, rows: pd.DataFrame) -> Check:
        text += f" The slope may be off by {SLOPE_TOLERANCE:.0%}."
        return _has_slope(name, text, rows, rows["rate"], SLOPE_TOLERANCE * rows["rate"].abs())

    slopes = summarise(_atom_slopes(atoms), [*ATOM_CASE, "rate"], ["slope"])
    fitted = slopes.query("p <= 2 and radius > 0")
    text = (
        r"On disjoint atoms, the worst error has the slope $-1/p'$ against $m/\log m$ on "
        "logarithmic axes, whether the coefficients are bounded or free."
    )
    stated = follows("atoms_rate", text, fitted)
    text = "The worst error of predicting 0 has the slope $-1/p'$ too."
    zero = follows("zero_rate", text, slopes.query("radius == 0"))
    text = "The slope is $-1/2$ for every $p$, as for a Monte Carlo average."
    monte_carlo = follows("monte_carlo_rate", text, fitted.assign(rate=-0.5))
    text = "For $p > 2$ the median error's slope against $m$ is $-1/2$."
    beyond = follows("rate_beyond_two", text, slopes.query("p > 2"))
    advice = "Raise `atom_repetitions` or `atom_doublings`."
    return [
        statement("The rate, on disjoint atoms", stated, advice=advice),
        computation("Predicting 0 misses the rate", control(zero)),
        computation("A rate that ignores p fails", control(monte_carlo), advice=advice),
        ours("The rate stops improving at p = 2", beyond, advice=advice),
    ]


def _bound_checks(atoms: pd.DataFrame) -> list[Check]:
    rows = atoms.query("radius > 0 and bound < 1")
    text = (
        r"On atoms, the worst error's $1-\delta$ quantile is at most $(10\log(m/\delta)/m)^{1/p'}$ "
        r"wherever that is below 1. The error is the same in every norm $L^q$ with $q \ge 2$."
    )
    below = at_most("atoms_bound", text, rows["error"], rows["bound"])
    text = r"On atoms, the worst error's $1-\delta$ quantile is at least $(\log m/(2m))^{1/p'}$."
    least = (np.log(rows["m"]) / (2 * rows["m"])) ** (1 - 1 / rows["p"])
    above = at_least("atoms_attain_bound", text, rows["error"], least)
    return [
        statement("The bound with explicit constants, on atoms", below),
        ours("Only the explicit bound's constant can be improved", above),
    ]


def _example_checks(examples: pd.DataFrame) -> list[Check]:
    steep, scaled = (examples[examples["example"] == name] for name in ("steep", "scaled"))

    def needs_any_constant(name: str, text: str, rows: pd.DataFrame) -> Check:
        text = f"Eq. 29 holds {text}, with some constant up to {GENEROUS_CONSTANT:g}."
        return at_most(name, text, rows["printed_constant"], GENEROUS_CONSTANT, expected="violated")

    beyond = needs_any_constant("printed_beyond_two", "for $p > 2$", steep)
    printed = needs_any_constant("printed_confidence_term", r"with $M_q\log(1/\delta)$", scaled)
    text = r"With $M_q^{p'}\log(1/\delta)$, eq. 29 holds on the counterexample with the constant 1."
    corrected = at_most("corrected_confidence_term", text, scaled["corrected_constant"], 1.0)
    return [
        statement("The rate for p above 2", beyond),
        statement("The confidence term as printed", printed),
        statement("The confidence term as corrected", corrected),
    ]


def _sphere_checks(sphere: pd.DataFrame, delta: float) -> list[Check]:
    def under_bound(name: str, text: str, rows: pd.DataFrame) -> Check:
        rows = rows[rows["bound"] < rows["trivial"]]
        text += r" It may fail in a share $\delta$ of the draws."
        text += " Only values of $m$ where the bound is below the error of predicting 0 count."
        measured = Ends(rows["lower"], rows["upper"])
        return usually_at_most(name, text, measured, rows["bound"], failure_probability=delta)

    is_free = np.isinf(sphere["radius"])
    text = "On the whole sphere, for $p = q = 2$, the worst error is at most the explicit bound."
    free = under_bound("sphere_bound", text, sphere[is_free])
    text = r"The explicit bound also holds on the sphere with $\|c\|_2 \le \sqrt{2m}$."
    bounded = under_bound("sphere_bound_constrained", text, sphere[~is_free])
    advice = "Add a larger value to `widths`"
    return [
        ours("The bound on the sphere, for free coefficients", free, advice=advice),
        statement(
            "The bound on the sphere, for bounded coefficients",
            bounded,
            advice=advice + ", and raise `constrained_up_to` to it",
        ),
    ]


def _cap_checks(caps: pd.DataFrame) -> list[Check]:
    slopes, halfway = summarise(_cap_slopes(caps), ["dim"], ["slope"]), (TRUE_EXPONENT - STATED) / 2
    text = "For ReLU at $d = 3$ and $p = 2$, the error is proportional to the gap to the power "
    within = f", to within {halfway:g} in the exponent."
    true = _has_slope("sphere_exponent", text + "$5/4$" + within, slopes, TRUE_EXPONENT, halfway)
    stated = _has_slope("sphere_attains_rate", text + "$1/2$" + within, slopes, STATED, halfway)
    advice = "Raise `cap_repetitions`, or give `cap_widths` a wider range."
    return [
        ours("The true exponent in three dimensions", true, advice=advice),
        computation("The theorem's exponent does not fit ReLU", control(stated), advice=advice),
    ]


def check(results: Results) -> list[Check]:
    delta, atoms, sphere = _with_bounds(results)
    return [
        *_rate_checks(atoms),
        *_bound_checks(atoms),
        *_example_checks(results["examples"]),
        *_sphere_checks(sphere, delta),
        *_cap_checks(results["caps"]),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    delta, atoms, sphere = _with_bounds(results)

    def stated(rows: pd.DataFrame, p: ArrayLike) -> pd.Series:
        return ((np.log(rows["m"]) ** 3 - np.log(delta)) / rows["m"]) ** (1 - 1 / np.asarray(p))

    atoms = atoms.query("p <= 2 and radius > 0").groupby([*ATOM_CASE, "m"], as_index=False).mean()
    widest = sphere[np.isinf(sphere["radius"]) & (sphere["m"] == sphere["m"].max())]
    widest = widest.groupby(["kernel", "dim"])[["m", "lower", "trivial"]].mean()
    best, neural = stated(atoms, atoms["p"]), stated(widest, 2)
    basis = "the worst error against the theorem's bound with the constant 1, on "
    share = neural / widest["trivial"]
    return [
        by_ratio(atoms["error"], best, basis + "disjoint atoms", share_of_trivial=best),
        by_ratio(
            widest["lower"], neural, basis + "the sphere", case="neural", share_of_trivial=share
        ),
    ]
