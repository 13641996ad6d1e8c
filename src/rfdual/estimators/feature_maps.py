"""The features of a random feature model: neurons, random Fourier features, or a transformer."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import clone

from rfdual.norms import Array
from rfdual.sphere.activations import Activation


def _cosine(t: Array) -> Array:
    return math.sqrt(2) * np.cos(t)


COSINE = Activation("fourier", _cosine)


def fourier_weights(
    count: int, dim: int, scale: ArrayLike, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Frequencies and phases at which ``COSINE`` has the Gaussian kernel of this length scale."""
    scales = np.atleast_1d(np.asarray(scale, dtype=float))
    if scales.shape not in ((1,), (dim,)) or not ((scales > 0) & np.isfinite(scales)).all():
        raise ValueError(f"scale must be a positive number, or {dim} of them, got {scale!r}")
    return rng.normal(size=(count, dim)) / scales, rng.uniform(0, 2 * math.pi, count)


def fitted_transformer(transformer: Any, points: Array, rng: np.random.Generator) -> Any:
    """A clone fitted to the inputs alone, with a seed wherever it had none."""
    if not (hasattr(transformer, "fit") and hasattr(transformer, "transform")):
        raise ValueError(
            f"features must be None, 'fourier' or a scikit-learn transformer, got {transformer!r}"
        )
    own = clone(transformer)
    for name, value in own.get_params().items():
        if name.endswith("random_state") and value is None:
            own.set_params(**{name: int(rng.integers(2**31))})
    return own.fit(points)


def transformed(transformer: Any, points: Array) -> Array:
    features = transformer.transform(points)
    return np.asarray(features.toarray() if issparse(features) else features, dtype=float)
