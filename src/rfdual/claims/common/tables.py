"""From repeated measurements to the tidy table that every claim publishes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from rfdual.norms import Array

Results = Mapping[str, pd.DataFrame]
STATISTICS = ["quantity", "repetitions", "mean", "ci_low", "ci_high", "min", "max"]


def half_width(deviation: ArrayLike, count: ArrayLike, level: float = 0.95) -> Array:
    """Half of Student's confidence interval for a mean; NaN for a single value."""
    size = np.asarray(count, dtype=float)
    return np.asarray(stdtrit(size - 1, (1 + level) / 2) * np.asarray(deviation) / np.sqrt(size))


def summarise(
    frame: pd.DataFrame, by: Sequence[str], quantities: Sequence[str], level: float = 0.95
) -> pd.DataFrame:
    """One row for each value of ``by`` and each quantity; rows that share them are repetitions."""
    long = frame.melt(list(by), list(quantities), var_name="quantity", value_name="_value")
    values = long.astype({"_value": float}).groupby([*by, "quantity"], dropna=False)["_value"]
    with np.errstate(invalid="ignore"):
        rows = values.agg(repetitions="count", mean="mean", std="std", min="min", max="max")
    width = half_width(rows["std"], rows["repetitions"], level)
    rows = rows.assign(ci_low=rows["mean"] - width, ci_high=rows["mean"] + width)
    return rows[rows["repetitions"] > 0].reset_index()[[*by, *STATISTICS]]


def log_slopes(frame: pd.DataFrame, x: str, y: str, by: Sequence[str]) -> pd.DataFrame:
    """The least-squares ``slope`` of log y on log x for each value of ``by``.

    With ``repetition`` among ``by``, ``summarise`` then gives the slope's confidence interval.
    A group with a single x has no slope, and gets NaN.
    """

    def slope(group: pd.DataFrame) -> float:
        if group[x].nunique() < 2:
            return float("nan")
        return float(np.polyfit(np.log(group[x].astype(float)), np.log(group[y]), 1)[0])

    rows = [(*key, slope(group)) for key, group in frame.groupby(list(by), dropna=False)]
    return pd.DataFrame(rows, columns=[*by, "slope"])


def tidy(**experiments: pd.DataFrame) -> pd.DataFrame:
    """Stack summaries: the experiment's name, then the parameters, then the statistics."""
    table = pd.concat(experiments, names=["experiment"]).reset_index("experiment")
    parameters = [column for column in table if column not in STATISTICS]
    return table[parameters + STATISTICS].reset_index(drop=True)
