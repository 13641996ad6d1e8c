"""rfdual predict without assumptions: a fitted kernel, and calibrated intervals."""

import argparse
import warnings
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd

from rfdual.cli.point_options import input_names, read_file, refuse_fill_values, show_files
from rfdual.cli.prediction_files import Prediction, report
from rfdual.estimators.bars.diagnosis import places
from rfdual.estimators.base import PoorFitWarning
from rfdual.estimators.calibrated.group_fit import HeldOutReport
from rfdual.estimators.calibrated.regressor import CalibratedRegressor
from rfdual.readers.coordinates import named_columns, subject_column
from rfdual.readers.points import PointFile


def run(args: argparse.Namespace, nu: float) -> None:
    read = partial(read_file, args, on_sphere=False, use="mixed")
    data = read("data", target=args.target)
    queries = read("at", like=data)
    group = _group_column(data, queries, args)
    for column in queries.lacking:
        if column != group:
            data.notes.append(f"left out {data.table.column_label(column)}: the queries lack it")
    data = data.without(queries.lacking)
    if args.columns is None and group in data.columns:
        queries = queries.without([queries.columns[data.columns.index(group)]])
        data = data.without([group])
    if not data.columns:
        raise ValueError("; ".join([f"{args.data}: no column is left as an input", *data.notes]))
    files = {"data": data, "at": queries}
    refuse_fill_values(args, files, "data")
    shown = show_files(args, files)
    report(_predict(data, queries, group, nu, args), files, shown, args)


def _group_column(data: PointFile, queries: PointFile, args: argparse.Namespace) -> int | None:
    if args.groups == "none":
        return None
    if args.groups is not None:
        column, *others = named_columns(data.table, args.groups)
        if others or [column] == named_columns(data.table, args.target):
            raise ValueError(f"--groups must name one column, not the target; got {args.groups!r}")
        return column
    found = subject_column(data.table, queries.table)
    if found is not None:
        data.notes.append(
            f"{data.table.column_label(found)} repeats like the id of a subject, so the rows of "
            "each subject are kept together and the intervals are for new subjects. If it is a "
            "category, or you predict for these same subjects, pass --groups none"
        )
    return found


def _frame(file: PointFile, data: PointFile) -> pd.DataFrame:
    """The inputs as the library takes them. An empty cell is a category of its own."""
    frame = pd.DataFrame(file.points, index=list(file.rows))
    for place, column in enumerate(file.columns):
        if column in file.texts:
            cells = [cell or "(empty)" for cell in file.table.cells[column]]
            frame[place] = cells if file.texts[column] else pd.Categorical(cells)
    names = pd.Index([data.table.name(column) or str(column + 1) for column in data.columns])
    return frame.set_axis(names, axis=1) if names.is_unique else frame  # for messages


def _predict(
    data: PointFile, queries: PointFile, group: int | None, nu: float, args: argparse.Namespace
) -> Prediction:
    assert data.labels is not None
    alternative = "worst-case bars (--kernel, --radius, --noise) take any number of rows"
    if len(data.rows) < 4:
        raise ValueError(f"{args.data}: {len(data.rows)} rows are too few; {alternative}")
    groups = None if group is None else (data.table.cells or data.table.values.T)[group]
    model = CalibratedRegressor(nu=nu, keep_fill_values=True)  # refused above, if they are to be
    # The notes say the same as the warning, with rows of the file.
    with warnings.catch_warnings(action="ignore", category=PoorFitWarning):
        model.fit(_frame(data, data), data.labels, groups)
    level, count = args.level or 0.95, model.n_calibration_
    highest, notes = 100 * count // (count + 1) / 100, []
    if args.level is None and 0.5 < highest < level:
        level = highest
        notes.append(
            f"the level is {level:.0%}, the highest that these data support; 95% needs 24 rows, "
            "not counting replicates or further rows of a subject"
        )
    try:
        check = model.held_out_report(level=level)
    except ValueError as error:
        raise ValueError(
            f"{args.data}: {error}. Lower --level, or add rows; {alternative}"
        ) from None
    try:
        intervals, tuned = model.predict_interval(_frame(queries, data), level=level), model.tuned_
    except ValueError as error:
        raise ValueError(f"{args.at}: {error}") from None

    if model.n_copies_:
        notes.append(f"left out {model.n_copies_} of the rows, which are exact copies of others")
    far = "lie outside the data, in a gap or in a new category"
    rare = (
        f"resemble too few of the {len(data.rows)} labelled rows, which have only "
        f"{model.n_groups_} distinct inputs"
    )
    few = intervals.uncalibrated
    for marked, cause in ((intervals.extrapolated & ~few, far), (few, rare)):
        if found := np.flatnonzero(marked).tolist():
            notes.append(
                f"{len(found)} of {len(queries.rows)} queries ({places(found, queries.rows)} of "
                f"{args.at}) {cause}, so their intervals may miss more often"
            )
    if check.rmse > 0.98 * check.rmse_of_mean:
        notes.append("on held-out rows the model predicts hardly better than the labels' mean")
    elif check.rmse > 1.1 * check.rmse_of_linear_fit:
        notes.append("on held-out rows a linear fit predicts better than this model")
    fields = {
        "level": level,
        "groups": None if group is None else data.table.name(group) or group + 1,
        "model": asdict(tuned),
        "held_out": asdict(check),
        "extrapolated": np.array(queries.rows)[intervals.extrapolated].tolist(),
    }
    paragraphs = [
        f"Calibrated intervals for a new measurement of {data.target}. {intervals.assumption}",
        tuned.describe(input_names(data)),
        _describe_held_out(check, level),
    ]
    return Prediction(
        "calibrated", intervals, level, intervals.extrapolated, paragraphs, fields, notes
    )


def _describe_held_out(check: HeldOutReport, level: float) -> str:
    thirds = caveats = ""
    if check.coverage_by_third:
        low, middle, high = check.coverage_by_third
        thirds = f" ({low:.0%}, {middle:.0%} and {high:.0%} at low, middle and high estimates)"
    else:
        caveats = " So few rows give only a rough check."
    if check.level < level:
        caveats += (
            f" Holding rows out leaves too few to calibrate at {100 * level:.10g}%, so the check "
            "has a lower level than your intervals."
        )
    return (
        f"On {check.rows} held-out rows, {check.coverage:.1%} of the {100 * check.level:.4g}% "
        f"intervals hold{thirds}. Their median width is {check.median_width:.3g}. The root mean "
        f"square error is {check.rmse:.3g}, against {check.rmse_of_linear_fit:.3g} for a linear "
        f"fit and {check.rmse_of_mean:.3g} for predicting the mean.{caveats}"
    )
