"""Where a text table's title ends, which row is its header, and where its data start."""

import re
from collections import Counter
from collections.abc import Sequence

from rfdual.readers.cells import is_integer, is_missing, is_number, number_places
from rfdual.readers.records import Record

_COMMENT_MARK = re.compile(r"(#+|//+)\s*")


def is_comment(cells: Sequence[str], numeric: tuple[int, ...] = ()) -> bool:
    """``# note`` is a comment; the label ``#7``, the error ``#N/A`` and the word ``#`` are not."""
    first = cells[0]
    if not first.startswith(("#", "//", "```")) or is_missing(first):
        return False
    places = number_places(cells)
    if _COMMENT_MARK.fullmatch(first):
        return not places or places != numeric
    return not places or " " in first[:3]


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def numeric_columns(rows: Sequence[list[str]]) -> tuple[int, ...]:
    """The places at which a usual row holds numbers."""
    counts = Counter(filter(None, (number_places(row) for row in rows if not is_comment(row))))
    if not counts:
        raise ValueError(
            "no points: the file holds no numbers, or is not a text file; "
            "save a spreadsheet, an archive, Parquet or HDF5 as CSV or as .npy"
        )
    return max(counts, key=lambda places: counts[places] * len(places))


def find_header(
    records: Sequence[Record], numeric: tuple[int, ...]
) -> tuple[list[str] | None, int]:
    """The header, if there is one, and the index of the first record of data.

    A damaged first row of data must be refused, not skipped: so a row that has a number
    among the numeric columns is a title only when a header follows it.
    """
    rows = [record.cells for record in records]
    patterns = [() if is_comment(row, numeric) else number_places(row) for row in rows]
    solid = next(i for i, places in enumerate(patterns) if set(numeric) <= set(places))
    first = next(i for i, places in enumerate(patterns) if places)
    if _numbers_the_columns(records[first], rows[first + 1 :]):
        return rows[first], first + 1
    for i in reversed(range(solid)):
        if header := _as_header(rows[i], rows[solid], numeric):
            return header, i + 1
    damaged = (i for i in range(solid) if patterns[i] or all(map(is_missing, rows[i])))
    return None, next(damaged, solid)


def _as_header(cells: list[str], example: list[str], numeric: Sequence[int]) -> list[str] | None:
    """The cells as names for the columns of the example row, if they can be that."""
    remark = is_comment(cells)
    spare_mark = filled_width(cells) > len(example) and re.fullmatch(r"\W+", cells[0])
    if spare_mark or _COMMENT_MARK.fullmatch(cells[0]):  # as numpy.savetxt writes it
        cells = cells[1:]
    elif mark := _COMMENT_MARK.match(cells[0]):
        cells = [cells[0][mark.end() :], *cells[1:]]
    lacking = filled_width(example) - len(cells)
    if lacking == 1 and (is_integer(example[0]) or not is_number(example[0])):
        cells, lacking = ["", *cells], 0  # R leaves the column of row names without a heading
    names = [cells[i] for i in numeric if i < len(cells)]
    unfit = sum(map(bool, cells)) < min(2, len(example)) or (remark and len(cells) > len(example))
    if unfit or any(map(is_number, names)) or all(map(is_missing, names)):
        return None
    # Unquoted decimal commas cut every number in two. Calling their header a title would hide it.
    cut_in_two = all(is_integer(example[i]) for i in numeric) and " " not in "".join(cells)
    return cells if lacking <= 0 or cut_in_two else None


def _numbers_the_columns(first: Record, rest: Sequence[list[str]]) -> bool:
    """Whether the first row of numbers is a header 0, 1, 2, ..., as pandas writes by default."""
    places = number_places(first.cells)
    written = [first.cells[i] for i in places]
    runs = [[str(start + i) for i in range(len(places))] for start in (0, 1)]
    if len(places) < 2 or not rest or written not in runs:
        return False
    if not first.cells[0] and rest[0][0]:  # an index column without a heading
        return True
    if any(is_integer(cells[i]) for cells in rest for i in places if i < len(cells)):
        return False
    if written == runs[0] and len(places) > 2:
        return True
    raise ValueError(
        f"row {first.row} ({', '.join(written[:4])}) could be a point or the columns' numbers; "
        "write a point with decimals (1.0), or give the columns names"
    )
