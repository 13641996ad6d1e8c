"""The table and the checks of Theorem 20."""

import pandas as pd

from rfdual.claims.common.comparisons import (
    FALSE_ALARM,
    Ends,
    at_least,
    at_most,
    computation,
    control,
    equal,
    ours,
    overlap,
    statement,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, half_width, summarise, tidy
from rfdual.experiments.fits.bounds import damping, two_point_constant
from rfdual.protocol.check import Check, Sharpness

SOLVER = 1e-6  # the accuracy of the semidefinite programs, relative to the trivial error


def _ends(rows: pd.DataFrame, name: str, factor: object = 1.0) -> Ends:
    return Ends(rows[f"{name}_lower"] * factor, rows[f"{name}_upper"] * factor)


def _with_ratios(rows: pd.DataFrame) -> pd.DataFrame:
    best = rows["best_lower"]
    return rows.assign(over_floor=best / rows["floor_upper"], over_early=best / rows["floor_early"])


def _noisy(results: Results) -> pd.DataFrame:
    case = ["dim", "repetition", "n"]
    floors = results["designs"][[*case, "floor_lower", "floor_upper", "trivial"]]
    rows = results["noisy"].merge(floors, on=case)
    return rows.assign(bound=two_point_constant() * damping(rows["noise"], 1) * rows["floor_upper"])


def tabulate(results: Results) -> pd.DataFrame:
    errors = ["best_lower", "floor_upper", "floor_uniform", "over_floor", "over_early", "trivial"]
    risks = ["two_point", "complexity_lower", "bound", "trivial"]
    bases = ["barron", "floor_upper", "hilbert", "root_nth"]
    return tidy(
        exact=summarise(_with_ratios(results["designs"]), ["dim", "n"], errors),
        spiked=summarise(_with_ratios(results["spiked"]), ["n"], errors),
        noisy=summarise(_noisy(results), ["dim", "n", "noise"], risks),
        bases=summarise(results["bases"], ["dim", "n"], bases),
    )


def _part_1(designs: pd.DataFrame, spiked: pd.DataFrame) -> list[Check]:
    rows = pd.concat([designs, spiked], ignore_index=True)
    best, floor, slack = _ends(rows, "best"), _ends(rows, "floor"), SOLVER * rows["trivial"]
    text = "The best of all designs has a minimax error of at least "
    above = at_least("exact_values", text + r"$\tilde\Lambda(n)$.", best, floor, atol=slack)
    text += r"$\tilde\Lambda(n - 1)$."
    early = at_least("one_more_eigenvalue", text, best, rows["floor_early"], atol=slack)
    text = "In the spiked model, the best design's error is within 1% of the floor."
    attained = equal(
        "floor_is_attained", text, spiked["best_upper"], spiked["floor_lower"], rtol=0.01
    )
    text = r"The lower and the upper bound that we compute for $\tilde\Lambda(n)$ agree."
    solved = equal("supremum_is_solved", text, rows["floor_lower"], floor, rtol=1e-4, atol=slack)
    return [
        statement("Part 1: the best design is above the floor", above),
        computation("A floor with one more eigenvalue fails", control(early)),
        ours("The constant 1 cannot be raised", attained),
        computation("The floor is computed accurately", solved),
    ]


def _part_2(rows: pd.DataFrame) -> list[Check]:
    share, trivial = damping(rows["noise"], 1), rows["trivial"]
    error = half_width(rows["spread"], rows["draws"], 1 - FALSE_ALARM)
    risk = Ends(rows["two_point"] - error, rows["two_point"] + error)
    floor = r"\min(1, \varsigma/\sqrt{\kappa})\,\tilde\Lambda(n)$."
    text = r"$I_\rho(\varsigma/\sqrt{n}) \ge " + floor
    sides = _ends(rows, "complexity"), _ends(rows, "floor", share)
    complexity = at_least("noisy_complexity", text, *sides, atol=SOLVER * trivial)
    text = r"The minimax risk is at least $c " + floor
    minimax = at_least("noisy_risk", text, Ends(risk.lower, trivial), rows["bound"])
    text = r"The two-point risk is between $c\,I_\rho(\varsigma/\sqrt{n})$ and the trivial error."
    limits = Ends(two_point_constant() * rows["complexity_lower"], trivial)
    bracketed = overlap("bayes_risk_is_bracketed", text, risk, limits, rtol=1e-4)  # t is on a grid
    return [
        statement("Part 2: the I-complexity is above the bound", complexity),
        statement("Part 2: the minimax risk is above the bound", minimax, advice="Raise `draws`."),
        computation("The two-point risk lies between its bounds", bracketed),
    ]


def _lemmas(rows: pd.DataFrame) -> list[Check]:
    slack = SOLVER * rows["scale"]
    text = (
        r"Take the measure $\pi$ on the weights that gives the highest floor. Its top $n$ "
        "eigenfunctions leave an error of at least that floor on some neuron."
    )
    barron = at_least("lemma_33", text, rows["barron"], _ends(rows, "floor"), rtol=1e-4, atol=slack)
    text = r"The top $n$ eigenfunctions approximate the $\mathcal{F}_2$ ball to $\sqrt{\lambda_n}$."
    hilbert = at_most("lemma_34", text, rows["hilbert"], rows["root_nth"], atol=slack)
    text = r"The worst error of the top $n$ eigenfunctions equals $\sqrt{\lambda_{n+1}}$."
    exact = equal("lemma_34_is_exact", text, rows["hilbert"], rows["root_next"], atol=slack)
    return [
        statement("Lemma 33: a basis does not beat the floor on the Barron ball", barron),
        statement("Lemma 34: eigenfunctions approximate the RKHS ball", hilbert),
        ours("Lemma 34 is an equality with the next eigenvalue", exact),
    ]


def check(results: Results) -> list[Check]:
    return [
        *_part_1(results["designs"], results["spiked"]),
        *_part_2(_noisy(results)),
        *_lemmas(results["bases"]),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    spiked, relu = results["spiked"], results["designs"].query("n == n.max()")
    basis = "the best design's error against the floor of part 1, on "
    share = relu["floor_lower"] / relu["trivial"]
    sides = relu["floor_lower"], relu["best_upper"]
    return [
        by_ratio(spiked["floor_lower"], spiked["best_upper"], basis + "the spiked model"),
        by_ratio(*sides, basis + "small ReLU models", case="neural", share_of_trivial=share),
    ]
