"""What the claims with noisy fits share: their tables, slopes and two-sided checks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from rfdual.claims.common.comparisons import Ends, at_least, at_most
from rfdual.claims.common.sharpness import NEURAL, by_exponents
from rfdual.protocol.check import Case, Check, Sharpness

CASE = ["kernel", "dim", "n"]
SLOPE = ["slope", "slope_low", "slope_high"]
ON_THE_CIRCLE = "on the circle, with inputs drawn from a grid of at most 65,536 angles"
_FITTED_RANGE = 1.001e4  # slopes use the sample sizes within this factor of the largest


def beside_bounds(fits: pd.DataFrame, bounds: pd.DataFrame) -> pd.DataFrame:
    """The fits of least squares on the ball, each with the explicit bounds for its case."""
    columns = [*CASE, "delta", "training_bound", "explicit_bound", "complexity"]
    return fits.merge(bounds[columns], on=CASE).dropna(subset="ball_uniform")


def over(rows: pd.DataFrame, unit: str, quantities: Sequence[str]) -> pd.DataFrame:
    """The rows with these quantities divided by the column ``unit``."""
    return rows.assign(**{name: rows[name] / rows[unit] for name in quantities})


def between(
    name: str, description: str, measured: ArrayLike, low: ArrayLike, high: ArrayLike
) -> Check:
    """low <= measured <= high in every case; the check reports the side nearer to failing."""
    sides = [at_least(name, description, measured, low), at_most(name, description, measured, high)]
    return min(sides, key=lambda side: (side.status == "holds", side.margin))


def fitted_slopes(rows: pd.DataFrame, quantity: str, by: Sequence[str]) -> pd.DataFrame:
    """The ``slope`` of the quantity's logarithm on log n, with its 95% interval.

    The interval comes from the scatter about the line, so a group needs four points or more.
    """
    slopes = []
    for key, group in rows.groupby(list(by)):
        if len(group) >= 4 and group["n"].nunique() >= 3:
            logs = np.log(group[["n", quantity]].to_numpy(float))
            (slope, _), covariance = np.polyfit(logs[:, 0], logs[:, 1], 1, cov=True)
            width = stdtrit(len(group) - 2, 0.975) * np.sqrt(covariance[0, 0])
            slopes.append((*key, slope, slope - width, slope + width))
    return pd.DataFrame(slopes, columns=[*by, *SLOPE])


def last_slopes(rows: pd.DataFrame, quantity: str) -> pd.DataFrame:
    """Each kernel's slope on the circle, over the last four powers of ten in n with a value."""
    rows = rows.dropna(subset=quantity)
    rows = rows[rows["n"] * _FITTED_RANGE >= rows.groupby("kernel")["n"].transform("max")]
    return fitted_slopes(rows, quantity, ["kernel", "beta"])


def interval(slopes: pd.DataFrame) -> Ends:
    """The confidence intervals of ``fitted_slopes``."""
    return Ends(slopes["slope_low"], slopes["slope_high"])


def exponent_pairs(slopes: pd.DataFrame, basis: str, part: str = "") -> list[Sharpness]:
    """The slope nearest its stated ``exponent``, and the farthest among the neural kernels."""
    slopes = slopes.assign(gap=(slopes["slope"] - slopes["exponent"]).abs()).sort_values("gap")
    cases: dict[Case, pd.DataFrame] = {
        "best": slopes.head(1),
        "neural": slopes[slopes["kernel"].isin(NEURAL)].tail(1),
    }
    pairs = []
    for case, row in cases.items():
        for kernel, exponent in zip(row["kernel"], row["exponent"], strict=True):
            where = f"{basis} for `{kernel}` {ON_THE_CIRCLE}"
            pairs.append(by_exponents(exponent, interval(row), "n", where, case=case, part=part))
    return pairs
