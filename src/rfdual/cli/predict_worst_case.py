"""rfdual predict with a kernel, a radius and a bound on the errors: worst-case bars."""

import argparse
import math
from functools import partial

import numpy as np

from rfdual.cli.output import outwards
from rfdual.cli.point_options import (
    Files,
    kernel_and_files,
    read_file,
    refuse_fill_values,
    show_files,
)
from rfdual.cli.prediction_files import Prediction, report
from rfdual.cli.progress import progress_bar
from rfdual.estimators.bars.diagnosis import places
from rfdual.estimators.bars.intervals import RefutedError, error_bars
from rfdual.kernels.base import Kernel
from rfdual.readers.points import PointFile


def run(args: argparse.Namespace) -> None:
    kernel, files = kernel_and_files(args, partial(_read, args), on_sphere=False)
    shown = show_files(args, files)
    report(_predict(kernel, files["data"], files["at"], args), files, shown, args)


def _read(args: argparse.Namespace, on_sphere: bool) -> Files:
    read = partial(read_file, args, on_sphere=on_sphere, use="numbers")
    data = read("data", target=args.target)
    files = {"data": data, "at": read("at", like=data)}
    refuse_fill_values(args, files, "data")
    return files


def _predict(
    kernel: Kernel, data: PointFile, queries: PointFile, args: argparse.Namespace
) -> Prediction:
    assert data.labels is not None
    try:
        with progress_bar() as progress:
            bars = error_bars(
                kernel,
                data.points,
                data.labels,
                queries.points,
                args.radius,
                eps=args.eps,
                misfit=args.misfit or "rms",
                noise=args.noise,
                level=args.level or 0.95,
                simultaneous="everywhere" if args.everywhere else args.simultaneous,
                offset=args.offset or 0.0,
                progress=progress,
            )
    except RefutedError as refusal:
        raise ValueError(f"{args.data}: {_with_advice(refusal, data, args)}") from None
    least, _ = outwards(bars.least_radius, bars.least_radius, 4)
    paragraphs = [
        f"Worst-case bars for {data.target}, with the kernel {kernel.name}. {bars.assumption}",
        f"The data rule out any radius below {least}, but cannot confirm a larger one.",
    ]
    fields = {"kernel": kernel.name, "radius": args.radius, "least_radius": bars.least_radius}
    notes = [f"{note}. Set --scale, or use calibrated intervals" for note in bars.notes]
    level = (args.level or 0.95) if args.eps is None else 1.0
    unlike = np.zeros(len(queries.rows), dtype=bool)  # these bars hold at any distance
    return Prediction("worst_case", bars, level, unlike, paragraphs, fields, notes)


def _with_advice(refusal: RefutedError, data: PointFile, args: argparse.Namespace) -> str:
    errors = "--noise" if args.eps is None else "--eps"
    advice = {
        "label": "Correct the label, or leave its row out with --missing VALUE --skip-incomplete",
        "offset": "Set --offset to a typical value that you know beforehand",
        "short scale": f"Set --scale, or leave out --radius and {errors} to have it fitted",
        "long scale": f"Lower --scale or --nu, or raise {errors}",
        None: f"Raise {'--radius or ' if refusal.least_radius < math.inf else ''}{errors}",
    }
    message = str(refusal)
    if refusal.indices:
        message = message.replace(places(refusal.indices), places(refusal.indices, data.rows))
    return f"{message}. {advice[refusal.cause]}"
