"""The config's ``activations`` and ``kernels`` sections, checked without running a user's file."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rfdual.pipeline.errors import PipelineError, refusal
from rfdual.pipeline.source_code import Sources
from rfdual.protocol.settings import (
    BUILT_IN_ACTIVATIONS,
    Finite,
    Integer,
    NonNegative,
    OptionalGrid,
    Positive,
    Settings,
)

Located = dict[str, dict[str, Any]]
_FILES = "Data files that the function reads; an edit to one reruns its jobs"
_OPTIONS = {
    "ntk": {"depth"},
    "nngp": {"depth"},
    "laplace": {"scale"},
    "gaussian": {"scale"},
    "matern": {"scale", "nu"},
    "activation": {"weight_norm", "bias"},
    "function": {"files"},
    "eigenvalues": set(),
}


class ActivationDefinition(Settings):
    function: str = Field(description="`file.py:name` of a function from arrays to arrays")
    kinks: list[Annotated[Finite, Field(ge=-1, le=1)]] = Field(
        default=[], description="The points of [-1, 1] where the function is not smooth"
    )
    files: OptionalGrid[str] = Field(default=[], description=_FILES)


class KernelDefinition(Settings):
    family: Literal["ntk", "nngp", "laplace", "gaussian", "matern"] | None = Field(
        default=None, description="`ntk`, `nngp`, `laplace`, `gaussian` or `matern`"
    )
    depth: Annotated[Integer, Field(ge=1)] | None = Field(
        default=None, description="Hidden layers of `ntk` or `nngp`; 1 if left out"
    )
    scale: Positive | None = Field(
        default=None, description="Length scale of the other families; 1 if left out"
    )
    nu: Positive | None = Field(default=None, description="Smoothness of `matern`; 1.5 if left out")
    activation: str | None = Field(
        default=None, description="Instead of a family: the kernel of the features σ(W v·x + B)"
    )
    weight_norm: Positive | None = Field(default=None, description="Its W; 1 if left out")
    bias: Finite | None = Field(default=None, description="Its B; 0 if left out")
    function: str | None = Field(
        default=None, description="Or `file.py:name` of the kernel as a function of the cosine"
    )
    files: OptionalGrid[str] = Field(default=[], description=_FILES)
    eigenvalues: Annotated[list[NonNegative], Field(min_length=1)] | None = Field(
        default=None, description="Or the eigenvalue of each degree, from 0"
    )

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = set(self.model_dump(exclude_defaults=True))
        kinds = given & {"family", "activation", "function", "eigenvalues"}
        if len(kinds) != 1:
            raise ValueError("needs exactly one of family, activation, function and eigenvalues")
        kind = self.family or min(kinds)
        if extra := given - kinds - _OPTIONS[kind]:
            raise ValueError(f"{min(extra)} does not apply to {kind}")
        return self


def _find(key: str, file: str, folders: Sequence[Path]) -> str:
    for folder in folders:
        if (folder / file).is_file():
            return os.path.relpath(folder / file)
    places = ", ".join(dict.fromkeys(str(folder.resolve()) for folder in folders))
    raise refusal([f"{key}: no file {file} in {places}"])


def _locate(key: str, definition: dict[str, Any], folders: Sequence[Path]) -> dict[str, Any]:
    """The definition with paths from the working directory."""
    name = key.partition(".")[2]
    built_in = name in BUILT_IN_ACTIVATIONS or (key.startswith("kernels") and name in _OPTIONS)
    if built_in or not (name.isascii() and name.isidentifier()):
        raise refusal([f"{key}: needs a name of letters, digits and _ that is not built in"])
    if "files" in definition:
        definition["files"] = [_find(f"{key}.files", file, folders) for file in definition["files"]]
    if reference := definition.get("function"):
        file, _, function = reference.rpartition(":")
        if not file or not function.isidentifier():
            raise refusal([f"{key}.function: write it as file.py:name (got {reference!r})"])
        path = _find(f"{key}.function", file.removesuffix(".py") + ".py", folders)
        try:
            Sources().require(f"./{os.path.relpath(path)}", function)
        except PipelineError as error:
            raise refusal([f"{key}.function: {error}"]) from None
        definition["function"] = f"{path}:{function}"
    return definition


def locate_definitions(
    activations: Mapping[str, ActivationDefinition],
    kernels: Mapping[str, KernelDefinition],
    folders: Sequence[Path],
) -> tuple[Located, Located]:
    """Both sections in canonical form. Only an activation has the key ``kinks``."""
    known = [*BUILT_IN_ACTIVATIONS, *activations]
    for name, kernel in kernels.items():
        if name in activations:
            raise refusal([f"kernels.{name}: an activation has that name too"])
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
