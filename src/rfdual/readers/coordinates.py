"""Which columns of a table are coordinates."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rfdual.readers.cells import is_missing
from rfdual.readers.rounding import has_unit_length
from rfdual.readers.table import Table, as_ranges

_BOOKKEEPING = re.compile(
    r"(.*[ _.-])?(id|idx|index|label|class|target|name)s?|unnamed: ?\d+|#|(no|nr|num)\.?|number"
    r"|row|key|cluster|group|category|split|fold|sample|point|timestamp|date",
    re.IGNORECASE,
)
_MEASUREMENTS = {"weight", "time", "year"}  # may be inputs, but not parts of a unit vector


def named_columns(table: Table, choice: str) -> list[int]:
    """The columns that ``choice`` lists: headings, numbers from 1, and ranges such as ``2-11``."""
    header, width = list(table.header or ()), table.values.shape[1]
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
                f"{word!r} names no single column or range; the file has columns 1-{width} and "
                + (f"the headings {shown}" if header else "no header")
            )
    if twice := [column for column, count in Counter(chosen).items() if count > 1]:
        raise ValueError(f"{table.column_label(twice[0])} is chosen twice")
    return chosen


def plain_columns(table: Table, taken: list[int], on_sphere: bool) -> list[int]:
    """The columns not ``taken``, less those that are plainly no coordinates, each with a note."""
    kept = []
    for column, no_number in enumerate(np.isnan(table.values).T):
        name, cells = table.name(column), table.cells[column] if table.cells else ()
        if column in taken or (cells and not name and not any(cells)):
            continue  # a margin, or a delimiter at the end of every row
        words = no_number.all() or (column == 0 and not table.header and no_number.mean() > 0.5)
        if _BOOKKEEPING.fullmatch(name) or (on_sphere and name.lower() in _MEASUREMENTS):
            reason = "by its heading it is no coordinate"
        elif words and not all(map(is_missing, cells)) and not _has_relatives(table, column):
            reason = "it holds text"
        elif table.header and column == 0 and not name:
            reason = "a first column without a heading is an index"
        else:
            kept.append(column)
            continue
        table.notes.append(f"left out {table.column_label(column)}: {reason}")
    return kept


def refuse_doubtful(table: Table, columns: Sequence[int], option: str, on_sphere: bool) -> None:
    """Refuse a column that may be an id or a label: a fit or a rescaling would hide the mistake."""
    values = table.values[:, columns]
    whole = (values == np.round(values)).all(axis=0)
    family = [column for column in columns if _has_relatives(table, column)]
    most = len(columns) / 2 if on_sphere else max(len(columns) - 2, 1)
    doubts: dict[int, str] = {}
    for place, column in enumerate(columns):
        # A column between two coordinates is seldom anything else, and each test is a full pass.
        at_edge = on_sphere and place in (0, len(columns) - 1) and len(columns) > 2
        steps = np.diff(values[:, place])
        counts = (len(steps) > 1 and (steps == 1).all()) or (len(steps) > 8 and (steps > 0).all())
        odd = whole[place] and values[:, place].any() and len(values) > 2 and not whole.all()
        if at_edge and has_unit_length(np.delete(values, place, axis=1), table.precision).all():
            doubts[column] = "the rows have length 1 without it"
        elif whole[place] and counts and len(columns) > 1:
            doubts[column] = "it counts the rows"
        elif odd and (on_sphere or not table.header):
            doubts[column] = "it holds whole numbers, and other columns do not"
        elif len(family) > most and column not in family:
            doubts[column] = f"its heading is unlike {table.name(family[0])!r}"
    for column, reason in doubts.items():
        others = as_ranges([c for c in columns if c not in doubts])
        doubt = f"{table.column_label(column)} may be an id or a label, not a coordinate: {reason}"
        without = f"{option} {others} to leave it out, or " if others else ""
        keep = f"{option} {as_ranges(columns)}{' --normalize' * on_sphere} to keep it"
        if on_sphere or "counts" in reason:
            raise ValueError(f"{doubt}. Pass {without}{keep}")
        table.notes.append(f"{doubt}. It is kept, unless {option} leaves it out")


def _has_relatives(table: Table, column: int) -> bool:
    """Whether the heading is one of a numbered family, such as x1, x2, x3, that holds numbers."""
    stem = table.name(column).rstrip("0123456789")
    return stem != table.name(column) and any(
        other != column and not np.isnan(table.values[:, other]).all()
        for other, heading in enumerate(table.header or ())
        if heading != stem == heading.rstrip("0123456789")
    )
