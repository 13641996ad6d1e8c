"""CSV files, and their relatives with tabs, semicolons or blanks, as tables."""

from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from rfdual.limits import require_memory
from rfdual.readers.cells import is_integer, is_missing, is_number, to_numbers
from rfdual.readers.headers import filled_width, find_header, is_comment, numeric_columns
from rfdual.readers.records import Record, find_delimiter, read_lines, split_records
from rfdual.readers.table import Table, TooManyRowsError, as_ranges

_SAMPLE = 100  # lines that decide the delimiter and the layout


def read_delimited(path: Path, max_rows: int | None = None) -> Table:
    """The table in a text file. Rows past ``max_rows`` are counted, not split."""
    require_memory(20 * path.stat().st_size, "reading it as text, not as .npy,")
    lines = read_lines(path)
    split = split_records(lines, find_delimiter(lines[:_SAMPLE]))
    records = list(islice(split, None if max_rows is None else max_rows + 2 * _SAMPLE))
    merged = [r for r in records if r.last_row > r.row]
    notes = [f"read rows {r.row}-{r.last_row} as one: a quoted cell spans them" for r in merged[:3]]
    notes += [f"joined {len(merged) - 3} more such records"] * (len(merged) > 3)
    if _gives_counts([record.cells for record in records[:2]]):
        row, (count, _), _ = records.pop(0)
        notes.append(f"took row {row} as word2vec's counts: {count} rows, of {len(records)} found")
    numeric = numeric_columns([record.cells for record in records[:_SAMPLE]])
    header, start = find_header(records[:_SAMPLE], numeric)
    if header and any(map(is_number, header)):
        notes.append(f"took row {records[start - 1].row}, which numbers the columns, as the header")

    body: list[Record] = []
    skipped = defaultdict(list, {"a title": records[: start - bool(header)]})
    for record in records[start:]:
        if record.cells == header:  # of files that were joined end to end
            skipped["a repeated header"].append(record)
        else:
            (skipped["a comment"] if is_comment(record.cells, numeric) else body).append(record)
    while len(body) > 1 and _is_remark(body[-1].cells):
        skipped["a footnote"].insert(0, body.pop())
    for kind, lost in skipped.items():
        rows = as_ranges([record.row - 1 for record in lost[:20]]) + ",..." * (len(lost) > 20)
        notes += [f"skipped row{'s' * (len(lost) > 1)} {rows} as {kind}"] * bool(lost)
    count_all = len(body) + sum(row > records[-1].last_row for row, _ in lines[len(records) :])
    if max_rows is not None and (len(body) > max_rows or next(split, None)):
        raise TooManyRowsError(count_all, max_rows)

    width = _width(body, header)
    columns = list(zip(*(_padded(record.cells, width) for record in body), strict=True))
    values = np.column_stack([to_numbers(column) for column in columns])
    header = _padded(header, width) if header else None
    return Table(values, [record.row for record in body], header, columns, notes=notes)


def _gives_counts(rows: list[list[str]]) -> bool:
    """Whether the first row is ``n d``, and the second a word with d numbers."""
    if len(rows) < 2 or len(rows[0]) != 2 or not all(map(is_integer, rows[0])):
        return False
    return 2 < len(rows[1]) == int(rows[0][1]) + 1 and not is_number(rows[1][0])


def _is_remark(cells: list[str]) -> bool:
    """One cell of words. A row cut short starts with a number or is a single word."""
    return filled_width(cells) == 1 and " " in cells[0] and not is_number(cells[0].split()[0])


def _width(body: list[Record], header: list[str] | None) -> int:
    """The number of columns. A row may lack cells at its end only where others hold text."""
    rows = [record.cells for record in body]
    if not rows:
        raise ValueError("no points: there is nothing below the header")
    usual = Counter(map(filled_width, rows)).most_common(1)[0][0]
    full = next(cells for cells in rows if filled_width(cells) == usual)
    if not header:  # empty cells at the end of most rows are still cells
        width = max(usual, min(min(map(len, rows)), max(map(filled_width, rows))))
    elif (width := max(min(usual, len(header)), filled_width(header))) > max(map(len, rows)):
        raise ValueError(f"the header has {width} names, and no row has as many cells")
    for row, cells, _ in body:
        lost_number = any(is_number(cell) or is_missing(cell) for cell in full[len(cells) : usual])
        if filled_width(cells) > width or lost_number:
            source = "the header has" if header else "the other rows have"
            raise ValueError(f"row {row} has {len(cells)} cell(s) where {source} {width}")
    return width


def _padded(cells: list[str], width: int) -> list[str]:
    return cells if len(cells) == width else (cells + [""] * width)[:width]
