"""The table and the checks of Corollary 26."""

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
)
from rfdual.claims.common.fit_checks import (
    ON_THE_CIRCLE,
    SLOPE,
    fitted_slopes,
    interval,
    last_slopes,
)
from rfdual.claims.common.quoted import Quoted, at_largest, each, span
from rfdual.claims.common.sharpness import by_exponents
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.claims.corollary_26.plan import LARGEST_DIM, STATED_SLOPE
from rfdual.protocol.check import Check, Sharpness

KERNEL = ["activation", "dim"]
_ERRORS = ["lower", "upper", "affine"]


def _constants(results: Results) -> pd.DataFrame:
    """Add 3A². A comes from the derivatives that were found, which makes the bound stricter."""
    law = 3 * results["derivatives"].groupby("activation")["lower"].max() ** 2
    return results["constants"].assign(law=lambda rows: rows["activation"].map(law))


def _worst_dimension(model: pd.DataFrame, power: float = 1 / 4) -> pd.DataFrame:
    """At each size, the largest value of error / d^power over the dimensions."""
    scaled = model[_ERRORS].div(model["dim"] ** power, axis=0)
    return scaled.groupby([model["activation"], model["n"]]).max().reset_index()


def _slopes(model: pd.DataFrame, quantity: str, power: float = 1 / 4) -> pd.DataFrame:
    return fitted_slopes(_worst_dimension(model, power), quantity, ["activation"])


def tabulate(results: Results) -> pd.DataFrame:
    smooth, relu = results["model"], results["relu"]
    model = pd.concat([smooth, relu])
    slopes = pd.concat([_slopes(smooth, "upper"), _slopes(relu, "lower")])
    sampled = last_slopes(results["circle"], "ball_uniform").rename(
        columns={"kernel": "activation"}
    )
    counts = ["log10_necessary", "log10_sufficient"]
    return tidy(
        worst=summarise(_worst_dimension(model.reset_index()), ["activation", "n"], _ERRORS),
        rates=summarise(slopes, ["activation"], SLOPE),
        model=summarise(model[model["n"] == model["n"].max()], [*KERNEL, "n"], ["lower", "upper"]),
        circle=summarise(sampled, ["activation"], SLOPE),
        constants=summarise(_constants(results), KERNEL, ["peak", "law", "with_root"]),
        samples=summarise(results["samples"], [*KERNEL, "weights", "accuracy", "delta"], counts),
    )


def sharpness(results: Results) -> list[Sharpness]:
    worst = interval(_slopes(results["model"], "upper").nlargest(1, "slope"))
    sampled = interval(last_slopes(results["circle"], "ball_uniform").nlargest(1, "slope"))
    modelled = "the uniform error divided by $d^{1/4}$, in the sequence model's worst dimension"
    return [
        by_exponents(STATED_SLOPE, worst, "n", modelled),
        by_exponents(STATED_SLOPE, sampled, "n", f"actual samples {ON_THE_CIRCLE}", case="neural"),
    ]


def check(results: Results) -> list[Check]:
    return [
        *_corollary(results),
        *_assumption(results["derivatives"]),
        *_tails(_constants(results)),
        *_samples(results["samples"]),
    ]


def _corollary(results: Results) -> list[Check]:
    def falls(name: str, what: str, slopes: pd.DataFrame) -> Check:
        description = f"{what} falls at least as fast as $n^{{-1/8}}$."
        return rate(name, description, interval(slopes), "<=", STATED_SLOPE)

    model = results["model"]
    stated = falls(
        "equation_38",
        "In the sequence model, the uniform error divided by $d^{1/4}$, at its largest over $d$ "
        "from 2 to 1000,",
        _slopes(model, "upper"),
    )
    relu = falls("relu_too", "With ReLU, the same ratio", _slopes(results["relu"], "lower"))
    free = falls(
        "worst_dimension",
        "In the sequence model, the uniform error itself, at its largest over $d$ from 2 to 1000,",
        _slopes(model, "upper", power=0),
    )
    sampled = falls(
        "sampled_rate",
        "On actual samples on the circle, the uniform error",
        last_slopes(results["circle"], "ball_uniform"),
    )
    return [
        statement("The error has the stated rate in the worst dimension", stated),
        control(computation("ReLU misses the stated rate", relu)),
        ours("The rate holds without the factor that depends on d", free),
        statement("Samples on the circle have the rate too", sampled, advice="Raise `repetitions`"),
    ]


