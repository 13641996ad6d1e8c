"""CSV files, and their relatives with tabs, semicolons or blanks, as tables."""

from collections import Counter
from itertools import chain, islice
from pathlib import Path

import numpy as np

from rfdual.readers.cells import is_missing, is_number, to_numbers
from rfdual.readers.layout import filled_width, find_layout, is_comment
from rfdual.readers.records import Record, decode_lines, find_delimiter, split_records
from rfdual.readers.table import Table, TooManyRowsError

_SAMPLE = 100  # lines that decide the delimiter and the layout


def read_delimited(path: Path, max_rows: int | None = None) -> Table:
    """The table in a text file. Rows past ``max_rows`` are counted, not kept."""
    with open(path, "rb") as stream:
        lines = decode_lines(stream)
        head = list(islice(lines, _SAMPLE))
        records = split_records(chain(head, lines), find_delimiter(head))
        sample = list(islice(records, _SAMPLE))
        title, header, start = find_layout(sample)
        # Files that were joined end to end repeat their header.
        data = (
            record
            for record in chain(sample[start:], records)
            if not is_comment(record.cells) and record.cells != header
        )
        body = list(islice(data, None if max_rows is None else max_rows + _SAMPLE))
        unread = sum(1 for line in lines if not line.isspace())

    notes = [f"skipped {_rows(title)} as a title"] if title else []
    footer: list[int] = []
    while len(body) > 1 and _is_remark(body[-1].cells):
        footer.insert(0, body.pop().row)
    if footer:
        notes.append(f"skipped {_rows(footer)} as a footnote")
    if max_rows is not None and len(body) + unread > max_rows:
        raise TooManyRowsError(len(body) + unread, max_rows)
    if header and any(map(is_number, header)):
        notes.append(f"took row {sample[start - 1].row}, which numbers the columns, as the header")

    width = _width(body, header)
    columns = list(zip(*(_padded(cells, width) for _, cells in body), strict=True))
    return Table(
        values=np.column_stack([to_numbers(column) for column in columns]),
        rows=[row for row, _ in body],
        header=_padded(header, width) if header else None,
        cells=columns,
        notes=notes,
    )


def _is_remark(cells: list[str]) -> bool:
    """One cell of words. A row cut short starts with a number or is a single word."""
    return filled_width(cells) == 1 and " " in cells[0] and not is_number(cells[0].split()[0])


def _width(body: list[Record], header: list[str] | None) -> int:
    """The number of columns. A row may lack cells at its end only where no other fills them."""
    if not body:
        raise ValueError("no points: there is nothing below the header")
    usual = Counter(filled_width(cells) for _, cells in body).most_common(1)[0][0]
    width = max(usual, filled_width(header)) if header else usual
    if header and usual > len(header):
        width = len(header)
    elif not header:  # empty cells at the end of most rows are still cells
        width = max(width, min(*(len(c) for _, c in body), max(filled_width(c) for _, c in body)))
    for row, cells in body:
        lost_number = len(cells) < usual and not _lacks_only_text(cells, body, usual)
        if filled_width(cells) > width or lost_number:
            source = "the header has" if header else "the other rows have"
            raise ValueError(f"row {row} has {len(cells)} cell(s) where {source} {width}")
    return width


def _lacks_only_text(cells: list[str], body: list[Record], usual: int) -> bool:
    full = next(other for _, other in body if filled_width(other) == usual)
    return not any(is_number(cell) or is_missing(cell) for cell in full[len(cells) : usual])


def _padded(cells: list[str], width: int) -> list[str]:
    return cells if len(cells) == width else (cells + [""] * width)[:width]


def _rows(rows: list[int]) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {rows[0]} to {rows[-1]}"
