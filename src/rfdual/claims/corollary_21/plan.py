"""The settings and jobs of Corollary 21."""

from itertools import product
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.design_jobs import (
    bracket_job,
    bracket_megabytes,
    bracket_seconds,
    risk_job,
)
from rfdual.claims.common.jobs import spectrum_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import ActivationName, Dim, Finite, Grid, Repetitions, Settings, Size


class Corollary21Settings(Settings):
    activations: Grid[ActivationName] = Field(description="Activations whose kernels are tested")
    dims: Grid[Dim] = Field(description="Ambient dimensions d")
    sizes: Grid[Size] = Field(description="Numbers of sample points n")
    noises: Grid[Annotated[Finite, Field(ge=1e-6, le=1e6)]] = Field(
        description="Standard deviations of the noise in part 2"
    )
    repetitions: Repetitions = Field(description="Designs drawn for each case")


def _greedy_job(activation: str, dim: int, n: int, repetitions: int) -> Job:
    candidates = 4 * n + 1000
    return Job(
        "complexity",
        "design_complexity:bracket_greedy_design",
        {"activation": activation, "n": n, "candidates": candidates, "repetitions": repetitions},
        {"spectrum": spectrum_job(activation, dim)},
        random=True,
        seconds=repetitions * (bracket_seconds(n) + 2e-10 * candidates * n**2),
        megabytes=bracket_megabytes(n, dim) + matrices(repetitions + 3, candidates, dim),
    )


def jobs(settings: Corollary21Settings) -> Jobs:
    cases = list(product(settings.activations, settings.dims, settings.sizes))
    return {
        "random": [bracket_job(*case, settings.repetitions) for case in cases],
        "greedy": [_greedy_job(*case, settings.repetitions) for case in cases],
        "noisy": [risk_job(*case, settings.repetitions, settings.noises) for case in cases],
    }


CLAIM = Claim(
    id="corollary_21",
    title="The spectral floor of uniform learning",
    statement=(
        r"From any $n$ points, no estimator learns the unit ball of an RKHS uniformly to better "
        r"than $\Lambda(n)$, the root of the kernel's spectral tail."
    ),
    caption=(
        "The minimax uniform error from (a) random and (b) greedily chosen points, as a bracket "
        "over the whole sphere: markers are attained, and the shading reaches the proved upper "
        "end. (c) The same lower ends in units of the floor. (d) Under the largest noise, the "
        "risk of ridge regression on a hard target against the lower bound. Errors are relative "
        "to that of the zero estimator."
    ),
    settings=Corollary21Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Corollary 21",
            printed=r"Both lower bounds are stated with $\Lambda(m)$.",
            corrected=r"They hold with $\Lambda(n)$, where $n$ is the number of samples.",
            evidence="No $m$ is defined in the statement, and the proof counts the samples.",
        ),
    ),
)
