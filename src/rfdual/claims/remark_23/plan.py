"""The settings and jobs of Remark 23."""

from typing import Annotated

from pydantic import Field

from rfdual.experiments.fits.jobs import (
    Decades,
    Delta,
    Draws,
    Noise,
    bounds_job,
    circle_fits_job,
    circle_sizes,
)
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import Finite, KernelSettings


class Remark23Settings(KernelSettings):
    decades: Decades = Field(description="The largest sample size is 10 to this power")
    draws: Draws = Field(description="Samples drawn at each size on the circle")
    noise: Noise = Field(description="Standard deviation of the Gaussian noise")
    delta: Delta = Field(description="The bound of Theorem 22 may fail with twice this probability")
    contrast: Annotated[Finite, Field(ge=0.5, le=0.85)] = Field(
        description="The uneven densities on the circle vary between 1 minus this and 1 plus this"
    )


def jobs(settings: Remark23Settings) -> Jobs:
    kernels, decades, noise = settings.all_kernels, settings.decades, settings.noise
    uneven = ".claims.remark_23.experiments:uneven_complexity"
    params = {"contrast": settings.contrast}
    return {
        "circle": [circle_fits_job(k, decades, noise, settings.draws) for k in kernels],
        "bounds": [bounds_job(k, 2, circle_sizes(decades), noise, settings.delta) for k in kernels],
        "densities": [Job("complexity", uneven, params, seconds=1, megabytes=120)],
    }


CLAIM = Claim.from_readme(__file__, settings=Remark23Settings, jobs=jobs, main_check="true_rate")
