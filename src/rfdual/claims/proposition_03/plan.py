"""The settings and jobs of Proposition 3."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import (
    Dim,
    Finite,
    Grid,
    Integer,
    KernelSettings,
    Repetitions,
    Size,
)


class Proposition03Settings(KernelSettings):
    dims: Grid[Dim] = Field(description="Ambient dimensions")
    sizes: Grid[Size] = Field(
        description="Numbers n of observed points; a larger set contains the smaller ones"
    )
    probes: Annotated[Integer, Field(ge=2)] = Field(
        description="Number of random test points at which the error is measured"
    )
    repetitions: Repetitions = Field(description="Number of independent sets of observed points")
    penalties: Grid[Annotated[Finite, Field(ge=1e-5, le=1e3)]] = Field(
        description="Ridge penalties, in units of k(x, x), for the test of eq. 9, which uses the "
        "smallest of `dims` and of `sizes`"
    )
    corners: Grid[Annotated[Integer, Field(ge=2, le=64)]] = Field(
        description="Numbers N of corners of the simplex example; 16 is always added"
    )
    polytopes: Size = Field(
        description="Number of randomly perturbed copies of the simplex example"
    )


def _inputs(settings: Proposition03Settings, kernel: str, dim: int) -> dict[str, Job]:
    sample = points_job(dim, max(settings.sizes), settings.repetitions)
    return {"spectrum": kernel_job(kernel, dim), "sample": sample}


def _interpolation_job(settings: Proposition03Settings, kernel: str, dim: int) -> Job:
    n, probes = max(settings.sizes), settings.probes
    each = sum(0.01 + 4e-7 * (m + probes) ** 2 + 3e-10 * (m + probes) ** 3 for m in settings.sizes)
    return Job(
        stage="complexity",
        function=".claims.proposition_03.experiments.optimal_recovery:interpolation_errors",
        params={"kernel": kernel, "sizes": settings.sizes, "probes": probes},
        inputs=_inputs(settings, kernel, dim),
        random=True,
        seconds=settings.repetitions * each,
        megabytes=matrices(8, n + probes, n + probes + dim + 2500) + 130,
    )


def _inexact_job(settings: Proposition03Settings, kernel: str) -> Job:
    n = min(settings.sizes)
    return Job(
        stage="fit",
        function=".claims.proposition_03.experiments.optimal_recovery:inexact_fits",
        params={"kernel": kernel, "n": n, "penalties": settings.penalties},
        inputs=_inputs(settings, kernel, min(settings.dims)),
        random=True,
        seconds=settings.repetitions * len(settings.penalties) * (0.015 + 5e-9 * n**3),
        megabytes=100 + matrices(24, n, n),
    )


def jobs(settings: Proposition03Settings) -> Jobs:
    corners = sorted({16, *settings.corners})
    polytopes = Job(
        stage="complexity",
        function=".claims.proposition_03.experiments.polytopes:polytope_errors",
        params={"corners": corners, "count": settings.polytopes},
        random=True,
        seconds=0.03 * settings.polytopes + sum(1e-6 * size**4 for size in corners),
        megabytes=50 + matrices(60, max(corners) ** 2, max(corners)),
    )
    kernels = settings.all_kernels
    return {
        "hilbert": [_interpolation_job(settings, k, dim) for k in kernels for dim in settings.dims],
        "inexact": [_inexact_job(settings, kernel) for kernel in kernels],
        "polytopes": [polytopes],
    }


CLAIM = Claim.from_readme(
    __file__, settings=Proposition03Settings, jobs=jobs, main_check="upper_bound"
)
