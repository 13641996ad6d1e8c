"""Points and their labels, from a CSV or .npy file. docs/point-files.md lists the forms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rfdual.norms import Array
from rfdual.readers import checks
from rfdual.readers.coordinates import (
    Use,
    named_columns,
    names_subjects,
    plain_columns,
    refuse_doubtful,
)
from rfdual.readers.delimited import read_delimited
from rfdual.readers.rounding import has_unit_length, lengths
from rfdual.readers.table import Layout, Table, TooManyRowsError, as_ranges, read_npy
from rfdual.readers.text_columns import has_words, reading, with_numbers


@dataclass(frozen=True)
class PointFile:
    """Points (n, d), where in the file they stood, and what the reader left out."""

    points: Array  # with a number for each date or quantity, and 0 for a category
    columns: list[int]  # of the file, from 0
    labels: Array | None
    target: str | None  # the labels' heading, or "column 3"
    table: Table  # the rows in use, with all their columns
    texts: dict[int, Any]  # the reading of each column of text, which is None for categories
    lacking: list[int]  # for queries: the first file's columns of text that they do not have

    @property
    def rows(self) -> Sequence[int]:
        """The rows of the file, from 1."""
        return self.table.rows

    @property
    def headings(self) -> list[str]:
        return list(map(self.table.name, self.columns))

    @property
    def notes(self) -> list[str]:
        return self.table.notes

    @property
    def categories(self) -> list[int]:
        return [column for column, way in self.texts.items() if way is None]

    def without(self, columns: list[int]) -> "PointFile":
        kept = [place for place, column in enumerate(self.columns) if column not in columns]
        return replace(
            self,
            points=self.points[:, kept],
            columns=[self.columns[place] for place in kept],
            texts={c: way for c, way in self.texts.items() if c not in columns},
        )


def read_table(path: Path, layout: Layout, max_rows: int | None) -> Table:
    return (read_npy if path.suffix.lower() == ".npy" else read_delimited)(path, layout, max_rows)


@np.errstate(over="ignore", invalid="ignore")  # cells may hold 1e308 or inf
def read_points(
    path: str | Path,
    columns: str | None = None,
    normalize: bool = False,
    *,
    max_rows: int | None = None,
    like: PointFile | None = None,
    on_sphere: bool = True,
    target: str | None = None,
    use: Use = "coordinates",
    layout: Layout | None = None,
    load: Callable[[Path, Layout, int | None], Table] = read_table,
) -> PointFile:
    """Read one point a row, or raise a ValueError that names the file, the row and the cause.

    ``columns`` chooses the coordinates, as in ``"x,y,z"`` or ``"2-11"``, and ``target`` the labels.
    With ``on_sphere`` rows must have length 1 up to rounding, unless ``normalize`` scales them.
    For a file of queries, ``like`` is the file of points whose columns it must have.
    """
    layout, on_sphere = layout or Layout(), on_sphere or normalize
    try:
        table = load(Path(path), layout, max_rows)
        table = replace(table, notes=list(table.notes))  # load may hand out one table twice
        needs_two = on_sphere or target or "2" in (columns or "") or (like and like.columns[1:])
        if not (needs_two or layout.delimiter or layout.decimal):
            checks.refuse_cut_decimals(table)
        taken = [] if target is None else named_columns(table, target)
        lacking = _lacking(table, like, columns) if like else []
        if like and lacking:
            like = like.without(lacking)
            use = use if like.texts else "numbers"
        given = _matched(table, like) if columns is None else named_columns(table, columns)
        chosen = given or plain_columns(table, taken, use, on_sphere, normalize)
        if len(taken) > 1 or set(taken) & set(chosen):
            raise ValueError(f"the target {target!r} must be one column, and not an input")
        if len(chosen) < 1 + on_sphere:
            least = "2 coordinates" if on_sphere else "one input"
            raise ValueError("; ".join([f"a point needs at least {least}", *table.notes]))
        if like is not None:
            _pair_in_order(table, chosen, like, bool(given))
        texts = _readings(table, chosen, like, bool(given)) if use == "mixed" else {}
        table = with_numbers(table, texts) if texts else table
        numeric = [column for column in chosen if column not in texts]
        table = checks.complete_rows(
            table, [c for c in chosen + taken if c not in texts or texts[c]]
        )
        checks.refuse_unclear_marks(table, numeric + taken)
        checks.refuse_statistics(table, numeric + taken)
        if numeric and not given and (on_sphere or like is None):
            refuse_doubtful(table, numeric, taken, use, on_sphere)
        points = np.nan_to_num(table.values[:, chosen])
        return PointFile(
            points=_unit_vectors(table, points, normalize) if on_sphere else points,
            columns=chosen,
            labels=table.values[:, taken[0]].copy() if taken else None,
            target=table.name(taken[0]) or table.column_label(taken[0]) if taken else None,
            table=table,
            texts=texts,
            lacking=lacking,
        )
    except TooManyRowsError:
        raise
    except (OSError, ValueError) as error:
        advice = "; is --encoding right?" if isinstance(error, UnicodeError) else ""
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}{advice}") from None


def _unit_vectors(table: Table, points: Array, normalize: bool) -> Array:
    if (zero := np.flatnonzero(~points.any(axis=1))).size:
        raise ValueError(f"row {table.rows[zero[0]]} is zero, so it has no direction")
    if not normalize and (off := np.flatnonzero(~has_unit_length(points, table.precision))).size:
        raise ValueError(
            f"row {table.rows[off[0]]} has length {lengths(points)[off[0]]:.7g}, not 1 "
            f"({off.size} of {len(points)} rows are off the unit sphere). Convert latitude and "
            "longitude to x, y, z, and transpose a file whose points are columns. If only the "
            "directions matter, pass --normalize to scale every row to length 1. For points that "
            "are not meant for the sphere, use a kernel such as --kernel matern"
        )
    points = points / np.abs(points).max(axis=1, keepdims=True)
    return points / lengths(points)[:, None]


def _pair_in_order(table: Table, chosen: list[int], like: PointFile, given: bool) -> None:
    if len(chosen) != len(like.columns):
        raise ValueError(
            f"its rows have {len(chosen)} coordinates, but those of the first file have "
            f"{len(like.columns)}, in columns {as_ranges(like.columns)}. Set --columns or "
            "--decimal, or the first file's --columns"
        )
    if not given and (table.header or any(like.headings)):
        pairs = [
            f"column {c + 1} as {h!r}" for c, h in zip(chosen, like.headings, strict=True) if h
        ]
        table.notes.append(", ".join(["took the columns in their order", *pairs[:8]]))


def _counterparts(table: Table, like: PointFile) -> list[int | None]:
    """For each of the first file's inputs the column with its heading, or an index without one."""
    unnamed = 0 if table.header and not table.name(0) else None
    return [table.find(heading) if heading else unnamed for heading in like.headings]


