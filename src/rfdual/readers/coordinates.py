"""Which columns of a table are inputs. A heading alone never decides; the values must agree."""

import re
from collections import Counter
from typing import Literal

import numpy as np

from rfdual.readers.rounding import has_unit_length
from rfdual.readers.table import Table, as_ranges
from rfdual.readers.text_columns import has_words, reading

Use = Literal["coordinates", "numbers", "mixed"]
"""The points of certify and design, the inputs of worst-case bars, or of calibrated intervals."""

_SUBJECT = "(sample|subject|patient|participant|person|animal|specimen|batch)[ _.-]?"
_NUMBER = r"(no|nr|num|number)\.?"
_KEY = rf"(.*[ _.-]|row|{_SUBJECT})?(id|name)s?|.*(?-i:[a-z]I[Dd])|{_SUBJECT}{_NUMBER}"
_ID = rf"{_KEY}|#|idx|index|unnamed: ?\d+"
# The further headings could also be those of a measurement, as are uv_index and NO.
ID_HEADING = re.compile(rf"{_ID}|{_SUBJECT}|{_NUMBER}|.*[ _.-](idx|index)|row|key|point", re.I)
_MANY_SUBJECTS = 10
_LABELS = {"label", "class", "target", "cluster"}
_COUNTS, _LIKE_ID = "it counts the rows", "it has whole numbers under an id's heading"
_TIMES = {"time", "day", "week", "month", "year"}


def named_columns(table: Table, choice: str) -> list[int]:
    """The columns that ``choice`` lists: headings, numbers from 1, and ranges such as ``2-11``."""
    header, width = [name for name in table.header if name], table.values.shape[1]
    words = [choice] if choice in header else [word.strip() for word in choice.split(",")]
    # Headings can be numbers themselves: those count as headings only if every word is one.
    by_heading = all(word in header for word in words)

    def position(word: str) -> int | None:
        if word.isdecimal() and not by_heading:
            return int(word) - 1 if 1 <= int(word) <= width else None
        return table.find(word)

    chosen: list[int] = []
    for word in words:
        splits = [(word[: m.start()], word[m.end() :]) for m in re.finditer("[-:]", word)]
        for ends in [(word, word), *splits]:
            first, last = (position(end.strip()) for end in ends)
            if first is not None and last is not None and first <= last:
                chosen += range(first, last + 1)
                break
        else:
            shown = ", ".join(header if len(header) <= 12 else [*header[:8], "...", *header[-2:]])
            raise ValueError(
                f"{word!r} does not match exactly one column; the file has columns 1-{width} and "
                f"{f'the headings {shown}' if header else 'no header'} (see --header, --encoding)"
            )
    if twice := [column for column, count in Counter(chosen).items() if count > 1]:
        raise ValueError(f"{table.column_label(twice[0])} is chosen twice")
    return chosen


def plain_columns(
    table: Table, taken: list[int], use: Use, on_sphere: bool, normalize: bool
) -> list[int]:
    """The columns not ``taken``, less those that are plainly no inputs, each with a note."""
    kept, no_number = [], np.isnan(table.values)
    stems = {_stem(table, c) for c in np.flatnonzero(~no_number.all(axis=0)).tolist()} - {None}
    for column, share in enumerate(no_number.mean(axis=0)):
        name, cells = table.name(column), table.cells[column] if table.cells else ()
        if column in taken or (cells and not name and not any(cells)):
            continue  # a margin, or a delimiter at the end of every row
        label, text = table.column_label(column), has_words(table, column)
        words = text if share == 1 else column == 0 and not table.header and share > 0.5
        if _identifies_rows(table, column, use, on_sphere and not normalize):
            reason = "it is an id or an index"
        elif use == "coordinates" and name.lower() in _LABELS and table.is_whole(column):
            reason = "it holds class labels"
        elif use == "mixed" and text and _is_distinct(table, column) and not reading(table, column):
            reason = "its text differs in every row, so it cannot be a category"
        elif use != "mixed" and words and _stem(table, column) not in stems:
            reason = "it holds text"
            if not on_sphere and _may_be_measured(table, column):
                raise ValueError(
                    f"{label} holds dates or numbers with a unit, which only calibrated intervals "
                    "take. Write it as plain numbers, or leave it out with --columns"
                )
        else:
            kept.append(column)
            continue
        table.notes.append(f"left out {label}: {reason}")
    return kept


def _identifies_rows(table: Table, column: int, use: Use, unit_rows: bool) -> bool:
    """A lost coordinate would make a bound false, unless the lengths of unit rows show the loss."""
    if has_words(table, column):  # dates often stand where an index does
        headed = names_subjects(table, column)
    elif ID_HEADING.fullmatch(table.name(column)) and not _is_id(table, column):
        consecutive = np.ptp(table.values[:, column]) == len(table.rows) - 1
        headed = unit_rows or (use == "mixed" and (consecutive or names_subjects(table, column)))
    else:
        headed = _is_id(table, column)
    return headed and table.is_whole(column) and _is_distinct(table, column)


