"""The table and the checks of Remark 2."""

from functools import partial

import pandas as pd

from rfdual.claims.common.comparisons import Ends, computation, control, equal, ours
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

SETTING = ["kernel", "dim", "n", "eps"]
QUANTITIES = ["lower", "upper", "witness", "worst_fit", "trivial"]
RTOL = 1e-4  # ten times the tolerance to which the I-complexity is computed
ATOL = 1e-7  # coordinates of the ball come from the square root of a rounded Gram matrix


def tabulate(results: Results) -> pd.DataFrame:
    by = [*SETTING, "shift"]
    return tidy(**{name: summarise(rows, by, QUANTITIES) for name, rows in results.items()})


def check(results: Results) -> list[Check]:
    rows = pd.concat(results, names=["scenario"]).reset_index("scenario").sort_values("shift")
    bound, same = Ends(rows["lower"], rows["upper"]), partial(equal, rtol=RTOL, atol=ATOL)
    ridge = same(
        "fit_is_optimal",
        r"On every test set, the worst error of ridge regression with its best penalty, over all "
        r"targets and all allowed noise, is $I(\varepsilon)$.",
        rows["worst_fit"],
        bound,
    )
    witness = same(
        "witness_attains",
        r"Some function of the ball has the size $I(\varepsilon)$ on the test set, and the noise "
        "can cancel all its labels. So no estimator has a smaller worst error.",
        rows["witness"],
        bound,
    )
    zero = same(
        "predicting_zero",
        r"The worst error of predicting 0 is $I(\varepsilon)$.",
        rows["trivial"],
        bound,
    )
    unshifted = same(
        "shift_ignored",
        "On every test set, the worst error of ridge regression is the I-complexity of the test "
        "set with the least shift.",
        rows["worst_fit"],
        rows.groupby(["scenario", *SETTING])["upper"].transform("first"),
    )
    return [
        ours("Ridge regression's worst error is the I-complexity", ridge),
        ours("No estimator does better", witness),
        computation("Predicting 0 fails", control(zero)),
        computation("An I-complexity that ignores the shift fails", control(unshifted)),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    rows, basis = pd.concat(results), "the I-complexity against the largest function found"
    share = rows["upper"] / rows["trivial"]
    return [by_ratio(rows["witness"], rows["upper"], basis, share_of_trivial=share)]
