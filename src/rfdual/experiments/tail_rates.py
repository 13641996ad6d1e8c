"""Extremes of m^s · tail(m) over all m at once, from the tail being linear along each level."""

import math
from itertools import pairwise

from rfdual.sphere.spectrum import Spectrum


def scaled_tail(spectrum: Spectrum, m: int, exponent: float) -> float:
    """m^exponent · tail(m), for an m that may be too large for a double."""
    tail = spectrum.tail(m)
    return math.exp(exponent * math.log(m) + math.log(tail)) if tail else 0.0


def least_scaled_tail(spectrum: Spectrum, exponent: float) -> float:
    """The minimum of m^exponent · tail(m) from m = 1 to the last of ``level_ends``.

    Its logarithm is concave along a level, so the minimum lies at an end of one.
    """
    return min(scaled_tail(spectrum, m, exponent) for m in [1, *spectrum.level_ends()])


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
