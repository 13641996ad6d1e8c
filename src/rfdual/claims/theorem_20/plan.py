"""The settings and jobs of Theorem 20."""

import math
from typing import Annotated, Self

from pydantic import Field, model_validator

from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, Repetitions, Settings, Size

EXPERIMENTS = ".claims.theorem_20.experiments.lopsided:"
MOST_DESIGNS = 10**7
Count = Annotated[Integer, Field(ge=8, le=60)]


class Theorem20Settings(Settings):
    dims: Grid[Dim] = Field(description="Dimensions of the neurons' inputs and weights")
    inputs: Count = Field(description="Number of inputs of each finite model")
    atoms: Count = Field(description="Number of neurons of each finite model")
    sizes: Grid[Size] = Field(
        description="Numbers n of observations, at most half of inputs and half of atoms; "
        "every set of n inputs is tried"
    )
    noises: Grid[Annotated[Finite, Field(ge=1e-3, le=1e3)]] = Field(
        description="Standard deviations of the noise, divided by the square root of "
        "the kernel's trace"
    )
    draws: Annotated[Integer, Field(ge=500)] = Field(
        description="Random sets of inputs for each lower bound on the minimax risk with noise"
    )
    repetitions: Repetitions = Field(description="Number of independent random models")

    @model_validator(mode="after")
    def _can_be_enumerated(self) -> Self:
        n, limit = max(self.sizes), min(self.inputs, self.atoms) // 2
        if n > limit:
            raise ValueError(
                f"sizes must be at most {limit}, half of the smaller of inputs and atoms"
            )
        if math.comb(max(self.inputs, self.atoms), n) > MOST_DESIGNS:
            raise ValueError(
                f"sizes: n = {n} means trying more than {MOST_DESIGNS:,} sets of inputs; "
                "lower sizes, inputs or atoms"
            )
        return self


def _search_seconds(inputs: int, sizes: list[int]) -> float:
    return sum(2e-6 * n * math.comb(inputs, n) for n in sizes)


def _models(s: Theorem20Settings, dim: int) -> dict[str, Job]:
    params = {"dim": dim} | s.model_dump(include={"inputs", "atoms", "repetitions"})
    function = EXPERIMENTS + "sample_models"
    return {"sample": Job("sample", function, params, random=True, seconds=0.01)}


def _floor_job(s: Theorem20Settings, name: str, dim: int, search_seconds: float = 0.0) -> Job:
    """An experiment that solves a semidefinite program for each model and size."""
    rank = min(s.inputs, s.atoms)
    return Job(
        stage="complexity",
        function=EXPERIMENTS + name,
        params={"sizes": s.sizes},
        inputs=_models(s, dim),
        seconds=s.repetitions * (len(s.sizes) * (0.015 + 1e-9 * rank**6) + search_seconds),
        megabytes=150 + matrices(8, rank**2, rank**2),
    )


def _noisy_job(s: Theorem20Settings, dim: int) -> Job:
    return Job(
        stage="fit",
        function=EXPERIMENTS + "noisy_errors",
        params={"sizes": s.sizes, "noises": s.noises, "draws": s.draws},
        inputs=_models(s, dim),
        random=True,
        seconds=s.repetitions * len(s.sizes) * len(s.noises) * (0.004 + 6e-7 * s.draws),
        megabytes=matrices(4, s.draws, 4 + max(s.sizes)),
    )


def _spiked_job(s: Theorem20Settings) -> Job:
    rank = min(s.inputs, s.atoms)
    return Job(
        stage="complexity",
        function=EXPERIMENTS + "spiked_errors",
        params={"inputs": rank, "sizes": s.sizes},
        seconds=len(s.sizes) * (0.03 + 1e-9 * rank**6) + _search_seconds(rank, s.sizes),
        megabytes=150 + matrices(8, rank**2, rank**2),
    )


def jobs(s: Theorem20Settings) -> Jobs:
    search = _search_seconds(s.inputs, s.sizes)
    return {
        "designs": [_floor_job(s, "design_errors", dim, search) for dim in s.dims],
        "spiked": [_spiked_job(s)],
        "noisy": [_noisy_job(s, dim) for dim in s.dims],
        "bases": [_floor_job(s, "basis_errors", dim) for dim in s.dims],
    }


CLAIM = Claim.from_readme(
    __file__, settings=Theorem20Settings, jobs=jobs, main_check="exact_values"
)