def names_subjects(table: Table, column: int) -> bool:
    """Whether the column has the heading of an id or a subject, and holds no fractions."""
    headed = re.fullmatch(f"{_KEY}|{_SUBJECT}", table.name(column), re.I)
    return bool(headed) and table.is_whole(column)


def subject_column(table: Table, queries: Table) -> int | None:
    """The column that says which rows belong to one subject, such as a patient.

    Its names repeat, and two of three signs tell it from a category: its heading, many small
    groups, and queries that are mostly of other subjects.
    """
    ranks = {}
    for column, cells in enumerate(table.cells):
        headed = names_subjects(table, column)
        if not (headed or (has_words(table, column) and not _may_be_measured(table, column))):
            continue
        sizes = Counter(cells)
        many = len(sizes) >= _MANY_SUBJECTS and max(sizes.values()) <= len(cells) / 4
        place = queries.find(table.name(column)) if table.header else column
        asked = queries.cells[place] if place is not None and place < len(queries.cells) else ()
        new = 2 * sum(cell in sizes for cell in asked) <= len(asked)
        if 1 < len(sizes) < len(cells) and headed + many + new >= 2:
            ranks[column] = (headed + many + new, -len(sizes))  # of nested groups, the larger
    return max(ranks, key=ranks.__getitem__, default=None)


def refuse_doubtful(
    table: Table, columns: list[int], taken: list[int], use: Use, on_sphere: bool
) -> None:
    """Refuse a column that may be an id or a label: a fit or a rescaling would hide the mistake."""
    values = table.values[:, columns]
    if has_unit_length(values, table.precision).all():
        return
    whole = (values == np.round(values)).all(axis=0)
    stems = Counter(_stem(table, column) for column in columns)
    family = [c for c in columns if _stem(table, c) is not None and stems[_stem(table, c)] > 1]
    outputs = {_stem(table, column) for column in taken} - {None} if len(stems) > 1 else set()
    most = len(columns) / 2 if on_sphere else max(len(columns) - 2, 1)
    doubts: dict[int, str] = {}
    for place, column in enumerate(columns):
        # A column between two coordinates is seldom anything else, and each test is a full pass.
        at_edge = on_sphere and place in (0, len(columns) - 1) and len(columns) > 2
        may_number = whole[place] and len(columns) > 1
        like_id = ID_HEADING.fullmatch(table.name(column)) and _is_distinct(table, column)
        odd = whole[place] and values[:, place].any() and len(values) > 2 and not whole.all()
        if at_edge and has_unit_length(np.delete(values, place, axis=1), table.precision).all():
            doubts[column] = "the rows have length 1 without it"
        elif may_number and _counts_rows(table, column):
            doubts[column] = _COUNTS
        elif may_number and use != "mixed" and (like_id or _is_id(table, column)):
            doubts[column] = _LIKE_ID
        elif odd and (on_sphere or not table.header):
            doubts[column] = "it holds whole numbers, and other columns do not"
        elif len(family) > most and column not in family:
            doubts[column] = f"its heading is unlike {table.name(family[0])!r}"
        elif _stem(table, column) in outputs:
            doubts[column] = "its heading is like the target's"
    for column, reason in doubts.items():
        others = as_ranges([c for c in columns if c not in doubts])
        doubt = f"{table.column_label(column)} may be an id or a label, not a coordinate: {reason}"
        without = f"--columns {others} to leave it out, or " if others else ""
        keep = f"--columns {as_ranges(columns)}{' --normalize' * on_sphere} to keep it"
        if on_sphere or reason in (_COUNTS, _LIKE_ID):
            raise ValueError(f"{doubt}. Pass {without}{keep}")
        table.notes.append(f"{doubt}. It is kept; use --columns to leave it out")


def _counts_rows(table: Table, column: int) -> bool:
    """Whether whole numbers rise as an id does. Even steps other than 1 are a sweep."""
    values, name = table.values[:, column], table.name(column)
    steps = np.diff(values)
    if len(steps) < 2:  # two rows show a counter only in its usual place and form
        return column == 0 and values.tolist() in ([0, 1], [1, 2]) and not re.search(r"\w", name)
    if name:
        return bool(values[0] in (0, 1) and (steps == 1).all()) and name.lower() not in _TIMES
    return bool((steps == 1).all() or (len(steps) > 8 and 0 < steps.min() < steps.max()))


def _may_be_measured(table: Table, column: int) -> bool:
    try:
        return any(map(str.isdigit, "".join(table.cells[column]))) and bool(reading(table, column))
    except ValueError:  # mostly dates or quantities, but damaged
        return True


def _is_id(table: Table, column: int) -> bool:
    """Whether its heading is surely an id's. pandas and R give their index none."""
    unnamed_first = bool(table.header) and column == 0 and not table.name(column)
    return unnamed_first or re.fullmatch(_ID, table.name(column), re.I) is not None


def _is_distinct(table: Table, column: int) -> bool:
    cells = list(filter(None, table.cells[column])) if table.cells else table.values[:, column]
    return len(set(cells)) == len(cells)


def _stem(table: Table, column: int) -> str | None:
    """The x of a numbered heading such as x1."""
    stem = table.name(column).rstrip("0123456789")
    return stem if stem != table.name(column) else None
