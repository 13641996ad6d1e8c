"""Finds the table in a workbook, a CSV file, or a relative with tabs, semicolons or blanks."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from rfdual.limits import require_memory
from rfdual.readers.cells import is_missing, is_number, number_places, to_numbers
from rfdual.readers.headers import find_header
from rfdual.readers.records import Line, Record, filled_width, find_delimiter, split_records
from rfdual.readers.table import Layout, Table, TooManyRowsError, skip_note

_SAMPLE = 100  # lines that decide the delimiter and the header
_INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f]|\x1a\s*\Z")  # the last ends a DOS file
_NO_ROWS = "no points: there is nothing below the header, or in the rows to use"
_BY_HAND = "Check --delimiter and --decimal, or pass --header none with --rows and --columns"


def read_delimited(path: Path, layout: Layout, max_rows: int | None = None) -> Table:
    """The table in a text file or a workbook. Rows far past ``max_rows`` are counted, not split."""
    require_memory(20 * path.stat().st_size, "reading it as text, not as .npy,")
    lines, layout = (_sheet_lines if path.suffix.lower() == ".xlsx" else _text_lines)(path, layout)
    top = min((span.start for span in layout.rows), default=(layout.header or 0) + 1)
    above = [(n, text) for n, text in lines if (n == layout.header if layout.header else n < top)]
    lines = [(n, text) for n, text in lines if n >= top and n != layout.header and layout.uses(n)]
    delimiter = layout.delimiter or find_delimiter(above[-1:] + lines[:_SAMPLE], layout)
    layout = replace(layout, delimiter=delimiter)
    most = len(lines) if max_rows is None else 2 * max_rows + 2 * _SAMPLE
    records, unread = split_records(lines[:most], delimiter), len(lines[most:])
    del lines  # frees their memory for the numbers

    spans = [(r.row, n) for r in records if (n := "".join(r.cells).count("\n"))][:10]
    notes = [f"read rows {row}-{row + n} as one: a quoted cell spans them" for row, n in spans]
    if len(records) > 1 and _gives_counts(records[0].cells, records[1].cells):
        count = records.pop(0).cells[0]
        notes.append(
            f"skipped word2vec's line of counts: {count} rows stated, {len(records)} found"
        )
    sample, numeric = records[:_SAMPLE], _numeric_columns(records[:_SAMPLE], layout)
    header, names = find_header(split_records(above, delimiter), sample, numeric, layout)
    body, skipped = _sort_records(records, header, numeric, layout)
    notes += [skip_note(rows, kind) for kind, rows in skipped.items()]
    if max_rows is not None and (len(body) > max_rows or unread):
        raise TooManyRowsError(len(body) + unread, max_rows)

    width = _width(body, names, layout.skip_incomplete)
    columns = list(zip_longest(*(record.cells for record in body), fillvalue=""))[:width]
    numbers = (to_numbers(column, layout.decimal) for column in columns)
    values = np.fromiter(numbers, (float, (len(body),)), len(columns)).T
    layout = replace(layout, header=header.row if header else 0)
    return Table(values, [r.row for r in body], layout, names[:width], columns, notes=notes)


def _text_lines(path: Path, layout: Layout) -> tuple[list[Line], Layout]:
    """The lines that are not blank, and the layout with their encoding."""
    if layout.encoding:
        text = path.read_bytes().decode(layout.encoding)
    else:
        read = UnicodeDammit(path.read_bytes() or b"\n", user_encodings=["utf-8", "windows-1252"])
        text, layout = read.unicode_markup or "", replace(layout, encoding=read.original_encoding)
    lines = list(enumerate(re.split(r"\r\n?|\n", _INVISIBLE.sub("", text)), 1))
    if damaged := next((row for row, line in lines if "\0" in line), None):
        raise ValueError(
            f"row {damaged} holds NUL bytes: the file is damaged, or needs --encoding utf-16-le or "
            "utf-16-be, or is not a text file. Save other formats as CSV, .xlsx or .npy"
        )
    return [(row, line) for row, line in lines if line.strip()], layout


def _sheet_lines(path: Path, layout: Layout) -> tuple[list[Line], Layout]:
    """The first sheet of a workbook, as the lines of a CSV file."""

    def written(cell: object) -> str:
        mark = (layout.decimal or ".") if isinstance(cell, float) else "."
        return " ".join(str(cell).replace(".", mark).splitlines())

    try:
        sheet = pd.read_excel(path, header=None, dtype=object, na_filter=False, engine="openpyxl")
    except Exception as error:  # of many kinds, from the archive and from its XML
        raise ValueError(f"not a readable .xlsx workbook ({error})") from None
    lines = sheet.map(written).to_csv(header=False, index=False).splitlines()
    return list(enumerate(lines, 1)), replace(layout, delimiter=",", encoding="xlsx")


def _sort_records(
    records: list[Record], header: Record | None, numeric: tuple[int, ...], layout: Layout
) -> tuple[list[Record], dict[str, list[int]]]:
    """The records of data, and the other rows by what they are."""
    body: list[Record] = []
    skipped: dict[str, list[int]] = defaultdict(list)
    sample = [record.cells for record in records[:_SAMPLE] if record != header]
    for record in (r for r in records if not header or r.row != header.row):
        if header and record.row < header.row and not layout.header:
            skipped["a title"] = list(range(records[0].row, record.row + 1))
        elif header and record.cells == header.cells:  # of files that were joined end to end
            skipped["a repeated header"].append(record.row)
        elif record.is_comment(numeric):
            skipped["a comment"].append(record.row)
        elif body or _may_be_data(record.cells, header, numeric, layout, sample):
            body.append(record)
        else:
            skipped["units or a remark" if header else "a title"].append(record.row)
    while len(body) > 1 and numeric and _is_footnote(body[-1].cells):
        skipped["a footnote"].insert(0, body.pop().row)
    if not body:
        raise ValueError(_NO_ROWS)
    return body, skipped


def _gives_counts(first: list[str], second: list[str]) -> bool:
    """Whether the first row is ``n d``, and the second a word with d numbers."""
    counts = first[0].isdecimal() and first[1:] == [str(len(second) - 1)]
    return counts and len(second) > 2 and not is_number(second[0])


def _may_be_data(
    cells: list[str], header: Record | None, numeric: tuple[int, ...], layout: Layout, sample: list
) -> bool:
    """A damaged first row of data must be refused, not skipped as a title or as units."""
    if header and not "".join(cells).strip("-–—"):
        return False  # the units of quantities that have none
    if any(map(is_number, cells)):
        return True
    columns = zip(cells, zip_longest(*sample), strict=False)
    has_category = any(column.count(cell) > 1 for cell, column in columns if not is_missing(cell))
    has_date = any(re.match(r"\d+[-/.]\d+[-/.]\d", cell) for cell in cells)
    if header and (has_category or has_date or len(cells) == 1 < len(header.cells)):
        return True
    values = [cell for place, cell in enumerate(cells) if place in numeric or not header]
    return all(is_missing(cell, layout.missing) for cell in values)


def _numeric_columns(sample: list[Record], layout: Layout) -> tuple[int, ...]:
    """The places at which a usual row holds numbers. Below a known header, there may be none."""
    known = [i for i, record in enumerate(sample) if layout.is_header(record.cells)]
    rows = sample[known[0] + 1 :] if known else sample
    counts = Counter(number_places(r.cells) for r in rows if not r.is_comment())
    if not counts or (not any(counts) and len(sample) == 1):
        raise ValueError(_NO_ROWS)
    return max(counts, key=lambda places: counts[places] * (len(places) or 0.6 * bool(known)))


def _is_footnote(cells: list[str]) -> bool:
    """One cell of words. A row cut short starts with a number or is a single word."""
    return filled_width(cells) == 1 and " " in cells[0] and not is_number(cells[0].split()[0])


def _width(body: list[Record], names: list[str], skip_incomplete: bool) -> int:
    """The number of columns. A row may lack cells at its end only where others hold text."""
    rows = [record.cells for record in body]
    usual = Counter(map(filled_width, rows)).most_common(1)[0][0]
    full = next(cells for cells in rows if filled_width(cells) == usual)
    if not names:  # empty cells at the end of most rows are still cells
        width = max(usual, min(min(map(len, rows)), max(map(filled_width, rows))))
    elif (width := max(min(usual, len(names)), filled_width(names))) > max(map(len, rows)):
        raise ValueError(f"the header has {width} names, and no row has as many cells. {_BY_HAND}")
    for row, cells, *_ in body:
        lost_number = any(is_number(cell) or is_missing(cell) for cell in full[len(cells) : usual])
        if lost_number and skip_incomplete:
            cells.clear()  # nothing shows which cell is lost, so none can be trusted
        elif lost_number or filled_width(cells) > width:
            source = "the header has" if names else "the other rows have"
            remedy = "Pass --rows or --skip-incomplete" if lost_number else _BY_HAND
            raise ValueError(f"row {row} has {len(cells)} cell(s) where {source} {width}. {remedy}")
    return width
