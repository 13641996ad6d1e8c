"""Slopes of curves that have no repetitions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit


def fitted_slopes(frame: pd.DataFrame, x: str, y: str, by: Sequence[str]) -> pd.DataFrame:
    """The ``slope`` of log y on log x, from ``slope_low`` to ``slope_high`` at the 95% level.

    The interval comes from the scatter about the line, so a group needs four points or more.
    """
    rows = []
    for key, group in frame.groupby(list(by)):
        if len(group) >= 4:
            logs = np.log(group[[x, y]].to_numpy(float))
            (slope, _), covariance = np.polyfit(logs[:, 0], logs[:, 1], 1, cov=True)
            width = stdtrit(len(group) - 2, 0.975) * np.sqrt(covariance[0, 0])
            rows.append((*key, slope, slope - width, slope + width))
    return pd.DataFrame(rows, columns=[*by, "slope", "slope_low", "slope_high"])
