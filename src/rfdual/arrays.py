"""Users' numbers, arrays and data frames as plain floats, with no silent loss."""

import datetime
import math
from collections.abc import Hashable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_TIMES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)


def as_nonnegative(value: float, name: str, *, allow_zero: bool = True) -> float:
    """``value`` as a finite float; ``name`` is what the error message calls it."""
    if not 0 <= value < math.inf or (value == 0 and not allow_zero):
        wanted = "at least 0" if allow_zero else "above 0"
        raise ValueError(f"{name} must be finite and {wanted}, got {value}")
    return float(value)


def check_number(name: str, value: object, least: float) -> None:
    """Refuse anything but a number from ``least`` to infinity."""
    if not (isinstance(value, Real) and float(value) >= least):
        raise ValueError(f"{name} must be a number of at least {least}, got {value!r}")


def as_count(name: str, value: object, least: int = 1) -> int:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise ValueError(f"{name} must be an integer of at least {least}, got {value!r}")
    return int(value)


def as_floats(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """``values`` as an array of floats; ``name`` is what an error message calls them."""
    refuse_non_numbers(**{name: values})
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None


def refuse_non_numbers(**arrays: Any) -> None:
    """Refuse what NumPy would silently turn into other numbers: masks, times, complex values."""
    for name, values in arrays.items():
        rows = values if isinstance(values, list | tuple) else [values]
        if any(map(np.ma.is_masked, rows)):
            raise ValueError(
                f"there are masked entries in {name}; leave their rows out of every array, "
                "or fill them with .filled(value)"
            )
        try:
            array = np.asarray(values)
        except (TypeError, ValueError):  # no array at all, which the conversion will report
            continue
        types = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
        if any(issubclass(kind, _TIMES) for kind in types):
            raise ValueError(
                f"there are dates or durations in {name}; convert them to numbers in one unit, "
                "as in (dates - start) / numpy.timedelta64(1, 'D')"
            )
        if any(issubclass(kind, complex | np.complexfloating) for kind in types):
            # scikit-learn's checks of an estimator look for the first words.
            raise ValueError(f"Complex data not supported: {name} must hold real numbers")


def column_names(values: Any) -> list[Hashable] | None:
    """The column names of a data frame. The default names 0, 1, 2, ... count too."""
    is_arrow = hasattr(type(values), "column_names")  # whose "columns" are the data
    names = values.column_names if is_arrow else getattr(values, "columns", None)
    return None if names is None else list(names)


def column_order(values: Any, reference: Any, name: str) -> list[int] | None:
    """Where ``values`` has each column of ``reference``; None if they match by position."""
    given, wanted = column_names(values), column_names(reference)
    if given is None or wanted is None or given == wanted:
        return None
    if all(given.count(column) == 1 == wanted.count(column) for column in wanted):
        return [given.index(column) for column in wanted]
    if any(names == list(range(len(names))) for names in (given, wanted)):
        return None  # a frame made from an array has no names of its own
    raise ValueError(
        f"{name} must have each of the columns {wanted} once, got {given}; "
        "rename them, or pass arrays to match columns by position"
    )


def match_columns(values: Any, reference: Any, name: str) -> Any:
    """A data frame's columns in the order of those of ``reference``; anything else as it is."""
    if column_order(values, reference, name) is None:
        return values
    wanted = column_names(reference)
    return values.select(wanted) if hasattr(type(values), "column_names") else values[wanted]
