"""Validation of the config, before any job starts."""

import ast
import difflib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import Field, ValidationError

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.pipeline.errors import PipelineError
from rfdual.protocol.settings import BUILT_IN_ACTIVATIONS, Finite, Grid, Integer, Settings, Size
from rfdual.serialise import jsonable

FORMAT = 1
S = TypeVar("S", bound=Settings)


class ActivationDefinition(Settings):
    function: str = Field(description="`file.py:name` of a function from arrays to arrays")
    kinks: list[Annotated[Finite, Field(ge=-1, le=1)]] = Field(
        default=[], description="The points of [-1, 1] where the function is not smooth"
    )


class TopLevel(Settings):
    format: Integer = Field(default=FORMAT, description="Version of the config format")
    seed: Annotated[Integer, Field(ge=0)] = Field(description="Root of every job's seed")
    claims: Grid[str] = Field(default=list(CLAIM_IDS), description="Ids of the claims to run")
    memory_limit_mb: Size = Field(description="A config whose job would need more is refused")
    activations: dict[str, ActivationDefinition] = Field(
        default={}, description="Your own activations, by name"
    )


@dataclass(frozen=True)
class Config:
    """A valid config; ``settings`` holds the selected claims, in the registry's order."""

    seed: int
    memory_limit_mb: int
    activations: dict[str, dict[str, Any]]
    settings: dict[str, Settings]

    def as_dict(self) -> dict[str, Any]:
        """The config in canonical form, itself a valid config."""
        top = {"format": FORMAT, "seed": self.seed, "memory_limit_mb": self.memory_limit_mb}
        top_lists = {"claims": list(self.settings), "activations": self.activations}
        sections = {name: section.model_dump() for name, section in self.settings.items()}
        canonical: dict[str, Any] = jsonable(top | top_lists | sections)
        return canonical


def refusal(problems: Iterable[str]) -> PipelineError:
    """One error that lists every problem."""
    return PipelineError("The config is refused:\n" + "\n".join(f"  {p}" for p in problems))


def _unknown(what: str, name: object, allowed: Sequence[str]) -> str:
    close = difflib.get_close_matches(str(name), allowed, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return f"unknown {what} {name!r}{hint}; allowed: {', '.join(allowed)}"


def _validate(
    model: type[S], values: Any, section: Sequence[str], activations: Iterable[str] = ()
) -> S:
    try:
        return model.model_validate(values, context={"activations": list(activations)})
    except ValidationError as error:
        details = error.errors()
    problems = []
    for detail in details:
        path = [*section, *(part for part in detail["loc"] if isinstance(part, str))]
        nested = model is TopLevel and len(path) > 1
        allowed = list((ActivationDefinition if nested else model).model_fields)
        if detail["type"] in ("extra_forbidden", "invalid_key"):
            others = CLAIM_IDS if model is TopLevel and not nested else ()
            text = _unknown("key", detail["loc"][-1], [*allowed, *others])
        elif detail["type"] == "model_type":
            text = f"should be a mapping with keys among {', '.join(allowed)}"
        elif detail["type"] == "missing":
            text = "needs a value"
        else:
            text = f"{detail['msg'].removeprefix('Value error, ')} (got {detail['input']!r})"
        problems.append(f"{'.'.join(path)}: {text}")
    raise refusal(dict.fromkeys(problems))


def _locate(name: str, definition: ActivationDefinition, folders: Sequence[Path]) -> dict[str, Any]:
    """Find a user's function without running its file, which would import numerical libraries."""
    key = f"activations.{name}"
    if name in BUILT_IN_ACTIVATIONS or not (name.isascii() and name.isidentifier()):
        raise refusal([f"{key}: needs a name of letters, digits and _ that is not built in"])
    file, _, function = definition.function.rpartition(":")
    if not file or not function.isidentifier():
        raise refusal([f"{key}.function: write it as file.py:name (got {definition.function!r})"])
    file = file.removesuffix(".py") + ".py"
    path = next((folder / file for folder in folders if (folder / file).is_file()), None)
    if path is None:
        places = ", ".join(dict.fromkeys(str(folder.resolve()) for folder in folders))
        raise refusal([f"{key}.function: no file {file} in {places}"])
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except SyntaxError as error:
        raise refusal([f"{key}.function: {path}, line {error.lineno}: {error.msg}"]) from None
    if not any(function in (getattr(n, a, None) for a in ("name", "id", "asname")) for n in nodes):
        raise refusal([f"{key}.function: {path} does not define {function}"])
    return {"function": f"{os.path.relpath(path)}:{function}", "kinks": sorted({*definition.kinks})}


def validate_config(raw: Mapping[str, Any], folders: Sequence[Path] = (Path(),)) -> Config:
    """Check a merged config. A user's activation file is looked for in ``folders``, in order."""
    version = str(raw.get("format", FORMAT))
    if version != str(FORMAT):
        raise refusal([f"format: this release reads format {FORMAT} (got {version})"])
    top = _validate(TopLevel, {k: v for k, v in raw.items() if k not in CLAIM_IDS}, [])
    if strangers := [name for name in top.claims if name not in CLAIM_IDS]:
        raise refusal(f"claims: {_unknown('claim', name, CLAIM_IDS)}" for name in strangers)
    activations = {n: _locate(n, top.activations[n], folders) for n in sorted(top.activations)}
    # A claim that is not selected is checked too, so that a misspelt key never goes unseen.
    sections = {
        name: _validate(get_claim(name).settings, raw.get(name, {}), [name], activations)
        for name in CLAIM_IDS
        if name in top.claims or name in raw
    }
    selected = {name: section for name, section in sections.items() if name in top.claims}
    return Config(top.seed, top.memory_limit_mb, activations, selected)


def refuse_repeated_keys(path: Path) -> None:
    """YAML readers keep only the last of two equal keys, which would drop settings unseen."""

    def visit(node: yaml.Node | None) -> None:
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if str(key.value) in seen:
                    line = key.start_mark.line + 1
                    raise refusal([f"{key.value}: given twice in {path}, again on line {line}"])
                seen.add(str(key.value))
                visit(value)

    try:
        visit(yaml.compose(path.read_bytes()))
    except yaml.YAMLError:
        return  # Snakemake has read the file, so it is JSON that YAML does not accept
