"""Kernels rebuilt from their Mercer features: Lemmas 7 and 35."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from rfdual.expansions.harmonics import legendre_series
from rfdual.experiments.types import Arrays
from rfdual.finite.function_norms import function_norm
from rfdual.finite.mercer import kernel_eigenvalues, kernel_matrix, mercer_model
from rfdual.finite.model import FiniteModel
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.sources import Source
from rfdual.sphere.spectrum import Spectrum

_LISTED = 20  # indices that get a row of their own


def _kernels(points: Array, rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
    """Two kernels given by formulas, of which the second is singular, and one given by neurons."""
    weights = sample_sphere(2 * len(points), points.shape[1], rng)
    yield "laplace", np.exp(-cdist(points, points))
    yield "quadratic", (1 + points[:, :3] @ points[:, :3].T) ** 2
    yield "neurons", kernel_matrix(FiniteModel.from_activation("relu", points, weights))


def completed_model(kernel: Array, rho: Array) -> FiniteModel:
    """The Mercer features under rho, and further atoms for what they miss off its support."""
    seen, unseen = mercer_model(kernel, rho), rho == 0
    rest = mercer_model((kernel - kernel_matrix(seen))[np.ix_(unseen, unseen)])
    further = np.zeros((len(rho), len(rest.pi)))
    further[unseen] = rest.phi
    return FiniteModel(
        2**0.5 * np.hstack([seen.phi, further]), rho, np.append(seen.pi, rest.pi) / 2
    )


def _error(model: FiniteModel, kernel: Array, kept: int | None = None) -> float:
    """The largest error of the kernel from the first ``kept`` features, over its largest value."""
    rebuilt = model.phi[:, :kept] * model.pi[:kept] @ model.phi[:, :kept].T
    return float(np.abs(rebuilt - kernel).max() / kernel.max())


def _spectra(model: FiniteModel, kernel: Array) -> tuple[Array, Array]:
    """The kernel's eigenvalues and the dual kernel's, over the trace."""
    # The unsymmetrised operator, by another algorithm than the one that built the features.
    primal = np.sort(np.linalg.eigvals(kernel * model.rho).real)[::-1]
    dual = np.append(kernel_eigenvalues(model.transpose()), np.zeros(len(primal)))[: len(primal)]
    trace = model.rho @ np.diag(kernel)
    return primal / trace, dual / trace


def _completion(kernel: Array, rho: Array) -> dict[str, object]:
    model = completed_model(kernel, rho)
    return {
        "part": "completion",
        "error": _error(mercer_model(kernel, rho), kernel),
        "completed_error": _error(model, kernel),
        "spectrum_error": np.abs(np.subtract(*_spectra(model, kernel))).max(),
    }


def _full_support(
    kernel: Array, rho: Array, rng: np.random.Generator
) -> Iterator[dict[str, object]]:
    model, size = mercer_model(kernel, rho), len(rho)
    primal, dual = _spectra(model, kernel)
    for j in np.unique(np.geomspace(1, size, _LISTED).round().astype(int)):
        spectra = {"primal": primal[j - 1], "dual": dual[j - 1]}
        yield {"part": "index", "rank": j, "error": _error(model, kernel, j), **spectra}
    coefficients = rng.normal(size=size)
    norm = function_norm(model, kernel @ coefficients, 2)
    rkhs = np.sqrt(coefficients @ kernel @ coefficients)
    yield {"part": "norm", "rkhs": rkhs, "lower": norm.lower, "upper": norm.upper}


def rebuild_kernels(*, sample: Arrays, rng: np.random.Generator) -> pd.DataFrame:
    """``part`` says what a row holds: values at an index, two norms, or a completion's errors."""
    rows = [{"family": "two_points"} | _completion(np.eye(2), np.array([1.0, 0.0]))]
    for_measures, for_weights, for_functions = rng.spawn(3)
    for points in sample["points"]:
        rho = for_measures.dirichlet(np.full(len(points), 2.0))
        half = rho * (np.arange(len(rho)) < len(rho) // 2)
        for family, kernel in _kernels(points, for_weights):
            rows += [{"family": family} | row for row in _full_support(kernel, rho, for_functions)]
            if family == "laplace":  # of full rank, so that a part is always missing
                rows.append({"family": family} | _completion(kernel, half / half.sum()))
    return pd.DataFrame(rows)


def truncated_series(*, kernel: Source, degrees: list[int], spectrum: Arrays) -> pd.DataFrame:
    """The error of the kernel from the spherical harmonics up to each degree, over its trace."""
    levels, cosines = Spectrum.from_arrays(kernel, spectrum), np.cos(np.linspace(0, np.pi, 2001))
    on_sphere, rows = SphereKernel(levels), []
    for degree in degrees:
        rebuilt = legendre_series(levels.masses(degree), levels.dim, cosines)
        error = np.abs(on_sphere.profile(cosines) - rebuilt).max()
        sizes = [error, levels.mass_beyond(degree), on_sphere.error]
        rows.append((degree, *np.divide(sizes, levels.trace)))
    return pd.DataFrame(rows, columns=["degree", "error", "left_out", "kernel_error"])
