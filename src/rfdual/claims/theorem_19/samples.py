"""All that is random in the regressions of Theorem 19."""

import numpy as np

from rfdual.experiments.points import sample_points
from rfdual.experiments.types import Arrays

SPIKES = 64  # atoms that carry the target when features are scarce


def sample_data(*, rng: np.random.Generator, dim: int, n: int, m: int, repetitions: int) -> Arrays:
    """Per repetition: ``points`` (n, dim), ``weights`` (m, dim) and standard ``noise`` (n,)."""
    points, weights = (
        sample_points(rng=rng, dim=dim, n=count, repetitions=repetitions)["points"]
        for count in (n, m)
    )
    return {"points": points, "weights": weights, "noise": rng.standard_normal((repetitions, n))}


def sample_walsh(*, rng: np.random.Generator, size: int, atoms: list[int], draws: int) -> Arrays:
    """For each number of atoms, ``draws`` samples of ``size`` inputs and as many features.

    Least squares needs only how often each input and each atom was drawn, and the mean noise at
    each input, so the arrays do not grow with ``size``. ``signs`` are the target's.
    """
    arrays = {}
    for count in atoms:
        inputs = 1 << (count - 1).bit_length()
        arrays[f"inputs_{count}"] = rng.multinomial(size, [1 / inputs] * inputs, draws) / size
        arrays[f"features_{count}"] = rng.multinomial(size, [1 / count] * count, draws) / size
        arrays[f"noise_{count}"] = rng.standard_normal((draws, inputs)) / np.sqrt(size)
        arrays[f"signs_{count}"] = rng.choice([-1.0, 1.0], (draws, count))
    return arrays


def sample_spikes(*, rng: np.random.Generator, size: int, atoms: list[int], draws: int) -> Arrays:
    """For each number of atoms, the share of ``size`` features that falls on each spike."""
    arrays = {}
    for count in atoms:
        spikes = min(count, SPIKES)
        chances = [*[1 / count] * spikes, 1 - spikes / count]
        arrays[f"features_{count}"] = rng.multinomial(size, chances, draws)[:, :spikes] / size
    return arrays
