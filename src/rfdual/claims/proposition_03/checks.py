"""The table and the checks of Proposition 3."""

from functools import partial

import pandas as pd

from rfdual.claims.common.comparisons import (
    Ends,
    at_least,
    at_most,
    computation,
    control,
    equal,
    ours,
    statement,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

SOLVER = 1e-5  # relative error of convex programs and of solves with ill-conditioned Gram matrices
CASE = ["kernel", "dim", "n"]


def tabulate(results: Results) -> pd.DataFrame:
    errors, ratios = ["worst_target", "lower", "upper"], ["lower", "upper", "trivial"]
    inexact = ["misfit", "ridge", "worst_pair", "lower", "upper"]
    return tidy(
        polytopes=summarise(results["polytopes"], ["family", "corners"], ratios),
        hilbert=summarise(results["hilbert"], CASE, errors, shares=errors),
        inexact=summarise(results["inexact"], [*CASE, "penalty"], inexact),
    )


def check(results: Results) -> list[Check]:
    return _polytope_checks(results["polytopes"]) + _kernel_checks(results)


def _polytope_checks(rows: pd.DataFrame) -> list[Check]:
    ratio, simplex = Ends(rows["lower"], rows["upper"]), rows[rows["family"] == "simplex"]
    at_most_two = partial(at_most, bound=2.0, rtol=SOLVER)
    upper = at_most_two("upper_bound", "On polytopes, the minimax error is at most $2I(0)$.", ratio)
    lower = at_least(
        "lower_bound",
        "On polytopes, the minimax error is at least $I(0)$.",
        ratio,
        1.0,
        rtol=SOLVER,
    )
    zero = at_most_two(
        "predicting_zero", "The worst error of predicting 0 is at most $2I(0)$.", rows["trivial"]
    )
    sharp = equal(
        "factor_two_is_sharp",
        "For the simplex with $N$ corners, the minimax error is $2(1 - 1/N)\\,I(0)$.",
        Ends(simplex["lower"], simplex["upper"]),
        2 - 2 / simplex["corners"],
        rtol=SOLVER,
    )
    return [
        statement("The minimax error is at most $2I(0)$", upper),
        statement("The minimax error is at least $I(0)$", lower),
        computation("Predicting 0 fails the upper bound", control(zero)),
        ours("The factor 2 is needed", sharp),
    ]


def _kernel_checks(results: Results) -> list[Check]:
    hilbert, inexact = results["hilbert"], results["inexact"]
    square, slack = hilbert["worst_target"] ** 2, hilbert["slack"]
    interpolant = equal(
        "interpolant_attains",
        "In an RKHS, the worst error of the interpolant of least norm is $I(0)$.",
        Ends((square - slack).clip(lower=0) ** 0.5, (square + slack) ** 0.5),
        Ends(hilbert["lower"], hilbert["upper"]),
        rtol=SOLVER,
    )
    bound = Ends(inexact["lower"], inexact["upper"])
    ridge = at_most(
        "inexact_fit",
        r"A ridge fit with the misfit $\varepsilon$ has an error of at most $2I(\varepsilon/2)$.",
        inexact["ridge"],
        bound,
    )
    pair = equal(
        "inexact_fit_is_sharp",
        r"The worst pair of target and estimate with that misfit differs by $2I(\varepsilon/2)$.",
        inexact["worst_pair"],
        bound,
        atol=SOLVER,
        rtol=SOLVER,
    )
    advice = "Use smaller `sizes`: with many points, rounding hides a smooth kernel's error"
    return [
        statement("In an RKHS the lower bound is attained", interpolant, advice=advice),
        statement("Eq. 9, for ridge regression", ridge),
        ours("Eq. 9 cannot be improved", pair),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    rows, basis = results["hilbert"], "$I(0)$ against the interpolant's worst error in an RKHS"
    return [by_ratio(rows["lower"], rows["worst_target"], basis, share_of_trivial=rows["upper"])]
