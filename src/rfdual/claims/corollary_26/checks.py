"""The table and the checks of Corollary 26."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_least, at_most, equal
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check

KERNEL = ["activation", "dim"]


def _sup_norm_law(constant: pd.Series, rkhs_norm: float, l2_norm: pd.Series) -> pd.Series:
    """Λ(m) ‖f‖_H + √m ‖f‖_L² at the best m, when tail(m) <= constant/m."""
    return 2 * np.sqrt(np.sqrt(constant) * rkhs_norm * l2_norm) + l2_norm


def _with_bounds(results: Results) -> dict[str, pd.DataFrame]:
    derivatives = results["derivatives"]
    # A comes from the attained derivatives: of the two ends, that makes the stricter bounds.
    law = 3 * derivatives.groupby("activation")["lower"].max() ** 2
    constants, designs, guarantees = (
        results[group].assign(law=lambda rows: rows["activation"].map(law))
        for group in ("constants", "designs", "guarantees")
    )
    on_circle = constants[constants["dim"] == 2].set_index("activation")["with_root"]
    order = derivatives["order"]
    return {
        "derivatives": derivatives.assign(printed=1 / (order * (order - 1)).where(order > 1)),
        "constants": constants.assign(
            root_growth=constants["with_root"] / constants["activation"].map(on_circle),
            scaled_peak=3 * constants["peak"] / constants["law"],
        ),
        "designs": designs.assign(
            bound_lower=_sup_norm_law(designs["law"], 1, designs["l2_lower"]),
            bound=_sup_norm_law(designs["law"], 1, designs["l2_upper"]),
        ),
        "guarantees": guarantees.assign(
            bound=_sup_norm_law(guarantees["law"], 2, guarantees["l2_for_all_dims"])
        ),
    }


def tabulate(results: Results) -> pd.DataFrame:
    derivatives, constants, designs, guarantees = _with_bounds(results).values()
    worst = guarantees.groupby(["activation", "n"], as_index=False).max()
    samples = results["samples"]
    # The picture shows the lower bound for ReLU and the upper bound for the others.
    samples = samples.assign(
        log10_necessary=samples["log10_necessary"].where(samples["activation"] == "relu")
    )
    curves = results["curves"].eval("product = m * tail")
    return tidy(
        derivatives=summarise(derivatives, ["activation", "order"], ["lower", "upper"]),
        curves=summarise(curves, [*KERNEL, "m"], ["product"]),
        constants=summarise(constants, KERNEL, ["peak", "scaled_peak", "with_root"]),
        laws=summarise(constants.drop_duplicates("activation"), ["activation"], ["law", "limit"]),
        designs=summarise(designs, [*KERNEL, "n"], ["lower", "upper", "bound", "trivial"]),
        guarantees=summarise(worst, ["activation", "n"], ["upper", "bound", "trivial"]),
        samples=summarise(
            samples, [*KERNEL, "accuracy", "delta"], ["log10_necessary", "log10_sufficient"]
        ),
    )


def _assumption(derivatives: pd.DataFrame) -> list[Check]:
    later = derivatives.dropna(subset="printed")
    return [
        at_most(
            "assumption",
            r"All five activations have $B_k \le 2\,k!$.",
            Ends(derivatives["lower"], derivatives["upper"]),
            2.0,
        ),
        at_most(
            "printed_assumption",
            r"Assumption 25 as printed: $B_k/k! \le \Gamma(k-1)/k!$.",
            Ends(later["lower"], later["upper"]),
            later["printed"],
            expected="violated",
        ),
    ]


def _tails(constants: pd.DataFrame) -> list[Check]:
    highest = constants[constants["dim"] == constants["dim"].max()]
    return [
        at_most(
            "tail_law",
            r"Eq. 37: at its worst $m$, $m\,\mathrm{tail}(m) \le 3A^2$ in every dimension.",
            constants["peak"],
            constants["law"],
        ),
        equal(
            "tail_law_is_attained",
            r"At $d = 1000$ that peak is within 1% of its limit $\sigma'(0)^2/4$, so no faster "
            r"law is free of $d$.",
            highest["peak"],
            highest["limit"],
            rtol=0.01,
        ),
        at_most(
            "tail_law_with_root",
            r"Eq. 37 with the root: $m\,\Lambda(m)$ stays within 100 times its size at $d = 2$.",
            constants["root_growth"],
            100.0,
            expected="violated",
        ),
    ]


def _samples(samples: pd.DataFrame) -> list[Check]:
    smooth = samples[samples["activation"] != "relu"]
    hardest = samples[(samples["dim"] == samples["dim"].max()) & (samples["accuracy"] <= 0.01)]
    relu = hardest[hardest["activation"] == "relu"].set_index("accuracy")["log10_necessary"]
    rivals = hardest[hardest["activation"] != "relu"]
    return [
        at_most(
            "necessary_below_sufficient",
            r"For each smooth activation, $\log_{10}$ of the necessary $n$ is at most that of the "
            "sufficient $n$.",
            smooth["log10_necessary"],
            smooth["log10_sufficient"],
        ),
        at_least(
            "relu_needs_more",
            r"At $d = 1000$ and errors of 1% or less, $\log_{10}$ of ReLU's necessary $n$ is at "
            "least that of every smooth activation's sufficient $n$.",
            rivals["accuracy"].map(relu),
            rivals["log10_sufficient"],
        ),
    ]


def check(results: Results) -> list[Check]:
    derivatives, constants, designs, guarantees = _with_bounds(results).values()
    # A bound above the trivial one cannot fail, so such cases are not counted.
    designs, guarantees = (rows[rows["bound"] < rows["trivial"]] for rows in (designs, guarantees))
    return [
        *_assumption(derivatives),
        *_tails(constants),
        at_most(
            "worst_case",
            r"From the sampled points, the minimax uniform error is at most $2(3A^2)^{1/4} "
            r"\sqrt{e} + e$, with $e$ the minimax $L^2$ error, wherever that is below "
            r"$\sqrt{\kappa}$.",
            Ends(designs["lower"], designs["upper"]),
            Ends(designs["bound_lower"], designs["bound"]),
        ),
        at_most(
            "rate",
            r"Eq. 38: the guaranteed error of least squares on the ball is at most an explicit "
            r"$O(n^{-1/8})$ that is free of $d$, wherever that is below $2\sqrt{\kappa}$.",
            Ends(guarantees["lower"], guarantees["upper"]),
            guarantees["bound"],
        ),
        *_samples(results["samples"]),
    ]
