"""The jobs of Theorem 12: one large model, many small ones, and an example at p = 1."""

import math
from typing import Annotated

from pydantic import Field

from rfdual.experiments.duality.jobs import (
    Case,
    ModelSettings,
    network_jobs,
    random_model_jobs,
    sample_job,
    side_jobs,
)
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.settings import Exponent, Grid, Integer

INF = math.inf
WORKED_CASES = [(2.0, 2.0), ("barron", 2.0), (2.0, INF)]
REMARK_13 = [(1.0, 1.0), (1.0, INF)]
ON_THE_NETWORK = [(2.0, 2.0), (1.5, INF), (2.0, INF), (4.0, INF)]


class Theorem12Settings(ModelSettings):
    ps: Grid[Exponent] = Field(
        description="Exponents p of the F_p balls on the small models; the Barron ball, p = 1 and "
        "the paper's worked cases are always added"
    )
    qs: Grid[Exponent] = Field(
        description="Exponents q of the error's norm on the small models; inf is always added"
    )
    case_3_ps: Grid[Annotated[Exponent, Field(gt=1, le=2)]] = Field(
        description="Exponents p of the F_p balls that random features approximate in Case 3"
    )
    cells: Grid[Annotated[Integer, Field(ge=4, le=4000)]] = Field(
        description="Numbers of cells into which the example at p = 1 divides its interval"
    )


def _exact(pairs: list[tuple[object, float]], observations: str = "empirical") -> list[Case]:
    return [(p, q, 2.0, 0.0, observations) for p, q in dict.fromkeys(pairs)]


def jobs(settings: Theorem12Settings) -> Jobs:
    grid = [(p, q) for p in settings.ps for q in [*settings.qs, INF]]
    barron = [("barron", q) for q in settings.qs]
    cases = _exact([*WORKED_CASES, *REMARK_13, *grid, *barron])
    cases += _exact([(2.0, p / (p - 1)) for p in settings.case_3_ps], "atoms")

    sample = sample_job("parabolas", {"cells": settings.cells})
    seconds = sum(0.01 + 2e-5 * count for count in settings.cells)
    parabola = side_jobs(sample, {"parabola": _exact([(1.0, INF)])}, seconds)
    control = _exact([(1.5, INF)]), "duality.sides:unconjugated_error"
    return {
        **network_jobs(settings, _exact([*ON_THE_NETWORK]), *control),
        **random_model_jobs(settings, cases),
        **{f"parabola_{side}": [job] for side, job in parabola.items()},
    }


CLAIM = Claim.from_readme(__file__, settings=Theorem12Settings, jobs=jobs, main_check="network")
