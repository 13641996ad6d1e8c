"""Validation of the config, before any job starts."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import Field, ValidationError

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.pipeline.errors import PipelineError, did_you_mean, refusal
from rfdual.pipeline.figure_settings import FigureSettings
from rfdual.pipeline.locations import WORKFLOW
from rfdual.pipeline.migrations import without_retired_keys
from rfdual.pipeline.own_claims import add_own_claims
from rfdual.pipeline.own_definitions import (
    ActivationDefinition,
    KernelDefinition,
    locate_definitions,
)
from rfdual.protocol.folders import ClaimError, explaining_mistakes
from rfdual.protocol.settings import Grid, Integer, KernelName, Settings, Size
from rfdual.serialise import jsonable

FORMAT = 1
S = TypeVar("S", bound=Settings)


class TopLevel(Settings):
    format: Integer = Field(default=FORMAT, description="Version of the config format")
    seed: Annotated[Integer, Field(ge=0)] = Field(description="Seed of all random numbers")
    claims: Grid[str] = Field(
        default=list(CLAIM_IDS), description="Claims to run: ids, or folders of your own claims"
    )
    memory_limit_mb: Size = Field(
        description="Most memory that one job may request; a config that needs more is refused"
    )
    runtime_limit_minutes: Size = Field(description="Most time that one job requests on a cluster")
    activations: dict[str, ActivationDefinition] = Field(
        default={}, description="Your own activations, by name"
    )
    kernels: dict[str, KernelDefinition] = Field(
        default={}, description="Your own kernels, by name"
    )
    figures: FigureSettings = Field(
        default=FigureSettings(), description="Size, formats and style of the figures"
    )


class _Selection(Settings):
    """``claims``, which says what further sections the config may have."""

    claims: Grid[str]


class _LeadingKernel(Settings):
    """``figures.kernel``, which can be checked only once the user's own kernels are known."""

    kernel: KernelName


_SECTIONS: dict[str, type[Settings]] = {
    "activations": ActivationDefinition,
    "kernels": KernelDefinition,
    "figures": FigureSettings,
}


@dataclass(frozen=True)
class Config:
    """A valid config. ``settings`` holds the selected claims, in the registry's order.

    A user's own claims come last, and ``claim_folders`` says where they are.
    """

    seed: int
    memory_limit_mb: int
    activations: dict[str, dict[str, Any]]
    kernels: dict[str, dict[str, Any]]
    figures: FigureSettings
    settings: dict[str, Settings]
    claim_folders: dict[str, Path]
    runtime_limit_minutes: int  # it changes no result, so it is not in the canonical form

    @property
    def definitions(self) -> dict[str, dict[str, Any]]:
        """The user's own activations and kernels, whose names are all different."""
        return self.activations | self.kernels

    def as_dict(self) -> dict[str, Any]:
        """The config in canonical form, in which a user's claim stands by its id alone."""
        top = {"format": FORMAT, "seed": self.seed, "memory_limit_mb": self.memory_limit_mb}
        own = {"activations": self.activations, "kernels": self.kernels}
        sections = {"figures": self.figures, **self.settings}
        dumped = {name: section.model_dump() for name, section in sections.items()}
        canonical: dict[str, Any] = jsonable(top | {"claims": list(self.settings)} | own | dumped)
        return canonical


def with_defaults(raw: Mapping[str, Any]) -> dict[str, Any]:
    """``raw`` on top of the default study."""
    merged = yaml.safe_load((WORKFLOW / "config" / "config.yaml").read_bytes())
    for key, value in raw.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = {**merged[key], **value} if both else value
    return dict(merged)


def _unknown(what: str, name: object, allowed: Sequence[str]) -> str:
    return f"unknown {what} {name!r}{did_you_mean(name, allowed)}; allowed: {', '.join(allowed)}"


def _validate(model: type[S], values: Any, section: Sequence[str], **context: Any) -> S:
    try:
        return model.model_validate(values, context=context)
    except ValidationError as error:
        details = error.errors()
    problems = []
    for detail in details:
        path = [*section, *(part for part in detail["loc"] if isinstance(part, str))]
        nested = model is TopLevel and (len(path) > 1 or detail["type"] == "model_type")
        allowed = list((_SECTIONS.get(path[0], model) if nested else model).model_fields)
        if detail["type"] in ("extra_forbidden", "invalid_key"):
            others = context["claim_ids"] if model is TopLevel and not nested else ()
            text = _unknown("key", detail["loc"][-1], [*allowed, *others])
        elif detail["type"] == "model_type":
            text = f"should be a mapping with keys among {', '.join(allowed)}"
        elif detail["type"] == "missing":
            text = "needs a value"
        else:
            cause = detail["msg"].removeprefix("Value error, ")
            given = detail["input"]
            text = f"{cause} (got {reprlib.repr({**given} if isinstance(given, dict) else given)})"
        problems.append(f"{'.'.join(path)}: {text}")
    raise refusal(dict.fromkeys(problems))


def _section(claim_id: str, values: Any, known: Mapping[str, Any]) -> Settings:
    try:
        with explaining_mistakes(claim_id, PipelineError):  # a validator is the user's code too
            return _validate(get_claim(claim_id).settings, values, [claim_id], **known)
    except ClaimError as error:
        raise refusal([f"{claim_id}: {error}"]) from None


def validate_config(raw: Mapping[str, Any], folders: Sequence[Path] = (Path(),)) -> Config:
    """Check a merged config. A user's files are looked for in ``folders``, in order."""
    version = str(raw.get("format", FORMAT))
    if version != str(FORMAT):
        raise refusal([f"format: this release reads format {FORMAT} (got {version})"])
    raw = without_retired_keys(raw)
    entries = _validate(_Selection, {"claims": raw.get("claims", list(CLAIM_IDS))}, []).claims
    if unknown := [name for name in entries if name not in CLAIM_IDS and "/" not in name]:
        allowed = [*CLAIM_IDS, "or the folder of your own claim, such as ./my_claim"]
        raise refusal(f"claims: {_unknown('claim', name, allowed)}" for name in unknown)
    own = add_own_claims([name for name in entries if "/" in name], folders, TopLevel.model_fields)
    claim_ids, chosen = [*CLAIM_IDS, *own], [*entries, *own]
    general = {key: value for key, value in raw.items() if key not in claim_ids}
    top = _validate(TopLevel, general, [], folders=folders, claim_ids=claim_ids)
    activations, kernels = locate_definitions(top.activations, top.kernels, folders)
    known = {"activations": list(activations), "kernels": list(kernels)}
    if top.figures.kernel is not None:
        _validate(_LeadingKernel, {"kernel": top.figures.kernel}, ["figures"], **known)
    # A claim that is not selected is checked too, so that every misspelt key is reported.
    sections = {
        name: _section(name, raw.get(name, {}), known)
        for name in claim_ids
        if name in chosen or name in raw
    }
    selected = {name: section for name, section in sections.items() if name in chosen}
    return Config(
        top.seed,
        top.memory_limit_mb,
        activations,
        kernels,
        top.figures,
        selected,
        own,
        top.runtime_limit_minutes,
    )
