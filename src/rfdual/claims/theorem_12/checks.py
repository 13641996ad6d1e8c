"""Checks of Theorem 12: each part and worked case, and the case p = 1."""

import numpy as np
import pandas as pd

from rfdual.claims.common import duality_checks as pairs
from rfdual.claims.common.comparisons import equal, ours
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

CHEBYSHEV_ERROR = 0.5  # v² - 1/2 alternates at -1, 0 and 1, so no line is closer to v²


def _parabola(results: Results) -> pd.DataFrame:
    rows = pairs.paired(results["parabola_estimation"], results["parabola_approximation"])
    return rows.assign(cells=rows["number"], limit=CHEBYSHEV_ERROR)


def tabulate(results: Results) -> pd.DataFrame:
    parabola = summarise(_parabola(results), ["cells"], ["estimation", "approximation", "limit"])
    return tidy(**pairs.tables(results, "space", "q"), parabola=parabola)


def check(results: Results) -> list[Check]:
    network, models = pairs.network(results), pairs.small_models(results)
    parabola = _parabola(results)
    return [
        *pairs.network_checks(network, "the error measured in $L^p$ instead of $L^{p'}$"),
        *_identities(models),
        *_remark_13(models, parabola),
        *pairs.bracket_checks(pd.concat([network, models, parabola])),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    return pairs.sharpness_of_identity(results)


def _identities(models: pd.DataFrame) -> list[Check]:
    transposed = models["observations"] == "atoms"
    rows = models[~transposed & (models["space"] != "F_1")]
    rkhs, barron, q = rows["space"] == "F_2", rows["space"] == "Barron", rows["q"]
    identities = {
        "part_1": (r"Part 1 (eq. 17): $\mathcal{F}_p$ balls in $L^q$", rows[rows["part"] == 1]),
        "part_2": ("Part 2 (eq. 18): the Barron ball in $L^q$", rows[barron & np.isfinite(q)]),
        "part_3": (
            r"Part 3 (eq. 19): $\mathcal{F}_p$ balls in the uniform norm",
            rows[rows["part"] == 3],
        ),
        "case_1_rkhs": ("Case 1 (eq. 20): the RKHS ball in $L^2$", rows[rkhs & (q == 2)]),
        "case_1_barron": ("Case 1 (eq. 21): the Barron ball in $L^2$", rows[barron & (q == 2)]),
        "case_2": ("Case 2: the RKHS ball in the uniform norm", rows[rkhs & np.isinf(q)]),
        "case_3": (r"Case 3: approximating $\mathcal{F}_p$ balls", models[transposed]),
    }
    return [pairs.small_identity(name, *identity) for name, identity in identities.items()]


def _remark_13(models: pd.DataFrame, parabola: pd.DataFrame) -> list[Check]:
    finite = pairs.sides_equal(
        "remark_13",
        "The two sides are equal at $p = 1$ too. In finite dimensions they must be, so this does"
        " not test Remark 13.",
        pd.concat([models[models["space"] == "F_1"], parabola]),
    )
    continuous = equal(
        "remark_13_limit",
        "In one continuous example at $p = 1$, with coefficients that are constant on each of $N$"
        " cells, the estimation side comes within $1/N$ of the approximation error $1/2$.",
        pairs.ends(parabola, "estimation"),
        parabola["limit"],
        atol=1 / parabola["cells"] + pairs.ATOL,
    )
    return [
        ours("The identity at $p = 1$, on finite models", finite),
        ours("The identity at $p = 1$, in a continuous example", continuous),
    ]
