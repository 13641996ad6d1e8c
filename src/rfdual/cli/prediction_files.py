"""What rfdual predict prints and writes, for either kind of interval."""

import argparse
import csv
import math
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rfdual.cli.output import outwards, print_json, save_plot, wrap
from rfdual.cli.point_options import Files, print_notes
from rfdual.estimators.bars.diagnosis import stray_label_notes
from rfdual.estimators.bars.intervals import ErrorBars
from rfdual.estimators.calibrated.regressor import PredictionIntervals
from rfdual.files import replacing
from rfdual.readers.points import PointFile

Intervals = ErrorBars | PredictionIntervals

_RESULTS = ("estimate", "lower", "upper", "level", "extrapolated")
_MOST_BARS = 200  # more are drawn as a band
_SIGNED_NUMBER = re.compile(r"[+-][\d.,]*([eE][+-]?\d+)?%?")
# Spreadsheets may start a new cell at a semicolon or a tab too, even between quotes.
_BEFORE_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[-+=@＝＋－＠])")


class Prediction(NamedTuple):
    kind: str
    intervals: Intervals
    level: float
    extrapolated: np.ndarray
    paragraphs: list[str]
    fields: dict[str, Any]  # of the JSON
    notes: list[str]


def report(
    found: Prediction, files: Files, shown: dict[str, Any], args: argparse.Namespace
) -> None:
    """Write and print the prediction. ``shown`` is the account of what was read."""
    data, queries, intervals = files["data"], files["at"], found.intervals
    assert data.labels is not None
    notes = found.notes + stray_label_notes(data.labels, data.rows)
    print_notes(args, notes)
    if args.output is not None:
        _write(args.output, found, data, queries)
    if args.plot is not None:
        _plot(args.plot, intervals, data, queries)
    if not args.json:
        print(*map(wrap, found.paragraphs), _table(intervals, queries, args.output), sep="\n\n")
        return
    rows = zip(queries.rows, intervals.estimate, intervals.lower, intervals.upper, strict=True)
    print_json(
        {
            "kind": found.kind,
            "n": len(data.points),
            "dim": len(data.columns),
            "columns": [column + 1 for column in data.columns],
            **found.fields,
            "assumption": intervals.assumption,
            "at": [dict(zip(("row", "estimate", "lower", "upper"), r, strict=True)) for r in rows],
            **shown,
            "notes": shown["notes"] + notes,
        }
    )


def _table(intervals: Intervals, queries: PointFile, output: str | None) -> str:
    lower, upper = intervals.lower, intervals.upper
    widths = upper - lower
    span = " to ".join(dict.fromkeys(f"{width:.3g}" for width in (widths.min(), widths.max())))
    single = len(widths) == 1
    summary = f"The {'interval is' if single else 'intervals are'} {span} wide."
    if output is not None:
        return f"{summary} Wrote {len(widths)} {'row' if single else 'rows'} to {output}."
    # Enough digits to tell the two bounds of the narrowest interval apart.
    size = max(abs(lower).max(), abs(upper).max())
    needed = 3 + math.ceil(math.log10(size) - math.log10(widths.min())) if widths.min() else 15
    digits = min(max(6, needed), 15)
    table = [("row", "estimate", "lower", "upper")]
    for row, estimate, low, high in zip(
        queries.rows, intervals.estimate, lower, upper, strict=True
    ):
        table.append((str(row), f"{estimate:.{digits}g}", *outwards(low, high, digits)))
    rows = [f"{row:>7}" + "".join(f"{cell:>{digits + 8}}" for cell in rest) for row, *rest in table]
    return "\n".join([summary, *rows])


def _write(path: str, found: Prediction, data: PointFile, queries: PointFile) -> None:
    """For each query its row, its own cells, and the results, unrounded."""
    table, bars = queries.table, found.intervals
    # An input has the name that it has in the data, by which it was matched or paired.
    inputs = {c: data.headings[place] or f"x{place + 1}" for place, c in enumerate(queries.columns)}
    columns: dict[str, Sequence[Any]] = {"row": queries.rows}
    for column, values in enumerate(table.values.T.tolist()):
        cells = table.cells[column] if table.cells else list(map(str, values))
        if column in inputs and column not in queries.texts:
            cells = list(map(_plain_number, cells, values))
        name = _as_text(inputs.get(column) or table.name(column) or f"column {column + 1}")
        while name in (*columns, *_RESULTS):
            name = f"input_{name}"
        if table.name(column) or any(cells):
            columns[name] = list(map(_as_text, cells))
    levels = np.full(len(queries.rows), found.level)
    results = (bars.estimate, bars.lower, bars.upper, levels, found.extrapolated)
    columns |= {name: values.tolist() for name, values in zip(_RESULTS, results, strict=True)}
    with replacing(path, "w") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))


def _plain_number(cell: str, value: float) -> str:
    """The cell, unless a program would misread it beside our numbers, as with a decimal comma."""
    try:
        return cell if float(cell) == value else str(value)
    except ValueError:
        return str(value)


def _as_text(cell: str) -> str:
    """The cell with an apostrophe before anything that a spreadsheet would run."""
    return cell if _SIGNED_NUMBER.fullmatch(cell) else _BEFORE_FORMULA.sub("'", cell)


def _plot(path: str, bars: Intervals, data: PointFile, queries: PointFile) -> None:
    """The bars against the input if there is one, and otherwise in the order of their estimates."""
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties, findfont

    # The user's words are no formulas, and TeX's fonts would draw their ">" as "¿".
    tex_font = Path(findfont(FontProperties())).name.startswith("cm")
    as_typed: dict[str, Any] = {"parse_math": False, "family": "DejaVu Serif" if tex_font else None}
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    ax = figure.subplots()
    one_input = len(data.columns) == 1 and not data.categories
    order = np.argsort(queries.points[:, 0] if one_input else bars.estimate)
    x = queries.points[order, 0] if one_input else np.arange(1, len(order) + 1)
    ends, many = (bars.lower[order], bars.upper[order]), len(order) > _MOST_BARS
    if many:
        ax.fill_between(x, *ends, color="#9ecae1", lw=0, label="interval", rasterized=True)
    else:
        ax.vlines(x, *ends, color="#6baed6", label="interval")
    ax.plot(x, bars.estimate[order], "-" if many else ".", color="#08519c", label="estimate")
    if one_input and data.labels is not None:
        ax.plot(data.points[:, 0], data.labels, "x", color="0.45", ms=4, zorder=1.5, label="data")
    else:
        ax.locator_params(axis="x", integer=True)
    if one_input and queries.texts:  # dates, or numbers with a unit, are shown as typed
        ticks = order[np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], 4)))]
        typed = [queries.table.cells[queries.columns[0]][index] for index in ticks]
        ax.set_xticks(queries.points[ticks, 0], typed, **as_typed)
    across = (data.headings[0] or "input") if one_input else "queries, sorted by their estimates"
    ax.set_xlabel(across, **as_typed)
    ax.set_ylabel(data.target or "", **as_typed)
    ax.set_title(textwrap.fill(bars.assumption, 105), fontsize=8, loc="left", parse_math=False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    save_plot(figure, path)
