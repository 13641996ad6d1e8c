"""Checks of the columns in use: gaps, numbers with two readings, and rows of statistics."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np

from rfdual.norms import Array
from rfdual.readers.cells import GROUPED, is_integer, is_missing, is_number, plain, to_numbers
from rfdual.readers.table import Table, as_ranges, skip_note

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|mean|average|median|sd|std(ev)?):?", re.I)
_OTHER = re.compile(
    r"avg|sem?|st\w*\W*(dev(iation)?|error)|var(iance)?|(min|max)(imum)?|range|count"
    r"|(high|low|larg|small)est",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]\D*")
_MOST_STATISTICS = 8  # last rows that are compared with those above


def complete_rows(table: Table, columns: list[int]) -> Table:
    """The table without the rows that lack a value, if the layout allows that."""
    layout, values = table.layout, table.values[:, columns]
    bad = ~np.isfinite(values)
    for fill in to_numbers(layout.missing):
        bad |= np.isclose(values, fill, table.precision, 0)
    keep = np.asarray(~bad.any(axis=1))
    for index, place in np.argwhere(bad):
        column = columns[place]
        cell = table.cells[column][index] if table.cells else f"{values[index, place]:g}"
        gap = is_missing(cell, layout.missing) or not np.isnan(values[index, place])
        if not (gap and layout.skip_incomplete and keep.any()):
            row = table.rows[index]
            point = f" (point {index + 1})" if row != index + 1 else ""
            problem = f"holds {cell[:40]!r}, which is {'missing' if gap else 'not a number'}"
            raise ValueError(
                f"row {row}{point}, {table.column_label(column)} "
                f"{problem if cell else 'is empty'}; {(~keep).sum()} of {len(keep)} rows are "
                f"incomplete. Choose other --rows or --columns, or leave such rows out with "
                f"{'' if gap else '--missing TEXT and '}--skip-incomplete"
            )
    if keep.all():
        return table
    table.notes.append(skip_note(list(compress(table.rows, ~keep)), "incomplete"))
    rows = list(compress(table.rows, keep))
    cells = [list(compress(column, keep)) for column in table.cells]
    return replace(table, values=table.values[keep], rows=rows, cells=cells)


def refuse_cut_decimals(table: Table) -> None:
    """Refuse two columns without headings that may as well be one with decimal commas."""
    is_csv = table.layout.delimiter == "," and table.layout.encoding != "xlsx"
    if table.header or not is_csv or len(table.cells) != 2:
        return
    rows = [",".join(cells) for cells in zip(*table.cells, strict=True)]
    coded = set().union(*table.cells) <= {"-1", "0", "1"}  # axes, or the levels of two factors
    if not coded and all(is_number(row) and "." not in row for row in rows):
        raise ValueError(
            f"row {table.rows[0]} ({rows[0]}), like every row, may be one number or two; "
            "pass --decimal , for one or --delimiter , for two"
        )


def refuse_unclear_marks(table: Table, columns: list[int]) -> None:
    """Refuse two decimal marks in one file, and a mark that may as well set thousands apart."""
    layout, everywhere = table.layout, range(len(table.cells))
    for mark, other in (",.", ".,"):
        if mark == layout.decimal or not (found := next(_marked(table, mark, columns), None)):
            continue
        cell, row, column = found
        if layout.decimal or any(_marked(table, other, columns)):
            raise ValueError(
                f"row {row} has {cell!r}, but the file's decimal mark seems to be {other!r}. If "
                "one mark groups thousands, name the other: pass --decimal . or --decimal ,"
            )
        # 1.250 is plain English, except among semicolons or decimal commas, or beside a bare 950.
        is_csv = layout.delimiter == "," and len(everywhere) > 1
        bare = not is_csv and any(map(is_integer, table.cells[column]))
        doubt = bare or layout.delimiter == ";" or any(_marked(table, ",", everywhere))
        witnesses = _marked(table, mark, columns if mark == "," else everywhere)
        if doubt and all(GROUPED[mark].fullmatch(written) for written, *_ in witnesses):
            raise ValueError(
                f"row {row} has {cell!r}, where {mark!r} may mark decimals or thousands; pass "
                f"--decimal {mark} for decimals or --decimal {other} for thousands"
            )


def _marked(table: Table, mark: str, columns: Iterable[int]) -> Iterator[tuple[str, int, int]]:
    """The numbers that are written with ``mark``, each with its row and column."""
    for column in (c for c in columns if table.cells and mark in "".join(table.cells[c])):
        for typed, row in zip(table.cells[column], table.rows, strict=True):
            if mark in (cell := plain(typed, table.layout.decimal)) and is_number(cell):
                yield cell, row, column


def refuse_statistics(table: Table, columns: list[int]) -> None:
    """Refuse last rows that hold statistics of the others under a label, and note doubtful ones."""
    if not columns or not table.layout.uses(table.rows[-1] + 1):
        return  # there are no numbers, or the user has said where the data end
    values, rows = table.values[:, columns], table.rows
    texts = [cells for column, cells in enumerate(table.cells) if column not in columns]
    doubtful = {i for t in texts for i, cell in enumerate(t) if _TOTAL.fullmatch(cell)}
    first = max(2, len(rows) - _MOST_STATISTICS)
    statistics = cache(lambda count, labelled: _statistics(values[:count], labelled))
    closing = [t for t in texts if t.count(t[-1]) == 1]  # no category ends these columns
    for index in range(first, len(rows)):
        labels = [t for t in closing if _WORD.fullmatch(t[index]) and t.index(t[index]) == index]
        named = index in doubtful or any(_OTHER.fullmatch(t[index].rstrip(".:")) for t in labels)
        # In any language, a word stands out below numbers, single letters or empty labels.
        odd = any(len(t[0]) <= 1 < len(t[index]) or not _WORD.fullmatch(t[0]) for t in labels)
        for count in range(index, first - 1, -1):
            results, slack = statistics(count, bool(labels) and count > 2)
            equal = _equal(values[index], results, slack)
            close = np.isclose(values[index], results, 0.01, 0.005).all(axis=1).any()
            if (named and close) or (odd and equal):
                raise ValueError(
                    f"row {rows[index]} holds sums, means or other statistics of the rows above, "
                    f"so it is not data; delete it, or pass --rows {rows[0]}-{rows[count - 1]}"
                )
            # Without a label, a row near the means is chance if ordinary rows follow it.
            later = (_equal(row, *statistics(count, True)) for row in values[index + 1 :])
            if equal and (labels or all(later)):
                doubtful.add(index)
    if doubtful:
        listed = as_ranges([rows[index] for index in sorted(doubtful)], 0, 20)
        table.notes.append(
            f"row {listed} may hold sums or means. It is kept; use --rows to leave it out"
        )


def _equal(row: Array, results: Array, slack: Array) -> bool:
    return bool((abs(row - results) <= slack).all(axis=1).any())


def _statistics(values: Array, labelled: bool) -> tuple[Array, Array]:
    """The sums, means and more of the columns, and how near an equal row must be to each."""
    low, high, count = values.min(axis=0), values.max(axis=0), len(values)
    results, shares = [values.sum(axis=0), values.mean(axis=0)], [0.01, 0.01]
    if labelled:
        spread = values.std(axis=0, ddof=1)
        results += [np.median(values, axis=0), spread, spread**2, spread / count**0.5]
        results += [values.std(axis=0), low, high, high - low, np.full_like(low, count)]
        # Scores and counts often equal their median or their extremes by chance.
        shares += [0.001] * 5 + [0] * 4 if (values % 1).any() else [np.nan] * 9
    enough = count > 2 and values.shape[1] > 1
    return np.array(results), np.outer(shares, high - low if enough else np.nan)
