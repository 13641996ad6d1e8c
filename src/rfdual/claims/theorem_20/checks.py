"""The table and the checks of Theorem 20."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import FALSE_ALARM, Ends, at_least, at_most, equal
from rfdual.claims.common.tables import Results, half_width, summarise, tidy
from rfdual.experiments.two_point import two_point_constant
from rfdual.protocol.check import Check

MODEL = ["dim", "repetition"]
FLOORS = ["floor_lower", "floor_upper", "floor_uniform", "floor_rho", "trivial"]
BASES = ["given_eigenfunctions", "hardest_eigenfunctions", "best_neurons"]
SOLVER = 1e-6  # of the trivial bound: how well the semidefinite programs are solved


def _joined(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    floors = results["floors"][[*MODEL, "n", *FLOORS]]
    designs, noisy = (results[g].merge(floors, on=[*MODEL, "n"]) for g in ("designs", "noisy"))
    share = np.minimum(noisy["noise"], 1.0)
    return designs, noisy.assign(
        share=share, bound=two_point_constant() * share * noisy["floor_upper"]
    )


def _floor(rows: pd.DataFrame, factor: pd.Series | float = 1.0) -> Ends:
    return Ends(factor * rows["floor_lower"], factor * rows["floor_upper"])


def tabulate(results: Results) -> pd.DataFrame:
    designs, noisy = _joined(results)
    noisy["ridge"] = noisy[["ridge", "trivial"]].min(axis=1)  # the estimate 0 may do better
    risks = ["two_point", "ridge", "lower", "upper", "bound", "trivial"]
    barron = [*BASES, "floor_lower", "floor_upper", "barron_trivial"]
    hilbert = ["hilbert", "root_nth", "root_next", "hilbert_trivial"]
    return tidy(
        exact=summarise(designs, ["dim", "n"], ["best_lower", "best_upper", "random", *FLOORS]),
        noisy=summarise(noisy, ["dim", "n", "noise"], risks),
        bases=summarise(results["bases"], ["dim", "n"], barron + hilbert),
    )


def check(results: Results) -> list[Check]:
    (designs, noisy), bases = _joined(results), results["bases"]
    below, above = (
        half_width(noisy[f"{end}_spread"], noisy["draws"], 1 - FALSE_ALARM)
        for end in ("two_point", "ridge")
    )
    gains = designs.assign(gain=designs["floor_lower"] / designs["floor_uniform"])
    return [
        at_least(
            "exact_values",
            r"Part 1: the best of all designs has a minimax error of at least $\tilde\Lambda(n)$.",
            Ends(designs["best_lower"], designs["best_upper"]),
            _floor(designs),
            atol=SOLVER * designs["trivial"],
        ),
        equal(
            "supremum_is_solved",
            r"A measure $\gamma$ and a dual certificate give the same $\tilde\Lambda(n)$.",
            designs["floor_lower"],
            designs["floor_upper"],
            rtol=1e-4,
            atol=SOLVER * designs["trivial"],
        ),
        at_least(
            "supremum_matters",
            r"In every model, the best $\gamma$ beats the uniform one by 5% at some $n$.",
            gains.groupby(MODEL)["gain"].max(),
            1.05,
        ),
        at_least(
            "noisy_complexity",
            r"Part 2, first step: $I_\rho(\varsigma/\sqrt{n}) \ge "
            r"\min(1, \varsigma/\sqrt{s})\,\tilde\Lambda(n)$.",
            Ends(noisy["lower"], noisy["upper"]),
            _floor(noisy, noisy["share"]),
            atol=SOLVER * noisy["trivial"],
        ),
        at_least(
            "noisy_risk",
            r"Part 2: the minimax risk is at least $c \min(1, \varsigma/\sqrt{s})\,"
            r"\tilde\Lambda(n)$.",
            Ends(noisy["two_point"] - below, noisy["ridge"] + above),
            _floor(noisy, two_point_constant() * noisy["share"]),
        ),
        at_least(
            "lemma_33",
            r"Lemma 33: three strong bases each miss some neuron by at least the largest root tail "
            r"over $\pi$.",
            bases[BASES].min(axis=1),
            _floor(bases),
            rtol=1e-4,
            atol=SOLVER * bases["barron_trivial"],
        ),
        at_most(
            "lemma_34",
            r"Lemma 34: the top $n$ eigenfunctions approximate the $F_2$ ball to $\sqrt{\mu_n}$.",
            bases["hilbert"],
            bases["root_nth"],
            atol=SOLVER * bases["hilbert_trivial"],
        ),
        equal(
            "lemma_34_is_exact",
            r"That error equals $\sqrt{\mu_{n+1}}$.",
            bases["hilbert"],
            bases["root_next"],
            atol=SOLVER * bases["hilbert_trivial"],
        ),
    ]
