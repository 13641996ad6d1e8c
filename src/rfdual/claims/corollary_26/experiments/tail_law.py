"""Eq. 37: the largest value of m · tail(m), using that the tail is linear along each level."""

from itertools import pairwise, product

import pandas as pd

from rfdual.experiments.spectra import scaled_tail
from rfdual.sphere.spectrum import Spectrum


def greatest_product(spectrum: Spectrum) -> tuple[int, float]:
    """The m at which m · tail(m) is largest, up to the last of ``level_ends``, and that value."""
    candidates = []
    for start, end in pairwise([0, *spectrum.level_ends()]):
        before, after = spectrum.tail(start), spectrum.tail(end)
        if before <= after:  # lost in rounding or underflow, so the product grows to the end
            candidates.append(end)
            continue
        # Along the level the product is a parabola, with roots at 0 and where the line meets 0.
        numerator, denominator = (before / (before - after)).as_integer_ratio()
        vertex = (start + (end - start) * numerator // denominator) // 2
        candidates += [min(max(m, start + 1), end) for m in (vertex, vertex + 1)]
    best = max(candidates, key=lambda m: scaled_tail(spectrum, m, 1))
    return best, scaled_tail(spectrum, best, 1)


def smooth_constants(*, names: list[str], dims: list[int]) -> pd.DataFrame:
    """The peak of m · tail(m), its limit in d, and a value that m · Λ(m) reaches."""
    rows = []
    for name, dim in product(names, dims):
        spectrum = Spectrum(name, dim)
        _, peak = greatest_product(spectrum)
        limit = float(spectrum.activation.derivative(0.0)) ** 2 / 4
        middles = [(end + 1) // 2 for end in spectrum.level_ends()[:4]]
        rows.append((name, dim, peak, limit, max(m * spectrum.floor(m) for m in middles)))
    return pd.DataFrame(rows, columns=["activation", "dim", "peak", "limit", "with_root"])
