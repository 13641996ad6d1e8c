"""The result of rfdual certify in words."""

import math
from collections.abc import Mapping
from typing import Any

from tabulate import tabulate

from rfdual.cli.output import outwards, wrap
from rfdual.cli.point_options import Files
from rfdual.readers.table import as_ranges

_DIGITS = 6
_SHOWN_COORDINATES = 12
_RANGE = {
    "sphere": "The worst case is taken over the whole sphere, even where your data never fall, and "
    "'l2' is a uniform average over it.",
    "pool": "The worst case is taken over the rows of the pool and says nothing of other inputs; "
    "'l2' and 'floor' weigh those rows equally, or by --weights.",
    "box": "The worst case is taken over the whole box, even where your data never fall.",
}


def describe(result: Mapping[str, Any], files: Files) -> str:
    """What was read, what is bounded, the bounds, how to use them, and what they rest on."""
    bounded, *rest = map(wrap, _meaning(result))
    blocks = [wrap(_setting(result, files)), bounded, _brackets(result)]
    blocks.append(wrap(_worst_point(result, files)))
    if "at" in files:
        rows = [
            (row, *outwards(at["lower"], at["upper"], _DIGITS))
            for row, at in zip(files["at"].rows, result["at"], strict=True)
        ]
        table = tabulate(rows, ("row", "lower", "upper"), disable_numparse=True)
        blocks.append(f"The largest |f(x)| at each query x, by its row in the file:\n{table}")
    return "\n\n".join(blocks + rest)


def _setting(result: Mapping[str, Any], files: Files) -> str:
    scaled = ", scaled to length 1" if result["normalized"] else ""
    place, domain = "", ""
    if result["over"] == "sphere":
        place = " on the unit sphere"
    elif result["over"] == "pool":
        domain = f"; over a pool of {result['pool_size']} points"
    else:
        domain = "; over the box " + ", ".join(f"{low:g}:{high:g}" for low, high in result["box"])
    return (
        f"n = {result['n']} points{place} in dimension d = {result['dim']} "
        f"(columns {as_ranges(files['points'].columns)}{scaled}); "
        f"{'activation' if result['activation'] else 'kernel'} {result['kernel']}; "
        f"eps = {result['eps']:g}{domain}."
    )


def _brackets(result: Mapping[str, Any]) -> str:
    over = result["over"]
    meanings = {
        "uniform": f"largest |f(x)| on the whole {over}",
        "l2": f"largest root mean square of f over the {over}",
    }
    rows = [
        (name, *outwards(result[name].lower, result[name].upper, _DIGITS), meaning)
        for name, meaning in meanings.items()
        if result[name] is not None
    ]
    floor, ceiling = outwards(result["floor"], result["trivial"], _DIGITS)
    if not math.isnan(result["floor"]):
        rows.append(("floor", floor, "", "no choice of n points has a smaller 'uniform'"))
    rows.append(("trivial", "", ceiling, "'uniform' with no points at all"))
    return tabulate(rows, ("worst case", "lower", "upper", "meaning"), disable_numparse=True)


def _worst_point(result: Mapping[str, Any], files: Files) -> str:
    if "worst_row" in result:
        row = files["over"].rows[result["worst_row"] - 1]
        return f"The pool's worst point, a good one to sample next, is in row {row} of its file."
    if result["dim"] > _SHOWN_COORDINATES:
        return "--json also gives the worst point found, which is a good one to sample next."
    form = ".6f" if result["over"] == "sphere" else ".10g"
    coordinates = ", ".join(format(value, form) for value in result["worst_point"])
    return f"The worst point found, a good one to sample next: {coordinates}"


def _meaning(result: Mapping[str, Any]) -> list[str]:
    if result["eps"] == 0:
        fit = "is zero at your points"
        use = (
            "Suppose that the true function has norm at most R, and is measured exactly at your "
            "points. Then the error of the minimum-norm interpolant is at most R times the upper "
            "bound, and no method can guarantee less than R times the lower bound."
        )
    else:
        fit = f"has a root mean square of at most {result['eps']:g} over your points"
        use = (
            "Suppose that the true function and an estimate have norm at most R, and differ at "
            "your points by a root mean square of at most 2 R eps. Then the error is at most 2 R "
            "times the upper bound, and for some such pair it reaches 2 R times the lower bound."
        )
    kernel = f"the kernel {result['kernel']}"
    if result["activation"]:
        kernel = (
            f"k(x, y) = E[s(v.x) s(v.y)], with s = {result['kernel']} and v uniform on the sphere"
        )
    paragraphs = [
        f"How large can a function f be, if it {fit} and has norm at most 1 in the reproducing "
        f"kernel Hilbert space of {kernel}? Each answer lies between its two bounds.",
        use,
        "Assumptions: the true function lies in that space, and you know the bound R; the "
        f"points cannot confirm either. {_RANGE[result['over']]} Nothing is assumed of how the "
        "points were chosen. The bounds allow for truncated series and for rounding.",
    ]
    if result["over"] == "sphere" and result["uniform"].relative_width > 0.5:
        paragraphs.append(
            "The bounds on 'uniform' differ by more than a factor 2, though both hold. The points "
            "may miss part of the sphere, or their kernel matrix be singular in double precision."
        )
    return paragraphs
