"""Singular value decompositions that do not fail on clustered singular values."""

import numpy as np
import scipy.linalg

from rfdual.norms import MACHINE_EPS, Array


def thin_svd(matrix: Array) -> tuple[Array, Array, Array]:
    """The left vectors, values and right vectors, as many as the shorter side has entries."""
    try:
        left, values, right = np.linalg.svd(matrix, full_matrices=False)
    except np.linalg.LinAlgError:
        # Divide and conquer can fail on a cluster, as Walsh features have. QR is slower but sure.
        left, values, right = scipy.linalg.svd(matrix, full_matrices=False, lapack_driver="gesvd")
    return left, values, right


def reduced_svd(matrix: Array) -> tuple[Array, Array, Array]:
    """The singular triplets that stand out from rounding."""
    left, values, right = thin_svd(matrix)
    rank = np.count_nonzero(values > max(matrix.shape) * MACHINE_EPS * values.max(initial=0.0))
    return left[:, :rank], values[:rank], right[:rank]
