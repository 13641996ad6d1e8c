"""rfdual certify: worst-case error brackets for the user's own points on the sphere."""

import argparse
import math
import sys
from pathlib import Path
from typing import Any

from rfdual.cli.certificate import describe
from rfdual.cli.output import print_json
from rfdual.cli.progress import progress_bar
from rfdual.complexity.at_queries import pointwise_complexity
from rfdual.complexity.sphere.uniform import uniform_complexity
from rfdual.limits import bracket_bytes
from rfdual.readers.points import PointFile, read_points
from rfdual.readers.table import TooManyRowsError
from rfdual.sphere.activations import ACTIVATIONS
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import MAX_DIM, Spectrum

MAX_POINTS = 5000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("points", metavar="POINTS.csv", help="one unit vector a row, as CSV or .npy")
    add(
        "--activation",
        required=True,
        choices=list(ACTIVATIONS),
        metavar="A",
        help=f"whose kernel defines the functions: {', '.join(ACTIVATIONS)}",
    )
    add("--eps", type=float, default=0.0, help="root mean square allowed at the points (default 0)")
    add("--at", metavar="QUERIES.csv", help="also bracket the value at each of these unit vectors")
    add("--columns", help="the coordinates, by heading or number from 1: x,y,z or 2-11")
    add("--at-columns", metavar="COLUMNS", help="the same for the queries, if theirs differ")
    add("--normalize", action="store_true", help="scale every row of both files to length 1")
    add(
        "--max-points",
        type=int,
        default=MAX_POINTS,
        metavar="N",
        help=f"refuse more points than this (default {MAX_POINTS}); memory grows as N^2",
    )
    add("--seed", type=int, default=0, help="of the search for the worst point (default 0)")
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    _check_options(args)
    design = _read_design(args)
    notes = [f"{Path(args.points).name}: {note}" for note in design.notes]
    queries = None
    if args.at is not None:
        queries = read_points(args.at, args.at_columns, args.normalize, like=design)
        notes += [f"{Path(args.at).name}: {note}" for note in queries.notes]
    for note in notes:  # before the work, while a wrong reading is still cheap to stop
        print(f"rfdual certify: note: {note}", file=sys.stderr)
    result = _certify(design, queries, args) | {"notes": notes}
    if args.json:
        print_json(result)
    else:
        print(describe(result, design, queries))


def _check_options(args: argparse.Namespace) -> None:
    if not 0 <= args.eps < math.inf:
        raise ValueError(f"--eps must be finite and at least 0, got {args.eps}")
    if args.max_points < 1:
        raise ValueError(f"--max-points must be at least 1, got {args.max_points}")
    if args.seed < 0:
        raise ValueError(f"--seed must be at least 0, got {args.seed}")
    if args.at_columns is not None and args.at is None:
        raise ValueError("--at-columns needs --at")


def _read_design(args: argparse.Namespace) -> PointFile:
    try:
        design = read_points(args.points, args.columns, args.normalize, max_rows=args.max_points)
    except TooManyRowsError as error:
        raise ValueError(
            f"{args.points}: {error.rows} points would need about "
            f"{bracket_bytes(error.rows) / 1e9:,.1f} GB of memory, and the limit is "
            f"{args.max_points} points. Pass fewer (at eps = 0, the upper ends of a subset hold "
            "for the whole set), or raise --max-points"
        ) from None
    if (dim := design.points.shape[1]) > MAX_DIM:
        raise ValueError(
            f"{args.points}: the points have {dim} coordinates, and the limit is {MAX_DIM}; "
            "is there one point a row?"
        )
    return design


def _certify(
    design: PointFile, queries: PointFile | None, args: argparse.Namespace
) -> dict[str, Any]:
    points, (n, dim) = design.points, design.points.shape
    kernel = SphereKernel(Spectrum(args.activation, dim))
    at = []
    with progress_bar() as progress:
        found = uniform_complexity(kernel, points, args.eps, rng=args.seed, progress=progress)
        if queries is not None:
            ends = pointwise_complexity(kernel, points, queries.points, args.eps, progress=progress)
            at = [{"lower": lower, "upper": upper} for lower, upper in zip(*ends, strict=True)]
    return {
        "activation": args.activation,
        "n": n,
        "dim": dim,
        "eps": args.eps,
        "columns": [column + 1 for column in design.columns],
        "normalized": args.normalize,
        "floor": found.floor,
        "trivial": math.sqrt(kernel.spectrum.trace),
        "l2": found.l2,
        "uniform": found.bracket,
        "worst_point": found.worst_point,
        "at": at,
    }
