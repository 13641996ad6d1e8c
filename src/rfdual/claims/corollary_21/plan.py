"""The settings and jobs of Corollary 21."""

from itertools import product
from typing import Annotated, Any

from pydantic import Field

from rfdual.experiments.designs.jobs import bracket_job, greedy_job, noisy_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import (
    Dim,
    Finite,
    Grid,
    Integer,
    KernelSettings,
    Repetitions,
    Size,
)

EXPERIMENTS = ".claims.corollary_21.experiments"
FLAT = {"rank": 101, "sizes": [2, 5, 10, 25, 50, 75, 90, 98]}
FLAT_NOISES = [0.1, 0.5, 2.0]


class Corollary21Settings(KernelSettings):
    dims: Grid[Dim] = Field(
        description="Dimensions d; greedy points are tried only in the smallest"
    )
    sizes: Grid[Size] = Field(description="Numbers of sample points n")
    noises: Grid[Annotated[Finite, Field(ge=1e-6, le=1e6)]] = Field(
        description="Standard deviations of the noise in part 2"
    )
    repetitions: Repetitions = Field(description="Point sets drawn for each case")
    box_sides: Grid[Annotated[Integer, Field(ge=1, le=22)]] = Field(
        [4, 8], description="Grid points along each side of the square, for the Matérn kernel"
    )


def _job(function: str, params: dict[str, Any], *, random: bool = False) -> Job:
    return Job(
        stage="complexity",
        function=f"{EXPERIMENTS}:{function}",
        params=params,
        random=random,
        seconds=0.4,
        megabytes=200,
    )


def jobs(settings: Corollary21Settings) -> Jobs:
    repetitions = settings.repetitions
    spheres = product(settings.all_kernels, settings.dims)
    cases = list(product(settings.all_kernels, settings.dims, settings.sizes))
    # Random points leave large holes only in low dimension.
    lowest = [case for case in cases if case[1] == min(settings.dims)]
    return {
        "random": [bracket_job(*case, repetitions) for case in cases],
        "greedy": [greedy_job(*case, repetitions) for case in lowest],
        "noisy": [noisy_job(*sphere, settings.sizes, settings.noises) for sphere in spheres],
        "flat": [_job("flat_errors", FLAT, random=True)],
        "flat_noisy": [_job("flat_complexities", FLAT | {"noises": FLAT_NOISES})],
        "box": [_job("box_errors", {"side": side}, random=True) for side in settings.box_sides],
    }


CLAIM = Claim.from_readme(__file__, settings=Corollary21Settings, jobs=jobs, main_check="floor")
