"""Extremes of m^s · tail(m) over all m at once, from the tail being linear along each level."""

import math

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
