"""The checks that Theorems 12 and 14 share: the two sides of the duality, compared."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import (
    Ends,
    at_least,
    at_most,
    computation,
    control,
    equal,
    overlap,
    statement,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise
from rfdual.protocol.check import Check, Sharpness

SIDES = ("estimation", "approximation")
MEASURED = ["lower", "upper", "closed", "exhaustive", "rechecked"]
QUANTITIES = ["estimation", "approximation", "discrepancy", "trivial"]
# Each closed bracket may be 1e-6 wide, and the absolute term lets a value of 0 equal itself.
RTOL, ATOL = 3e-6, 1e-9
WIDEST_RATIO = 1.5
SETTING = ["number", "space", "q", "r", "eps"]


def paired(estimation: pd.DataFrame, approximation: pd.DataFrame) -> pd.DataFrame:
    """One row for each model and setting, with both sides' brackets.

    ``estimation`` is the norm of a feasible function, and ``approximation`` a bound on the cost of
    explicit fits: the two bounds whose agreement is the theorem.
    """
    keys = [c for c in estimation if c in approximation and c not in [*MEASURED, "trivial"]]
    suffixes = ("_estimation", "_approximation")
    rows = estimation.merge(approximation.drop(columns="trivial"), "outer", keys, suffixes=suffixes)
    top = np.maximum(rows["upper_estimation"], rows["upper_approximation"])
    bottom = np.minimum(rows["lower_estimation"], rows["lower_approximation"])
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


def small_identity(name: str, title: str, rows: pd.DataFrame) -> Check:
    advice = "Put a value of 4 or less in `unobserved`, so that the search can cover all functions"
    check = sides_equal(name, "On the small models, estimation equals approximation.", rows)
    return statement(title, check, advice=advice)


def form_equal(name: str, description: str, rows: pd.DataFrame, side: str) -> Check:
    """A variant of the right side equals the left. Comparing brackets allows for loose bounds."""
    brackets = ends(rows, side), ends(rows, "estimation")
    return equal(name, description, *brackets, rtol=RTOL, atol=ATOL)


def bracket_checks(rows: pd.DataFrame) -> list[Check]:
    """What must hold in every setting, even where the search could not close a bracket."""
    return [_sides_meet(rows), _sides_near(rows), _witnesses_hold(rows)]


def _sides_near(rows: pd.DataFrame) -> Check:
    description = (
        f"The upper bound on approximation is always at most {WIDEST_RATIO:g} times the lower bound"
        " on estimation. Bounds that are farther apart could hide a difference between the sides."
    )
    ratios = (rows["approximation"] + ATOL) / (rows["estimation"] + ATOL)
    check = at_most("brackets_narrow", description, Ends(0.0, ratios), WIDEST_RATIO)
    return computation(
        "The bounds are close enough to compare", check, advice="Use smaller values in `unobserved`"
    )


def _sides_meet(rows: pd.DataFrame) -> Check:
    description = (
        "The brackets of estimation and approximation overlap in every case, even where the search"
        " ended before it found the exact value."
    )
    check = overlap("brackets_meet", description, *(ends(rows, side) for side in SIDES), atol=1e-12)
    return statement("The brackets of the two sides overlap", check)


def _witnesses_hold(rows: pd.DataFrame) -> Check:
    description = (
        "Each lower bound is confirmed without a solver, from the function that was found."
    )
    proved, stated = (rows[[f"{end}_{side}" for side in SIDES]] for end in ("rechecked", "lower"))
    check = at_least("witnesses", description, proved, stated, atol=1e-12)
    return computation("The lower bounds can be recomputed", check)


def small_models(results: Results) -> pd.DataFrame:
    rows = paired(results["estimation"], results["approximation"])
    rows = rows.reindex(columns=rows.columns.union(["activation", "dim"]))  # matrices have neither
    return rows.assign(activation=rows["activation"].astype(object).fillna("random matrix"))


def network(results: Results) -> pd.DataFrame:
    """The large model's settings, with the control where it ran."""
    rows = paired(results["network_estimation"], results["network_approximation"])
    wrong = results["network_control"].set_index(SETTING)[["lower", "upper"]]
    rows = rows.join(wrong.add_suffix("_control"), SETTING)
    miss = (rows["upper_control"] / rows["estimation"] - 1).abs()
    return rows.assign(n=rows["number"], control=rows["upper_control"], control_miss=miss)


def tables(results: Results, *varied: str) -> dict[str, pd.DataFrame]:
    """The summaries of the large model and of the small ones, for each value of ``varied``."""
    large = ["dim", "inputs", "atoms", "n", *varied]
    small = ["activation", "dim", "n", "unobserved", "observations", "part", *varied]
    return {
        "network": summarise(network(results), large, [*QUANTITIES, "control", "control_miss"]),
        "models": summarise(small_models(results), small, QUANTITIES),
    }


def network_checks(rows: pd.DataFrame, mistake: str) -> list[Check]:
    """The identity on the large model, and the same comparison with a mistake on the right."""
    right = sides_equal("network", "On the large model, estimation equals approximation.", rows)
    description = f"With {mistake}, estimation equals approximation."
    wrong = form_equal("wrong_conjugate", description, rows.dropna(subset="control"), "control")
    return [
        statement("Estimation equals approximation on a large ReLU model", right),
        computation("A wrong exponent breaks the identity", control(wrong)),
    ]


def sharpness_of_identity(results: Results) -> list[Sharpness]:
    small, large = small_models(results).query("closed"), network(results)
    return [
        by_ratio(small["estimation"], small["approximation"], "small random models"),
        by_ratio(
            large["estimation"], large["approximation"], "the large ReLU model", case="neural"
        ),
    ]
