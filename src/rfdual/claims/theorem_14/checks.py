"""Checks of Theorem 14: each part for both kinds of nu, and the formula for n samples."""

from dataclasses import replace

import pandas as pd

from rfdual.claims.common import duality_checks as pairs
from rfdual.claims.common.comparisons import statement
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

PARTS = {
    1: r"Part 1 (eq. 22): $\mathcal{F}_p$ balls in $L^q$",
    2: "Part 2 (eq. 23): the Barron ball in $L^q$",
    3: r"Part 3 (eq. 24): $\mathcal{F}_p$ balls in the uniform norm",
}
MEASURES = {"empirical": r"$\nu$ on the samples", "rho": r"$\nu = \rho$"}


def _examples(results: Results) -> pd.DataFrame:
    return pairs.paired(results["example_estimation"], results["example_approximation"])


def tabulate(results: Results) -> pd.DataFrame:
    examples = summarise(_examples(results), ["family", "form", "r", "eps"], pairs.SIDES)
    return tidy(**pairs.tables(results, "space", "q", "r", "eps"), examples=examples)


def check(results: Results) -> list[Check]:
    network, models = pairs.network(results), pairs.small_models(results)
    parts = [
        pairs.small_identity(
            f"part_{part}_{observations}",
            f"{what}, with {measure}",
            models[(models["part"] == part) & (models["observations"] == observations)],
        )
        for part, what in PARTS.items()
        for observations, measure in MEASURES.items()
    ]
    return [
        *pairs.network_checks(network, "the penalty measured in $L^r$ instead of $L^{r'}$"),
        *parts,
        *pairs.bracket_checks(pd.concat([network, models])),
        *_display(_examples(results)),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    return pairs.sharpness_of_identity(results)


def _display(examples: pd.DataFrame) -> list[Check]:
    """The corrected formula for n samples, and a counterexample to each slip in the printed one."""

    def form(name: str, how: str, cases: str) -> Check:
        description = f"{how}, the formula for $n$ samples equals the I-complexity."
        return pairs.form_equal(name, description, examples.query(cases), "approximation")

    right = form(
        "corrected_form", "With the factor $1/n$ and the exponent $r'$", "form == 'theorem'"
    )
    no_factor = form(
        "displayed_sum", "Without the factor $1/n$", "form == 'displayed' and family == 'constant'"
    )
    exponent_p = form(
        "displayed_exponent",
        "With the factor $1/n$ but the exponent $p$",
        "form == 'rescaled' and family == 'spike'",
    )
    return [
        statement("The formula for $n$ samples, as eq. 22 gives it", right),
        statement("The sum after eq. 24, as printed", replace(no_factor, expected="violated")),
        statement("The penalty after eq. 24, as printed", replace(exponent_p, expected="violated")),
    ]
