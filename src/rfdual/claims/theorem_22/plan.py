"""The settings and jobs of Theorem 22."""

from itertools import product
from typing import Annotated

from pydantic import Field

from rfdual.experiments.designs.jobs import bracket_megabytes, bracket_seconds
from rfdual.experiments.fits.jobs import (
    Decades,
    Delta,
    Draws,
    Noise,
    bounds_job,
    circle_fits_job,
    circle_sizes,
)
from rfdual.experiments.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Grid, KernelSettings, Repetitions, Size

_HERE = ".claims.theorem_22.experiments."
_FITS = 100  # roughly the number of fits to one sample on the sphere
SampleSize = Annotated[Size, Field(ge=3)]


class Theorem22Settings(KernelSettings):
    dims: Grid[Dim] = Field(description="Ambient dimensions d of the fits on the sphere")
    sizes: Grid[SampleSize] = Field(description="Sample sizes n of the fits on the sphere")
    repetitions: Repetitions = Field(description="Samples drawn for each fit on the sphere")
    decades: Decades = Field(
        12, description="The largest sample size on the circle is 10 to this power"
    )
    draws: Draws = Field(4, description="Samples drawn at each size on the circle")
    noise: Noise = Field(description="Standard deviation of the Gaussian noise")
    delta: Delta = Field(description="The bound may fail with twice this probability")
    lemma_size: SampleSize = Field(400, description="The sample size at which Lemma 38 is tested")
    relu_dims: Grid[Annotated[Dim, Field(le=30)]] = Field(
        description="Dimensions in which Lemma 36 and the step in Lemma 37 are tested"
    )


def _sphere_job(kernel: str, dim: int, n: int, noise: float, repetitions: int) -> Job:
    return Job(
        stage="fit",
        function=_HERE + "on_sphere:sphere_errors",
        params={"kernel": kernel, "noise": noise},
        inputs={"spectrum": kernel_job(kernel, dim), "sample": points_job(dim, n, repetitions)},
        random=True,
        seconds=repetitions * (0.02 + 1e-7 * n * (n + _FITS) + 1.3e-10 * n**3),
        megabytes=matrices(7, n + 500, n + _FITS) + matrices(repetitions + 3, n + 500, dim),
    )


def _gap_job(kernel: str, dim: int, n: int, delta: float) -> Job:
    return Job(
        stage="complexity",
        function=_HERE + "on_samples:worst_case_gap",
        params={"kernel": kernel, "delta": delta},
        inputs={"spectrum": kernel_job(kernel, dim), "sample": points_job(dim, n, 1)},
        random=True,
        seconds=bracket_seconds(n),
        megabytes=bracket_megabytes(n, dim),
    )


def _spectrum_job(function: str, kernel: str, dim: int) -> Job:
    params, inputs = {"kernel": kernel}, {"spectrum": kernel_job(kernel, dim)}
    return Job("complexity", f"{_HERE}on_spectra:{function}", params, inputs, seconds=0.01)


def _projections_job(dim: int) -> Job:
    params, function = {"dim": dim, "max_degree": 8}, _HERE + "on_spectra:relu_projections"
    return Job(stage="approximation", function=function, params=params, seconds=0.05)


def jobs(settings: Theorem22Settings) -> Jobs:
    kernels, sizes, decades = settings.all_kernels, settings.sizes, settings.decades
    cases, noise, delta = list(product(kernels, settings.dims)), settings.noise, settings.delta
    lemma_dim = min(3, *settings.dims)  # in higher dimensions Lemma 38's bound is trivial
    return {
        "circle": [circle_fits_job(k, decades, noise, settings.draws) for k in kernels],
        "circle_bounds": [bounds_job(k, 2, circle_sizes(decades), noise, delta) for k in kernels],
        "fits": [
            _sphere_job(*case, n, noise, settings.repetitions) for case in cases for n in sizes
        ],
        "bounds": [bounds_job(*case, sizes, noise, delta) for case in cases],
        "gaps": [_gap_job(k, lemma_dim, settings.lemma_size, delta) for k in kernels],
        "neurons": [_spectrum_job("neuron_approximation", *case) for case in cases],
        "step": [
            _spectrum_job("degree_against_rank", *case)
            for case in product(("relu", "sigmoid"), settings.relu_dims)
        ],
        "projections": [_projections_job(dim) for dim in settings.relu_dims],
    }


CLAIM = Claim.from_readme(
    __file__, settings=Theorem22Settings, jobs=jobs, main_check="uniform_error"
)
