"""The jobs of Theorem 12: random models, and two continuous problems on finer and finer grids."""

import math
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.duality_jobs import Case, ModelSettings, random_model_jobs, side_jobs
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Exponent, Grid, Integer

INF = math.inf
WORKED_CASES = [(2.0, 2.0), ("barron", 2.0), (2.0, INF)]
REMARK_13 = [(1.0, 1.0), (1.0, INF)]
ON_THE_CIRCLE = [(2.0, 2.0), (2.0, INF), (1.5, INF), (INF, INF)]


class Theorem12Settings(ModelSettings):
    ps: Grid[Exponent] = Field(
        description="Exponents p of the balls; Barron, p = 1 and the worked cases always run"
    )
    qs: Grid[Exponent] = Field(description="Exponents q of the error; inf always runs")
    case_3_ps: Grid[Annotated[Exponent, Field(gt=1, le=2)]] = Field(
        description="Exponents p of the balls that random features approximate in Case 3"
    )
    cells: Grid[Annotated[Integer, Field(ge=4, le=4000)]] = Field(
        description="Numbers of cells into which the circle and the interval are cut"
    )


def _exact(pairs: list[tuple[object, float]], observations: str = "empirical") -> list[Case]:
    return [(p, q, 2.0, 0.0, observations) for p, q in dict.fromkeys(pairs)]


def jobs(settings: Theorem12Settings) -> Jobs:
    grid = [(p, q) for p in [*settings.ps, "barron"] for q in [*settings.qs, INF]]
    cases = _exact([*WORKED_CASES, *REMARK_13, *grid])
    cases += _exact([(2.0, p / (p - 1)) for p in settings.case_3_ps], "atoms")

    cells = settings.cells
    memory = matrices(15, max(cells), max(cells))
    sample = Job("sample", "duality_models:discretisations", {"cells": cells}, megabytes=memory)
    refined = side_jobs(
        sample,
        {"circle": _exact([*ON_THE_CIRCLE]), "parabola": _exact([(1.0, INF)])},
        seconds=1 + sum(8e-6 * count**2 for count in cells),
        megabytes=memory,
        estimation=".claims.theorem_12.duality_limit:estimation_and_limit",
    )
    return random_model_jobs(settings, cases) | {f"refined_{k}": [j] for k, j in refined.items()}


CLAIM = Claim(
    id="theorem_12",
    title="Estimation equals approximation: exact observations",
    statement=(
        r"The largest function of a ball that vanishes at $x_1, \dots, x_n$ is as large as the"
        r" worst error of approximating the conjugate ball by the features $\phi(x_i, \cdot)$."
    ),
    caption=(
        "The two sides of Theorem 12, computed by separate jobs. (a) All three parts and the"
        " transposed Case 3 on random matrices and neuron features. (b) The widest distance between"
        " the ends of the two brackets. (c) ReLU features on the circle: the distance from the"
        " value on the whole circle (p = 2) or on the finest grid, as the grid is refined."
        " (d) At p = 1, step densities approach the approximation error of the continuous problem."
    ),
    settings=Theorem12Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Remark 13",
            printed="Eqs. 17 and 19 are conjectured not to hold at $p = 1$.",
            corrected=(
                "For bounded features both hold at $p = 1$, with the essential supremum as the norm"
                " on the right; the supremum on the left need not be attained."
            ),
            evidence=(
                r"Finitely many features span a weak-star closed subspace of $L^\infty(\pi)$, which"
                " is all that the duality needs. With the features $1$ and $v$ and the target $v^2$"
                " on $[-1, 1]$, step densities come arbitrarily close to the approximation error."
            ),
            check="remark_13_limit",
        ),
        Correction(
            where="Eq. 21 and Case 3",
            printed=(
                r"Our copy has the norm of $C_0(\mathcal{X})$ in eq. 21, and the constraint"
                " $g(x_i) = 0$ in Case 3."
            ),
            corrected=r"The norm of $C_0(\mathcal{V})$, and the constraint $g(v_j) = 0$.",
            evidence="In both places $g$ is a function of the weights, as in eq. 18.",
        ),
    ),
)
