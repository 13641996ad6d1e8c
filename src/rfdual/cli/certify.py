"""rfdual certify: worst-case error brackets for the user's points, over a sphere, pool or box."""

import argparse
import math
from functools import partial
from typing import Any

import numpy as np

from rfdual.arrays import as_nonnegative
from rfdual.cli.certificate import describe
from rfdual.cli.kernel_options import add_kernel_arguments, kernel_from
from rfdual.cli.option_types import count
from rfdual.cli.output import print_json
from rfdual.cli.point_options import (
    Files,
    kernel_and_files,
    kernel_name,
    print_notes,
    read_file,
    show_files,
)
from rfdual.cli.progress import progress_bar
from rfdual.cli.table_options import add_table_arguments
from rfdual.complexity.domains import Box, Pool
from rfdual.complexity.worst_case import pointwise_complexity, uniform_complexity
from rfdual.kernels.base import Kernel
from rfdual.limits import bracket_bytes
from rfdual.readers.table import TooManyRowsError

MAX_POINTS = 5000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "points",
        metavar="POINTS.csv",
        help="the points measured, one in each row (CSV, .xlsx, .npy)",
    )
    add_kernel_arguments(parser)
    group = parser.add_argument_group(
        "where to look for the worst error (default: the unit sphere)"
    )
    domain = group.add_mutually_exclusive_group()
    domain.add_argument("--over", metavar="POOL.csv", help="a pool of points; for any kernel")
    domain.add_argument(
        "--box",
        metavar="LOW:HIGH,…",
        help="a range for each coordinate, or one for all; for a stationary kernel, such as matern",
    )
    group.add_argument("--weights", metavar="COLUMN", help="the pool's column of weights")
    add("--eps", type=float, default=0.0, help="root mean square misfit allowed (default 0)")
    add("--at", metavar="QUERIES.csv", help="also bound the error at each point of this file")
    add(
        "--max-points",
        type=int,
        default=MAX_POINTS,
        metavar="N",
        help=f"refuse more points than this (default {MAX_POINTS}); memory grows as N^2",
    )
    add("--seed", type=count, default=0, help="seed of the search for the worst point (default 0)")
    add("--json", action="store_true", help="print one JSON object")
    add_table_arguments(parser, "at", "over", first="points")


def run(args: argparse.Namespace) -> None:
    _check_options(args)
    if args.box is None:
        kernel, files = kernel_and_files(args, partial(_read, args), on_sphere=args.over is None)
    else:
        files = _read(args, False)
        kernel = kernel_from(args, files["points"].points.shape[1], on_sphere=False)
    over, shown = _domain(args, files), show_files(args, files)
    result = _certify(kernel, files, over, args)
    print_notes(args, result["notes"])
    if args.json:
        print_json(result | shown | {"notes": shown["notes"] + result["notes"]})
    else:
        print(describe(result, files))


def _check_options(args: argparse.Namespace) -> None:
    as_nonnegative(args.eps, "--eps")
    if args.max_points < 1:
        raise ValueError(f"--max-points must be at least 1, got {args.max_points}")
    if args.weights is not None and args.over is None:
        raise ValueError("--weights needs --over")


def _read(args: argparse.Namespace, on_sphere: bool) -> Files:
    read = partial(read_file, args, on_sphere=on_sphere)
    try:
        files = {"points": read("points", max_rows=args.max_points)}
    except TooManyRowsError as error:
        raise ValueError(
            f"{args.points}: {error.rows} points would need about "
            f"{bracket_bytes(error.rows) / 1e9:,.1f} GB of memory, and the limit is "
            f"{args.max_points} points. Raise --max-points, or use a subset: at eps = 0, its upper "
            "bounds also hold for the whole set"
        ) from None
    except ValueError as error:
        if args.over is None and "off the unit sphere" in str(error):
            raise ValueError(f"{error}, together with --over or --box") from None
        raise
    read = partial(read, like=files["points"])
    if args.at is not None:
        files["at"] = read("at")
    if args.over is not None:
        files["over"] = read("over", target=args.weights)
    return files


def _domain(args: argparse.Namespace, files: Files) -> Pool | Box | None:
    if args.box is not None:
        return _box(args.box, files["points"].points.shape[1])
    if args.over is None:
        return None
    try:
        return Pool(files["over"].points, files["over"].labels)
    except ValueError as error:
        raise ValueError(f"{args.over}: {error}") from None


def _box(text: str, dim: int) -> Box:
    try:
        sides = [(float(low), float(high)) for low, high in (s.split(":") for s in text.split(","))]
    except ValueError:
        raise ValueError(f"--box must be written like 0:1,-2.5:2.5, got {text!r}") from None
    if len(sides) not in (1, dim):
        raise ValueError(f"--box has {len(sides)} ranges, but the points have {dim} coordinates")
    try:
        return Box(*np.broadcast_to(sides, (dim, 2)).T)
    except ValueError as error:
        raise ValueError(f"--box: {error}") from None


def _certify(
    kernel: Kernel, files: Files, over: Pool | Box | None, args: argparse.Namespace
) -> dict[str, Any]:
    points = files["points"].points
    with progress_bar() as progress:
        found = uniform_complexity(kernel, points, args.eps, args.seed, progress, over=over)
        at, notes = [], found.notes
        if "at" in files:
            queries = files["at"].points
            bounds = pointwise_complexity(kernel, points, queries, args.eps, progress=progress)
            at = [{"lower": lower, "upper": upper} for lower, upper in zip(*bounds, strict=True)]
            notes += bounds.notes
    # On the sphere and on a box, k(x, x) is the same everywhere.
    priors = kernel.diag(over.points if isinstance(over, Pool) else points[:1])
    result = {
        "activation": args.activation,
        "kernel": kernel_name(args, kernel),
        "over": "sphere" if over is None else type(over).__name__.lower(),
        "n": len(points),
        "dim": points.shape[1],
        "eps": args.eps,
        "columns": [column + 1 for column in files["points"].columns],
        "normalized": args.normalize,
        "floor": found.floor,
        "trivial": math.sqrt(priors.max()),
        "l2": found.l2,
        "uniform": found.bracket,
        "worst_point": found.worst_point,
        "at": at,
        "notes": list(dict.fromkeys(notes)),
    }
    if isinstance(over, Box):
        result["box"] = np.column_stack([over.low, over.high])
    elif isinstance(over, Pool):
        gaps = np.abs(files["over"].points - found.worst_point).max(axis=1)
        result |= {"pool_size": len(over), "worst_row": int(np.argmin(gaps)) + 1}
    return result
