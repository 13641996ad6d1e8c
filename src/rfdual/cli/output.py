"""How commands print, and where they may write."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from pathlib import Path
from typing import Any

from rfdual.files import replacing
from rfdual.serialise import jsonable

_WIDTH = 96
_PLOT_SUFFIXES = (".png", ".pdf", ".svg")
_NOT_CSV = (".xlsx", ".xls", ".ods", ".npy", ".npz", ".parquet", ".json")


def print_json(result: Mapping[str, Any]) -> None:
    """One strict JSON object; a bracket becomes ``{"lower", "upper"}`` and infinity ``"inf"``."""
    print(json.dumps(jsonable(result), indent=1, allow_nan=False))


def outwards(lower: float, upper: float, digits: int) -> tuple[str, str]:
    """Both bounds rounded outwards, so that the printed interval still holds the value."""
    down = Context(digits, ROUND_FLOOR).create_decimal(lower)
    up = Context(digits, ROUND_CEILING).create_decimal(upper)
    return f"{float(down):.{digits}g}", f"{float(up):.{digits}g}"


def wrap(text: str) -> str:
    """A paragraph for the terminal."""
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)


def check_destinations(output: str | None, plot: str | None, inputs: Sequence[str]) -> None:
    """Refuse, before the work, a file that cannot be written or that must not be."""
    taken = dict.fromkeys(map(Path, inputs), "an input")
    for option, name in (("--output", output), ("--plot", plot)):
        if name is None:
            continue
        path = Path(name)
        for other, role in taken.items():
            linked = path.exists() and other.exists() and path.samefile(other)
            if linked or path.resolve() == other.resolve():
                raise ValueError(f"{option} {name} would overwrite {other}, which is {role}")
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"{option} {name} must name a file in a folder that exists")
        taken[path] = f"the {option}"
    if plot is not None and Path(plot).suffix.lower() not in _PLOT_SUFFIXES:
        raise ValueError(f"--plot {plot} must end in one of {', '.join(_PLOT_SUFFIXES)}")
    if output is not None and Path(output).suffix.lower() in _NOT_CSV:
        raise ValueError(f"--output writes CSV only, so name the file {Path(output).stem}.csv")


def save_plot(figure: Any, path: str) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=150)
