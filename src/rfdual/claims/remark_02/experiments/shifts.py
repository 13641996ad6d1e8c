"""Training inputs on the sphere, and pools of test inputs that lie farther and farther from them.

A sample has ``train`` (n, dim), and for the i-th of its ``shifts`` the test inputs ``pool_i``.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import betainc, betaincinv

from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.sampling import sample_sphere

HEAVIER_BANDS = 3


def sample_caps(
    *, rng: np.random.Generator, dim: int, n: int, pool: int, radius: float, shifts: list[float]
) -> Arrays:
    """Uniform points of a cap, and further ones turned by each shift. Angles are in degrees."""
    train, test = (_cap(size, dim, np.radians(radius), rng) for size in (n, pool))
    pools = []
    for angle in np.radians(shifts):
        turn = np.eye(dim)
        turn[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        pools.append(test @ turn)
    return _pack(shifts, train, pools)


def sample_patients(*, rng: np.random.Generator, n: int) -> Arrays:
    """Train on n of the lighter half of the patients; test on the rest, and on heavier bands.

    The data are those of Efron, Hastie, Johnstone and Tibshirani, "Least angle regression" (Annals
    of Statistics, 2004), as scikit-learn ships them. A shift is the excess of a pool's mean body
    mass index over the training set's.
    """
    from sklearn.datasets import load_diabetes  # slow to import, and the caps do without

    data = load_diabetes(scaled=False)
    mass = data.data[:, data.feature_names.index("bmi")]
    lighter, heavier = np.array_split(np.argsort(mass, kind="stable"), 2)
    train, held_out = np.split(rng.permutation(lighter), [n])
    bands = [held_out, *np.array_split(heavier, HEAVIER_BANDS)]
    scores = (data.data - data.data[train].mean(axis=0)) / data.data.std(axis=0)
    # Central projection is one to one, and puts a typical patient 45 degrees from the pole.
    points = np.column_stack([np.full(len(scores), np.sqrt(scores.shape[1])), scores])
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    shifts = [round(mass[band].mean() - mass[train].mean(), 2) for band in bands]
    return _pack(shifts, points[train], [points[band] for band in bands])


def _cap(size: int, dim: int, radius: float, rng: np.random.Generator) -> Array:
    """Uniform points near the first axis. On the sphere, (1 - x_1)/2 has a symmetric beta law."""
    shape = (dim - 1) / 2
    share = betainc(shape, shape, np.sin(radius / 2) ** 2)
    drop = betaincinv(shape, shape, share * rng.random((size, 1)))
    sines = 2 * np.sqrt(drop * (1 - drop))
    return np.hstack([1 - 2 * drop, sines * sample_sphere(size, dim - 1, rng)])


def _pack(shifts: Sequence[float], train: Array, pools: list[Array]) -> Arrays:
    arrays = {f"pool_{i}": pool for i, pool in enumerate(pools)}
    return {"shifts": np.array(shifts), "train": train, **arrays}
