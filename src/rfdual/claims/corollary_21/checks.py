"""The checks and the table of Corollary 21."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_least
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.experiments.two_point import two_point_constant
from rfdual.protocol.check import Check

_CASE = ["activation", "dim", "n"]


def _noisy(results: Results) -> pd.DataFrame:
    rows = results["noisy"]
    damped = np.minimum(1, rows["noise"] / rows["trivial"]) * rows["floor"]
    return rows.assign(
        damped_floor=damped,
        bound=two_point_constant() * damped,
        two_point=two_point_constant() * rows["population_lower"],
    )


def tabulate(results: Results) -> pd.DataFrame:
    quantities = ["attained", "upper", "l2_lower", "l2_upper", "floor", "trivial", "over_floor"]
    designs = {
        name: summarise(results[name].eval("over_floor = attained / floor"), _CASE, quantities)
        for name in ("random", "greedy")
    }
    risks = ["risk", "two_point", "bound", "trivial"]
    return tidy(**designs, noisy=summarise(_noisy(results), [*_CASE, "noise"], risks))


def check(results: Results) -> list[Check]:
    noisy = _noisy(results)
    return [
        *(
            at_least(
                f"floor_{name}",
                rf"Part 1, constant 1: the minimax error from {name} points is at least "
                r"$\Lambda(n)$.",
                Ends(results[name]["attained"], results[name]["upper"]),
                results[name]["floor"],
            )
            for name in ("random", "greedy")
        ),
        at_least(
            "population_floor",
            r"Part 2: the population complexity at $\varsigma/\sqrt{n}$ is at least "
            r"$\min(1, \varsigma/\sqrt{\kappa})\,\Lambda(n)$.",
            Ends(noisy["population_lower"], noisy["population_upper"]),
            noisy["damped_floor"],
        ),
        at_least(
            "noisy_risk",
            "Part 2, with the two-point constant: ridge regression's risk on one hard target is "
            "at least the bound.",
            noisy["risk"],
            noisy["bound"],
        ),
    ]
