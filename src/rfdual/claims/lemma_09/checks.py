"""The table and the checks of Lemma 9."""

import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_least, computation, control, equal, statement
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

SOLVER_TOLERANCE = 1e-5


def _sides(rows: pd.DataFrame) -> tuple[Ends, Ends]:
    return Ends(rows["lower"], rows["upper"]), Ends(rows["barron_lower"], rows["barron_upper"])


def tabulate(results: Results) -> pd.DataFrame:
    norms = results["norms"].assign(ratio=lambda rows: rows["upper"] / rows["barron_upper"])
    return tidy(norms=summarise(norms, ["family", "kind", "p", "mix"], ["ratio"]))


def check(results: Results) -> list[Check]:
    norms = results["norms"]
    best = equal(
        "best_kernel_attains",
        r"The least $\mathcal{F}_2$ norm over all distributions $\pi$ is the Barron norm.",
        *_sides(norms[norms["kind"] == "optimised"]),
        rtol=SOLVER_TOLERANCE,
    )
    uniform = equal(
        "uniform_kernel_attains",
        r"The $\mathcal{F}_2$ norm under the uniform $\pi$ is the Barron norm.",
        *_sides(norms[(norms["mix"] == 1) & (norms["p"] == 2)]),
        rtol=SOLVER_TOLERANCE,
    )
    own = equal(
        "own_distribution_attains",
        r"If $\pi$ is proportional to the absolute coefficients that give the Barron norm, then "
        r"every $\mathcal{F}_p$ norm is the Barron norm.",
        *_sides(norms[norms["mix"] == 0]),
        rtol=SOLVER_TOLERANCE,
    )
    others = at_least(
        "no_distribution_gives_less",
        r"Under every $\pi$ tried, every $\mathcal{F}_p$ norm is at least the Barron norm.",
        *_sides(norms),
        rtol=SOLVER_TOLERANCE,
    )
    return [
        statement("The best distribution gives the Barron norm", best),
        computation("The uniform distribution fails", control(uniform)),
        statement("One distribution gives the Barron norm for every $p$", own),
        statement("No distribution gives a smaller norm", others),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    best = results["norms"].query("kind == 'optimised'")
    basis = "the least RKHS norm against the Barron norm"
    return [by_ratio(best["barron_lower"], best["upper"], basis)]
