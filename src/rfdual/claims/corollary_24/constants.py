"""Closed forms for max(0, t)^α that owe nothing to a computed spectrum; see proofs.md."""

import math

import numpy as np
from scipy.special import zeta

from rfdual.sphere.powers import log_tail_constant, polynomial_tail_constant


def tail_exponent(power: int, dim: int) -> float:
    """2β, the exponent of 1/m in eq. 36."""
    return (2 * power + 1) / (dim - 1)


def proved_constant(power: int, dim: int) -> float:
    """A constant of eq. 36 that holds for every m, for α up to 3."""
    return polynomial_tail_constant(power, dim) * (dim / (dim + 8)) ** (2 * power + 2)


def circle_ratio(power: int) -> float:
    """The limit of the minimax error over Λ(n), for equally spaced points on the circle."""
    order, (nodes, weights) = 2 * power + 2, np.polynomial.legendre.leggauss(32)
    u = (nodes + 1) / 4
    even, odd = (zeta(order, v / 2) + zeta(order, 1 - v / 2) for v in (u, 1 - u))
    return math.sqrt(2 * (order - 1) * weights @ (even * odd / (even + odd))) / 2**order


def circle_complexity(power: int, eps: float) -> float:
    """What the population complexity on the circle approaches as eps falls."""
    order = 2 * power + 2
    scale = (order - 1) ** 2 * math.exp(log_tail_constant(power, 2))
    factor = math.pi / ((order - 1) * math.sin(math.pi / order))
    return eps * math.sqrt(factor * (scale / eps**2) ** (1 / order))
