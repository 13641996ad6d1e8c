"""rfdual spectrum: eigenvalues and tails of a kernel on the sphere."""

import argparse
import math
from decimal import Decimal
from typing import Any

from tabulate import tabulate

from rfdual.cli.kernel_options import add_kernel_arguments, source_from
from rfdual.cli.option_types import MAX_DIGITS, count
from rfdual.cli.output import print_json, wrap
from rfdual.expansions.harmonics import multiplicity
from rfdual.sphere.spectrum import Spectrum

_DEFAULT_DEGREES = 8
_MAX_DEGREES = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    add = parser.add_argument
    add("--dim", required=True, type=count, metavar="D", help="the sphere lies in R^D, D >= 2")
    add("--degrees", type=count, metavar="K", help="list the harmonics' degrees 0 to K (default 8)")
    add(
        "--tail",
        type=count,
        action="extend",
        nargs="+",
        default=[],
        metavar="M",
        help="give tail(M), the sum of all eigenvalues but the M largest; M may be 1e30 or 2^64",
    )
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    spectrum = Spectrum(source_from(args), args.dim)
    degrees = int(min(_DEFAULT_DEGREES, spectrum.reach)) if args.degrees is None else args.degrees
    if degrees > _MAX_DEGREES or multiplicity(args.dim, degrees) >= 10**MAX_DIGITS:
        raise ValueError(
            f"--degrees must be at most {_MAX_DEGREES}, with multiplicities of at most "
            f"{MAX_DIGITS} digits; got {degrees}"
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
        reach = f" Degrees past {last} cannot be computed." if last == spectrum.reach else ""
        return [
            "These eigenvalues were integrated in double precision. Each share of the trace is "
            f"right to about {max(share, 1e-15):.0e}, and a smaller one may be shown as 0.{reach}"
        ]
    underflowed = any(level["mass"] and not level["eigenvalue"] for level in result["levels"])
    if underflowed or (0 in result["tails"].values() and not spectrum.method.finite_rank):
        return ["A value below about 1e-300 is shown as 0. No tail of this kernel is exactly 0."]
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
    return "\n\n".join([*parts, *map(wrap, result["notes"])])
