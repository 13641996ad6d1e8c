"""Which row of a text table is its header, and how its words line up with the columns."""

import re
from itertools import dropwhile

import numpy as np

from rfdual.readers.cells import is_integer, is_missing, is_number, number_places, to_numbers
from rfdual.readers.coordinates import ID_HEADING
from rfdual.readers.records import Record, filled_width
from rfdual.readers.table import Layout

_UNIT = re.compile(r"[\[(].*|.*[%°µ/].*|deg.?|[kmcn]?(m|g|s|[lL]|Pa|V|A|N|Hz|bar|mol)|K|h|min|-")


def find_header(
    above: list[Record], sample: list[Record], numeric: tuple[int, ...], layout: Layout
) -> tuple[Record | None, list[str]]:
    """The header, among the records ``above`` the rows to use or in their sample, and its names."""
    rows = [r for r in sample if not r.is_comment(numeric)]
    numbered = [r for r in rows if any(map(is_number, r.cells))]
    data = list(dropwhile(lambda r: not set(numeric) <= set(number_places(r.cells)), numbered))
    header: Record | None
    if layout.header is None and not numeric:  # as in queries that are all dates or categories
        header = max(above + sample, key=lambda record: layout.known(record.cells))
        if not layout.known(header.cells):
            raise ValueError(
                "no points: the first rows hold no numbers and no expected heading. Check "
                "--header, --rows, --delimiter and --encoding; only the first sheet is read"
            )
    elif layout.header is None:
        header = _header_of_words(above + sample[: sample.index(data[0])], data, numeric, layout)
        if not header and _is_header_of_numbers(numbered[0], numbered[1:], layout):
            header, *data = numbered
    elif layout.header and not above:
        raise ValueError(f"--header is {layout.header}, and that row is empty")
    else:
        header = above[0] if layout.header else None
    return header, _names(header, data or rows[-1:], layout) if header else []


def _header_of_words(
    above: list[Record], data: list[Record], numeric: tuple[int, ...], layout: Layout
) -> Record | None:
    """The last record ``above`` the data that can name their columns, unless it holds units."""
    example, size = data[0].cells, len(data[0].cells)
    listed = [record.cells[0] for record in above[-size - 1 :]]
    if size > 1 and len(listed) > size and number_places(listed) == (0,) and listed[0] == str(size):
        return above[-1]._replace(cells=listed[1:])  # GSLIB: a count, then a name on each line
    worded = [r for r in above if any(map(str.isalnum, "".join(r.cells)))]
    names = {record.row: _names(record, data, layout) for record in worded}

    def fits(record: Record) -> bool:
        words = names[record.row]
        over_numbers = [words[i] for i in numeric if i < len(words)]
        is_title = sum(map(bool, words)) < min(2, size - (not record.cells[0]))
        if is_title or any(map(is_number, over_numbers)) or all(map(is_missing, over_numbers)):
            return False
        lacking = filled_width(example) - len(words)
        if record.is_comment() or len(words) < len(record.cells):
            # Inside a long comment, some sentence has as many words as there are columns.
            asked = bool(layout.headings) and layout.headings <= set(words)
            at_an_end = record in (worded[0], *worded[-2:])
            return lacking <= 0 and len(words) <= size and (asked or at_an_end)
        # A header over rows with a stray cell or with cut decimals is refused, not skipped.
        stray = lacking == 1 and (is_integer(example[0]) or not is_number(example[0]))
        cut = layout.delimiter == "," and all(is_integer(example[i]) for i in numeric)
        return lacking <= 0 or stray or (cut and " " not in "".join(words))

    if not (fitting := list(filter(fits, worded))):
        return None
    last, words = fitting[-1], names[fitting[-1].row]
    fitting = [record for record in fitting if len(names[record.row]) == len(words)]
    before = worded[max(worded.index(last) - 1, 0)]
    is_units = sum(bool(_UNIT.fullmatch(word)) for word in words) > sum(map(bool, words)) / 2
    likely = before if is_units and before in fitting else last
    return max([likely, *reversed(fitting)], key=lambda record: layout.known(names[record.row]))


def _names(header: Record, data: list[Record], layout: Layout) -> list[str]:
    """The header's words, without a comment mark, each in the place of its column."""
    words, example = [cell.rstrip(",;") for cell in header.cells], data[0].cells
    comment = header.is_comment()
    spare = filled_width(words) > (filled_width(example) if comment else len(example))
    is_mark = re.fullmatch(r"\W+", words[0])
    if (is_mark and (spare or layout.delimiter == " ")) or (spare and words[0].endswith(":")):
        words, comment = words[1:], True
    elif comment:
        words[0] = words[0].lstrip("#/ ") or "#"
    if len(words) == filled_width(example) - 1 and _has_row_names(data, layout, comment):
        return ["", *words]
    return words


def _has_row_names(data: list[Record], layout: Layout, below_comment: bool) -> bool:
    """Whether the first column is R's names of the rows, which have no heading."""
    firsts = [record.cells[0] for record in data]
    text, counts = not is_number(firsts[0]), _counts(firsts)
    if layout.delimiter == "," and not data[0].quoted:  # a decimal comma adds a cell too
        return (text or (counts and len(data) > 2)) and any("." in "".join(r.cells) for r in data)
    distinct = is_integer(firsts[0]) and len(set(firsts)) == len(data)
    return text or counts or (distinct and not below_comment)  # there, they may be years


def _is_header_of_numbers(first: Record, rest: list[Record], layout: Layout) -> bool:
    """Whether the first row with numbers holds headings, such as wavelengths or pandas' 0, 1, 2."""
    places = number_places(first.cells)
    below = [[r.cells[i] for i in places] for r in rest if len(r.cells) > places[-1]]
    if not below or (layout.headings and layout.headings <= set(first.cells)):
        return bool(below)
    written = [first.cells[i] for i in places]
    numbers, values = to_numbers(written), np.array([to_numbers(cells) for cells in below])
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    # Headings stand in order, and apart from their columns: far from them, or alone whole.
    ordered = abs(np.sign(np.diff(numbers)).sum()) == len(places) - 1
    far = len(below) > 1 and (abs(numbers - low) > 10 * (high - low) + abs(low)).all()
    whole = all(map(is_integer, written)) and not any(is_integer(c) for r in below for c in r)
    counts = len(places) > 1 and _counts(written)
    corner = not first.cells[0] and bool(rest[0].cells[0])  # above an index without a heading
    worded = any(
        ID_HEADING.fullmatch(cell) or (re.fullmatch(r"\D+", cell) and is_number(under))
        for cell, under in zip(first.cells, rest[0].cells, strict=False)
        if not is_missing(cell)
    )
    from_pandas = counts and (corner or (whole and written[:3] == ["0", "1", "2"]))
    if from_pandas or (ordered and (far or whole) and (worded or corner)):
        return True
    if (counts and whole) or (ordered and far and len(places) > 2):
        raise ValueError(
            f"row {first.row} ({', '.join(written[:4])}) could be a point or the columns' "
            f"headings; pass --header {first.row} or --header none"
        )
    return False


def _counts(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return cells[0] in ("0", "1") and all(c == str(i) for i, c in enumerate(cells, int(cells[0])))
