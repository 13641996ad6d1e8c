"""Reads a finite model from a JSON file."""

import difflib
import json
from pathlib import Path
from typing import Any

from rfdual.finite.model import FiniteModel, is_number
from rfdual.limits import require_memory

FORMAT = 1
WEIGHTS = ("rho", "pi", "nu")
KEYS = ("phi", *WEIGHTS, "format")
PARSED_SIZE = 16  # bytes of lists and arrays for each byte of the file, at most


def read_model(path: str | Path) -> FiniteModel:
    """The model in an object with the matrix "phi" and optionally "rho", "pi", "nu", "format"."""
    try:
        require_memory(PARSED_SIZE * Path(path).stat().st_size, "reading it")
        return _model(_parse(Path(path).read_bytes()))
    except (OSError, ValueError) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _parse(content: bytes) -> Any:
    if not content.strip():
        raise ValueError("the file is empty")
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)  # detects UTF-8, 16 and 32
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        rest = error.doc[error.pos :][:20]
        found = repr(rest.split("\n")[0]) if rest else "the end"
        raise ValueError(
            f"not valid JSON at {place}, before {found}: {error.msg}"
            " (JSON has no comments, trailing commas or single quotes)"
        ) from None
    except UnicodeDecodeError:
        raise ValueError("not a JSON text file in UTF-8 or UTF-16") from None
    except RecursionError:
        raise ValueError("the lists are nested too deeply") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key {key!r} appears twice")
        fields[key] = value
    return fields


def _model(fields: Any) -> FiniteModel:
    if not isinstance(fields, dict):
        raise ValueError('expected an object such as {"phi": [[1, 0], [0, 1]], "nu": [1, 0]}')
    version = fields.get("format", FORMAT)
    if not is_number(version) or version != FORMAT:
        raise ValueError(f"format is {json.dumps(version)}, but this version reads format {FORMAT}")
    for key in fields:
        if key not in KEYS:
            near = difflib.get_close_matches(key.strip().lower(), KEYS, n=1, cutoff=0.5)
            hint = f" (did you mean {near[0]!r}?)" if near else ""
            raise ValueError(f"unknown key {key!r}{hint}; allowed: {', '.join(KEYS)}")
    if not isinstance(fields.get("phi"), list):
        raise ValueError("phi is needed: a list with one row of feature values for each input")
    for number, row in enumerate(fields["phi"], 1):
        _check_numbers(f"row {number} of phi", row)
    weights = {key: fields[key] for key in WEIGHTS if fields.get(key) is not None}
    for key, values in weights.items():
        _check_numbers(key, values)
    return FiniteModel(fields["phi"], **weights)


def _check_numbers(name: str, values: Any) -> None:
    """NumPy would silently turn true, null and "1" into numbers."""
    if not isinstance(values, list):
        raise ValueError(f"{name} must be a list of numbers, got {json.dumps(values)[:40]}")
    for number, value in enumerate(values, 1):
        if type(value) not in (int, float):
            raise ValueError(f"entry {number} in {name} is {json.dumps(value)[:40]}, not a number")
