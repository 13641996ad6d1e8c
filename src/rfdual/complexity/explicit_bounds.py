"""Random-feature bounds with every constant spelt out; docs/methods/random-features.md proves them.

``feature_norm`` is M, a bound on the L2 norm of every feature.
"""

import math

from rfdual.norms import conjugate

# The radius, in the root mean square of the coefficients, at which the p = 2 bound holds.
COEFFICIENT_RADIUS = math.sqrt(2)


def covariance_level(m: int, delta: float, feature_norm: float = 1.0) -> float:
    """The level 10 M^2 log(m/delta)/m of the covariance inequality.

    For m i.i.d. vectors of norm at most M, with probability 1 - delta, the second-moment operator
    is at most twice the empirical one plus this multiple of the identity.
    """
    if not m >= 3:
        raise ValueError(f"the covariance inequality needs at least 3 samples, got {m}")
    if not 0 < delta < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1, got {delta}")
    if not 0 <= feature_norm < math.inf:
        raise ValueError(f"feature_norm must be finite and not negative, got {feature_norm}")
    return 10 * feature_norm**2 * (math.log(m) - math.log(delta)) / m


def approximation_bound(m: int, p: float, delta: float, feature_norm: float = 1.0) -> float:
    """Theorem 18 made explicit: M (10 log(m/delta)/m)^(1/p'), for 1 < p <= 2.

    With probability 1 - delta, m random features approximate the whole unit ball of F_p this well
    in L2. For p = 2 they do so with coefficients inside ``COEFFICIENT_RADIUS``.
    """
    if not 1 < p <= 2:
        raise ValueError(f"the approximation bound needs 1 < p <= 2, got p = {p}")
    power = 1 / conjugate(p)
    return covariance_level(m, delta, feature_norm) ** power * feature_norm ** (1 - 2 * power)
