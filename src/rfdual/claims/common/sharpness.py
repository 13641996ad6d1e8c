"""How sharp a statement is, read from the data of its main check."""

import numpy as np
from numpy.typing import ArrayLike

from rfdual.claims.common.comparisons import Ends
from rfdual.protocol.check import Sharpness

ATTAINED = 1.05  # the largest ratio of two sides that counts as equality


def by_ratio(smaller: ArrayLike, larger: ArrayLike, basis: str) -> Sharpness:
    """For ``smaller <= larger``, in the closest case. Of a bracket, pass the far end."""
    with np.errstate(all="ignore"):
        ratios = np.ravel(np.asarray(larger, float) / np.asarray(smaller, float))
    ratios = ratios[np.isfinite(ratios) & (ratios > 0)]
    if not ratios.size:
        return Sharpness("unknown", float("nan"), basis)
    ratio = float(ratios.min())
    return Sharpness("attained" if max(ratio, 1 / ratio) <= ATTAINED else "factor", ratio, basis)


def by_power(slopes: Ends, stated: ArrayLike, variable: str, basis: str) -> Sharpness | None:
    """The least gap between measured and stated exponents; None unless every interval shows one."""
    low, high = (np.ravel(np.asarray(end, float) - np.asarray(stated, float)) for end in slopes)
    if not (low.size and (np.all(low > 0) or np.all(high < 0))):
        return None
    case = np.argmin(np.abs(low + high))
    near, far = sorted((abs(float(low[case])), abs(float(high[case]))))
    return Sharpness("power", (near + far) / 2, basis, (near, far), variable)
