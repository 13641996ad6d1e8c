"""The settings and jobs that Theorems 12 and 14 share."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import ActivationName, Dim, Grid, Integer, Settings

Case = tuple[Any, float, float, float, str]
"""p, q, r, eps and the observations: "empirical", "rho" or "atoms"."""

ModelSize = Annotated[Integer, Field(ge=1, le=500)]


class ModelSettings(Settings):
    activations: Grid[ActivationName] = Field(
        description="Activations of the neuron models; random matrices always run beside them"
    )
    dims: Grid[Dim] = Field(description="Ambient dimensions of the neuron models")
    sizes: Grid[ModelSize] = Field(description="Numbers n of observed inputs")
    unobserved: Grid[ModelSize] = Field(
        description="Numbers of further inputs; keep one of 4 or less, so that brackets close"
    )
    repetitions: Annotated[Integer, Field(ge=1, le=10**4)] = Field(
        description="Models drawn of each kind and size"
    )


def random_model_jobs(settings: ModelSettings, cases: Sequence[Case]) -> dict[str, list[Job]]:
    """For each kind and size of model: a sample, and a separate job for each side."""
    neurons = [{"activation": a, "dim": d} for a in settings.activations for d in settings.dims]
    groups: dict[str, list[Job]] = {"estimation": [], "approximation": []}
    for kind in [{}, *neurons]:
        for n in settings.sizes:
            for unobserved in settings.unobserved:
                size = {"n": n, "unobserved": unobserved, "repetitions": settings.repetitions}
                inputs = n + unobserved
                memory = matrices(3 * settings.repetitions, inputs, inputs + 1)
                function = "duality_models:sample_models"
                sample = Job("sample", function, kind | size, random=True, megabytes=memory)
                seconds = 1 + settings.repetitions * sum(_seconds(c, n, inputs) for c in cases)
                for name, job in side_jobs(sample, {"random": cases}, seconds, memory).items():
                    groups[name].append(job)
    return groups


def side_jobs(
    sample: Job,
    cases: Mapping[str, Sequence[Case]],
    seconds: float = 1.0,
    megabytes: float = 0.0,
    estimation: str = "duality_sides:estimation_side",
    approximation: str = "duality_sides:approximation_side",
) -> dict[str, Job]:
    """The two sides on one sample. They share the models and nothing else."""
    shared: dict[str, Any] = {
        "params": {"cases": cases},
        "inputs": {"sample": sample},
        "seconds": seconds,
        "megabytes": 400 + megabytes,
    }
    return {
        "estimation": Job("complexity", estimation, **shared),
        "approximation": Job("approximation", approximation, **shared),
    }


def _seconds(case: Case, n: int, inputs: int) -> float:
    p, q, r, _, observations = case
    observed = inputs if observations == "rho" else n
    program = 0.002 + 2e-8 * inputs * (observed + 50) ** 2 * (p != 2 or r != 2)
    enumerated = math.isinf(q) or (q == 1 and inputs <= 16) or p == q == r == 2
    return min(program * (10 if enumerated else 120), 40.0)
