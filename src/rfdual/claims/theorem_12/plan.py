"""The jobs of Theorem 12: one large model, many small ones, and two continuous problems."""

import math
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.duality_jobs import (
    COLUMNS,
    LOST_RANGE,
    Case,
    ModelSettings,
    network_jobs,
    random_model_jobs,
    side_jobs,
)
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Exponent, Grid, Integer

INF = math.inf
WORKED_CASES = [(2.0, 2.0), ("barron", 2.0), (2.0, INF)]
REMARK_13 = [(1.0, 1.0), (1.0, INF)]
ON_THE_NETWORK = [(2.0, 2.0), (1.5, INF), (2.0, INF), (4.0, INF)]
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
        seconds=1 + sum(3e-6 * count**2 for count in cells),
        megabytes=memory,
        estimation=".claims.theorem_12.circle:estimation_and_limit",
    )
    control = _exact([(1.5, INF)]), "duality_sides:unconjugated_error"
    return {
        **network_jobs(settings, _exact([*ON_THE_NETWORK]), *control),
        **random_model_jobs(settings, cases),
        **{f"refined_{side}": [job] for side, job in refined.items()},
    }


CLAIM = Claim(
    id="theorem_12",
    title="Estimation equals approximation: exact observations",
    statement=(
        r"For any $x_1, \dots, x_n$, $1 < p \le \infty$ and $1 \le q < \infty$, the largest"
        r" $\Vert f \Vert_{q,\rho}$ over the unit ball of $\mathcal{F}_{p,\pi}$ with $f(x_i) = 0$"
        r" equals the largest $L^{p'}(\pi)$ distance from the span of the"
        r" $\varphi(x_i, \cdot)$ over"
        r" the unit ball of $\tilde{\mathcal{F}}_{q',\rho}$ (part 1). The Barron ball on the left"
        " goes with the uniform distance on the right (part 2), and the uniform norm on the left"
        " with the conjugate Barron ball on the right (part 3)."
    ),
    ours=(
        "Remark 13 conjectures that the duality fails at $p = 1$. For bounded features we prove"
        " that it holds there; this rests on the proof, since finite models cannot test it.\n\n"
        r"The distance on the right is then the $\pi$-essential supremum, and the supremum on the"
        " left need not be attained."
    ),
    finding=(
        "The worst function that the data cannot see and the worst approximation error, computed"
        " apart, are the same number."
    ),
    main_check="network",
    caption=(
        "Separate jobs compute the two sides of Theorem 12 on the same finite models, and share no"
        " solution."
    ),
    panels={
        "network": "On a large model, the approximation side (rings) lies on the estimation side"
        " (lines), in every setting.",
        "parts": "The three parts and the transposed Case 3, on random matrices and neurons.",
        "distance": "The widest distance between the ends of the two brackets. The control"
        " leaves $p$ unconjugated, and must miss.",
        "circle": "Finer grids approach the value on the whole circle, which the kernel gives for"
        " $p = 2$. Other $p$ are measured from the finest grid.",
        "remark_13": "With the features $1$ and $v$ observed on $[-1, 1]$, step densities approach"
        " the approximation error of $v^2$, though no density attains it.",
    },
    columns=COLUMNS
    | {
        "circle": "ReLU neurons on a regular grid of the circle, with three observed points",
        "parabola": "The features $1$, $v$ and $v^2$ on $[-1, 1]$, the first two observed",
        "cells": "Number of cells of the grid",
        "width": "Width of a cell",
        "limit": "The value of the continuous problem",
        "distance": "Relative distance from that value or, where it is unknown, the finest grid's",
    },
    settings=Theorem12Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Eq. 21 and Case 3",
            printed=(
                r"Our copy has the norm of $C_0(\mathcal{X})$ in eq. 21, and the constraint"
                " $g(x_i) = 0$ in Case 3."
            ),
            corrected=r"The norm of $C_0(\mathcal{V})$, and the constraint $g(v_j) = 0$.",
            evidence="In both places $g$ is a function of the weights, as in eq. 18.",
            kind="slip",
        ),
        LOST_RANGE,
    ),
)
