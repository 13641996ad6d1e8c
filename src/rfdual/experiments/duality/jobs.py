"""The settings and jobs that Theorems 12 and 14 share."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import ActivationName, Dim, Grid, Integer, OptionalGrid, Settings

Case = tuple[Any, float, float, float, str]
"""p, q, r, eps and the observations: "empirical", "rho" or "atoms"."""

ModelSize = Annotated[Integer, Field(ge=1, le=500)]
NetworkSize = Annotated[Integer, Field(ge=2, le=2000)]


class ModelSettings(Settings):
    activations: OptionalGrid[ActivationName] = Field(
        description="Activations of the small models; models made of random matrices always run too"
    )
    dims: Grid[Dim] = Field(description="Input dimensions of the small models with an activation")
    sizes: Grid[ModelSize] = Field(description="Numbers n of observed inputs of a small model")
    unobserved: Grid[ModelSize] = Field(
        description="Numbers of unobserved inputs of a small model. Include one of at most 4, "
        "or the lower and upper bounds may not meet"
    )
    repetitions: Annotated[Integer, Field(ge=1, le=10**4)] = Field(
        description="Number of small models of each kind and size"
    )
    network_dim: Dim = Field(description="Input dimension of the large ReLU model")
    network_inputs: NetworkSize = Field(description="Number of inputs of the large model")
    network_atoms: NetworkSize = Field(description="Number of neurons of the large model")
    network_sizes: Grid[ModelSize] = Field(
        description="Numbers n of observed inputs of the large model"
    )

    @model_validator(mode="after")
    def _something_is_unobserved(self) -> Self:
        if max(self.network_sizes) >= min(self.network_inputs, self.network_atoms):
            raise ValueError("network_sizes must stay below network_inputs and network_atoms")
        return self


def random_model_jobs(settings: ModelSettings, cases: Sequence[Case]) -> dict[str, list[Job]]:
    """For each kind and size of model: a sample, and a separate job for each side."""
    neurons = [{"activation": a, "dim": d} for a in settings.activations for d in settings.dims]
    kinds = [{}, *neurons]
    groups: dict[str, list[Job]] = {"estimation": [], "approximation": []}
    for kind, n, unobserved in itertools.product(kinds, settings.sizes, settings.unobserved):
        size = {"n": n, "unobserved": unobserved, "repetitions": settings.repetitions}
        memory = matrices(3 * settings.repetitions, n + unobserved, n + unobserved + 1)
        sample = sample_job("sample_models", kind | size, random=True, megabytes=memory)
        seconds = settings.repetitions * sum(_seconds(c, n, n + unobserved) for c in cases)
        for name, job in side_jobs(sample, {"random": cases}, seconds, memory).items():
            groups[name].append(job)
    return groups


def network_jobs(
    settings: ModelSettings, cases: Sequence[Case], controls: Sequence[Case], control: str
) -> dict[str, list[Job]]:
    """On the large model: both sides of each case, and the function ``control`` in place of one."""
    inputs, atoms, sizes = settings.network_inputs, settings.network_atoms, settings.network_sizes
    shape = {"dim": settings.network_dim, "inputs": inputs, "atoms": atoms, "sizes": sizes}
    memory = matrices(24 + 2 * len(sizes), inputs, atoms)
    sample = sample_job("sample_network", shape, random=True, megabytes=memory)

    def sides(case: Case, **function: str) -> dict[str, Job]:
        each = 2.5e-8 * inputs * atoms * (case[0] != 2)
        seconds = sum(0.02 + each * (n + 20) for n in sizes)
        return side_jobs(sample, {"network": [case]}, seconds, memory, **function)

    both = [sides(case) for case in cases]
    return {
        "network_estimation": [pair["estimation"] for pair in both],
        "network_approximation": [pair["approximation"] for pair in both],
        "network_control": [sides(c, approximation=control)["approximation"] for c in controls],
    }


def sample_job(name: str, params: Mapping[str, Any], **options: Any) -> Job:
    function = f"duality.models:{name}"
    return Job(stage="sample", function=function, params=params, seconds=0.01, **options)


def side_jobs(
    sample: Job,
    cases: Mapping[str, Sequence[Case]],
    seconds: float,
    megabytes: float = 0.0,
    approximation: str = "duality.sides:approximation_side",
) -> dict[str, Job]:
    """The two sides on one sample. They share the models and nothing else."""
    shared: dict[str, Any] = {
        "params": {"cases": cases},
        "inputs": {"sample": sample},
        "seconds": seconds,
        "megabytes": 100 + megabytes,
    }
    return {
        "estimation": Job(stage="complexity", function="duality.sides:estimation_side", **shared),
        "approximation": Job(stage="approximation", function=approximation, **shared),
    }


def _seconds(case: Case, n: int, inputs: int) -> float:
    p, q, r, _, observations = case
    observed = inputs if observations == "rho" else n
    program = 0.0005 + (0.0012 + 2e-8 * inputs * (observed + 50) ** 2) * (p != 2 or r != 2)
    enumerated = math.isinf(q) or (q == 1 and inputs <= 16) or p == q == r == 2
    return min(program * (6 if enumerated else 70), 40.0)
