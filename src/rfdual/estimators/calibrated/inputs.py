"""Reading and checking the user's rows: numbers, dates and categories become floats."""

import re
import unicodedata
from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype, is_timedelta64_dtype
from sklearn.preprocessing import OrdinalEncoder

from rfdual.arrays import as_floats
from rfdual.estimators.bars.diagnosis import places
from rfdual.estimators.calibrated.text import Dates, Numbers, looks_measured, readings
from rfdual.fill_values import fill_value_rows
from rfdual.norms import Array

Reading: TypeAlias = Numbers | Dates | OrdinalEncoder
UNSEEN = -1  # the code of a category that the labelled rows lack
_BOOLEANS = {"true": "1", "false": "0"}
_HALF_A_CENTURY = 50 * 365  # days
_FEW_LEVELS = 10
_LEAST_REPEATS = 3  # of a cell that is no typo
_GENOTYPE = re.compile(r"(?i)(([a-z])/?\2)+")  # AA, Aa and aa differ by their case alone
_WORD_BREAK = re.compile(r"\s+|(?<=[^\W\d])[-_](?=[^\W\d])")  # but not the sign of A- or 1-2


def choose_readings(frame: pd.DataFrame) -> list[Reading]:
    """How to read each column, judged by its values. Messages name rows by the frame's index."""
    return [_choose(name, column) for name, column in frame.items()]


def encode(inputs: Any, ways: list[Reading]) -> Array:
    """Numbers without their unit, dates as days, and categories as codes."""
    columns = zip(pd.DataFrame(inputs).items(), ways, strict=True)
    return np.column_stack([_read(name, column, way) for (name, column), way in columns])


def group_codes(groups: Any, count: int) -> np.ndarray:
    """A number for each row's group."""
    if np.shape(groups) != (count,):
        raise ValueError(
            f"groups must have one entry for each row: {count}, not {np.shape(groups)}"
        )
    codes, _ = pd.factorize(pd.Series(groups))
    if (codes < 0).any():
        raise ValueError(f"groups has a missing value at index {codes.argmin()}")
    return codes


def refuse_fill_values(what: str, X: Any, column: Array, known: Array) -> None:
    """``known`` holds the labelled values, beside which queries are judged."""
    found = [row for row in fill_value_rows(np.append(column, known)) if row < len(column)]
    if found:
        where = places(found, X.index if isinstance(X, pd.DataFrame) else None)
        raise ValueError(
            f"{column[found[0]]:g} in {what} ({where}) looks like a fill value for a missing "
            "measurement. Leave such rows out, or set keep_fill_values=True"
        )


def without_copies(codes: np.ndarray, labels: Array) -> np.ndarray:
    """The rows to use: one of each set of identical rows, if repeated inputs are mostly such sets.

    A copy tells nothing new. Where repeated inputs mostly have differing labels, they are
    measurements and all are kept. Rows with equal inputs have equal ``codes``.
    """
    _, first, counts = np.unique(codes, return_index=True, return_counts=True)
    rows = np.arange(len(codes))
    differs = np.bincount(codes, labels != labels[first][codes]) > 0
    if 2 * differs.sum() >= (counts > 1).sum() or len(first) < 3:
        return rows
    return rows[differs[codes] | (rows == first[codes])]


def _choose(name: Hashable, column: pd.Series) -> Reading:
    if _holds_numbers(column):
        return Numbers()
    cells = _text(name, column)
    counts = cells.value_counts(sort=False)
    distinct = counts.index.to_series()
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _categories(distinct)
    read = {way: way.read(distinct) for way in readings(distinct)}
    complete = [way for way, values in read.items() if values.notna().all()]
    if complete:
        return _agreed(name, cells, {way: read[way] for way in complete})

    best = max(read, key=lambda way: counts[read[way].notna()].sum(), default=Dates())
    readable = best.read(distinct).notna()
    measured = readable | looks_measured(distinct)
    mostly_measured = max(measured.mean(), counts[measured].sum() / len(cells)) > 0.5
    # As in 0, 1, 2, 3+: a word that recurs among a few values is no typo.
    words = counts[~measured]
    levels = len(counts) <= _FEW_LEVELS and len(words) and words.min() >= _LEAST_REPEATS
    if levels or not mostly_measured:
        return _categories(distinct)
    raise ValueError(
        f"{_place(name, cells, readable.idxmin())} is not {best}. A column of numbers needs one "
        "unit, and one of dates one format. If these are categories, start each with a letter"
    )


