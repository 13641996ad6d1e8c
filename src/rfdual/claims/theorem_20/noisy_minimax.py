"""Both ends of the minimax uniform risk of the F_2 ball of a finite model, under Gaussian noise.

Each function takes (draws, n) indices of inputs drawn from rho, and returns one value a draw;
the end is their mean.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from rfdual.finite.mercer import kernel_matrix
from rfdual.finite.model import FiniteModel
from rfdual.norms import Array


def two_point_risks(values: Array, designs: NDArray[np.int64], noise: float) -> Array:
    """The Bayes risk of the prior on +-t h, for the (inputs,) values of h in the ball: a lower end.

    Given the design, the two laws are Gaussians whose distance is known. The best t is taken.
    """
    distances = np.linalg.norm(values[designs], axis=1) / noise
    scales = np.linspace(0.25, 1, 4)[:, None]
    risks = 2 * scales * np.abs(values).max() * ndtr(-scales * distances)
    return risks[risks.mean(axis=1).argmax()]


def ridge_risks(
    model: FiniteModel, designs: NDArray[np.int64], errors: Array, noise: float
) -> Array:
    """Ridge regression's worst bias plus its response to the (draws, n) errors: an upper end."""
    gram = kernel_matrix(model)
    seen = gram[designs[:, :, None], designs[:, None, :]]
    weights = np.linalg.solve(seen + noise**2 * np.eye(designs.shape[1]), gram[designs]).mT
    rows = model.phi * np.sqrt(model.pi)
    bias = np.linalg.norm(rows - weights @ rows[designs], axis=2)
    return (bias + np.abs(np.matvec(weights, errors))).max(axis=1)
