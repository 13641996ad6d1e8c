"""The settings and jobs of Lemma 17."""

from typing import Annotated, Literal

from pydantic import Field

from rfdual.claims.common.jobs import points_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, Repetitions, Settings, Size

_EXPERIMENTS = ".claims.lemma_17.experiments:"


class Lemma17Settings(Settings):
    sizes: Grid[Size] = Field(description="Numbers n of weights")
    exponents: Grid[Annotated[Finite, Field(ge=2, le=100)]] = Field(
        description="Exponents q of the norm in part 1; 2 and 4 are always added"
    )
    evaluations: Annotated[Integer, Field(ge=10**6)] = Field(
        description="Work for each estimate in part 1: the number of random sign vectors times "
        "the number of inputs"
    )
    shapes: Grid[Literal["abs", "relu", "tanh"]] = Field(description="Activations in part 2")
    dims: Grid[Dim] = Field(
        description="Dimensions d in part 2; only 2 and 3 give a useful upper bound"
    )
    draws: Annotated[Integer, Field(ge=128)] = Field(
        description="Number of random sign vectors for each estimate in part 2"
    )
    repetitions: Repetitions = Field(description="Number of independent sets of weights")
    spike_exponent: Annotated[Finite, Field(gt=2, le=100)] = Field(
        description="Exponent q in the counterexample to part 1"
    )
    spike_supports: Grid[Size] = Field(
        description="Numbers N of inputs in the counterexample to part 1"
    )


def _lq_job(settings: Lemma17Settings, n: int) -> Job:
    exponents = sorted({2.0, 4.0, *settings.exponents})
    work = settings.repetitions * settings.evaluations * len(exponents)
    return Job(
        stage="complexity",
        function=_EXPERIMENTS + "lq_complexities",
        params={
            "n": n,
            "exponents": exponents,
            "evaluations": settings.evaluations,
            "repetitions": settings.repetitions,
        },
        random=True,
        seconds=work * (2e-8 + 2e-10 * n),
        megabytes=matrices(4, settings.evaluations // 32, n + 64),
    )


def _barron_job(settings: Lemma17Settings, shape: str, dim: int) -> Job:
    n, draws = max(settings.sizes), settings.draws
    net = max(20_000, (2.5 * n**0.5) ** dim) if dim <= 3 else 0
    work = settings.repetitions * sum(settings.sizes) * draws
    return Job(
        stage="complexity",
        function=_EXPERIMENTS + "barron_complexities",
        params={"shape": shape, "sizes": settings.sizes, "draws": draws},
        inputs={"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=work * (2e-6 + 3e-8 * dim + 1e-11 * net),
        megabytes=matrices(4, 8 * draws + 4096, n + dim) + matrices(12, int(net), 1),
    )


def jobs(settings: Lemma17Settings) -> Jobs:
    spike = Job(
        stage="complexity",
        function=_EXPERIMENTS + "spike",
        params={"q": settings.spike_exponent, "supports": settings.spike_supports},
        seconds=0.02,
        megabytes=matrices(6, max(settings.spike_supports), 1),
    )
    return {
        "lq": [_lq_job(settings, n) for n in settings.sizes],
        "barron": [_barron_job(settings, s, d) for s in settings.shapes for d in settings.dims],
        "spike": [spike],
        "fan": [Job(stage="complexity", function=_EXPERIMENTS + "fan", random=True, seconds=0.02)],
    }


CLAIM = Claim.from_readme(__file__, settings=Lemma17Settings, jobs=jobs, main_check="lq_bound")
