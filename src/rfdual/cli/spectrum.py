"""rfdual spectrum: eigenvalues and tails of a kernel on the sphere."""

import argparse
import math
import re
from decimal import Decimal
from typing import Any

from tabulate import tabulate

from rfdual.cli.kernel_options import add_kernel_arguments, source_from
from rfdual.cli.output import print_json
from rfdual.expansions.harmonics import multiplicity
from rfdual.sphere.spectrum import Spectrum

_DEFAULT_DEGREES = 8
_MAX_DEGREES = 10_000
_MAX_DIGITS = 4000  # Python refuses to print integers much longer than this
_POWER = re.compile(r"(\d{1,9})(?:\*\*|\^)(\d{1,9})")
_DECIMAL = re.compile(r"\+?\d+(\.\d*)?([eE][+-]?\d{1,9})?")


def count(text: str) -> int:
    """A whole number written as digits, 1e30, 2^64 or 10**30, read exactly."""
    word = text.strip().replace("_", "")
    too_long = argparse.ArgumentTypeError(f"at most {_MAX_DIGITS} digits are allowed")
    if power := _POWER.fullmatch(word):
        base, exponent = map(int, power.groups())
        if exponent * math.log10(max(base, 1)) >= _MAX_DIGITS:
            raise too_long
        return int(base**exponent)
    if _DECIMAL.fullmatch(word):
        number = Decimal(word)
        if number.adjusted() >= _MAX_DIGITS:
            raise too_long
        if number == number.to_integral_value():
            return int(number)
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a whole number of at least 0, such as 100, 1e30 or 2^64"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument(
        "--dim", required=True, type=count, metavar="D", help="ambient dimension, at least 2"
    )
    parser.add_argument(
        "--degrees", type=count, metavar="K", help="list degrees 0 to K (default: 8)"
    )
    parser.add_argument(
        "--tail",
        type=count,
        action="extend",
        nargs="+",
        default=[],
        metavar="M",
        help="sum the eigenvalues after the M largest; repeatable; M may be written 1e30 or 2^64",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    spectrum = Spectrum(source_from(args), args.dim)
    degrees = int(min(_DEFAULT_DEGREES, spectrum.reach)) if args.degrees is None else args.degrees
    if degrees > _MAX_DEGREES or multiplicity(args.dim, degrees) >= 10**_MAX_DIGITS:
        raise ValueError(
            f"--degrees must be at most {_MAX_DEGREES}, with multiplicities of at most "
            f"{_MAX_DIGITS} digits; got {degrees}"
        )
    levels = zip(spectrum.eigenvalues(degrees), spectrum.masses(degrees), strict=True)
    result = {
        "activation": args.activation,
        "kernel": spectrum.name,
        "dim": args.dim,
        "trace": spectrum.trace,
        "levels": [
            {"degree": k, "eigenvalue": t, "multiplicity": multiplicity(args.dim, k), "mass": mass}
            for k, (t, mass) in enumerate(levels)
        ],
        "tails": {m: spectrum.tail(m) for m in args.tail},
    }
    result["notes"] = _notes(result, spectrum)
    if args.json:
        print_json(result)
    else:
        print(_describe(result))


def _notes(result: dict[str, Any], spectrum: Spectrum) -> list[str]:
    if not spectrum.exact:
        last = len(result["levels"]) - 1
        error = spectrum.mass_beyond(last) - spectrum.mass_surely_beyond(last)
        share = max(error, 2 * spectrum.noise * math.sqrt(spectrum.trace)) / spectrum.trace
        reach = f" Degrees past {last} are out of reach." if last == spectrum.reach else ""
        return [
            f"This function was integrated in doubles. Each share of the trace is right to about "
            f"{max(share, 1e-15):.0e}, and a smaller one may be shown as 0.{reach}"
        ]
    underflowed = any(level["mass"] and not level["eigenvalue"] for level in result["levels"])
    if underflowed or (0 in result["tails"].values() and not spectrum.method.finite_rank):
        return ["A value below about 1e-300 is shown as 0. No tail is exactly 0."]
    return []


def _short(number: int) -> str:
    return str(number) if number < 10**20 else f"{Decimal(number):.9e}"


def _table(headers: list[str], rows: list[list[str]]) -> str:
    return tabulate(rows, headers, disable_numparse=True, stralign="right")


def _describe(result: dict[str, Any]) -> str:
    trace, tails = result["trace"], result["tails"]
    rows = [
        [str(k), f"{t:.10g}", _short(n), f"{mass / trace:.6g}"]
        for k, t, n, mass in (level.values() for level in result["levels"])
    ]
    parts = [
        f"{result['kernel']} on the unit sphere of R^{result['dim']}: trace {trace:.12g}",
        _table(["degree", "eigenvalue", "multiplicity", "share of trace"], rows),
    ]
    if tails:
        rows = [
            [_short(m), *(f"{x:.10g}" for x in (tail, math.sqrt(tail), math.sqrt(tail / trace)))]
            for m, tail in tails.items()
        ]
        parts.append(_table(["m", "tail(m)", "sqrt(tail)", "sqrt(tail/trace)"], rows))
    return "\n\n".join(parts + result["notes"])
