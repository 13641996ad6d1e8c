"""An RKHS ball in coordinates, where the worst target of a linear estimator can be read off."""

import numpy as np

from rfdual.estimators.kernel_fit import KernelFit
from rfdual.norms import Array


def orthonormal_values(gram: Array) -> Array:
    """(inputs, rank) values of an orthonormal basis of span{k(x, .)}, from the Gram matrix.

    The rest of the RKHS vanishes on the inputs, so the unit ball shows there as {values @ u}.
    """
    eigenvalues, vectors = np.linalg.eigh(gram)
    return vectors[:, eigenvalues > 0] * np.sqrt(eigenvalues[eigenvalues > 0])


def label_weights(fit: KernelFit, cross: Array, penalty: float = 0.0) -> Array:
    """(queries, n) weights of the labels in the predictions, found by fitting each unit label.

    The estimator is ridge regression, or with no penalty the interpolant of least norm.
    """
    labels = np.eye(cross.shape[1])
    fits = [fit.ridge(y, penalty) if penalty else fit.interpolant(y) for y in labels]
    return cross @ np.column_stack(fits)
