"""Why labels may contradict a radius, or why error bars may be wide."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.linalg import inv
from scipy.spatial.distance import cdist

from rfdual.estimators.bars.observations import Observations
from rfdual.kernels.base import Kernel
from rfdual.norms import Array

_REACH = 0.05  # a point of this correlation with a query narrows its bar by about 0.1%
_PROBES = 256
_BLOCK = 4096
_LEAST_ROWS = 5  # among fewer, no row stands out
_LISTED = 5

CauseKind = Literal["label", "short scale", "offset", "long scale"]


class Cause(NamedTuple):
    """What probably led to a refusal, in a sentence, and the indices of any labels to blame."""

    kind: CauseKind
    text: str
    indices: tuple[int, ...] = ()


def likelier_cause(
    data: Observations,
    offset: float,
    radius: float,
    tolerance: float,
    least: float,
    least_radius: Callable[[Array, Array], float],
) -> Cause | None:
    """Why the labels need a radius of ``least``, if one thing explains it.

    ``tolerance`` is the size of the errors, and ``least_radius(points, labels)`` tries a remedy.
    """
    if len(data.labels) < _LEAST_ROWS:
        return None
    points, labels = data.points[data.owner], data.labels
    rows, shifted = _suspects(data, len(labels) * (tolerance / radius) ** 2)
    if rows:
        without = least_radius(np.delete(points, rows, axis=0), np.delete(labels, rows))
        if without < least / (2 if without <= radius else 10):
            label = f"the label {labels[rows[0]] + offset:g} ({places(rows)})"
            text = f"A likelier cause is {label}: without it the least radius is {without:.3g}"
            return Cause("label", text, tuple(rows))
    if math.isinf(least):
        return None
    for note in reach_notes(data.kernel, data.points):
        return Cause("short scale", f"A likelier cause is that {note}")
    if shifted and least_radius(points, labels - labels.mean()) < least / 2:
        text = f"the offset {offset:g}, far from the labels' mean {labels.mean() + offset:.4g}"
        return Cause("offset", f"A likelier cause is {text}")
    if least * math.sqrt(data.kernel.diag(data.points).max()) > 100 * np.abs(labels).max():
        text = "The kernel is probably too smooth for these labels, or their errors are larger"
        return Cause("long scale", text)
    return None


def reach_notes(kernel: Kernel, points: Array, queries: Array | None = None) -> list[str]:
    """A note if the kernel relates most queries to no point; without queries, to no other point."""
    if kernel.sphere_only or kernel.homogeneous:  # these have no units to get wrong
        return []
    asked = points if queries is None else queries
    probes = asked[:: -(-len(asked) // _PROBES)]
    sizes = np.sqrt(kernel.diag(probes))
    reached, nearest = sizes == 0, np.full(len(probes), np.inf)
    for start in range(0, len(points), _BLOCK):
        block = points[start : start + _BLOCK]
        limits = _REACH * np.outer(sizes, np.sqrt(kernel.diag(block)))
        distances = cdist(probes, block)
        if queries is None:
            distances[distances == 0] = np.inf
        related = np.abs(kernel(probes, block)) > limits
        reached |= (related & np.isfinite(distances)).any(axis=1)
        nearest = np.minimum(nearest, distances.min(axis=1))
        if 2 * reached.sum() >= len(probes):
            return []
    if not np.isfinite(distance := np.median(nearest[~reached])):
        return []
    one, many = ("point", "points") if queries is None else ("query", "queries")
    other = "another" if queries is None else "a labelled point"
    none = len(probes) == len(asked) and not reached.any()
    subject = f"no {one} is within" if none else f"most {many} are out of"
    return [
        f"{subject} reach of {other} under the kernel {kernel.name}: "
        f"the nearest is typically {distance:.3g} away. Unless they really are unrelated, the "
        "length scale is too short for the units of the inputs"
    ]


def stray_label_notes(labels: Array, rows: Sequence[int] | None = None) -> list[str]:
    """A note if one value lies far from all other labels. ``rows`` are their rows in a file."""
    values = np.unique(labels)
    if len(values) < _LEAST_ROWS:
        return []
    for value, others in ((values[0], values[1:]), (values[-1], values[:-1])):
        if np.abs(others - value).min() > 3 * np.ptp(others):
            where = places(np.flatnonzero(labels == value).tolist(), rows)
            return [
                f"the label {value:g} ({where}) is far from all the others, which lie between "
                f"{others[0]:g} and {others[-1]:g}. If it is a fill value or a typo, leave it out"
            ]
    return []


def places(indices: Sequence[int], rows: Sequence[int] | None = None) -> str:
    """As in "index 3", or given each index's row in a file, "rows 5, 9"."""
    numbers = [str(index if rows is None else rows[index]) for index in indices[:_LISTED]]
    one, many = ("index", "indices") if rows is None else ("row", "rows")
    more = f" and {len(indices) - _LISTED} more" if len(indices) > _LISTED else ""
    return f"{one if len(indices) == 1 else many} {', '.join(numbers)}{more}"


def _suspects(data: Observations, ridge: float) -> tuple[list[int], bool]:
    """The rows of one label that cause most of a refusal, and whether a wrong offset does.

    y·(K + ridge)⁻¹y measures how hard the labels are to fit. Dropping rows, or freeing the offset,
    lowers it by an amount that is known in closed form; a suspect takes away more than half.
    """
    labels, n = data.labels / np.abs(data.labels).max(), len(data.labels)
    gram = data.kernel(data.points)[np.ix_(data.owner, data.owner)]
    gram.flat[:: n + 1] += np.clip(ridge, 1000 * data.slack, 1e6 * data.eigenvalues[-1])
    inverse = inv(gram, overwrite_a=True, check_finite=False)
    dual = inverse @ labels
    half = dual @ labels / 2
    worst = np.argmax(dual**2 / inverse.diagonal())
    rows = np.flatnonzero(labels == labels[worst])  # a fill value may come several times
    if 3 * len(rows) > n:
        rows = np.array([worst])
    drop = dual[rows] @ np.linalg.solve(inverse[np.ix_(rows, rows)], dual[rows])
    return rows.tolist() if drop > half else [], bool(dual.sum() ** 2 / inverse.sum() > half)
