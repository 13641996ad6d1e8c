"""The settings and jobs of Proposition 4."""

from itertools import product
from typing import Annotated

from pydantic import Field

from rfdual.experiments.designs.jobs import ridge_seconds
from rfdual.experiments.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, KernelSettings, Size

_HERE = ".claims.proposition_04.experiments:"


class Proposition04Settings(KernelSettings):
    deviations: Grid[Annotated[Finite, Field(ge=0.1, le=100)]] = Field(
        description="Values of noise / sqrt(n) for the constant functions; 0.2 and 1 are added"
    )
    dims: Grid[Dim] = Field(description="Ambient dimensions")
    sizes: Grid[Size] = Field(
        description="Numbers n of samples; a larger sample contains the smaller ones"
    )
    noises: Grid[Annotated[Finite, Field(ge=1e-4, le=1e4)]] = Field(
        description="Standard deviations of the noise, in units of sqrt(k(x, x))"
    )
    probes: Size = Field(description="Number of test points over which the risk is averaged")
    # Fewer than 10 give no usable confidence interval.
    repetitions: Annotated[Integer, Field(ge=10, le=10**9)] = Field(
        description="Number of independent sets of training inputs"
    )


def _constants_job(deviations: list[float]) -> Job:
    return Job(
        stage="complexity",
        function=_HERE + "constant_functions",
        params={"deviations": deviations},
        seconds=0.2 * len(deviations),
        megabytes=80,
    )


def _complexity_job(settings: Proposition04Settings, kernel: str, dim: int) -> Job:
    return Job(
        stage="complexity",
        function=_HERE + "noisy_complexities",
        params={"kernel": kernel, "sizes": settings.sizes, "noises": settings.noises},
        inputs={"spectrum": kernel_job(kernel, dim)},
        seconds=0.005 * len(settings.sizes) * len(settings.noises),
    )


def _ridge_job(settings: Proposition04Settings, kernel: str, dim: int) -> Job:
    sizes, noises, probes = settings.sizes, settings.noises, settings.probes
    n, repetitions = max(sizes), settings.repetitions
    return Job(
        stage="fit",
        function="designs.ridge_risks:risks_by_size",
        params={"kernel": kernel, "sizes": sizes, "noises": noises, "probes": probes},
        inputs={"spectrum": kernel_job(kernel, dim), "sample": points_job(dim, n, repetitions)},
        random=True,
        seconds=repetitions * sum(ridge_seconds(size, len(noises), probes) for size in sizes),
        megabytes=matrices(8, n, n + probes) + matrices(repetitions, n, dim),
    )


def jobs(settings: Proposition04Settings) -> Jobs:
    cases = list(product(settings.all_kernels, settings.dims))
    return {
        "constants": [_constants_job(sorted({0.2, 1.0, *settings.deviations}))],
        "complexity": [_complexity_job(settings, *case) for case in cases],
        "ridge": [_ridge_job(settings, *case) for case in cases],
    }


CLAIM = Claim.from_readme(
    __file__, settings=Proposition04Settings, jobs=jobs, main_check="minimax_bound"
)
