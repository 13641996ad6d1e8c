"""A file's contents as columns of numbers, before any of them is taken for a coordinate."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rfdual.norms import Array


@dataclass(frozen=True)
class Table:
    """Values (rows, columns), NaN where a cell holds no number, and where they came from."""

    values: Array
    rows: Sequence[int]  # the row of the file, from 1, that each row of values came from
    header: Sequence[str] | None = None
    cells: Sequence[Sequence[str]] | None = None  # by column, as written; None for binary files
    precision: float = 0.0  # relative rounding of a binary file's number type
    notes: list[str] = field(default_factory=list)

    def name(self, column: int) -> str:
        """The column's heading, or an empty string."""
        return self.header[column] if self.header else ""

    def find(self, name: str) -> int | None:
        """The one column with this heading, in this case of letters if possible."""
        for spell in (str, str.casefold):
            found = [i for i, h in enumerate(self.header or ()) if h and spell(h) == spell(name)]
            if len(found) == 1:
                return found[0]
        return None

    def column_label(self, column: int) -> str:
        name = self.name(column)
        return f"column {column + 1}" + (f" ({name!r})" if name else "")

    def row_label(self, index: int) -> str:
        row = self.rows[index]
        return f"row {row}" + (f" (point {index + 1})" if row != index + 1 else "")


class TooManyRowsError(ValueError):
    """The file was counted, not read."""

    def __init__(self, rows: int, limit: int) -> None:
        super().__init__(f"{rows:,} rows are more than the limit of {limit:,}")
        self.rows = rows


def read_npy(path: Path, max_rows: int | None = None) -> Table:
    """A real matrix with one point a row. Nothing is unpickled, and the size is checked first."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        raise ValueError(f"not a complete .npy file of plain numbers ({error})") from None
    if array.dtype.kind not in "iuf":
        raise ValueError(f"the array holds {array.dtype}, not real numbers")
    if array.ndim != 2:
        raise ValueError(f"the array has shape {array.shape}; save one point a row, shape (n, d)")
    if array.size == 0:
        raise ValueError(f"no points: the array has shape {array.shape}")
    if max_rows is not None and len(array) > max_rows:
        raise TooManyRowsError(len(array), max_rows)
    precision = float(np.finfo(array.dtype).eps) if array.dtype.kind == "f" else 0.0
    return Table(np.array(array, dtype=float), range(1, len(array) + 1), precision=precision)


def as_ranges(places: Sequence[int]) -> str:
    """Rows or columns counted from 0, written from 1 as ``--columns`` takes them: ``2-4,7``."""
    runs = np.split(np.add(places, 1), np.flatnonzero(np.diff(places) != 1) + 1)
    return ",".join(f"{r[0]}-{r[-1]}" if len(r) > 1 else str(r[0]) for r in runs if r.size)
