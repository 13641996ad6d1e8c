"""Interpolation, ridge regression and least squares on a ball, from one eigendecomposition."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh, norm
from scipy.optimize import brentq
from scipy.sparse import coo_array

from rfdual.norms import Array


class KernelFit:
    """Fits f = sum_i c_i k(x_i, .) to labels y. Each method takes y (n,) and returns c (n,).

    Directions in which the Gram matrix is 0 up to rounding are left out, so repeated points
    get the mean of their labels.
    """

    def __init__(self, gram: ArrayLike) -> None:
        matrix = np.asarray(gram, dtype=float)
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
            raise ValueError(f"the Gram matrix must be square and not empty, got {matrix.shape}")
        if not np.isfinite(matrix).all():
            raise ValueError("the Gram matrix holds NaN or an infinity")
        eigenvalues, vectors = eigh(matrix, check_finite=False, driver="evd")
        scale = np.abs(eigenvalues).max()
        if max(np.abs(matrix - matrix.T).max(), -eigenvalues[0]) > 1e-6 * scale:
            raise ValueError("the Gram matrix is not symmetric positive semidefinite")
        self.size = len(matrix)
        noise = max(8 * np.finfo(float).eps * scale, -4 * eigenvalues[0])
        first = np.searchsorted(eigenvalues, noise, side="right")
        self._eigenvalues, self._vectors = eigenvalues[first:], vectors[:, first:]
        self._noise, self._null_vectors = noise or 1.0, vectors[:, :first]

    def interpolant(self, y: ArrayLike) -> Array:
        """The interpolant of least RKHS norm."""
        return self.ridge(y, 0.0)

    def ridge(self, y: ArrayLike, penalty: float) -> Array:
        """The minimiser of mean squared error + penalty * (RKHS norm)^2."""
        if not penalty >= 0:
            raise ValueError(f"penalty must be at least 0, got {penalty}")
        return self._vectors @ (self._rotate(y) / (self._eigenvalues + self.size * penalty))

    def ball(self, y: ArrayLike, radius: float = 1.0) -> Array:
        """Least squares over RKHS norm <= radius; of several minimisers, that of least norm."""
        return self.ridge(y, self._ball_ridge(self._rotate(y), radius) / self.size)

    def path(self, y: ArrayLike, radii: Array, penalty: float) -> tuple[Array, Array]:
        """For each radius, c in that ball under the penalty, and the ridge μ in K + μ it takes."""
        rotated = self._rotate(y)
        ridges = np.maximum([self._ball_ridge(rotated, r) for r in radii], self.size * penalty)
        return (rotated / (self._eigenvalues + ridges[:, None])) @ self._vectors.T, ridges

    def leave_one_out(
        self, y: Array, ridges: Array, owner: np.ndarray, *, intercept: bool
    ) -> Array:
        """For each ridge μ, the residual at each row of ridge regression on the other rows.

        Rows of one ``owner`` are copies, and are left out together. With A the inverse of K + μ,
        and e marking those rows, their residual is e·Ay / e·Ae.
        """
        vectors = np.hstack([self._null_vectors, self._vectors])
        eigenvalues = np.pad(self._eigenvalues, (self._null_vectors.shape[1], 0))
        ridges = np.maximum(ridges, self._noise)[:, None]
        weights = ridges / (eigenvalues + ridges)  # those of μA, which cannot overflow
        marks = coo_array((np.ones(self.size), (owner, np.arange(self.size))))
        merged = (marks @ vectors).T
        misfits, diagonal = (weights * (y @ vectors)) @ merged, weights @ np.square(merged)
        if intercept:  # a free constant takes the direction A1 out of A
            sums = (weights * vectors.sum(axis=0)) @ merged
            shares = sums / sums.sum(axis=1, keepdims=True)
            misfits -= shares * misfits.sum(axis=1, keepdims=True)
            diagonal -= shares * sums
        return (misfits / diagonal)[:, owner]

    def norm(self, coefficients: ArrayLike) -> float:
        """The RKHS norm of the function with these coefficients."""
        return math.hypot(*(np.sqrt(self._eigenvalues) * self._rotate(coefficients)))

    def _ball_ridge(self, rotated: Array, radius: float) -> float:
        if not radius > 0:
            raise ValueError(f"radius must be positive, got {radius}")
        weighted = np.sqrt(self._eigenvalues) * rotated / radius

        def excess(log_ridge: float) -> float:
            terms = weighted / (self._eigenvalues + math.exp(log_ridge))
            return norm(terms, check_finite=False) - 1

        if not weighted.any():
            return 0.0
        low = math.log(self._eigenvalues[0]) - 40  # a ridge below rounding
        if excess(low) <= 0:
            return 0.0
        return math.exp(brentq(excess, low, math.log(2 * norm(weighted)), xtol=1e-14))

    def _rotate(self, values: ArrayLike) -> Array:
        vector = np.asarray(values, dtype=float)
        if vector.shape != (self.size,):
            raise ValueError(f"expected one value per point, {(self.size,)}, got {vector.shape}")
        if not np.isfinite(vector).all():
            raise ValueError("the values hold NaN or an infinity")
        return vector @ self._vectors
