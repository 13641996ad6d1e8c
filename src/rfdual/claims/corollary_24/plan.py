"""The settings and jobs of Corollary 24."""

import math
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from rfdual.experiments.designs.jobs import bracket_job, noisy_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, Repetitions, Settings, Size

Power = Literal["step", "relu", "relu2", "relu3"]
EXPERIMENTS = ".claims.corollary_24.experiments"
ACCURACY, DELTA = 0.03, 0.05  # for the figure `curse`; the accuracy is in units of √κ
COUNT_DIMS = sorted({round(2 * 500 ** (step / 30)) for step in range(31)})
COUNTS = {"dims": COUNT_DIMS, "ps": [1.0, 1.2, 2.0], "accuracy": ACCURACY, "delta": DELTA}
CIRCLE = {"name": "relu", "sizes": [15, 45, 135]}
FAR_SIZES = [10**power for power in range(0, 13, 2)]


class Corollary24Settings(Settings):
    activations: Grid[Power] = Field(description="Powers of ReLU whose minimax errors are computed")
    dims: Grid[Dim] = Field(description="Dimensions d in which minimax errors are computed")
    sizes: Grid[Size] = Field(description="Numbers of sample points n")
    noises: Grid[Annotated[Finite, Field(ge=1e-6, le=1e6)]] = Field(
        description="Standard deviations of the noise in part 2"
    )
    repetitions: Repetitions = Field(description="Point sets drawn for each case")
    exact_activations: Grid[Power] = Field(
        description="Further powers of ReLU whose eigenvalues are tested against eq. 36"
    )
    exact_dims: Grid[Dim] = Field(description="Further dimensions in which eq. 36 is tested")
    curve_dims: Grid[Dim] = Field(
        description="Dimensions in which the eigenvalues' tail is plotted"
    )
    decades: Annotated[Integer, Field(ge=1, le=200)] = Field(
        description="The tails are plotted up to a rank of 10 to this power"
    )
    network_dims: Grid[Dim] = Field(description="Dimensions in which a network is trained")
    network_sizes: Grid[Size] = Field(
        description="Numbers of samples on which a network is trained"
    )
    network_repetitions: Repetitions = Field(description="Training sets drawn in each dimension")


def count_limit(p: float) -> float:
    """For p > 1, a number of features that reaches ``ACCURACY`` in every dimension."""
    ratio = math.pow(ACCURACY, -p / (p - 1))
    return (8 * ratio + 2) * math.log(4 * (ratio + 1) / DELTA)


def _constants_job(settings: Corollary24Settings) -> Job:
    names = sorted({"relu", *settings.activations, *settings.exact_activations})
    dims = sorted({2, *settings.dims, *settings.exact_dims, *settings.curve_dims})
    return Job(
        stage="spectrum",
        function=f"{EXPERIMENTS}.power_law:power_constants",
        params={"names": names, "dims": dims},
        seconds=0.05 * len(names) * len(dims),
    )


def _curves_job(settings: Corollary24Settings) -> Job:
    cases = {"names": settings.activations, "dims": settings.curve_dims}
    grid = {"decades": settings.decades, "points": 161}
    return Job(stage="spectrum", function="spectra:tail_curves", params=cases | grid)


def _network_job(settings: Corollary24Settings, dim: int) -> Job:
    sizes, repetitions = settings.network_sizes, settings.network_repetitions
    most = max(sizes)
    return Job(
        stage="fit",
        function=f"{EXPERIMENTS}.networks:network_errors",
        params={"dim": dim, "sizes": sizes, "repetitions": repetitions},
        random=True,
        seconds=repetitions * (sum(sizes) * (2e-4 + 2e-6 * dim) + 2e-7 * most**2 + 5e-11 * most**3),
        megabytes=matrices(5, most, most + 1000) + matrices(4, most + 1000, dim),
    )


def jobs(settings: Corollary24Settings) -> Jobs:
    spheres = product(settings.activations, settings.dims)
    cases = list(product(settings.activations, settings.dims, settings.sizes))
    repetitions, power_law = settings.repetitions, f"{EXPERIMENTS}.power_law"
    return {
        "constants": [_constants_job(settings)],
        "curves": [_curves_job(settings)],
        "noiseless": [bracket_job(*case, repetitions) for case in cases],
        "noisy": [noisy_job(*sphere, settings.sizes, settings.noises) for sphere in spheres],
        "circle": [Job("complexity", f"{power_law}:circle_errors", CIRCLE, random=True)],
        "circle_noisy": [noisy_job("relu", 2, FAR_SIZES, [0.5])],  # this noise is √κ
        "counts": [Job("complexity", f"{EXPERIMENTS}.counts:proved_counts", COUNTS)],
        "networks": [_network_job(settings, dim) for dim in settings.network_dims],
    }


CLAIM = Claim.from_readme(__file__, settings=Corollary24Settings, jobs=jobs, main_check="noiseless")
