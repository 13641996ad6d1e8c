"""Which columns of a table are coordinates."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rfdual.norms import Array
from rfdual.readers.cells import is_missing
from rfdual.readers.rounding import on_sphere
from rfdual.readers.table import Table

_BOOKKEEPING = re.compile(
    r"(.*[ _.-])?(id|idx|index|label|class|target|name)s?|unnamed: ?\d+|#|(no|nr|num)\.?|number"
    r"|row|key|cluster|group|category|split|fold|sample|point|weight|time|timestamp|date|year",
    re.IGNORECASE,
)


def named_columns(table: Table, choice: str) -> list[int]:
    """The columns that ``choice`` lists: headings, numbers from 1, and ranges such as ``2-11``."""
    header, width = list(table.header or ()), table.values.shape[1]
    words = [word.strip() for word in choice.split(",")]
    # Headings can be numbers themselves: those count as headings only if every word is one.
    by_heading = all(word in header for word in words)

    def position(word: str) -> int | None:
        if word.isdecimal() and not by_heading:
            return int(word) - 1 if 1 <= int(word) <= width else None
        return header.index(word) if word and header.count(word) == 1 else None

    chosen: list[int] = []
    for word in words:
        splits = [(word[: m.start()], word[m.end() :]) for m in re.finditer("[-:]", word)]
        for ends in [(word, word), *splits]:
            first, last = (position(end.strip()) for end in ends)
            if first is not None and last is not None and first <= last:
                chosen += range(first, last + 1)
                break
        else:
            names = f" and the headings {_abridged(header)}" if header else " and no header"
            raise ValueError(
                f"the choice of columns {word!r} names no single column or range; "
                f"the file has columns 1-{width}{names}"
            )
    if twice := [column for column, count in Counter(chosen).items() if count > 1]:
        raise ValueError(f"{table.column_label(twice[0])} is chosen twice")
    return chosen


def plain_columns(table: Table) -> tuple[list[int], list[str]]:
    """The columns left when those that are plainly no coordinates go, and a note on each."""
    kept, notes = [], []
    for column, values in enumerate(table.values.T):
        name, cells = table.name(column), table.cells[column] if table.cells else ()
        no_number = table.cells is not None and bool(np.isnan(values).all())
        if no_number and not name and not any(cells):
            continue  # a margin, or a delimiter at the end of every row
        if _BOOKKEEPING.fullmatch(name):
            reason = "by its heading it is no coordinate"
        elif no_number and not all(map(is_missing, cells)) and not _has_relatives(table, column):
            reason = "it holds text"
        elif table.header and column == 0 and not name:
            reason = "a first column without a heading is an index"
        else:
            kept.append(column)
            continue
        notes.append(f"left out {table.column_label(column)}: {reason}")
    return kept, notes


def refuse_doubtful(table: Table, columns: Sequence[int], option: str) -> None:
    """Refuse rows off the sphere when some column may be an id or a label.

    Scaling such rows to length 1 would hide the mistake for good.
    """
    doubts = _doubts(table, columns)
    if doubts:
        column, reason = next(iter(doubts.items()))
        others = [c for c in columns if c not in doubts]
        without = f"{option} {as_ranges(others)} to leave it out, or " if len(others) > 1 else ""
        raise ValueError(
            f"{table.column_label(column)} may be an id or a label, not a coordinate: {reason}. "
            f"Pass {without}{option} {as_ranges(columns)} --normalize to keep it"
        )


def _doubts(table: Table, columns: Sequence[int]) -> dict[int, str]:
    values = table.values[:, columns]
    doubts: dict[int, str] = {}
    whole = (values == np.round(values)).all(axis=0) & values.any(axis=0)
    for place, column in enumerate(columns):
        # A column between two coordinates is seldom anything else, and each test is a full pass.
        at_edge = place in (0, len(columns) - 1) and len(columns) > 2
        if at_edge and on_sphere(np.delete(values, place, axis=1), table.precision).all():
            doubts[column] = "the rows have length 1 without it"
        elif whole[place] and _counts_rows(values[:, place]):
            doubts[column] = "it counts the rows"
        elif whole[place] and len(values) > 2 and _has_fractions(values):
            doubts[column] = "it holds whole numbers, and other columns do not"
    family = [column for column in columns if _has_relatives(table, column)]
    if 2 * len(family) > len(columns):
        for column in sorted(set(columns) - set(family)):
            doubts.setdefault(column, f"its heading is unlike {table.name(family[0])!r}")
    return doubts


def _has_fractions(values: Array) -> bool:
    return any((column != np.round(column)).any() for column in values.T)


def _counts_rows(values: Array) -> bool:
    steps = np.diff(values)
    return bool((len(steps) > 1 and (steps == 1).all()) or (len(steps) > 8 and (steps > 0).all()))


def _has_relatives(table: Table, column: int) -> bool:
    """Whether the heading is one of a numbered family, such as x1, x2, x3, that holds numbers."""
    name = table.name(column)
    stem = name.rstrip("0123456789")
    return stem != name and any(
        other != column
        and heading != stem
        and heading.rstrip("0123456789") == stem
        and not np.isnan(table.values[:, other]).all()
        for other, heading in enumerate(table.header or ())
    )


def as_ranges(columns: Sequence[int]) -> str:
    """Columns counted from 0, written as ``--columns`` takes them: ``2-4,7``."""
    runs = np.split(np.add(columns, 1), np.flatnonzero(np.diff(columns) != 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _abridged(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 12 else [*names[:8], "...", *names[-2:]])
