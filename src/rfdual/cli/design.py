"""rfdual design: which rows of a pool to measure next."""

import argparse
from collections.abc import Mapping
from functools import partial
from typing import Any

from tabulate import tabulate

from rfdual.arrays import as_nonnegative
from rfdual.cli.kernel_options import add_kernel_arguments, flag
from rfdual.cli.output import outwards, print_json, wrap
from rfdual.cli.point_options import (
    Files,
    input_names,
    kernel_and_files,
    kernel_name,
    listed,
    print_notes,
    read_file,
    refuse_fill_values,
    show_files,
)
from rfdual.cli.progress import progress_bar
from rfdual.cli.table_options import add_table_arguments
from rfdual.complexity.pointwise.greedy import greedy_design
from rfdual.estimators.bars.diagnosis import reach_notes
from rfdual.readers.points import PointFile

_DIGITS = 6
_NEED_A_KERNEL = ("radius", "scale", "depth", "weight_norm", "bias")  # unused if one is fitted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("candidates", metavar="CANDIDATES.csv", help="the points to choose from (CSV, .xlsx, .npy)")
    goal = parser.add_argument_group("when to stop").add_mutually_exclusive_group(required=True)
    goal.add_argument("--count", type=int, metavar="N", help="after this many choices")
    goal.add_argument("--accuracy", type=float, metavar="A", help="once every error is at most A")
    add("--points", metavar="POINTS.csv", help="the points that are measured already")
    add(
        "--target",
        metavar="COLUMN",
        help="the measured values in --points; unless a kernel is given, one is fitted to them",
    )
    add("--noise", type=float, metavar="S", help="the noise's deviation (default: 0, or fitted)")
    add("--radius", type=float, metavar="R", help="bound on the true function's norm (default: 1)")
    add("--keep-fill-values", action="store_true", help="take a value such as -999 as measured")
    add("--json", action="store_true", help="print one JSON object")
    add_kernel_arguments(parser, required=False)
    add_table_arguments(parser, "points", first="candidates")


def run(args: argparse.Namespace) -> None:
    _check_options(args)
    if args.kernel is None and args.activation is None:
        files = _read(args, on_sphere=False)
        shown = show_files(args, files)
        kernel, setting = _fit(files["points"], args)
    else:
        kernel, files = kernel_and_files(args, partial(_read, args), on_sphere=False)
        shown = show_files(args, files)
        setting = {"kernel": kernel_name(args, kernel), "fitted": None}
        setting |= {"noise": args.noise or 0.0, "radius": args.radius or 1.0}
    candidates = files["candidates"]
    points = files["points"].points if "points" in files else None
    if not setting["noise"] and (args.count or 0) > len(candidates.points):
        raise ValueError(
            f"--count is {args.count}, but {args.candidates} has {len(candidates.points)} rows, "
            "and without --noise none is worth measuring twice"
        )
    goal = {"accuracy": args.accuracy, "noise": setting["noise"], "radius": setting["radius"]}
    with progress_bar() as bar:
        design = greedy_design(kernel, candidates.points, args.count, points, progress=bar, **goal)
    notes = list(design.notes)
    if not setting["fitted"]:
        notes += [f"{note} (see --scale)" for note in reach_notes(kernel, candidates.points)]
    print_notes(args, notes)
    result = {
        **goal,
        **setting,
        "n": 0 if points is None else len(points),
        "columns": [column + 1 for column in candidates.columns],
        "initial_error": design.initial_error,
        "rows": design.rows + 1,
        "errors": design.errors,
        "read": shown["read"],
        "notes": shown["notes"] + notes,
    }
    if args.json:
        print_json(result)
    else:
        print(_describe(result, candidates))


def _check_options(args: argparse.Namespace) -> None:
    if args.count is not None and args.count < 1:
        raise ValueError(f"--count must be at least 1, got {args.count}")
    for name in ("noise", "accuracy", "radius"):
        if (value := getattr(args, name)) is not None:
            as_nonnegative(value, f"--{name}", allow_zero=name == "noise")
    if args.target is not None and args.points is None:
        raise ValueError("--target needs --points, the file that holds the measured values")
    if args.kernel is None and args.activation is None:
        if args.target is None:
            raise ValueError("give --kernel or --activation, or --points and --target to fit one")
        for name in _NEED_A_KERNEL:
            if getattr(args, name) is not None:
                raise ValueError(f"{flag(name)} needs --kernel or --activation")


def _read(args: argparse.Namespace, on_sphere: bool) -> Files:
    read = partial(read_file, args, on_sphere=on_sphere)
    if args.target is not None and args.columns is None:  # the labelled file selects the columns
        points = read("points", target=args.target)
        files = {"candidates": read("candidates", like=points), "points": points}
    else:
        files = {"candidates": read("candidates")}
        if args.points is not None:
            files["points"] = read("points", like=files["candidates"], target=args.target)
    if args.target is not None:
        refuse_fill_values(args, files, "points")
    return files


def _fit(data: PointFile, args: argparse.Namespace) -> tuple[Any, dict[str, Any]]:
    """A Matérn kernel fitted to all the labels, and the fields of the result that describe it."""
    from rfdual.estimators.calibrated.tuning import tune_kernel  # scikit-learn is slow to load

    assert data.labels is not None
    tuned = tune_kernel(data.points, data.labels, 1.5 if args.nu is None else args.nu)
    return tuned.kernel, {
        "kernel": "matern",
        "fitted": tuned.describe(input_names(data)),
        "scales": tuned.scales,
        "noise": tuned.noise if args.noise is None else args.noise,
        "radius": tuned.amplitude,
    }


def _describe(result: Mapping[str, Any], candidates: PointFile) -> str:
    errors = [outwards(0, e, _DIGITS)[1] for e in (result["initial_error"], *result["errors"])]
    kernel = result["fitted"] or f"The kernel is {result['kernel']}."
    setting = (
        f"There are {len(candidates.points)} candidates (inputs {listed(input_names(candidates))}) "
        f"and {result['n']} points measured already. {kernel} The choices assume noise of standard "
        f"deviation {result['noise']:.3g}. Before any choice the worst error is {errors[0]}."
    )
    rows = [
        (choice, row, candidates.rows[row - 1], errors[choice])
        for choice, row in enumerate(result["rows"], 1)
    ]
    headings = ("choice", "candidate", "row in the file", "worst error after it")
    table = tabulate(rows, headings, disable_numparse=True) if rows else "That is accurate enough."
    meaning = ["Each choice is the candidate with the largest error, given the choices before it."]
    if result["fitted"]:
        meaning.append(
            "The error is the standard deviation of the function's value under the fitted "
            "Gaussian process. It is an estimate, not a bound."
        )
    else:
        meaning.append(
            "The best linear estimate is within the worst error at every candidate, for every "
            f"true function of norm at most {result['radius']:g} in the kernel's Hilbert space."
        )
        if result["noise"]:
            meaning.append("The error is a root mean square over independent noise.")
    if result["noise"]:
        meaning.append("Measure a row as often as it is listed.")
    return "\n\n".join([wrap(setting), table, wrap(" ".join(meaning))])
