"""From the bytes of a text table to its records: encoding, delimiter, blank rows."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rfdual.readers.cells import is_number

# In order of preference: a file with semicolons may hold commas too, but seldom the reverse.
_DELIMITERS = "\t;|, "
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")
_FOREIGN = {
    b"PK\x03\x04": "a spreadsheet or a zip archive (.xlsx, .ods, .npz)",
    b"\xd0\xcf\x11\xe0": "an .xls spreadsheet",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "a Parquet file",
    b"\x89HDF": "an HDF5 file",
    b"\x93NUMPY": "a NumPy file whose name lacks .npy",
}


class Record(NamedTuple):
    row: int  # the line on which it ends, from 1
    cells: list[str]


def decode_lines(stream: io.BufferedReader) -> Iterator[str]:
    """Lines of UTF-8, UTF-16, UTF-32 or Windows-1252 text, whatever their line ends."""
    encoding = _encoding(stream.peek(4096)[:4096])
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    with io.TextIOWrapper(stream, encoding, errors) as text:
        for line in text:
            if not line.isascii():
                try:
                    line.encode()
                except UnicodeEncodeError:
                    line = line.encode("utf-8", errors).decode("cp1252", "replace")
            yield line if line.isascii() and "\x1a" not in line else _INVISIBLE.sub("", line)


def _encoding(start: bytes) -> str:
    for magic, kind in _FOREIGN.items():
        if start.startswith(magic):
            raise ValueError(f"this is {kind}; save the points as CSV or as .npy")
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start.count(0) <= len(start) // 100:  # a stray zero in a label does no harm
        return "utf-8"
    # Without a mark, UTF-16 shows as a zero in every other byte.
    for zeros, others, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        if start[zeros::2].count(0) > 0.4 * len(start) and 0 not in start[others::2]:
            return encoding
    raise ValueError("this is not a text file; save the points as CSV or as .npy")


def find_delimiter(lines: list[str]) -> str:
    """The delimiter under which most of the sample's characters belong to numbers."""

    def score(delimiter: str) -> int:
        rows = [cells for _, cells in split_records(lines, delimiter) if len(cells) > 1]
        return sum(len(cell) for cells in rows for cell in cells if is_number(cell))

    scores = {mark: score(mark) for mark in _DELIMITERS if any(mark in line for line in lines)}
    if scores.get("\t"):
        scores.pop(" ", None)  # splitting at blanks would lose empty cells and cut labels
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def split_records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    """The records that are not blank, with their cells stripped. A blank splits at any run."""
    if delimiter == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for written in reader:
            cells = [cell.strip() for cell in written]
            if any(cells) and not cells[0].startswith("```"):  # pasted with its Markdown fence
                yield Record(reader.line_num, cells)
    except csv.Error as error:
        raise ValueError(f"row {reader.line_num}: {error}; is a quote left open?") from None
