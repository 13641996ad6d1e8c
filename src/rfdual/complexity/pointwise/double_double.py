"""Arrays of 32 digits, each number the unevaluated sum of two doubles (Dekker, 1971).

A product is right to a few ``UNIT`` of its size, and a sum to a few ``UNIT`` of its terms' sizes.
"""

import math
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array

UNIT = 2.0**-106
LARGEST_EXPONENT = 90
_STEPS = 16  # table entries for each unit of the exponent
_TERMS = 15  # the next Taylor term at half a step is below UNIT


@dataclass
class DoubleDouble:
    """``high + low``, with broadcasting and indexing as in NumPy."""

    high: Array
    low: Array

    @classmethod
    def of(cls, values: ArrayLike) -> "DoubleDouble":
        high = np.array(values, dtype=float)
        return cls(high, np.zeros_like(high))

    @classmethod
    def nearest(cls, value: Fraction) -> "DoubleDouble":
        high = float(value)
        return cls(np.array(high), np.array(float(value - Fraction(high))))

    def __getitem__(self, index: Any) -> "DoubleDouble":
        return DoubleDouble(self.high[index], self.low[index])

    def __setitem__(self, index: Any, other: "DoubleDouble") -> None:
        self.high[index], self.low[index] = other.high, other.low

    def __neg__(self) -> "DoubleDouble":
        return DoubleDouble(-self.high, -self.low)

    def __add__(self, other: "DoubleDouble") -> "DoubleDouble":
        total = self.high + other.high
        part = total - self.high
        lost = (self.high - (total - part)) + (other.high - part)
        return _normalised(total, lost + (self.low + other.low))

    def __sub__(self, other: "DoubleDouble") -> "DoubleDouble":
        return self + -other

    def __mul__(self, other: "DoubleDouble") -> "DoubleDouble":
        (a, b), (c, d) = _halves(self.high), _halves(other.high)
        product = self.high * other.high
        lost = a * c - product + a * d + b * c + b * d
        return _normalised(product, lost + (self.high * other.low + self.low * other.high))

    def inverse_root(self) -> "DoubleDouble":
        """1 / sqrt(x), for x > 0."""
        guess = DoubleDouble.of(self.high**-0.5)
        miss = (DoubleDouble.of(1.0) - self * guess * guess).high
        return _normalised(guess.high, guess.high * miss * (0.5 + 0.375 * miss))

    def decay(self) -> "DoubleDouble":
        """exp(-x), for 0 <= x <= ``LARGEST_EXPONENT``."""
        steps = np.rint(self.high * _STEPS)
        rest, total = DoubleDouble.of(steps / _STEPS) - self, DoubleDouble.of(0.0)
        for power in reversed(range(_TERMS)):
            total = total * rest + DoubleDouble.nearest(Fraction(1, math.factorial(power)))
        return total * _decays()[steps.astype(np.intp)]


def _normalised(large: Array, small: Array) -> DoubleDouble:
    high = large + small
    return DoubleDouble(high, small - (high - large))


def _halves(values: Array) -> tuple[Array, Array]:
    """Two numbers of 26 bits that sum to each value, so that their products are exact."""
    spread = (2.0**27 + 1) * values
    upper = spread - (spread - values)
    return upper, values - upper


@cache
def _decays() -> DoubleDouble:
    table, context = DoubleDouble.of(np.empty(_STEPS * LARGEST_EXPONENT + 1)), Context(prec=40)
    for step in range(len(table.high)):
        table[step] = DoubleDouble.nearest(Fraction(context.exp(Decimal(-step / _STEPS))))
    return table
