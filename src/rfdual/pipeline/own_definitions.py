"""The config's ``activations`` and ``kernels`` sections, checked without running a user's file."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from rfdual.kernels.parameters import (
    ACTIVATION_NAMES,
    ACTIVATION_PARAMETERS,
    FAMILIES,
    MAX_DEGREE,
    PARAMETERS,
    check_names,
    check_spectrum_scale,
    check_value,
)
from rfdual.pipeline.errors import refusal
from rfdual.pipeline.locations import find
from rfdual.pipeline.source_code import Sources
from rfdual.protocol.settings import Finite, Integer, NonNegative, OptionalGrid, Settings

Located = dict[str, dict[str, Any]]
_FILES = "Data files that the function reads; the report's source archive includes them"
_OPTIONS = FAMILIES | {
    "activation": ACTIVATION_PARAMETERS,
    "function": ("files",),
    "eigenvalues": (),
}


def _parameter(name: str) -> Any:
    return Field(default=None, description=f"The {PARAMETERS[name].meaning}")


class ActivationDefinition(Settings):
    function: str = Field(description="A function from arrays to arrays, as `file.py:name`")
    kinks: list[Annotated[Finite, Field(ge=-1, le=1)]] = Field(
        default=[], description="The points of [-1, 1] where the function or a derivative jumps"
    )
    files: OptionalGrid[str] = Field(default=[], description=_FILES)


class KernelDefinition(Settings):
    family: str | None = Field(default=None, description="A built-in family of kernels")
    depth: Integer | None = _parameter("depth")
    scale: Finite | None = _parameter("scale")
    nu: Finite | None = _parameter("nu")
    activation: str | None = Field(
        default=None, description="Instead of `family`: the activation σ of features σ(W v·x + B)"
    )
    weight_norm: Finite | None = _parameter("weight_norm")
    bias: Finite | None = _parameter("bias")
    function: str | None = Field(
        default=None, description="Instead of `family`: a function of x·y, as `file.py:name`"
    )
    files: OptionalGrid[str] = Field(default=[], description=_FILES)
    eigenvalues: Annotated[list[NonNegative], Field(max_length=MAX_DEGREE + 1)] | None = Field(
        default=None, description="Instead of `family`: the eigenvalues at degrees 0, 1, 2, …"
    )

    @field_validator(*PARAMETERS)
    @classmethod
    def _is_in_range(cls, value: float | None, info: ValidationInfo) -> float | None:
        if value is not None:
            if info.field_name == "scale":  # every claim needs the spectrum
                check_spectrum_scale(value)
            check_value(str(info.field_name), value)
        return value

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = set(self.model_dump(exclude_defaults=True))
        kinds = given & {"family", "activation", "function", "eigenvalues"}
        if len(kinds) != 1:
            raise ValueError("needs exactly one of family, activation, function and eigenvalues")
        if self.family not in (None, *FAMILIES):
            raise ValueError(f"family must be one of {', '.join(FAMILIES)}")
        if self.eigenvalues is not None and not any(self.eigenvalues):
            raise ValueError("needs an eigenvalue above 0")
        kind = self.family or min(kinds)
        check_names(kind, _OPTIONS[kind], sorted(given - kinds))
        return self


def _located_function(reference: str, folders: Sequence[Path]) -> str:
    file, _, function = reference.rpartition(":")
    if not file or not function.isidentifier():
        raise ValueError(f"write it as file.py:name (got {reference!r})")
    path = os.path.relpath(find("file", file.removesuffix(".py") + ".py", folders))
    Sources().require(f"./{path}", function)
    return f"{path}:{function}"


def _locate(key: str, definition: dict[str, Any], folders: Sequence[Path]) -> dict[str, Any]:
    """The definition with paths from the working directory."""
    name = key.partition(".")[2]
    built_in = name in ACTIVATION_NAMES or (key.startswith("kernels") and name in _OPTIONS)
    if built_in or not (name.isascii() and name.isidentifier()):
        raise refusal([f"{key}: choose a name that is not built in, of letters, digits and _"])
    for field, value in definition.items():
        try:
            if field == "files":
                definition[field] = [os.path.relpath(find("file", f, folders)) for f in value]
            elif field == "function":
                definition[field] = _located_function(value, folders)
        except ValueError as error:
            raise refusal([f"{key}.{field}: {error}"]) from None
    return definition


def locate_definitions(
    activations: Mapping[str, ActivationDefinition],
    kernels: Mapping[str, KernelDefinition],
    folders: Sequence[Path],
) -> tuple[Located, Located]:
    """Both sections in canonical form. Only an activation has the key ``kinks``."""
    known = [*ACTIVATION_NAMES, *activations]
    for name, kernel in kernels.items():
        if name in activations:
            raise refusal(
                [f"kernels.{name}: one of your activations has the same name; rename one"]
            )
        if kernel.activation not in (None, *known):
            raise refusal([f"kernels.{name}.activation: unknown; allowed: {', '.join(known)}"])

    def located(section: str, models: Mapping[str, Settings]) -> Located:
        return {
            name: _locate(f"{section}.{name}", model.model_dump(exclude_defaults=True), folders)
            for name, model in sorted(models.items())
        }

    own = located("activations", activations)
    for name, definition in own.items():
        definition["kinks"] = sorted({*activations[name].kinks})
    return own, located("kernels", kernels)
