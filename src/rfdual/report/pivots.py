"""A claim's tidy table: read from its CSV text, and shown short with its columns explained."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd

STATISTICS = ("repetitions", "mean", "ci_low", "ci_high", "min", "max")
_NAMES = ("activation", "kernel")  # users name these, so "NA", "1e3" and "True" are only names


def read_table(csv: str) -> pd.DataFrame:
    """The tidy table. Only an empty cell is a missing value."""
    names = dict.fromkeys(_NAMES, str)
    return pd.read_csv(
        io.StringIO(csv), keep_default_na=False, na_values=[""], dtype=names, low_memory=False
    )


def names_in(table: pd.DataFrame) -> set[str]:
    """The experiments, parameters and quantities of a tidy table."""
    parameters = set(table) - {"experiment", "quantity", *STATISTICS}
    return {*table["experiment"], *parameters, *table["quantity"]}


def _text(value: Any, digits: int = 4) -> str:
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return str(value)
    whole = value.is_integer() and abs(value) < 1e7
    return f"{value:.{7 if whole else digits}g}".replace("-", "−").replace("inf", "∞")


def _apart(values: pd.Series) -> list[str]:
    """A parameter's values as text, short unless that would make two of them alike."""
    short = [_text(value) for value in values]
    return (
        short if len(set(short)) == values.nunique(dropna=False) else [_text(v, 10) for v in values]
    )


def _estimate(mean: float, low: float, high: float) -> str:
    spread = high - low > 1e-6 * abs(mean)
    return f"{_text(mean)} ({_text(low)} to {_text(high)})" if spread else _text(mean)


class Rows(pd.DataFrame):
    """A pandas DataFrame of one experiment's rows, with the columns of the claim's table.

    A notebook shows it with one column for each quantity, and explains the names.
    """

    def explained(self, meanings: Mapping[str, str], experiment: str, order: list[str]) -> "Rows":
        self.attrs = {"meanings": dict(meanings), "experiment": experiment, "order": order}
        return self

    def _pivoted(self) -> tuple[dict[str, str], pd.DataFrame]:
        """The parameters that all rows share, and the table of the rest as text."""
        cases = pd.DataFrame(
            {name: _apart(self[name]) for name in self if name not in ("quantity", *STATISTICS)},
            index=self.index,
        )
        fixed = {name: cases[name].iloc[0] for name in cases if cases[name].nunique() == 1}
        cases = cases.drop(columns=list(fixed))
        means = self["mean"].astype(float)
        lows, highs = (self.get(end, means).astype(float) for end in ("ci_low", "ci_high"))
        cells = map(_estimate, means, lows, highs)
        lines: dict[tuple[str, ...], dict[str, str]] = {}
        for case, quantity, cell in zip(cases.to_numpy(), self["quantity"], cells, strict=True):
            line = lines.setdefault(tuple(case), dict(zip(cases, case, strict=True)))
            line[f" {quantity}"] = cell  # the space keeps it apart from a parameter of its name
        present = [f" {q}" for q in self.attrs["order"] if q in set(self["quantity"])]
        table = pd.DataFrame(lines.values(), columns=[*cases, *present]).fillna("")
        return fixed, table.rename(columns=str.strip)

    def __repr__(self) -> str:
        return (
            "No such rows in this study."
            if self.empty
            else str(self._pivoted()[1].to_string(index=False))
        )

    def _repr_html_(self) -> str:
        from rfdual.report.pages import render  # the figure stage needs no templates

        fixed, table = ({}, self) if self.empty else self._pivoted()
        return render("rows.html", table=table, fixed=fixed, **self.attrs)
