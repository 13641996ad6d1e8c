"""The result of rfdual certify in words."""

import textwrap
from collections.abc import Mapping
from typing import Any

from tabulate import tabulate

from rfdual.cli.output import outwards
from rfdual.readers.columns import as_ranges
from rfdual.readers.points import PointFile

_DIGITS = 6
_WIDTH = 96
_SHOWN_COORDINATES = 12


def describe(result: Mapping[str, Any], design: PointFile, queries: PointFile | None) -> str:
    """What was read, the brackets, what they bound, and what that rests on."""
    scaled = ", scaled to length 1" if result["normalized"] else ""
    blocks = [
        _wrap(
            f"n = {result['n']} points on the unit sphere in dimension d = {result['dim']} "
            f"(columns {as_ranges(design.columns)}{scaled}); activation {result['activation']}; "
            f"eps = {result['eps']:g}."
        ),
        _brackets(result),
        _worst_point(result),
    ]
    if queries is not None:
        rows = [
            (row, *outwards(at["lower"], at["upper"], _DIGITS))
            for row, at in zip(queries.rows, result["at"], strict=True)
        ]
        table = tabulate(rows, ("row", "lower", "upper"), disable_numparse=True)
        blocks.append(f"The largest |f(x)| at each query x, by its row in the file:\n{table}")
    return "\n\n".join([*blocks, *map(_wrap, _meaning(result))])


def _brackets(result: Mapping[str, Any]) -> str:
    uniform, l2, trivial = result["uniform"], result["l2"], result["trivial"]
    floor, ceiling = outwards(result["floor"], trivial, _DIGITS)
    rows = [
        (
            "uniform",
            *outwards(uniform.lower, uniform.upper, _DIGITS),
            "largest |f(x)| on the whole sphere",
        ),
        (
            "l2",
            *outwards(l2.lower, l2.upper, _DIGITS),
            "largest root mean square of f over the sphere",
        ),
        ("floor", floor, "", "no n points bring 'uniform' lower"),
        ("trivial", "", ceiling, "'uniform' with no points at all"),
    ]
    return tabulate(rows, ("worst case", "lower", "upper", "meaning"), disable_numparse=True)


def _worst_point(result: Mapping[str, Any]) -> str:
    if result["dim"] > _SHOWN_COORDINATES:
        return "--json also gives the worst point found, which is a good one to sample next."
    coordinates = ", ".join(f"{value:.6f}" for value in result["worst_point"])
    return _wrap(f"The worst point found, a good one to sample next: {coordinates}")


def _meaning(result: Mapping[str, Any]) -> list[str]:
    if result["eps"] == 0:
        fit = "vanish at your points"
        use = (
            "For a target of norm at most R whose values at your points are exact, the "
            "minimum-norm interpolant errs by at most R times an upper end, and no method can "
            "promise less than R times a lower end."
        )
    else:
        fit = f"have a root mean square of at most {result['eps']:g} over your points"
        use = (
            "If a target and an estimate both have norm at most R, and differ at your points by a "
            "root mean square of at most 2 R eps, they differ by at most 2 R times an upper end; "
            "some such pair differs by 2 R times the lower end."
        )
    paragraphs = [
        "What is bounded: the size of the functions f that have norm at most 1 in the reproducing "
        f"kernel Hilbert space of k(x, y) = E[{result['activation']}(v.x) "
        f"{result['activation']}(v.y)], with v uniform on the sphere, and {fit}. Each worst case "
        f"lies between its two ends. {use}",
        "Assumptions: the target lies in that space and you know a bound R on its norm; the "
        "points cannot show either. The worst case ranges over the whole sphere, even where your "
        "data never fall, and 'l2' weighs the sphere uniformly. Nothing is assumed of how the "
        "points were chosen. The ends allow for truncated series and for rounding.",
    ]
    if result["uniform"].relative_width > 0.5:
        paragraphs.append(
            "The uniform bracket is wide: its ends differ by more than a factor 2. Both still "
            "hold. Points that leave part of the sphere bare, or a kernel matrix that is singular "
            "in double precision, can cause this."
        )
    return paragraphs


def _wrap(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)
