"""The plan of a run: every step with its cache key, saved so that later edits cannot change it."""

import json
import re
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from rfdual.pipeline.locations import CACHE, FROZEN_PLAN
from rfdual.pipeline.store import write_file
from rfdual.protocol.folders import add_own_folder

BASE_MEGABYTES = 400  # Python with the numerical libraries loaded
FLAG_SUFFIX = ".published"


@dataclass
class Step:
    """One result in the cache. ``code`` is the hash of ``sources``, and ``inputs`` holds keys.

    ``folder`` picks the rule, ``level`` exceeds that of every input, and ``files`` maps each path
    that the step publishes to a member of its entry.
    """

    key: str
    stage: str
    target: str
    params: dict[str, Any]
    inputs: dict[str, str]
    sources: list[str]
    code: str
    folder: str
    level: int
    seed: str | None = None
    definitions: dict[str, dict[str, Any]] = field(default_factory=dict)
    labels: dict[str, Any] = field(default_factory=dict)
    claims: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    seconds: float = 3.0
    megabytes: float = 0.0

    @property
    def function(self) -> str:
        return self.target.partition(":")[2]

    @property
    def path(self) -> Path:
        """The cache entry, with a name that is readable in the DAG and the logs."""
        labels = [f"{name}={_short(value)}" for name, value in sorted(self.labels.items())]
        labels += self.claims if self.files else []
        # No comma: Snakemake would split a cluster job's wildcards there.
        name = re.sub(r"[^\w=.+-]", "_", "+".join([self.function, *labels]), flags=re.ASCII)
        return CACHE / self.folder / f"{name[:100]}.{self.key}.zip"

    @property
    def output(self) -> str:
        """What Snakemake knows as the step's output: its entry, or a flag file if it publishes.

        Snakemake deletes or restores the outputs of a job that fails, so a published file must
        never be one.
        """
        return str(self.path.with_suffix(FLAG_SUFFIX) if self.files else self.path)

    @property
    def call(self) -> str:
        """The function with the parameters that distinguish this step."""
        arguments = ", ".join(f"{name}={value}" for name, value in self.labels.items())
        return f"{self.function}({arguments})"

    @property
    def description(self) -> str:
        return f"{', '.join(self.claims)}: {self.call}" if self.claims else self.call


def _short(value: Any) -> str:
    """2 and 2.0 give one key, so they must give one name."""
    return value if isinstance(value, str) else f"{value:g}"


@dataclass
class Plan:
    """``steps`` lists inputs before their users, and ``code`` the files behind each code hash.

    ``work`` maps each output of a Snakemake job to that job's steps, and ``to_compute`` lists the
    steps that must be computed; the others are cached. ``libraries`` holds the versions that are in
    every key, and ``values`` the grid values of each function of the user's. ``claim_folders``
    holds the absolute path of each of the user's claims, and is in no key.
    """

    config: dict[str, Any]
    libraries: dict[str, str]
    values: dict[str, list[float]] = field(default_factory=dict)
    claim_folders: dict[str, str] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    code: dict[str, dict[str, str]] = field(default_factory=dict)
    work: dict[str, list[str]] = field(default_factory=dict)
    to_compute: list[str] = field(default_factory=list)
    latency_wait: int = 0  # the seconds for which a job waits for an input to appear

    @cached_property
    def published(self) -> dict[str, Step]:
        """The step behind each published path."""
        return {path: step for step in self.steps.values() for path in step.files}

    def freeze(self) -> None:
        steps = [vars(step) for step in self.steps.values()]
        content = {item.name: getattr(self, item.name) for item in fields(self)} | {"steps": steps}
        write_file(FROZEN_PLAN, json.dumps(content).encode())

    @classmethod
    def frozen(cls) -> "Plan":
        """The plan of the run under way in this folder. Its claims become importable."""
        content = json.loads(FROZEN_PLAN.read_bytes())
        for folder in content["claim_folders"].values():
            add_own_folder(Path(folder))
        return cls(**content | {"steps": {s["key"]: Step(**s) for s in content["steps"]}})
