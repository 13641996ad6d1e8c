"""rfdual predict: its options, and which of the two kinds of interval they ask for."""

import argparse
import math

from rfdual.cli.kernel_options import add_kernel_arguments, flag
from rfdual.cli.output import check_destinations
from rfdual.cli.table_options import add_table_arguments
from rfdual.kernels.parameters import PARAMETERS

_FITTED_FAMILIES = {"matern": 1.5, "laplace": 0.5, "gaussian": math.inf}  # with their nu
_WORST_CASE_ONLY = ("activation", "offset", "misfit", "simultaneous", "everywhere")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "By default the command fits a model and gives calibrated intervals for a new measurement. "
        "With a kernel, --radius, and --noise or --eps, it gives worst-case bars for the true "
        "function. Example: rfdual predict data.csv --target y --at new.csv"
    )
    add = parser.add_argument
    add("data", metavar="DATA.csv", help="the measurements, one in each row (CSV, .xlsx, .npy)")
    add("--target", required=True, metavar="COLUMN", help="the column to predict (the labels)")
    add("--at", required=True, metavar="QUERIES.csv", help="the rows to predict it for")
    add(
        "--level",
        type=float,
        help="the probability that an interval holds (default 0.95; with fewer than 24 rows, "
        "calibrated intervals get the highest level that the rows support)",
    )
    add(
        "--groups",
        metavar="COLUMN",
        help="the column with each row's subject (a patient, say), or none; guessed by default",
    )
    add("--keep-fill-values", action="store_true", help="take a value such as -999 as measured")
    add("--output", metavar="FILE.csv", help="write the queries with their estimates and bounds")
    add("--plot", metavar="FILE", help="draw the intervals, as .png, .pdf or .svg")
    add("--json", action="store_true", help="print one JSON object")
    add_table_arguments(parser, "at")
    add_kernel_arguments(parser, required=False)

    group = parser.add_argument_group("assumptions of worst-case bars")
    add = group.add_argument
    add("--radius", type=float, metavar="R", help="a bound on the true function's RKHS norm")
    add("--offset", type=float, metavar="C", help="R bounds the function minus C (default 0)")
    either = group.add_mutually_exclusive_group().add_argument
    either("--eps", type=float, metavar="E", help="a bound on the labels' errors, of any cause")
    either("--noise", type=float, metavar="S", help="standard deviation of Gaussian errors")
    add("--misfit", choices=["rms", "max"], help="E bounds their root mean square (default) or max")
    add("--simultaneous", action="store_true", help="the level is for all these queries at once")
    add("--everywhere", action="store_true", help="the level is for all possible queries at once")


def run(args: argparse.Namespace) -> None:
    _check_ranges(args)
    calibrated = args.radius is None and args.noise is None and args.eps is None
    (_check_calibrated if calibrated else _check_worst_case)(args)
    sources = [name.rpartition(":")[0] for name in (args.kernel, args.activation) if name]
    check_destinations(args.output, args.plot, [args.data, args.at, *filter(None, sources)])
    # Loaded only now, so that --help and a wrong option need not wait for the solvers.
    from rfdual.cli import predict_calibrated, predict_worst_case

    if calibrated:
        nu = _FITTED_FAMILIES[args.kernel or "matern"] if args.nu is None else args.nu
        predict_calibrated.run(args, nu)
    else:
        predict_worst_case.run(args)


def _check_ranges(args: argparse.Namespace) -> None:
    ranges = {
        "radius": (lambda value: 1e-100 < value < 1e100, "positive, from 1e-100 to 1e100"),
        "noise": (lambda value: 0 < value < 1e100, "positive and below 1e100 (for none: --eps 0)"),
        "eps": (lambda value: 0 <= value < 1e100, "at least 0 and below 1e100"),
        "level": (lambda value: 0.5 < value < 1, "between 0.5 and 1, such as 0.95"),
        "offset": (lambda value: abs(value) < 1e100, "below 1e100 in size"),
    }
    for name, (allowed, wanted) in ranges.items():
        if (value := getattr(args, name)) is not None and not allowed(value):
            raise ValueError(f"--{name} must be {wanted}, got {value:g}")


def _check_calibrated(args: argparse.Namespace) -> None:
    other_kind = "for worst-case bars, which also need --radius, and --noise or --eps"
    if args.kernel not in (None, *_FITTED_FAMILIES):
        raise ValueError(
            f"for calibrated intervals, --kernel must be one of {', '.join(_FITTED_FAMILIES)}, got "
            f"{args.kernel!r}. Other kernels are {other_kind}"
        )
    for name in (*_WORST_CASE_ONLY, *PARAMETERS):
        if name != "nu" and (value := getattr(args, name)) is not None and value is not False:
            raise ValueError(f"{flag(name)} is {other_kind}. Leave it out for calibrated intervals")
    if args.nu is not None and args.kernel not in (None, "matern"):
        raise ValueError(f"--nu does not apply to --kernel {args.kernel}")


def _check_worst_case(args: argparse.Namespace) -> None:
    needs = {
        "--kernel or --activation": (args.kernel, args.activation),
        "--radius": (args.radius, None),
        "--noise or --eps": (args.noise, args.eps),
    }
    if missing := [options for options, values in needs.items() if values == (None, None)]:
        raise ValueError(
            f"worst-case bars also need {', and '.join(missing)}. For calibrated intervals, give "
            "none of --radius, --noise and --eps"
        )
    if args.groups is not None:
        raise ValueError("--groups is for calibrated intervals, not for worst-case bars")
    if args.noise is not None and args.misfit is not None:
        raise ValueError("--misfit needs --eps")
    for name in ("level", "simultaneous", "everywhere"):
        if args.eps is not None and getattr(args, name):
            raise ValueError(f"--{name} needs --noise; bars from --eps all hold with certainty")
