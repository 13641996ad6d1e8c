"""Finite models without symmetry, on which the choice of the measure in a spectral tail matters."""

from collections.abc import Iterator

import numpy as np

from rfdual.experiments.types import Arrays
from rfdual.finite.model import FiniteModel
from rfdual.sphere.sampling import sample_sphere

_BIAS = 0.5  # keeps most neurons alive at every input


def sample_models(
    *, dim: int, inputs: int, atoms: int, repetitions: int, rng: np.random.Generator
) -> Arrays:
    """ReLU neurons with random weights rho and pi, each input scaled by a factor from 0.1 to 1."""
    amplitudes = np.geomspace(0.1, 1, inputs)[:, None]
    cosines = [
        sample_sphere(inputs, dim, rng) @ sample_sphere(atoms, dim, rng).T
        for _ in range(repetitions)
    ]
    return {
        "phi": amplitudes * np.maximum(np.array(cosines) + _BIAS, 0),
        "rho": rng.dirichlet(np.full(inputs, 2.0), repetitions),
        "pi": rng.dirichlet(np.full(atoms, 2.0), repetitions),
    }


def models_of(sample: Arrays) -> Iterator[tuple[int, FiniteModel]]:
    """Each repetition's model, with the observations weighted by rho."""
    for repetition, (phi, rho, pi) in enumerate(
        zip(sample["phi"], sample["rho"], sample["pi"], strict=True)
    ):
        yield repetition, FiniteModel(phi, rho, pi, rho)
