"""Points on the unit sphere, from a CSV or .npy file. docs/point-files.md lists the forms."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rfdual.norms import Array
from rfdual.readers.cells import may_group_thousands, plain
from rfdual.readers.columns import named_columns, plain_columns, refuse_doubtful
from rfdual.readers.delimited import read_delimited
from rfdual.readers.npy import read_npy
from rfdual.readers.rounding import lengths, on_sphere
from rfdual.readers.table import Table, TooManyRowsError

_SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True)
class PointFile:
    """Unit vectors (n, d), where in the file they stood, and what the reader left out."""

    points: Array
    rows: list[int]  # of the file, from 1
    columns: list[int]  # of the file, from 0
    headings: list[str]  # of those columns; empty strings without a header
    width: int  # the number of columns in the file
    notes: list[str]


def read_points(
    path: str | Path,
    columns: str | None = None,
    normalize: bool = False,
    *,
    max_rows: int | None = None,
    like: PointFile | None = None,
) -> PointFile:
    """Read one point a row, or raise a ValueError that names the file, the row and the cause.

    ``columns`` chooses the coordinates, as in ``"x,y,z"`` or ``"2-11"``. Without ``normalize``,
    rows must have length 1 up to rounding. For a file of queries, ``like`` is the file of points
    whose dimension it must have, and whose columns it takes if it has the same ones.
    """
    path = Path(path)
    try:
        read = read_npy if path.suffix.lower() == ".npy" else read_delimited
        return _points(read(path, max_rows), columns, normalize, like)
    except TooManyRowsError:
        raise
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror or error}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _points(table: Table, choice: str | None, normalize: bool, like: PointFile | None) -> PointFile:
    option = "--columns" if like is None else "--at-columns"
    columns = named_columns(table, choice) if choice is not None else _columns_like(table, like)
    guessed, notes = columns is None, list(table.notes)
    if columns is None:
        columns, left_out = plain_columns(table)
        notes += left_out
    if len(columns) < 2:
        raise ValueError(
            f"a point needs at least 2 coordinates, and there are {len(columns)}"
            + "".join(f"; {note}" for note in notes)
        )
    _refuse_bad_cells(table, columns, option)
    _refuse_unclear_commas(table, columns)
    _refuse_summary_row(table)

    values = table.values[:, columns]
    if (zero := np.flatnonzero(~values.any(axis=1))).size:
        raise ValueError(f"{table.row_label(zero[0])} is zero, so it has no direction")
    off = np.flatnonzero(~on_sphere(values, table.precision))
    if off.size and guessed:
        refuse_doubtful(table, columns, option)
    if like is not None and len(columns) != like.points.shape[1]:
        raise ValueError(
            f"the queries have {len(columns)} coordinates and the points "
            f"{like.points.shape[1]}; {option} chooses them"
        )
    if off.size and not normalize:
        raise ValueError(
            f"{table.row_label(off[0])} has length {lengths(values)[off[0]]:.7g}, not 1 "
            f"({off.size} of {len(values)} rows are off the unit sphere); "
            "pass --normalize to scale every row to length 1"
        )
    if guessed and len(values) > len(columns):
        zeros = [column for column in columns if not table.values[:, column].any()]
        notes += [
            f"kept {table.column_label(c)} as a coordinate, though it is all 0" for c in zeros
        ]
    values = values / np.abs(values).max(axis=1, keepdims=True)
    points = values / lengths(values)[:, None]
    headings = [table.name(column) for column in columns]
    return PointFile(points, list(table.rows), columns, headings, table.values.shape[1], notes)


def _columns_like(table: Table, like: PointFile | None) -> list[int] | None:
    """The points' columns in a file of queries: by heading, or by place if neither has any."""
    if like is None:
        return None
    header = list(table.header or ())
    if len(set(like.headings)) == len(like.headings) and all(
        header.count(name) == 1 for name in like.headings
    ):
        return [header.index(name) for name in like.headings]
    same_shape = not header and not any(like.headings) and table.values.shape[1] == like.width
    return like.columns if same_shape else None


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
    commas = [(i, cell) for i, cell in written if "," in cell]
    if not commas:
        return
    where = f"{table.row_label(commas[0][0])} has {commas[0][1]!r}"
    if point := next(((i, cell) for i, cell in written if "." in cell), None):
        raise ValueError(
            f"{where} and {table.row_label(point[0])} has {point[1]!r}; "
            "use one decimal mark, and no separator of thousands"
        )
    if all(may_group_thousands(cell) for _, cell in commas):
        raise ValueError(
            f"{where}, where the comma may mark decimals or thousands; "
            "save the numbers with decimal points, and no separator of thousands"
        )


def _refuse_summary_row(table: Table) -> None:
    """A spreadsheet's last row of totals would pass for a point once it is normalised."""
    for column in table.cells or ():
        # In a list of words with their embeddings, "total" may be one more word.
        if _SUMMARY.fullmatch(column[-1]) and _last_row_sums_up(table.values):
            raise ValueError(f"row {table.rows[-1]} ({column[-1]!r}) is no point; delete it")


def _last_row_sums_up(values: Array) -> bool:
    numbers = values[:, np.isfinite(values).all(axis=0)]
    total, count = numbers[:-1].sum(axis=0), len(numbers) - 1
    return count > 1 and any(
        np.allclose(numbers[-1], summary, rtol=0.01, atol=0.005)
        for summary in (total, total / count)
    )
