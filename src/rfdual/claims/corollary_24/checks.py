"""The table and the checks of Corollary 24."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_least, equal
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.experiments.two_point import two_point_constant
from rfdual.protocol.check import Check

KERNEL = ["activation", "dim"]
# The paper names no constant. The limit in m is at least the polynomial one, but the cube of ReLU
# starts below its limit at d = 2 and 3. This share is observed to cover that, and is not proved.
SHARE = 0.2


def _with_bounds(results: Results) -> dict[str, pd.DataFrame]:
    constants = results["constants"].assign(
        best=lambda rows: rows[["least", "limit"]].min(axis=1),
        bound=lambda rows: SHARE * rows["polynomial"],
    )

    def with_law(group: str, count: str) -> pd.DataFrame:
        rows = results[group].merge(constants[[*KERNEL, "best", "exponent"]], on=KERNEL)
        return rows.assign(law=rows["best"] * rows[count].astype(float) ** -rows["exponent"])

    noiseless, noisy = with_law("noiseless", "n"), with_law("noisy", "n")
    damping = np.minimum(1, noisy["noise"])
    return {
        "constants": constants,
        "curves": with_law("curves", "m"),
        "noiseless": noiseless.assign(bound=np.sqrt(noiseless["law"])),
        "noisy": noisy.assign(
            bound=two_point_constant() * damping * np.sqrt(noisy["law"]),
            two_point=two_point_constant() * noisy["population_lower"],
            two_point_upper=two_point_constant() * noisy["population_upper"],
        ),
    }


def _relative(rows: pd.DataFrame, by: list[str], quantities: list[str], unit: str) -> pd.DataFrame:
    """Errors in units of the trivial bound; else they would seem to fall with d."""
    return summarise(rows.assign(**{q: rows[q] / rows[unit] for q in quantities}), by, quantities)


def tabulate(results: Results) -> pd.DataFrame:
    constants, curves, noiseless, noisy = _with_bounds(results).values()
    bracket, risks = ["attained", "upper", "floor", "bound"], ["risk", "two_point", "bound"]
    return tidy(
        constants=summarise(constants, KERNEL, ["best", "far", "limit", "bound"]),
        curves=_relative(curves, [*KERNEL, "m"], ["tail", "law"], "trace"),
        noiseless=_relative(noiseless, [*KERNEL, "n"], bracket, "trivial"),
        noisy=_relative(noisy, [*KERNEL, "n", "noise"], risks, "trivial"),
    )


def check(results: Results) -> list[Check]:
    constants, _, noiseless, noisy = _with_bounds(results).values()
    return [
        at_least(
            "tail_law",
            r"Eq. 36: at its worst $m$, $m^{(2\alpha+1)/(d-1)}\,\mathrm{tail}(m)$ is at least a "
            r"stated multiple of $d^{-2\alpha-1/2}$.",
            constants["least"],
            constants["bound"],
        ),
        equal(
            "exponent_is_attained",
            r"At $m = 10^{12(d-1)}$ that product equals its limit in closed form.",
            constants["far"],
            constants["limit"],
            rtol=1e-8,
        ),
        at_least(
            "noiseless",
            "Part 1, with the best constant of eq. 36: the minimax error from the sampled points "
            "is at least the bound.",
            Ends(noiseless["attained"], noiseless["upper"]),
            noiseless["bound"],
        ),
        at_least(
            "noisy_minimax",
            "Part 2: the two-point lower bound, which holds for every estimator, is at least the "
            "corollary's bound.",
            Ends(noisy["two_point"], noisy["two_point_upper"]),
            noisy["bound"],
        ),
        at_least(
            "noisy_risk",
            "Part 2: so is the risk of ridge regression on one hard target.",
            noisy["risk"],
            noisy["bound"],
        ),
    ]
