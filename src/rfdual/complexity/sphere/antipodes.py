"""Antipodal pairs, which make the Gram matrix of most activations exactly singular."""

import numpy as np

from rfdual.complexity.pointwise.gram import distinct_rows
from rfdual.complexity.pointwise.greedy import greedy_order
from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.complexity.sphere.series import SeriesKernel
from rfdual.norms import Array
from rfdual.sphere.harmonics import multiplicity
from rfdual.sphere.spectrum import Spectrum


def essential_points(spectrum: Spectrum, points: Array) -> Array:
    """The distinct points, less the antipodes at which f = 0 follows from the others.

    f vanishes on a pair when its even and odd parts do. If one part ranges over a space of
    polynomials of dimension D (for ReLU, the odd part is linear), D good pairs make it 0.
    """
    points, _ = distinct_rows(points)
    rows = {point.tobytes(): row for row, point in enumerate(points)}
    mirrors = np.array([rows.get((0.0 - point).tobytes(), -1) for point in points])
    paired = np.flatnonzero(mirrors > np.arange(len(points)))
    part = _polynomial_part(spectrum) if len(paired) and spectrum.exact else None
    if part is None:
        return points
    rank = sum(multiplicity(spectrum.dim, int(k)) for k in np.flatnonzero(part))
    if rank >= len(paired):
        return points
    if rank:
        kernel = SeriesKernel(part, spectrum.dim)
        kept = greedy_order(kernel, points[paired], rank, np.empty((0, len(paired))))
        if Posterior(kernel, points[paired[kept]]).unresolved:
            return points
        paired = np.delete(paired, kept)
    return np.delete(points, paired, axis=0)


def _polynomial_part(spectrum: Spectrum) -> Array | None:
    """Ones at the degrees of the even or odd part, if that part ends by degree 3."""
    present = spectrum.eigenvalues(16) > 0
    for parity in (0, 1):
        if not present[4 + parity :: 2].any() and present[15 + parity]:
            return (present[:4] & (np.arange(4) % 2 == parity)).astype(float)
    return None