def _agreed(name: Hashable, cells: pd.Series, read: dict[Any, pd.Series]) -> Reading:
    """The first of the readings that suit every cell, provided that nothing is left to guess."""
    (way, values), *others = read.items()
    for _, other in others:
        if (differs := other != values).any():
            doubt = (
                "no date shows whether the day or the month comes first. Write dates as 2024-01-31"
                if isinstance(way, Dates)
                else "no number shows whether commas mark decimals or thousands. Remove the commas"
            )
            raise ValueError(f"{_place(name, cells, differs.idxmax())} is ambiguous: {doubt}")
    if not isinstance(way, Dates):
        return way
    if "%y" in way.format and values.max() - values.min() > _HALF_A_CENTURY:
        place = _place(name, cells, values.idxmax())
        raise ValueError(f"{place} is ambiguous: it has no century. Write dates as 2024-01-31")
    return Dates(way.format, rival=others[0][0].format) if others else way


def _read(name: Hashable, column: pd.Series, way: Reading) -> Array:
    if is_timedelta64_dtype(column):
        column = column / pd.Timedelta(days=1)
    if way == Numbers() and _holds_numbers(column):
        _refuse_gaps(name, column, column.isna())
        return as_floats(column, f"column {name!r}")
    cells = _text(name, column)
    if isinstance(way, OrdinalEncoder):
        _refuse_two_spellings(name, cells, way.categories_[0])
        return way.transform(cells.to_numpy(object)[:, None])[:, 0]
    values = cells.map(way.read(pd.Series(cells.unique(), cells.unique())))
    if values.isna().any():
        cell = cells[values.isna()].iloc[0]
        raise ValueError(f"{_place(name, cells, cell)} is not {way}, unlike the labelled rows")
    return values.to_numpy(float)


def _holds_numbers(column: pd.Series) -> bool:
    if column.dtype == object:
        return infer_dtype(column) in ("floating", "integer", "mixed-integer-float", "decimal")
    return is_numeric_dtype(column) or is_timedelta64_dtype(column)


def _categories(distinct: pd.Series) -> OrdinalEncoder:
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=UNSEEN)
    return encoder.fit(distinct.to_numpy(object)[:, None])


def _refuse_two_spellings(name: Hashable, cells: pd.Series, known: np.ndarray) -> None:
    """Refuse Water beside water, since we cannot tell whether they are one category or two."""
    counts = cells.value_counts()
    spellings: dict[str, str] = {}
    for cell in [*(cell for cell in known if cell not in counts), *counts.index]:
        folded = _WORD_BREAK.sub("", cell).rstrip(".,;").casefold()
        first = spellings.setdefault(cell if _GENOTYPE.fullmatch(cell) else folded, cell)
        if first != cell:
            raise ValueError(
                f"{_place(name, cells, cell)} is almost the category {first!r}. If they are the "
                "same, spell them alike. If not, give one of them a clearly different name"
            )


def _text(name: Hashable, column: pd.Series) -> pd.Series:
    """The cells as text, in which 2, 2.0 and "2" are the same, and so are True, "true" and 1."""
    cells = column.astype(object).map(_cell_text).astype(object)
    _refuse_gaps(name, column, column.isna() | (cells == ""))
    return cells


def _cell_text(cell: Any) -> str:
    text = f"{cell:.0f}" if isinstance(cell, float) and cell.is_integer() else str(cell).strip()
    text = unicodedata.normalize("NFKC", text)  # é is one character or two, as the system saved it
    return _BOOLEANS.get(text.lower(), text)


def _refuse_gaps(name: Hashable, column: pd.Series, missing: pd.Series) -> None:
    if missing.any():
        raise ValueError(f"column {name!r} is empty or NaN in row {column.index[missing][0]}")


def _place(name: Hashable, cells: pd.Series, cell: str) -> str:
    return f"{cell!r} in column {name!r} (row {cells.index[cells == cell][0]})"
