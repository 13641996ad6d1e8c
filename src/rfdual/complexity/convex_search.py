"""Both ends of the minimum of a convex function that is known only up to intervals."""

import math
from bisect import insort
from collections.abc import Callable
from itertools import combinations, pairwise
from typing import NamedTuple

_MAX_STEPS = 60


class Sample(NamedTuple):
    """At x, the function x + h(x) lies between ``low`` and ``high``."""

    x: float
    low: float
    high: float


def bracket_minimum(
    evaluate: Callable[[float], Sample],
    start: float,
    stop: float,
    tolerance: float,
    report: Callable[[float], None],
) -> tuple[float, float]:
    """Bounds on the minimum of x + h(x) over [start, stop], where 0 < start < stop.

    h is convex and decreasing, may be infinite, and is 0 at ``stop``. ``evaluate`` may move x a
    little. ``report`` is told log(upper/lower) after each step.
    """
    samples = [Sample(start, start, math.inf), Sample(stop, stop, stop)]
    lower = start
    for _ in range(_MAX_STEPS):
        best = min(samples, key=lambda sample: sample.high)
        models = [_lowest(samples, index) for index in range(len(samples) - 1)]
        (lower, where), (left, right) = min(zip(models, pairwise(samples), strict=True))
        gap = math.log(best.high / lower)
        report(gap)
        # Below the width of the best sample, further steps would only measure rounding.
        if gap <= tolerance + 1.5 * math.log(best.high / best.low):
            break
        span = math.log(right.x / left.x)
        share = 0.5 if span > 0.5 else min(max(math.log(where / left.x) / span, 0.2), 0.8)
        sample = evaluate(left.x * math.exp(share * span))
        if not left.x < sample.x < right.x:
            break
        insort(samples, sample)
    return lower, min(sample.high for sample in samples)


def _lowest(samples: list[Sample], index: int) -> tuple[float, float]:
    """A lower bound between two neighbouring samples, and where it is least."""
    left, right = samples[index : index + 2]
    if math.isinf(right.low):
        return math.inf, right.x
    lines = [(right, 1.0)]  # h decreases
    for near, others in ((left, samples[:index]), (right, samples[index + 2 :])):
        # A convex function lies above each chord outside the chord's own interval.
        slopes = [
            (far.high - near.low) / (far.x - near.x)
            for far in others
            if math.isfinite(far.high + near.low)
        ]
        if slopes:
            lines.append((near, max(slopes) if near is left else min(slopes)))
    corners = [left.x, right.x]
    for (one, slope), (other, other_slope) in combinations(lines, 2):
        if slope != other_slope:
            rise = other.low + other_slope * (one.x - other.x) - one.low
            corners.append(min(max(one.x + rise / (slope - other_slope), left.x), right.x))
    return min(
        (max(x, *(near.low + slope * (x - near.x) for near, slope in lines)), x) for x in corners
    )
