"""From the bytes of a text table to its records: lines, delimiter, quotes."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import digits
from typing import NamedTuple

from charset_normalizer import from_path

from rfdual.readers.cells import is_number, number_places

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# In order of preference: a file with semicolons may hold commas too, but seldom the reverse.
_DELIMITERS = "\t;|, "
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")

Line = tuple[int, str]  # its row in the file, from 1, and its text


class Record(NamedTuple):
    row: int  # the line on which it starts
    cells: list[str]
    last_row: int


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank, whatever their encoding and their ends."""
    readings = map(str, from_path(path, cp_isolation=_ENCODINGS, threshold=math.inf))
    # The library ranks readings by their likeness to prose, and a table is mostly digits.
    text = max(readings, key=lambda s: sum(map(s.count, digits)) / (len(s) + 1), default="")
    lines = re.split(r"\r\n?|\n", _INVISIBLE.sub("", text))
    return [(row, line) for row, line in enumerate(lines, 1) if line.strip()]


def find_delimiter(lines: Sequence[Line]) -> str:
    """The delimiter under which most of the sample's characters belong to numbers."""

    def score(delimiter: str) -> int:
        rows = [r.cells for r in split_records(lines, delimiter) if len(r.cells) > 1]
        return sum(len(cell) for cells in rows for cell in cells if is_number(cell))

    scores = {mark: score(mark) for mark in _DELIMITERS if any(mark in text for _, text in lines)}
    if scores.get("\t"):
        scores.pop(" ", None)  # splitting at blanks would lose empty cells and cut labels
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def split_records(lines: Sequence[Line], delimiter: str) -> Iterator[Record]:
    """The records that are not empty, with their cells stripped. A blank splits at any run."""

    def text(index: int) -> str:
        return " ".join(lines[index][1].split()) if delimiter == " " else lines[index][1]

    def is_whole_row(index: int) -> bool:
        """Whether the next line has numbers wherever this one has, so does not continue it."""
        pair = (text(min(i, len(lines) - 1)).split(delimiter) for i in (index, index + 1))
        here, below = (number_places([cell.strip() for cell in cells]) for cells in pair)
        return bool(here) and set(here) <= set(below)

    start = 0
    while start < len(lines):
        row, line = lines[start]
        written, span = text(start).split(delimiter), 1
        # In a list of words, a lone quote is part of a word.
        if '"' in line and not (line.count('"') % 2 and is_whole_row(start)):
            rest = map(text, range(start, len(lines)))
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
            try:
                written, span = next(reader), reader.line_num
            except csv.Error as error:
                raise ValueError(f"row {row}: {error}; is a quote left open?") from None
        start += span
        if any(cells := [cell.strip() for cell in written]):
            yield Record(row, cells, lines[start - 1][0])
