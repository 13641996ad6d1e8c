"""The settings and jobs of Lemmas 7 and 35."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Grid, Integer, KernelSettings, Repetitions

_EXPERIMENTS = ".claims.lemma_07.experiments:"


class Lemma07Settings(KernelSettings):
    dims: Grid[Dim] = Field(
        description="Ambient dimensions; the test on the whole sphere uses only the smallest"
    )
    sizes: Grid[Annotated[Integer, Field(ge=4, le=10**6)]] = Field(
        description="Numbers of inputs in the tests on finite sets"
    )
    repetitions: Repetitions = Field(description="Number of independent sets of inputs")
    degrees: Grid[Annotated[Integer, Field(ge=1, le=256)]] = Field(
        description="Highest degrees of the spherical harmonics that are kept as features"
    )


def _finite_job(settings: Lemma07Settings, dim: int, n: int) -> Job:
    return Job(
        stage="approximation",
        function=_EXPERIMENTS + "rebuild_kernels",
        inputs={"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=settings.repetitions * (0.02 + 2e-6 * n**2 + 3e-9 * n**3),
        megabytes=100 + matrices(24, n, n),
    )


def _sphere_job(settings: Lemma07Settings, kernel: str) -> Job:
    return Job(
        stage="approximation",
        function=_EXPERIMENTS + "truncated_series",
        params={"kernel": kernel, "degrees": settings.degrees},
        inputs={"spectrum": kernel_job(kernel, min(settings.dims))},
        seconds=0.05,
        megabytes=100,
    )


def jobs(settings: Lemma07Settings) -> Jobs:
    return {
        "finite": [_finite_job(settings, d, n) for d in settings.dims for n in settings.sizes],
        "sphere": [_sphere_job(settings, kernel) for kernel in settings.all_kernels],
    }


CLAIM = Claim.from_readme(
    __file__, settings=Lemma07Settings, jobs=jobs, main_check="kernel_is_rebuilt"
)
