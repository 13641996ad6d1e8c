"""The jobs of Theorem 14: sweeps over eps on large and small models, and two one-atom examples."""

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
from rfdual.protocol.settings import Exponent, Grid, NonNegative, Positive

INF = math.inf
OBSERVATIONS = ("empirical", "rho")
CONTROL = (1.3, INF, 1.5)  # p, q and r
ON_THE_NETWORK = [(2.0, 2.0, 2.0), (2.0, INF, 2.0), CONTROL, (4.0, INF, INF)]
EXAMPLE_EPSILONS = [0.25, 0.5, 1.25]

AboveOne = Annotated[Exponent, Field(gt=1)]


class Theorem14Settings(ModelSettings):
    ps: Grid[AboveOne] = Field(
        description="Exponents p of the F_p balls on the small models; the Barron ball is added"
    )
    rs: Grid[AboveOne] = Field(description="Exponents r of the misfit's norm on the small models")
    epsilons: Grid[NonNegative] = Field(
        description="Allowed misfits on the small models; each is run with q = 1 and q = inf"
    )
    inner_qs: Grid[Annotated[AboveOne, Field(allow_inf_nan=False)]] = Field(
        description="More exponents q of the error's norm. They are slow, so they run only with "
        "the middle entry of `epsilons` and the smallest of `rs`"
    )
    network_epsilons: Grid[Positive] = Field(
        [0.01, 0.03, 0.1], description="Allowed misfits on the large model"
    )


def jobs(settings: Theorem14Settings) -> Jobs:
    balls = [*settings.ps, "barron"]
    swept = [(p, 1.0) for p in balls] + [(p, INF) for p in settings.ps]
    rs, epsilons = settings.rs, settings.epsilons
    points = [(p, q, r, eps) for p, q in swept for r in rs for eps in epsilons]
    # With nu = rho and q <= r, the value is often just eps; only q > r makes it hard to get.
    points += [
        (p, q, min(rs), epsilons[len(epsilons) // 2]) for p in balls for q in settings.inner_qs
    ]
    cases: list[Case] = [(*point, nu) for point in points for nu in OBSERVATIONS]

    # With p = r = 2 only the factor 1/n can matter; the spike at r = inf isolates the exponent.
    example_cases: dict[str, list[Case]] = {
        family: [(2.0, INF, r, eps, "empirical") for eps in EXAMPLE_EPSILONS]
        for family, r in (("constant", 2.0), ("spike", INF))
    }
    forms = "duality.sides:empirical_forms"
    examples = side_jobs(sample_job("examples", {}), example_cases, 0.05, approximation=forms)

    def on_network(*exponents: tuple[float, float, float]) -> list[Case]:
        return [
            (*each, eps, "empirical") for each in exponents for eps in settings.network_epsilons
        ]

    control = on_network(CONTROL), "duality.sides:unconjugated_penalty"
    return {
        **network_jobs(settings, on_network(*ON_THE_NETWORK), *control),
        **random_model_jobs(settings, cases),
        **{f"example_{side}": [job] for side, job in examples.items()},
    }


CLAIM = Claim.from_readme(__file__, settings=Theorem14Settings, jobs=jobs, main_check="network")
