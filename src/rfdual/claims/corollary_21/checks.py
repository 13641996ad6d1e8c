"""The checks and the table of Corollary 21."""

import pandas as pd

from rfdual.claims.common.comparisons import (
    Ends,
    at_least,
    computation,
    control,
    equal,
    ours,
    statement,
)
from rfdual.claims.common.sharpness import NEURAL, by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.experiments.fits.bounds import damping
from rfdual.protocol.check import NEAR_TRIVIAL, Case, Check, Sharpness

CASE = ["kernel", "dim", "n"]
DESIGNS = ("flat", "box", "random", "greedy")
ERRORS = ["attained", "upper", "l2_upper", "floor", "trivial"]
ROUNDING = 1e-6


def _errors(results: Results) -> pd.DataFrame:
    return pd.concat([results[group] for group in DESIGNS], ignore_index=True)


def _noisy(rows: pd.DataFrame) -> pd.DataFrame:
    damped = damping(rows["noise"], rows["trivial"] ** 2) * rows["floor"]
    ratio = rows["population_lower"] / damped.where(damped > 0)  # a finite rank can make it 0
    return rows.assign(damped_floor=damped, over_bound=ratio)


def tabulate(results: Results) -> pd.DataFrame:
    return tidy(
        random=summarise(results["random"], CASE, ERRORS),
        greedy=summarise(results["greedy"], CASE, ERRORS),
        flat=summarise(results["flat"], ["n"], [*ERRORS, "mean_error"]),
        box=summarise(results["box"], ["n"], ERRORS),
        noisy=summarise(_noisy(results["noisy"]), [*CASE, "noise"], ["over_bound"]),
        flat_noisy=summarise(_noisy(results["flat_noisy"]), ["n", "noise"], ["over_bound"]),
    )


def check(results: Results) -> list[Check]:
    errors, flat = _errors(results), results["flat"]
    spheres = errors.dropna(subset="l2_upper")
    noisy = _noisy(pd.concat([results["noisy"], results["flat_noisy"]], ignore_index=True))
    return [
        statement(
            "Part 1: the uniform error is never below the floor",
            at_least(
                "floor",
                "Part 1, with constant 1: for every kernel, domain and point set, the minimax "
                r"error is at least $\Lambda(n)$.",
                Ends(errors["attained"], errors["upper"]),
                errors["floor"],
            ),
        ),
        computation(
            "The average error does fall below the floor",
            control(
                at_least(
                    "floor_in_l2",
                    r"From the same points, the minimax error in $L^2$ is at least $\Lambda(n)$.",
                    spheres["l2_upper"],
                    spheres["floor"],
                )
            ),
        ),
        ours(
            "With equal eigenvalues, the error meets the floor on average",
            equal(
                "flat_attains_floor",
                "With a flat spectrum, the root mean square over all inputs of the minimax error "
                r"at each input is exactly $\Lambda(n)$.",
                flat["mean_error"],
                flat["floor"],
                rtol=ROUNDING,
            ),
        ),
        statement(
            "Part 2: with noise, every method's error is above the bound",
            at_least(
                "population_floor",
                r"The I-complexity $I_\rho(\varsigma/\sqrt{n})$ is at least $\min(1, \varsigma/"
                r"\sqrt{\kappa})\,\Lambda(n)$. By Proposition 4, every method's expected error is "
                "at least $c$ times that complexity.",
                Ends(noisy["population_lower"], noisy["population_upper"]),
                noisy["damped_floor"],
            ),
        ),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    errors, flat = _errors(results), _noisy(results["flat_noisy"])
    neural = errors[errors["kernel"].isin(NEURAL)]
    neural = neural[neural["n"] == neural["n"].max()]

    def exact(rows: pd.DataFrame, case: Case, basis: str) -> Sharpness:
        share = rows["floor"] / rows["trivial"]
        return by_ratio(rows["floor"], rows["upper"], basis, case=case, share_of_trivial=share)

    basis = (
        "a proved upper bound on the error against the floor, leaving out floors above "
        f"{NEAR_TRIVIAL:.0%} of the error of predicting 0"
    )
    found = [exact(errors, "best", basis)]
    if len(neural):
        basis = "the error from random or greedy points at the largest $n$, against the floor"
        found.append(exact(neural, "neural", basis))
    return [
        *found,
        by_ratio(
            flat["damped_floor"],
            flat["population_upper"],
            "the I-complexity of a flat spectrum against the bound, both without the factor $c$",
            part="with noise",
            share_of_trivial=flat["damped_floor"] / flat["trivial"],
        ),
    ]