def _lacking(table: Table, like: PointFile, choice: str | None) -> list[int]:
    """The first file's columns of text that a file of queries does not have."""
    if choice is None and table.header and like.table.header:
        pairs = zip(like.columns, _counterparts(table, like), strict=True)
        return [column for column, found in pairs if found is None and column in like.texts]
    width = len(named_columns(table, choice)) if choice else table.values.shape[1]
    return sorted(like.texts) if width < len(like.columns) else []


def _readings(
    table: Table, chosen: list[int], like: PointFile | None, given: bool
) -> dict[int, Any]:
    if like is not None:
        pairs = zip(chosen, like.columns, strict=True)
        return {column: like.texts[first] for column, first in pairs if first in like.texts}
    ids = {column: None for column in chosen if not given and names_subjects(table, column)}
    return {c: reading(table, c) for c in chosen if c not in ids and has_words(table, c)} | ids


def _matched(table: Table, like: PointFile | None) -> list[int] | None:
    """The points' columns in a file of queries: by heading, or by place if neither has any."""
    if like is None or bool(table.header) != any(like.headings):
        return None
    if not table.header:
        return like.columns if table.values.shape[1] == like.table.values.shape[1] else None
    found = [column for column in _counterparts(table, like) if column is not None]
    if len(set(found)) == len(like.headings):
        return found
    if found or like.labels is not None:
        lacking = next((h for h in like.headings if table.find(h) is None), like.headings[0])
        raise ValueError(
            f"it needs exactly one column headed {lacking!r}, as the first file has. Pick columns "
            "with --columns, check --header and --encoding, or change the first file's --columns"
        )
    return None
