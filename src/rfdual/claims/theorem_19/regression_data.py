"""All that is random in a regression with random features."""

import numpy as np

from rfdual.experiments.points import sample_points
from rfdual.experiments.types import Arrays


def sample_data(*, rng: np.random.Generator, dim: int, n: int, m: int, repetitions: int) -> Arrays:
    """Per repetition: ``points`` (n, dim), ``weights`` (m, dim) and standard ``noise`` (n,)."""
    points, weights = (
        sample_points(rng=rng, dim=dim, n=count, repetitions=repetitions)["points"]
        for count in (n, m)
    )
    return {"points": points, "weights": weights, "noise": rng.standard_normal((repetitions, n))}
