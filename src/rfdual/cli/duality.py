"""rfdual duality: both sides of Theorems 12 and 14 on a finite model."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from tabulate import tabulate

from rfdual.cli.option_types import count
from rfdual.cli.output import outwards, print_json, wrap
from rfdual.cli.progress import progress_bar
from rfdual.finite.approximation import approximation_error
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel, Space
from rfdual.finite.recheck import recheck
from rfdual.finite.results import CLOSED_WIDTH, Certified
from rfdual.finite.search import OUT_OF_PROGRAMS
from rfdual.finite.side import Progress
from rfdual.readers.model import read_model

SIDES: dict[str, Callable[..., Certified[Any]]] = {
    "estimation": i_complexity,
    "approximation": approximation_error,
}
DIGITS = 9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "model",
        metavar="MODEL.json",
        help='an object with the matrix "phi": a row for each input, a column for each atom '
        '(feature). It may give probability weights, uniform by default: "pi" on the atoms, "rho" '
        'on the inputs where errors count, and "nu" on the inputs that are observed',
    )
    add("--p", type=_space, default=2.0, help="the ball F_p: 1 to inf, or barron (default 2)")
    add("--q", type=_number, default=2.0, help="the error is in L^q: 1 to inf (default 2)")
    add("--r", type=_number, default=2.0, help="the noise is in L^r: 1 < r <= inf (default 2)")
    add("--eps", type=_number, default=0.0, help="the bound on the noise's norm (default 0)")
    add("--seed", type=count, default=0, help="for the search's random starts (default 0)")
    add(
        "--max-programs",
        type=count,
        metavar="N",
        help="convex programs that each side may solve (default: set from the model's size)",
    )
    add("--max-iter", type=count, metavar="N", help="iterations in each program (default 200)")
    add("--json", action="store_true", help="print one JSON object, with the worst cases found")


def run(args: argparse.Namespace) -> int:
    model = read_model(args.model)
    setting = {"p": args.p, "q": args.q, "r": args.r, "eps": args.eps}
    options = {"seed": args.seed, "max_programs": args.max_programs, "max_iter": args.max_iter}
    sides: dict[str, Certified[Any]] = {}
    with progress_bar() as show:
        for name, side in SIDES.items():
            sides[name] = side(model, **setting, **options, progress=partial(_labelled, show, name))
            recheck(model, sides[name].witness, **setting)
    if args.json:
        print_json({**setting, **_summary(sides)})
    else:
        print(_report(model, setting, sides))
    return 0 if _overlap(sides) else 1


def _labelled(show: Progress, side: str, stage: str, fraction: float) -> None:
    show(f"{side}: {stage}", fraction)


def _summary(sides: dict[str, Certified[Any]]) -> dict[str, Any]:
    return {
        **{name: {"lower": side.lower, "upper": side.upper} for name, side in sides.items()},
        "closed": all(side.closed for side in sides.values()),
        "overlap": _overlap(sides),
        "methods": {name: side.method for name, side in sides.items()},
        "witnesses": {name: side.witness for name, side in sides.items()},
    }


def _overlap(sides: dict[str, Certified[Any]]) -> bool:
    return max(side.lower for side in sides.values()) <= min(side.upper for side in sides.values())


def _state(side: Certified[Any]) -> str:
    if side.relative_width <= CLOSED_WIDTH:
        return "closed"
    return "at rounding" if side.closed else "open"


def _report(model: FiniteModel, setting: dict[str, Any], sides: dict[str, Certified[Any]]) -> str:
    (inputs, atoms), observed = model.phi.shape, int((model.nu > 0).sum())
    values = (f"{k} = {v if isinstance(v, str) else format(v, 'g')}" for k, v in setting.items())
    rows = [
        (name, *outwards(side.lower, side.upper, DIGITS), _state(side), side.method)
        for name, side in sides.items()
    ]
    headers = ("side", "lower", "upper", "bracket", "upper bound from")
    if not _overlap(sides):
        verdict = "The brackets do NOT overlap, though the duality says that they must."
    elif all(side.relative_width <= CLOSED_WIDTH for side in sides.values()):
        verdict = "Each worst error is known to a relative 1e-6, and the two sides agree."
    elif all(side.closed for side in sides.values()):
        verdict = (
            "The two sides overlap. The worst error is at the rounding level of phi, so it "
            "cannot be found to a relative 1e-6."
        )
    else:
        verdict = (
            "The two sides overlap. An open bracket gives only a range for the worst error: its "
            "lower bound is the worst case found, and its upper bound is proved."
        )
    if any(side.method.endswith(OUT_OF_PROGRAMS) and not side.closed for side in sides.values()):
        verdict += " The search stopped early: a larger --max-programs may narrow the range."
    if observed == inputs and setting["eps"] == 0:
        verdict += ' Every input is observed exactly, so the error is 0: set "nu" or --eps.'
    sizes = f"{inputs} inputs ({observed} observed), {atoms} atoms; {', '.join(values)}"
    return "\n\n".join([sizes, tabulate(rows, headers, disable_numparse=True), wrap(verdict)])


def _number(text: str) -> float:
    numerator, slash, denominator = text.partition("/")
    try:
        return float(numerator) / (float(denominator) if slash else 1.0)
    except (ValueError, ZeroDivisionError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number like 1.5, 4/3 or inf") from None


def _space(text: str) -> Space:
    if text.lower() == "barron":
        return "barron"
    try:
        return _number(text)
    except argparse.ArgumentTypeError as error:
        raise argparse.ArgumentTypeError(f"{error}, nor 'barron'") from None
