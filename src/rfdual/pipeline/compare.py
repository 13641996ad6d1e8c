"""Whether two runs of the study agree, claim by claim."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.ledger import FORMAT
from rfdual.pipeline.locations import TABLES, VERDICTS

_COMPARED = ["repetitions", "mean", "min", "max"]
_DERIVED = ["ci_low", "ci_high"]  # differences of near values, which magnify rounding


@dataclass(frozen=True)
class Comparison:
    """``largest`` is the greatest difference of two values, as a share of their tolerance."""

    id: str
    differences: list[str]
    values: int = 0
    largest: float = 0.0


def _claims(folder: Path) -> dict[str, Any]:
    """Each claim's item of ``verdicts.json``, or None if it is still to be computed."""
    path = folder / VERDICTS
    if not path.is_file():
        raise PipelineError(f"there is no {path}; give the working directory of a run")
    try:
        content = json.loads(path.read_bytes())
        if content["format"] == FORMAT:
            items = {item["id"]: item for item in content["claims"]}
            return dict.fromkeys(content["pending"]) | items
    except (ValueError, LookupError, TypeError):
        pass
    raise PipelineError(f"{path} does not hold verdicts in format {FORMAT} of rfdual")


def _table(folder: Path, claim: str) -> pd.DataFrame:
    """A claim's values, indexed by the text of all that names a row."""
    path = folder / TABLES / f"{claim}.csv"
    try:
        table = pd.read_csv(path, dtype=str, keep_default_na=False).drop(columns=_DERIVED)
        names = [
            ", ".join(f"{column}={value}" for column, value in sorted(row.items()) if value)
            for row in table.drop(columns=_COMPARED).to_dict("records")
        ]
        quantities = table["quantity"]
        values = table[_COMPARED].replace("", "nan").astype(float)
    except (ValueError, KeyError) as error:
        raise PipelineError(f"{path} is not a table of rfdual ({error})") from None
    rows = pd.Series(names)
    index = [rows, rows.groupby(rows).cumcount(), quantities]
    return values.set_axis(pd.MultiIndex.from_arrays(index))


def _settings(item: dict[str, Any]) -> dict[str, Any]:
    own = {name: value for name, value in item["config"].items() if value != {}}
    return own.pop(item["id"], {}) | own


def _changes(what: str, old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    return [
        f"{what}{name}: {old.get(name, 'absent')} became {new.get(name, 'absent')}"
        for name in old | new
        if old.get(name) != new.get(name)
    ]


def _compare_tables(
    claim: str,
    old: pd.DataFrame,
    new: pd.DataFrame,
    rtol: float,
    atol: float,
    looser: Mapping[str, float],
) -> Comparison:
    differences = [
        f"{len(rows)} rows only in the {name} table, such as {rows[0][0]}"
        for name, one, other in (("old", old, new), ("new", new, old))
        if len(rows := one.index.difference(other.index))
    ]
    shared = old.index.intersection(new.index)
    a, b = old.loc[shared].to_numpy(), new.loc[shared].to_numpy()
    relative = np.array([max(rtol, looser.get(row[2], 0.0)) for row in shared])[:, None]
    with np.errstate(all="ignore"):
        share = np.abs(a - b) / (atol + relative * np.maximum(np.abs(a), np.abs(b)))
    same = (a == b) | (np.isnan(a) & np.isnan(b))
    share = np.where(same, 0.0, np.where(np.isnan(share), np.inf, share))
    if beyond := int(np.sum(share > 1)):
        row, column = np.unravel_index(np.argmax(share), share.shape)
        differences.append(
            f"{beyond} values beyond the tolerance; the worst is the {_COMPARED[column]} of "
            f"{shared[row][0]}: {a[row, column]:.6g} became {b[row, column]:.6g}"
        )
    return Comparison(claim, differences, share.size, float(share.max(initial=0)))


def compare_runs(
    old: Path, new: Path, rtol: float, atol: float, looser: Mapping[str, Mapping[str, float]]
) -> list[Comparison]:
    """Settings, verdicts and each check's status must be equal, and the tables' values close.

    ``looser`` gives some quantities of some claims a larger relative tolerance.
    """
    before, after, found = _claims(old), _claims(new), []
    if not before | after:
        raise PipelineError("neither run has any claim")
    for claim in before | after:
        one, other = before.get(claim), after.get(claim)
        if not (one and other):
            where = [name for name, item in (("old", one), ("new", other)) if not item]
            found.append(Comparison(claim, [f"not computed in the {' or '.join(where)} run"]))
            continue
        verdicts = ({"verdict": item["verdict"]} for item in (one, other))
        checks = ({c["name"]: c["status"] for c in item["checks"]} for item in (one, other))
        pair = _table(old, claim), _table(new, claim)
        tables = _compare_tables(claim, *pair, rtol, atol, looser.get(claim, {}))
        tables.differences[:0] = [
            *_changes("setting ", _settings(one), _settings(other)),
            *_changes("", *verdicts),
            *_changes("check ", *checks),
        ]
        found.append(tables)
    return found
