"""Points and their labels, from a CSV or .npy file. docs/point-files.md lists the forms."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rfdual.norms import Array
from rfdual.readers.cells import plain
from rfdual.readers.coordinates import named_columns, plain_columns, refuse_doubtful
from rfdual.readers.delimited import read_delimited
from rfdual.readers.rounding import has_unit_length, lengths
from rfdual.readers.table import Table, TooManyRowsError, read_npy

_SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average):?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # 1,234 has two readings; 0,234 has one


@dataclass(frozen=True)
class PointFile:
    """Points (n, d), where in the file they stood, and what the reader left out."""

    points: Array
    rows: list[int]  # of the file, from 1
    columns: list[int]  # of the file, from 0
    headings: list[str]  # of those columns; empty strings without a header
    width: int  # the number of columns in the file
    notes: list[str]
    on_sphere: bool  # whether all rows have length 1, up to the file's rounding
    labels: Array | None


def read_points(
    path: str | Path,
    columns: str | None = None,
    normalize: bool = False,
    *,
    max_rows: int | None = None,
    like: PointFile | None = None,
    on_sphere: bool = True,
    target: str | None = None,
    option: str | None = None,
) -> PointFile:
    """Read one point a row, or raise a ValueError that names the file, the row and the cause.

    ``columns`` chooses the coordinates, as in ``"x,y,z"`` or ``"2-11"``, and ``target`` the labels.
    With ``on_sphere`` rows must have length 1 up to rounding, unless ``normalize`` scales them.
    For a file of queries, ``like`` is the file of points whose columns it must have.
    ``option`` is the flag that messages offer for ``columns``.
    """
    path, on_sphere = Path(path), on_sphere or normalize
    option = option or ("--columns" if like is None else "--at-columns")
    try:
        table = (read_npy if path.suffix.lower() == ".npy" else read_delimited)(path, max_rows)
        taken = [] if target is None else named_columns(table, target)
        given = _matched(table, like, option) if columns is None else named_columns(table, columns)
        chosen = given or plain_columns(table, taken, on_sphere)
        if len(taken) > 1 or set(taken) & set(chosen):
            raise ValueError(f"the target {target!r} must be one column, and no coordinate")
        if len(chosen) < 1 + on_sphere:
            count = f"a point needs at least {1 + on_sphere} coordinates, and there are"
            raise ValueError("; ".join([f"{count} {len(chosen)}", *table.notes]))
        _refuse_bad_cells(table, chosen + taken, option)
        _refuse_unclear_commas(table, chosen + taken)
        _refuse_summary_row(table)
        points = table.values[:, chosen]
        if on_sphere and (zero := np.flatnonzero(~points.any(axis=1))).size:
            raise ValueError(f"{table.row_label(zero[0])} is zero, so it has no direction")
        off = np.flatnonzero(~has_unit_length(points, table.precision))
        if not given and off.size and (on_sphere or like is None):
            refuse_doubtful(table, chosen, option, on_sphere)
        if like is not None and len(chosen) != like.points.shape[1]:
            raise ValueError(
                f"its rows have {len(chosen)} coordinates and those of the first file "
                f"{like.points.shape[1]}; {option} chooses them"
            )
        if off.size and on_sphere and not normalize:
            raise ValueError(
                f"{table.row_label(off[0])} has length {lengths(points)[off[0]]:.7g}, not 1 "
                f"({off.size} of {len(points)} rows are off the unit sphere). Convert angles, such "
                "as latitude and longitude, to x, y, z; transpose a file with one point a column; "
                "for data not meant for the sphere, use a kernel that is defined off it, such as "
                "--kernel matern. Only if directions alone matter, pass --normalize to scale every "
                "row to length 1"
            )
    except TooManyRowsError:
        raise
    except (OSError, ValueError) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if not given and len(points) > len(chosen):
        zeros = (table.column_label(c) for c in chosen if not table.values[:, c].any())
        table.notes.extend(f"kept {label} as a coordinate, though it is all 0" for label in zeros)
    if on_sphere:
        points = points / np.abs(points).max(axis=1, keepdims=True)
        points /= lengths(points)[:, None]
    headings, labels = list(map(table.name, chosen)), table.values[:, taken[0]] if taken else None
    width, unit = table.values.shape[1], on_sphere or not off.size
    return PointFile(points, list(table.rows), chosen, headings, width, table.notes, unit, labels)


def _matched(table: Table, like: PointFile | None, option: str) -> list[int] | None:
    """The points' columns in a file of queries: by heading, or by place if neither has any."""
    if like is None or bool(table.header) != any(like.headings):
        return None
    if not table.header:
        return like.columns if table.values.shape[1] == like.width else None
    found = [column for column in map(table.find, like.headings) if column is not None]
    if len(set(found)) == len(like.headings):
        return found
    lacking = next((name for name in like.headings if table.find(name) is None), like.headings[0])
    if found or like.labels is not None:
        remedy = f"leave it out of the first file with --columns, or choose by hand with {option}"
        raise ValueError(f"no single column is headed {lacking!r}; {remedy}")
    table.notes.append(f"took the columns in their order, since none is headed {lacking!r}")
    return None


def _refuse_bad_cells(table: Table, columns: list[int], option: str) -> None:
    bad = np.argwhere(~np.isfinite(table.values[:, columns]))
    if not bad.size:
        return
    index, column = bad[0, 0], columns[bad[0, 1]]
    cell = table.cells[column][index] if table.cells else str(table.values[index, column])
    problem = f"holds {cell[:40]!r}, which is not a finite number" if cell else "is empty"
    if 2 * np.isfinite(table.values[:, column]).sum() < len(table.rows):
        problem += f"; if the column is no coordinate, choose the others with {option}"
    raise ValueError(f"{table.row_label(index)}, {table.column_label(column)} {problem}")


def _refuse_unclear_commas(table: Table, columns: list[int]) -> None:
    """A comma is a decimal mark only if no cell has a point and some cell rules out thousands."""
    cells = table.cells
    if cells is None or not any("," in "".join(cells[column]) for column in columns):
        return
    written = [(i, plain(cells[c][i])) for i in range(len(table.rows)) for c in columns]
    if not (commas := [(i, cell) for i, cell in written if "," in cell]):
        return
    where = f"{table.row_label(commas[0][0])} has {commas[0][1]!r}"
    if point := next(((i, cell) for i, cell in written if "." in cell), None):
        raise ValueError(
            f"{where} and {table.row_label(point[0])} has {point[1]!r}; "
            "use one decimal mark, and no separator of thousands"
        )
    if all(_GROUPED.fullmatch(cell) for _, cell in commas):
        raise ValueError(
            f"{where}, where the comma may mark decimals or thousands; "
            "save the numbers with decimal points, and no separator of thousands"
        )


def _refuse_summary_row(table: Table) -> None:
    """A spreadsheet's last row of totals would pass for a point."""
    for word in (column[-1] for column in table.cells or () if _SUMMARY.fullmatch(column[-1])):
        # In a list of words with their embeddings, "total" may be one more word.
        numbers = table.values[:, np.isfinite(table.values).all(axis=0)]
        total, count = numbers[:-1].sum(axis=0), len(numbers) - 1
        if count > 1 and any(np.allclose(numbers[-1], total / k, 0.01, 0.005) for k in (1, count)):
            raise ValueError(f"row {table.rows[-1]} ({word!r}) is no point; delete it")
