"""A file's contents as columns of numbers, before any of them is taken for a coordinate."""

from collections.abc import Sequence
from dataclasses import dataclass, field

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
