"""Where a text table's title ends, which row is its header, and where its data start."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rfdual.readers.cells import is_integer, is_missing, is_number
from rfdual.readers.records import Record


class Layout(NamedTuple):
    title: list[int]  # rows of the file above the header
    header: list[str] | None
    start: int  # index of the first record of data


def is_comment(cells: Sequence[str]) -> bool:
    """``# note`` is a comment; the label ``#7`` and the error ``#N/A`` start a row of data."""
    first = cells[0]
    if not first.startswith("#") or is_missing(first):
        return False
    return first == "#" or first[1] in " #" or not any(map(is_number, cells))


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def find_layout(records: Sequence[Record]) -> Layout:
    """Read the layout off the first records.

    A damaged first row of data must be refused, not skipped: so a row that has a number
    among the numeric columns is a title only when a header follows it.
    """
    patterns = [
        () if is_comment(cells) else tuple(i for i, cell in enumerate(cells) if is_number(cell))
        for _, cells in records
    ]
    if not any(patterns):
        raise ValueError("no points: the file holds no numbers")
    counts = Counter(filter(None, patterns))
    numeric = max(counts, key=lambda pattern: counts[pattern] * len(pattern))
    solid = next(i for i, pattern in enumerate(patterns) if set(numeric) <= set(pattern))
    first = next(i for i, pattern in enumerate(patterns) if pattern)
    if _numbers_the_columns(records[first], records[first + 1 :]):
        return Layout([row for row, _ in records[:first]], records[first].cells, first + 1)

    example = records[solid].cells
    for i in reversed(range(solid)):
        if header := _as_header(records[i].cells, example, numeric):
            return Layout([row for row, _ in records[:i]], header, i + 1)
    start = next(i for i, (_, cells) in enumerate(records) if i == solid or _may_be_data(cells))
    return Layout([row for row, _ in records[:start]], None, start)


def _may_be_data(cells: Sequence[str]) -> bool:
    if is_comment(cells):
        return False
    return all(map(is_missing, cells)) or any(map(is_number, cells))


def _as_header(cells: list[str], example: list[str], numeric: Sequence[int]) -> list[str] | None:
    """The cells as names for the columns of the example row, if they can be that."""
    if cells[0] == "#" and len(cells) > len(example):  # numpy.savetxt, split at blanks
        cells = cells[1:]
    elif cells[0] != "#":
        cells = [cells[0].removeprefix("#").strip(), *cells[1:]]
    names = [cells[i] for i in numeric if i < len(cells)]
    if any(map(is_number, names)) or all(map(is_missing, names)) or sum(map(bool, cells)) < 2:
        return None
    lacking = filled_width(example) - len(cells)
    if lacking == 1 and (is_integer(example[0]) or not is_number(example[0])):
        return ["", *cells]  # R leaves the column of row names without a heading
    # Unquoted decimal commas cut every number in two. Calling their header a title would hide it.
    cut_in_two = all(is_integer(example[i]) for i in numeric) and " " not in "".join(cells)
    return cells if lacking <= 0 or cut_in_two else None


def _numbers_the_columns(first: Record, rest: Sequence[Record]) -> bool:
    """Whether the first row of numbers is a header 0, 1, 2, ..., as pandas writes by default."""
    places = [i for i, cell in enumerate(first.cells) if is_number(cell)]
    written = [first.cells[i] for i in places]
    runs = [[str(start + i) for i in range(len(places))] for start in (0, 1)]
    if len(places) < 2 or not rest or written not in runs:
        return False
    if not first.cells[0] and rest[0].cells[0]:  # an index column without a heading
        return True
    if any(is_integer(cells[i]) for _, cells in rest for i in places if i < len(cells)):
        return False
    if written == runs[0] and len(places) > 2:
        return True
    raise ValueError(
        f"row {first.row} ({', '.join(written[:4])}) could be a point or the columns' numbers; "
        "write a point with decimals (1.0), or give the columns names"
    )
