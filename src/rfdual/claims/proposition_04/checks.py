"""The table and the checks of Proposition 4."""

import pandas as pd

from rfdual.claims.common.comparisons import FALSE_ALARM, Ends, at_least, at_most
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.experiments.two_point import two_point_constant
from rfdual.protocol.check import Check

CASE = ["activation", "dim", "n", "noise"]


def _with_bound(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(bound=two_point_constant() * rows["upper"], trivial=1.0)


def tabulate(results: Results) -> pd.DataFrame:
    shared = ["lower", "upper", "bound", "trivial"]
    constants = _with_bound(results["constants"])
    return tidy(
        constants=summarise(constants, ["deviation"], ["risk_lower", "risk_upper", *shared]),
        complexity=summarise(_with_bound(results["complexity"]), CASE, shared),
        ridge=summarise(results["ridge"], CASE, ["hard_target", "worst_target"]),
    )


def check(results: Results) -> list[Check]:
    c, constants = two_point_constant(), results["constants"]
    risk = Ends(constants["risk_lower"], constants["risk_upper"])
    unit = constants[constants["deviation"] == 1]
    hard, worst = (
        summarise(results["ridge"], CASE, [end], 1 - FALSE_ALARM).merge(
            results["complexity"], on=CASE
        )
        for end in ("hard_target", "worst_target")
    )
    return [
        at_least(
            "minimax_bound",
            r"The exact minimax risk of the constant functions is at least $c\,I$.",
            risk,
            Ends(c * constants["lower"], c * constants["upper"]),
        ),
        at_most(
            "minimax_is_exact",
            r"At $n = \varsigma = 1$, a prior and an estimator bracket that risk to 1%.",
            unit["risk_upper"] / unit["risk_lower"],
            1.01,
        ),
        at_least(
            "constant_one",
            r"At $n = \varsigma = 1$, that risk is at least $I$.",
            Ends(unit["risk_lower"], unit["risk_upper"]),
            Ends(unit["lower"], unit["upper"]),
            expected="violated",
        ),
        at_least(
            "ridge_bound",
            r"The worst-case risk of kernel ridge regression is at least $c\,I$ at every size and "
            r"noise level.",
            Ends(hard["ci_low"], worst["ci_high"]),
            Ends(c * hard["lower"], c * hard["upper"]),
        ),
    ]
