"""The covariance inequality's level, on which several explicit bounds rest."""

import math


def covariance_level(m: int, delta: float, feature_norm: float = 1.0) -> float:
    """The level 10 M^2 log(m/delta)/m of the covariance inequality.

    For m i.i.d. vectors of norm at most M = ``feature_norm``, with probability 1 - delta, the
    second-moment operator is at most twice the empirical one plus this multiple of the identity.
    """
    if not m >= 3:
        raise ValueError(f"the covariance inequality needs at least 3 samples, got {m}")
    if not 0 < delta < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1, got {delta}")
    if not 0 <= feature_norm < math.inf:
        raise ValueError(f"feature_norm must be finite and not negative, got {feature_norm}")
    return 10 * feature_norm**2 * (math.log(m) - math.log(delta)) / m