def _assumption(derivatives: pd.DataFrame) -> list[Check]:
    later = derivatives.query("order > 1")
    corrected = at_most(
        "assumption",
        r"All six activations have $B_k \le 2\,k!$.",
        Ends(derivatives["lower"], derivatives["upper"]),
        2.0,
    )
    printed = at_most(
        "printed_assumption",
        r"Assumption 25 as printed: $B_k/k! \le \Gamma(k-1)/k!$.",
        Ends(later["lower"], later["upper"]),
        1 / (later["order"] * (later["order"] - 1)),
        expected="violated",
    )
    return [
        statement("The usual activations meet Assumption 25", corrected),
        statement("Assumption 25 as printed", printed),
    ]


def _tails(constants: pd.DataFrame) -> list[Check]:
    highest = constants[constants["dim"] == constants["dim"].max()]
    on_circle = constants[constants["dim"] == 2].set_index("activation")["with_root"]
    law = at_most(
        "tail_law",
        r"Eq. 37: the largest value of $m\,\mathrm{tail}(m)$ is at most $3A^2$ in every dimension.",
        constants["peak"],
        constants["law"],
    )
    limit = equal(
        "tail_law_is_attained",
        r"At $d = 1000$, the largest value of $m\,\mathrm{tail}(m)$ is within 1% of its limit "
        r"$\sigma'(0)^2/4$. So no bound that falls faster than $1/m$ holds for all $d$.",
        highest["peak"],
        highest["limit"],
        rtol=0.01,
    )
    printed = at_most(
        "tail_law_with_root",
        r"Eq. 37 with the root: $m\,\Lambda(m)$ stays within 100 times its size at $d = 2$.",
        constants["with_root"] / constants["activation"].map(on_circle),
        100.0,
        expected="violated",
    )
    return [
        statement("The eigenvalues' tail obeys eq. 37 in every dimension", law),
        ours("The rate of eq. 37 cannot be improved", limit),
        statement("Eq. 37 with the square root, as printed", printed),
    ]


def _samples(samples: pd.DataFrame) -> list[Check]:
    rows = samples[samples["dim"] == LARGEST_DIM].set_index(["weights", "activation"])
    needed, enough = rows["log10_necessary"], rows["log10_sufficient"].drop("relu", level=1)
    relu = at_least(
        "relu_needs_more",
        "For an error of 1% at $d = 1000$, ReLU needs more samples than are enough for any smooth "
        r"activation, with weights of either norm. The values are $\log_{10} n$.",
        needed["unit", "relu"],
        enough,
    )
    weights = at_least(
        "weights_cost",
        r"For an error of 1% at $d = 1000$, weights of norm $\sqrt{d}$ need at least $d$ times the "
        r"samples that are enough with weights of norm 1. The values are $\log_{10}$ of the ratio.",
        needed["sqrt_d"] - enough["unit"],
        np.log10(LARGEST_DIM),
    )
    return [
        ours("ReLU needs more samples than a smooth activation", relu),
        ours("Larger weights need more samples", weights),
    ]


def quoted(table: pd.DataFrame) -> Quoted:
    numbers: Quoted = {}
    slopes = table.query("quantity == 'slope'")
    for experiment, name in (("rates", "model"), ("circle", "circle")):
        rows = slopes[slopes["experiment"] == experiment]
        numbers |= each(f"{name}_exponent", rows, ["activation"], f"Exponent of n, {name}")
    last = at_largest(table.query("experiment == 'samples'"), "dim")
    numbers["samples_dim"] = (last["dim"].max(), "The largest dimension of the figure `headline`")
    relu = last.query(
        "activation == 'relu' and weights == 'unit' and quantity == 'log10_necessary'"
    )
    numbers["log_samples_relu"] = (relu["mean"].max(), "log10 of the samples that ReLU needs there")
    smooth = last.query("activation != 'relu' and quantity == 'log10_sufficient'")
    for weights, rows in smooth.groupby("weights"):
        meaning = f"log10 of the samples enough there for smooth activations, weights {weights}"
        numbers |= span(f"log_samples_{weights}", rows, meaning)
    return numbers
