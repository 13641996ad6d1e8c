"""A file's contents as columns of numbers, before any of them is taken for a coordinate."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from rfdual.norms import Array


@dataclass(frozen=True)
class Layout:
    """How a table is written. The reader guesses what is None. Rows count from 1."""

    header: int | None = None  # 0 if there is none
    rows: tuple[range, ...] = ()  # the rows to use; all by default
    delimiter: str | None = None  # a blank stands for any run of blanks
    decimal: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    skip_incomplete: bool = False
    headings: frozenset[str] = frozenset()  # names that the header is expected to hold

    def uses(self, row: int) -> bool:
        return not self.rows or any(row in span for span in self.rows)

    def is_header(self, words: Sequence[str]) -> bool:
        return bool(self.headings) and self.known(words) == len(self.headings)

    def known(self, words: Sequence[str]) -> int:
        """How many of the expected headings are among the words, in any case of letters."""
        folded = set(map(str.casefold, words))
        return sum(heading.casefold() in folded for heading in self.headings)


@dataclass(frozen=True)
class Table:
    """Values (rows, columns), NaN where a cell holds no number, and where they came from."""

    values: Array
    rows: Sequence[int]  # the row of the file that each row of values came from
    layout: Layout  # with the guesses filled in
    header: Sequence[str] = ()
    cells: Sequence[Sequence[str]] = ()  # by column, as written; none for binary files
    precision: float = 0.0  # relative rounding of a binary file's number type
    notes: list[str] = field(default_factory=list)

    def name(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def find(self, name: str) -> int | None:
        """The one column with this heading, in this case of letters if possible."""
        for spell in (str, str.casefold):
            found = [i for i, h in enumerate(self.header) if h and spell(h) == spell(name)]
            if len(found) == 1:
                return found[0]
        return None

    def column_label(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self.name(column)!r})" if self.name(column) else "")

    def is_whole(self, column: int) -> bool:
        return not (self.values[:, column] % 1 > 0).any()


class TooManyRowsError(ValueError):
    """The file was counted, not read."""

    def __init__(self, rows: int, limit: int) -> None:
        super().__init__(f"{rows:,} rows are more than the limit of {limit:,}")
        self.rows = rows


def read_npy(path: Path, layout: Layout, max_rows: int | None = None) -> Table:
    """A real matrix with one point a row. Nothing is unpickled, and the size is checked first."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        raise ValueError(f"not a complete .npy file of plain numbers ({error})") from None
    if array.dtype.kind not in "iuf" or array.ndim != 2:
        raise ValueError(f"the array is {array.dtype} of shape {array.shape}, not a real matrix")
    rows: Sequence[int] = range(1, len(array) + 1)
    rows = list(filter(layout.uses, rows)) if layout.rows else rows
    if not rows or not array.size:
        raise ValueError(f"no points to use: the array has shape {array.shape}")
    if max_rows is not None and len(rows) > max_rows:
        raise TooManyRowsError(len(rows), max_rows)
    precision = float(np.finfo(array.dtype).eps) if array.dtype.kind == "f" else 0.0
    values = np.asarray(array[np.subtract(rows, 1)], dtype=float)
    layout = replace(layout, header=0, delimiter=None, encoding=None)
    return Table(values, rows, layout, precision=precision)


def as_ranges(places: Sequence[int], start: int = 1, most: int | None = None) -> str:
    """``start + places`` as ``--columns`` and ``--rows`` take them, cut after ``most`` ranges."""
    runs = np.split(np.add(places, start), np.flatnonzero(np.diff(places) != 1) + 1)
    spans = [f"{r[0]}-{r[-1]}" if len(r) > 1 else str(r[0]) for r in runs if r.size]
    return ",".join([*spans[:most], "..."] if most and len(spans) > most else spans)


def skip_note(rows: Sequence[int], kind: str) -> str:
    return f"skipped row{'s' * (len(rows) > 1)} {as_ranges(rows, 0, 20)} as {kind}"
