"""Theorem 18 with every constant spelt out; proofs.md proves it."""

import math

from rfdual.complexity.explicit_bounds import covariance_level
from rfdual.norms import conjugate

# The radius, in the root mean square of the coefficients, at which the p = 2 bound holds.
COEFFICIENT_RADIUS = math.sqrt(2)


def approximation_bound(m: int, p: float, delta: float) -> float:
    """(10 log(m/delta)/m)^(1/p'), for 1 < p <= 2, in units of the features' largest L2 norm.

    With probability 1 - delta, m random features approximate the whole unit ball of F_p this well
    in L2. For p = 2 they do so with coefficients inside ``COEFFICIENT_RADIUS``.
    """
    if not 1 < p <= 2:
        raise ValueError(f"the approximation bound needs 1 < p <= 2, got p = {p}")
    return covariance_level(m, delta) ** (1 / conjugate(p))
