"""Kernels rebuilt from their Mercer features: Lemmas 7 and 35."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from rfdual.experiments.types import Arrays
from rfdual.finite.function_norms import function_norm
from rfdual.finite.mercer import kernel_eigenvalues, kernel_matrix, mercer_model
from rfdual.finite.model import FiniteModel
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.harmonics import legendre_series
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9, 1.0)
_LISTED = 40  # eigenvalues that get a row of their own


def _kernels(points: Array, rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
    """Two kernels that are given by no features, one of them singular, and one of neurons."""
    weights = sample_sphere(2 * len(points), points.shape[1], rng)
    yield "laplace", np.exp(-cdist(points, points))
    yield "quadratic", (1 + points[:, :3] @ points[:, :3].T) ** 2
    yield "neurons", kernel_matrix(FiniteModel.from_activation("relu", points, weights))


def _rebuild_error(kernel: Array, rho: Array) -> float:
    return float(np.abs(kernel_matrix(mercer_model(kernel, rho)) - kernel).max() / kernel.max())


def rebuild_kernels(*, sample: Arrays, rng: np.random.Generator) -> pd.DataFrame:
    """``part`` says what a row holds: an eigenvalue, two norms, or a rebuilt kernel's error."""
    rows: list[dict[str, object]] = []
    for repetition, points in enumerate(sample["points"]):
        size = len(points)
        rho = rng.dirichlet(np.full(size, 2.0))
        for family, kernel in _kernels(points, rng):
            case = {"repetition": repetition, "family": family}
            model, trace = mercer_model(kernel, rho), rho @ np.diag(kernel)
            # The unsymmetrised operator, by another algorithm than the one that built the features.
            primal = np.sort(np.linalg.eigvals(kernel * rho).real)[::-1] / trace
            dual = np.zeros(size)
            dual[: len(model.pi)] = kernel_eigenvalues(model.transpose()) / trace
            listed = np.unique(np.geomspace(1, size, _LISTED).round().astype(int))
            rows += [
                case | {"part": "spectrum", "rank": j, "primal": primal[j - 1], "dual": dual[j - 1]}
                for j in listed
            ]

            coefficients = rng.normal(size=size)
            norm = function_norm(model, kernel @ coefficients, 2)
            rkhs = np.sqrt(coefficients @ kernel @ coefficients)
            rows.append(
                case | {"part": "norm", "rkhs": rkhs, "lower": norm.lower, "upper": norm.upper}
            )

            for share in _SHARES:
                partial = rho * (np.arange(size) < max(share * size - 0.5, 1))
                error = _rebuild_error(kernel, partial / partial.sum())
                rows.append(case | {"part": "support", "share": share, "error": error})
    error = _rebuild_error(np.eye(2), np.array([1.0, 0.0]))
    return pd.DataFrame([*rows, {"part": "two_points", "share": 0.5, "error": error}])


def truncated_series(
    *, activation: Activation, degrees: list[int], spectrum: Arrays
) -> pd.DataFrame:
    """On the sphere: how far the features up to each degree leave the kernel, over its trace."""
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    levels, cosines = kernel.spectrum, np.cos(np.linspace(0, np.pi, 2001))
    rows = []
    for degree in degrees:
        rebuilt = legendre_series(levels.masses(degree), levels.dim, cosines)
        error = np.abs(kernel.profile(cosines) - rebuilt).max()
        rows.append(
            (degree, *np.divide([error, levels.mass_beyond(degree), kernel.error], levels.trace))
        )
    return pd.DataFrame(rows, columns=["degree", "error", "left_out", "kernel_error"])
