"""rfdual samples: how many samples, or random features, an error takes on the sphere."""

import argparse
import math
import re
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

import numpy as np
from tabulate import tabulate

from rfdual.cli.kernel_options import add_kernel_arguments, source_from
from rfdual.cli.option_types import count
from rfdual.cli.output import check_destinations, print_json, save_plot, wrap
from rfdual.complexity.sphere.sample_sizes import (
    necessary_samples,
    sufficient_samples,
    typical_samples,
)
from rfdual.complexity.sphere.series import if_in_reach
from rfdual.sphere.spectrum import Spectrum

_LARGEST = 10**300  # a larger count would overflow in whatever reads the JSON
_STATUS = {"necessary": "proved", "typical": "estimate", "sufficient": "proved"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    add = parser.add_argument
    add("--dim", required=True, type=count, metavar="D", help="the sphere lies in R^D, D >= 2")
    add(
        "--error",
        required=True,
        type=float,
        metavar="E",
        help="the error to reach for all functions of RKHS norm 1; for norm R, divide E and S by R",
    )
    add(
        "--p",
        type=float,
        default=1.0,
        metavar="P",
        help="from 1 to 2: measure the error in L^q, where 1/P + 1/q = 1 (default: 1, the largest "
        "error on the sphere). The same number of features approximates the unit ball of F_P",
    )
    add("--noise", type=float, default=0.0, metavar="S", help="standard deviation; needs P = 1")
    add("--delta", type=float, default=0.05, help="chance of failure allowed (default: 0.05)")
    add("--plot", metavar="FILE", help="draw the error against the counts (.png, .pdf or .svg)")
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    check_destinations(None, args.plot, [])
    spectrum = Spectrum(source_from(args), args.dim)
    try:
        counts = _counts(spectrum, args.error, args)
    except ValueError as error:
        names_an_option = str(error).split()[0] in vars(args)
        raise ValueError(f"--{error}" if names_an_option else str(error)) from None
    settings = {key: getattr(args, key) for key in ("dim", "error", "p", "noise", "delta")}
    result = {"kernel": spectrum.name, "trace": spectrum.trace, **settings, **counts}
    result |= {"status": _STATUS, "notes": _notes(counts, args)}
    if args.json:
        print_json(result)
    else:
        print(_describe(result))
    if args.plot:
        _plot(spectrum, args)


def _counts(spectrum: Spectrum, error: float, args: argparse.Namespace) -> dict[str, Any]:
    options = {"p": args.p, "noise": args.noise}
    sufficient = sufficient_samples(spectrum, error, args.delta, **options)
    if args.p == 1 and sufficient == math.inf and if_in_reach(spectrum.floor, _LARGEST, 0) > error:
        necessary = _LARGEST
    else:
        necessary = min(necessary_samples(spectrum, error, **options), _LARGEST)
    typical = typical_samples(spectrum, error, noise=args.noise) if args.p == 1 else math.nan
    return {"necessary": necessary, "typical": typical, "sufficient": sufficient}


def _notes(counts: dict[str, Any], args: argparse.Namespace) -> list[str]:
    notes = []
    if args.noise:
        notes.append(
            "The error is averaged over the noise, at each point separately, so one fit's largest "
            "error can be greater. The points are chosen before any sample is seen. Ridge "
            "regression adds the noise's variance to the diagonal of the kernel matrix."
        )
    if counts["sufficient"] == 0:
        notes.append("Predicting 0 is already within this error.")
    elif counts["necessary"] == _LARGEST:
        notes.append("Counts stop at 1e300, and more than that many samples are necessary.")
    elif counts["sufficient"] == math.inf:
        notes.append(
            "No sufficient count is proved: it needs more eigenvalues than can be computed, or it "
            "exceeds 1e290. The necessary count holds, but may be far too low."
        )
    elif args.p == 1 and math.isnan(counts["typical"]):
        notes.append("The typical count needs more eigenvalues than can be computed.")
    elif args.p == 1 and args.dim <= 3 and not args.noise:
        notes.append(
            "In so few dimensions random points leave large gaps, so the typical count is too low, "
            "and the worst point needs many more samples."
        )
    return notes


def _norm(p: float, noise: float) -> str:
    if noise:
        return "root-mean-square error at the worst point"
    return "uniform error" if p == 1 else f"L^{p / (p - 1):.4g} error"


def _rounded(number: float, rounding: str) -> str:
    """Rounded to the side on which a bound stays true."""
    if not number < math.inf:
        return "unknown"
    if number < 10**9:
        return f"{math.ceil(number):,}"
    return f"{Context(3, rounding).create_decimal(number):.2e}"


def _describe(result: dict[str, Any]) -> str:
    p, noise, error = result["p"], result["noise"], result["error"]
    method = "ridge regression" if noise else "interpolation"
    meanings = {
        "necessary": "with fewer, every method fails, wherever it samples",
        "typical": "random points reach the error at a typical point",
        "sufficient": f"random points and {method} succeed with chance >= "
        f"{1 - result['delta']:.15g}",
    }
    rounding = dict.fromkeys(meanings, ROUND_CEILING) | {"necessary": ROUND_FLOOR}
    rows = [
        [name, _rounded(result[name], rounding[name]), _STATUS[name], meaning]
        for name, meaning in meanings.items()
        if p == 1 or name != "typical"
    ]
    data = f"samples with Gaussian noise of deviation {noise:g}" if noise else "exact samples"
    headings = ["count", "samples", "status", "meaning"]
    parts = [
        wrap(
            f"{result['kernel']} on the unit sphere of R^{result['dim']}, {data}. The goal is to "
            f"bring the {_norm(p, noise)} down to {error:g} for every function of RKHS norm 1. "
            f"Such a function is at most {math.sqrt(result['trace']):.3g} in size."
        ),
        tabulate(rows, headings, disable_numparse=True, colalign=("left", "right")),
    ]
    if not noise:
        ball = "the Barron ball" if p == 1 else f"the unit ball of F_{p:g}"
        dual = f"the same numbers of fixed features approximate {ball} to this error in L^2"
        parts.append(wrap(f"By the duality, {dual}."))
    return "\n\n".join(parts + [wrap(note) for note in result["notes"]])


def _plot(spectrum: Spectrum, args: argparse.Namespace) -> None:
    from matplotlib.figure import Figure

    from rfdual.claims.common.plots import finish, literal
    from rfdual.report.symbols import spell_symbols

    root = math.sqrt(spectrum.trace)
    asked = min(args.error, root)
    errors = np.unique([*np.geomspace(max(asked / 2, 2e-100 * root), 0.99 * root, 16), asked])
    rows = [_counts(spectrum, error, args) for error in errors]
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    ax = figure.subplots()
    styles = {"necessary": "C3-", "typical": "k:", "sufficient": "C0--"}
    for name, style in styles.items():
        # Exponents, since matplotlib's logarithmic axis overflows long before the counts do.
        logs = [math.log10(row[name]) if 1 <= row[name] < _LARGEST else math.nan for row in rows]
        if not np.isnan(logs).all():
            ax.plot(logs, errors, style, label=f"{name} ({_STATUS[name]})")
    ax.axhline(asked, color="0.6", linewidth=0.8, label="the error asked for")
    noise = f", noise {args.noise:g}" if args.noise else ""
    norm = re.sub(r"L\^(\S+)", r"$L^{\1}$", _norm(args.p, args.noise))
    finish(ax, f"{literal(spectrum.name)}, d = {args.dim}{noise}", "samples $n$", norm, "y")
    ax.locator_params(axis="x", integer=True)
    ax.xaxis.set_major_formatter("$10^{{{x:g}}}$")
    spell_symbols(figure)
    save_plot(figure, args.plot)
