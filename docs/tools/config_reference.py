"""The tables of config keys, from the classes that validate them and the default config."""

import math
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from markdown_tables import table
from pydantic import BaseModel

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.kernels.parameters import FAMILIES, PARAMETERS, SPECTRUM_SCALES
from rfdual.pipeline.config import FORMAT, TopLevel
from rfdual.pipeline.figure_settings import FigureSettings
from rfdual.pipeline.own_definitions import ActivationDefinition, KernelDefinition
from rfdual.protocol.settings import ActivationName, KernelName

DEFAULTS = yaml.safe_load((Path(__file__).parents[2] / "config/config.yaml").read_bytes())
_NOUNS = {"integer": "whole number", "number": "number", "string": "name"}
_SIGNS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}
_NAMES = {ActivationName: "[activations](#values)", KernelName: "[kernels](#values)"}


def _number(value: float) -> str:
    if value == 1 / 3:
        return "1/3"
    if value and not 1e-3 <= abs(value) <= 1e5 and math.log10(abs(value)).is_integer():
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return f"{value:g}"


def _range(schema: Mapping[str, Any]) -> str:
    """The bounds of a number, of which a strict one is the tighter."""
    if "ge" in schema and "le" in schema and not {"gt", "lt"} & schema.keys():
        return f" from {_number(schema['ge'])} to {_number(schema['le'])}"
    ends = [next((k for k in end if k in schema), None) for end in (("gt", "ge"), ("lt", "le"))]
    return " and".join(f" {_SIGNS[end]} {_number(schema[end])}" for end in ends if end)


def _allowed(schema: Mapping[str, Any], annotation: Any) -> str:
    schema = schema.get("anyOf", [schema])[0]
    is_list = schema["type"] == "array"
    each = schema["items"] if is_list else schema
    if "enum" in each:
        return ("any of " if is_list else "one of ") + ", ".join(f"`{v}`" for v in each["enum"])
    if each["type"] == "boolean":
        return "`true` or `false`"
    for kind, words in _NAMES.items():
        if kind in typing.get_args(annotation):
            return words
    noun = _NOUNS[each["type"]]
    return f"{noun}s{_range(each)}" if is_list else f"a {noun}{_range(each)}"


def _default(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_default, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return _number(value) if isinstance(value, int | float) else str(value)


def _parameter(name: str, words: str, ends: tuple[float, float] | None = None) -> tuple[str, str]:
    """The default of a kernel's parameter, and ``words`` with its range in place of {}."""
    default, low, high, _ = PARAMETERS[name]
    low, high = ends or (low, high)
    return f"`{_default(default)}`", words.format(_range({"ge": low, "le": high}))


# Keys whose values a function checks, or whose default is not a value: default and allowed values.
_IN_WORDS = {
    "format": (f"`{FORMAT}`", f"`{FORMAT}`"),
    "claims": ("all of the paper's", "the ids below, or folders"),
    "activations": ("none", "names, each with the keys below"),
    "kernels": ("none", "names, each with the keys below"),
    "figures.style": ("none", "a style's name, or a file"),
    "figures.kernel": ("none", "a [kernel](#values)"),
    "activations.NAME.function": ("required", "`file.py:name`"),
    "activations.NAME.files": ("none", "paths"),
    "kernels.NAME.family": ("none", "one of " + ", ".join(f"`{name}`" for name in FAMILIES)),
    "kernels.NAME.depth": _parameter("depth", "a whole number{}"),
    "kernels.NAME.scale": _parameter("scale", "a number{}", SPECTRUM_SCALES),
    "kernels.NAME.nu": _parameter("nu", "a number{}, or `inf`"),
    "kernels.NAME.activation": ("none", "an [activation](#values)"),
    "kernels.NAME.weight_norm": _parameter("weight_norm", "a number{}"),
    "kernels.NAME.bias": _parameter("bias", "a number"),
    "kernels.NAME.function": ("none", "`file.py:name`"),
    "kernels.NAME.files": ("none", "paths"),
}


def _keys(model: type[BaseModel], values: Mapping[str, Any], section: str) -> str:
    schemas, rows = model.model_json_schema()["properties"], []
    for name, field in model.model_fields.items():
        if "$ref" in schemas[name]:  # a section, which has a table of its own
            continue
        if words := _IN_WORDS.get(f"{section}.{name}".lstrip(".")):
            default, allowed = words
        else:
            value = values.get(name, field.default)
            default = "none" if value in (None, []) else f"`{_default(value)}`"
            # Older pydantic leaves the bounds of a single number out of the schema.
            bounds = {k: getattr(m, k) for m in field.metadata for k in _SIGNS if hasattr(m, k)}
            allowed = _allowed(schemas[name] | bounds, field.annotation)
        rows.append([f"`{name}`", str(field.description), default, allowed])
    return table(["Key", "Meaning", "Default", "Allowed"], rows)


def settings_tables() -> str:
    sections = {
        "figures": FigureSettings,
        "activations.NAME": ActivationDefinition,
        "kernels.NAME": KernelDefinition,
    } | {name: get_claim(name).settings for name in CLAIM_IDS}
    parts = ["### Top level", _keys(TopLevel, DEFAULTS, "")]
    for name, model in sections.items():
        parts += [f"### `{name}`", _keys(model, DEFAULTS.get(name, {}), name)]
    return "\n\n".join(parts)
