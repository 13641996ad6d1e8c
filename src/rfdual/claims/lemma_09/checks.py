"""The table and the checks of Lemma 9."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_least, at_most, equal
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

SOLVER_TOLERANCE = 1e-5
ERRORS = ["network", "network_noiseless", "random_features", "distance", "floor", "trivial"]


def _sides(rows: pd.DataFrame) -> tuple[Ends, Ends]:
    return Ends(rows["lower"], rows["upper"]), Ends(rows["barron_lower"], rows["barron_upper"])


def tabulate(results: Results) -> pd.DataFrame:
    norms = results["norms"].assign(ratio=lambda rows: rows["upper"] / rows["barron_upper"])
    fits = results["fits"].assign(trivial=1.0)
    return tidy(
        norms=summarise(norms, ["family", "kind", "p", "mix"], ["ratio"]),
        fits=summarise(fits, ["dim", "n", "m"], [*ERRORS, "neurons", "features_needed"]),
        spans=summarise(results["spans"], ["dim", "n", "m"], ["hardest"]),
    )


def _least_squares_checks(fits: pd.DataFrame) -> list[Check]:
    """Least squares adds about (distance² + noise²) m/(n - m) to the squared distance."""
    checks = [
        at_least(
            "fit_stays_in_the_span",
            "The random-feature fit is no nearer to its neuron than the features' span is.",
            fits["random_features"],
            Ends(fits["distance"], fits["distance_upper"]),
            rtol=SOLVER_TOLERANCE,
        )
    ]
    rows = fits[fits["n"] >= 2 * fits["m"]]
    if len(rows):
        squared = rows["distance_upper"] ** 2
        added = (squared + rows["noise"] ** 2) * rows["m"] / (rows["n"] - rows["m"])
        text = (
            r"For $n \ge 2m$ it adds at most four times what least squares is expected to add, so "
            "it is a fair rival. No theorem promises this, and a miss is undecided."
        )
        errors = Ends(0.0, rows["random_features"])
        checks.append(at_most("random_features_learn", text, errors, np.sqrt(squared + 4 * added)))
    return checks


def check(results: Results) -> list[Check]:
    norms, fits, spans = results["norms"], results["fits"], results["spans"]
    return [
        equal(
            "own_distribution_attains",
            r"Under $\pi = \vert\mu\vert/\Vert\mu\Vert$, for the least measure $\mu$, "
            r"every $\mathcal{F}_p$ norm is the Barron norm.",
            *_sides(norms[norms["mix"] == 0]),
            rtol=SOLVER_TOLERANCE,
        ),
        at_least(
            "no_distribution_gives_less",
            r"Under every $\pi$ tried, every $\mathcal{F}_p$ norm is at least the Barron norm.",
            *_sides(norms),
            rtol=SOLVER_TOLERANCE,
        ),
        equal(
            "best_kernel_attains",
            r"The least $\mathcal{F}_2$ norm over all $\pi$, from its own program, "
            r"is the Barron norm.",
            *_sides(norms[norms["kind"] == "optimised"]),
            rtol=SOLVER_TOLERANCE,
        ),
        equal(
            "f1_is_barron",
            r"If $\pi$ charges each of finitely many weights, "
            r"the $\mathcal{F}_1$ norm is the Barron norm.",
            *_sides(norms[(norms["p"] == 1) & (norms["mix"] != 0)]),
            rtol=SOLVER_TOLERANCE,
        ),
        at_least(
            "fixed_features_meet_the_floor",
            r"Some neuron is at least $\Lambda(m)$ from the span of $m$ features (Lemma 33).",
            Ends(spans["hardest"], spans["hardest_upper"]),
            spans["floor"],
        ),
        at_most(
            "network_passes_the_floor",
            r"From noiseless data, the network's error is below a tenth of $\Lambda(m)$.",
            fits["network_noiseless"],
            fits["floor"] / 10,
        ),
        equal(
            "floor_by_quadrature",
            r"$\Lambda(m)$ agrees with a direct quadrature of the eigenvalues.",
            spans["floor"],
            spans["floor_by_quadrature"],
            rtol=1e-3,
        ),
        *_least_squares_checks(fits),
    ]


def sharpness(results: Results) -> Sharpness:
    best = results["norms"].query("kind == 'optimised'")
    return by_ratio(best["barron_lower"], best["upper"], "the best distribution at $p = 2$")
