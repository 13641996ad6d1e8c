"""Setting the two sides of the duality against each other, for Theorems 12 and 14."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_least, at_most, equal, overlap
from rfdual.protocol.check import Check

SIDES = ("estimation", "approximation")
MEASURED = ["lower", "upper", "closed", "exhaustive", "rechecked"]
QUANTITIES = ["estimation", "approximation", "discrepancy", "trivial"]
# Each closed bracket may be 1e-6 wide, and the absolute term lets a value of 0 equal itself.
RTOL, ATOL = 3e-6, 1e-9
WIDEST_RATIO = 1.5


def paired(estimation: pd.DataFrame, approximation: pd.DataFrame) -> pd.DataFrame:
    """One row for each model and setting, with both sides' brackets.

    ``estimation`` is the norm of a feasible function, and ``approximation`` a bound on the cost of
    explicit fits: the two ends whose agreement is the theorem.
    """
    keys = [c for c in estimation if c in approximation and c not in [*MEASURED, "trivial"]]
    suffixes = ("_estimation", "_approximation")
    rows = estimation.merge(approximation.drop(columns="trivial"), "outer", keys, suffixes=suffixes)
    top = np.maximum(rows["upper_estimation"], rows["upper_approximation"])
    bottom = np.minimum(rows["lower_estimation"], rows["lower_approximation"])
    if "activation" in rows:
        rows["features"] = rows["activation"].fillna("matrix")
    return rows.assign(
        estimation=rows["lower_estimation"],
        approximation=rows["upper_approximation"],
        discrepancy=(top - bottom) / np.maximum(top, ATOL / RTOL),
        closed=_on_both_sides(rows, "closed"),
        exhaustive=_on_both_sides(rows, "exhaustive"),
        part=np.select(
            [np.isinf(rows["q"]) & (rows["space"] != "Barron"), rows["space"] != "Barron"],
            [3, 1],
            default=2,
        ),
    )


def _on_both_sides(rows: pd.DataFrame, flag: str) -> pd.Series:
    return rows[[f"{flag}_{side}" for side in SIDES]].eq(True).all(axis=1)


def ends(rows: pd.DataFrame, side: str) -> Ends:
    return Ends(rows[f"lower_{side}"], rows[f"upper_{side}"])


def sides_equal(name: str, description: str, rows: pd.DataFrame) -> Check:
    """The two values are equal wherever the brackets are closed, or should be.

    A duality gap opens both brackets, so an open bracket is no excuse after an exhaustive search.
    """
    rows = rows[rows["closed"] | rows["exhaustive"]]
    return equal(name, description, rows["estimation"], rows["approximation"], rtol=RTOL, atol=ATOL)


def sides_near(rows: pd.DataFrame) -> Check:
    description = (
        f"In every case the approximation value is at most {WIDEST_RATIO:g} times the estimation"
        " value. A wider bracket could hide a duality gap, and leaves the claim undecided."
    )
    ratios = (rows["approximation"] + ATOL) / (rows["estimation"] + ATOL)
    return at_most("brackets_narrow", description, Ends(0.0, ratios), WIDEST_RATIO)


def sides_meet(rows: pd.DataFrame) -> Check:
    description = "The two sides' brackets meet in every case, the open ones included."
    return overlap("brackets_meet", description, *(ends(rows, side) for side in SIDES), atol=1e-12)


def witnesses_hold(rows: pd.DataFrame) -> Check:
    description = "Each witness, put into the definitions without a solver, gives its lower end."
    proved, stated = (rows[[f"{end}_{side}" for side in SIDES]] for end in ("rechecked", "lower"))
    return at_least("witnesses", description, proved, stated, atol=1e-12)
