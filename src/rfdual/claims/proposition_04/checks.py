"""The table and the checks of Proposition 4."""

import pandas as pd

from rfdual.claims.common.comparisons import (
    FALSE_ALARM,
    Ends,
    at_least,
    ours,
    overlap,
    statement,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.experiments.fits.bounds import two_point_constant
from rfdual.protocol.check import Check, Sharpness

CASE = ["kernel", "dim", "n", "noise"]
RISKS = ["hard_target", "worst_target", "worst_square"]
PAPER_CONSTANT = 1 / 6  # the last line of Appendix A.2


def _ridge(results: Results) -> pd.DataFrame:
    """Each design's risks in units in which the trace is 1."""
    rows = results["ridge"]
    return rows.assign(
        hard_target=rows["hard_target"] / rows["trivial"],
        worst_target=rows["worst_target"] / rows["trivial"],
        worst_square=rows["worst_square"] / rows["trivial"] ** 2,
    )


def _complexity(rows: pd.DataFrame, factor: float) -> Ends:
    return Ends(factor * rows["lower"], factor * rows["upper"])


def tabulate(results: Results) -> pd.DataFrame:
    constants = results["constants"].assign(bound=lambda rows: two_point_constant() * rows["upper"])
    risks, variances = ["risk_lower", "risk_upper"], ["least_variance", "most_variance"]
    return tidy(
        constants=summarise(constants, ["deviation"], [*risks, "lower", "upper", "bound"]),
        complexity=summarise(results["complexity"], CASE, ["lower", "upper", *variances]),
        ridge=summarise(_ridge(results), CASE, RISKS),
    )


def check(results: Results) -> list[Check]:
    return _constant_checks(results["constants"]) + _kernel_checks(results)


def _constant_checks(rows: pd.DataFrame) -> list[Check]:
    c, unit = two_point_constant(), rows[rows["deviation"] == 1]
    risk = Ends(rows["risk_lower"], rows["risk_upper"])
    bound = at_least(
        "minimax_bound",
        r"The minimax risk of the constant functions is at least $c\,I_\rho(\varsigma/\sqrt{n})$, "
        "where our constant $c$ is larger than the paper's 1/6.",
        risk,
        _complexity(rows, c),
    )
    printed = at_least(
        "constant_one",
        r"At $n = \varsigma = 1$, the minimax risk is at least $I_\rho$ itself.",
        Ends(unit["risk_lower"], unit["risk_upper"]),
        _complexity(unit, 1),
        expected="violated",
    )
    return [
        statement("The minimax risk is above the bound", bound),
        statement("The bound with no constant, as in our copy of the paper", printed),
    ]


def _kernel_checks(results: Results) -> list[Check]:
    means = summarise(_ridge(results), CASE, RISKS, 1 - FALSE_ALARM)
    means = means.merge(results["complexity"], on=CASE)
    hard, worst, square = (means[means["quantity"] == name] for name in RISKS)
    bound = at_least(
        "ridge_bound",
        r"The worst-case risk of kernel ridge regression at a point is at least $c\,I_\rho$.",
        Ends(hard["ci_low"], worst["ci_high"]),
        _complexity(hard, two_point_constant()),
    )
    converse = overlap(
        "variance_follows_spectrum",
        r"The worst mean squared error of ridge regression lies between $V(\varsigma^2/n)$ and "
        r"$V((\varsigma^2 + \kappa)/n)$. The two bounds come together as the noise grows.",
        Ends(square["ci_low"], square["ci_high"]),
        Ends(square["least_variance"], square["most_variance"]),
        rtol=1e-6,
    )
    return [
        statement(
            "Ridge regression's risk is above the bound", bound, advice="Raise `repetitions`"
        ),
        ours("The eigenvalues bound ridge regression's risk", converse),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    rows = results["constants"]
    bound = PAPER_CONSTANT * rows["lower"]
    basis = "the minimax risk of the constant functions against the bound with the paper's 1/6"
    return [by_ratio(bound, rows["risk_upper"], basis, share_of_trivial=bound)]
