"""The plan of a run: every step with its cache key, frozen so that later edits cannot reach it."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rfdual.pipeline.locations import CACHE, FROZEN_PLAN
from rfdual.pipeline.store import entry_path, write_atomically

BASE_MEGABYTES = 400  # Python with the numerical libraries loaded


@dataclass
class Step:
    """One Snakemake job. ``code`` is the hash of ``sources``, and ``inputs`` holds keys."""

    key: str
    stage: str
    target: str
    params: dict[str, Any]
    inputs: dict[str, str]
    sources: list[str]
    code: str
    seed: str | None = None
    activation: dict[str, Any] | None = None
    labels: dict[str, Any] = field(default_factory=dict)
    claims: list[str] = field(default_factory=list)
    seconds: float = 5.0
    megabytes: float = 0.0

    @property
    def path(self) -> Path:
        return entry_path(CACHE, self.stage, self.key)

    @property
    def call(self) -> str:
        """The function with the parameters that tell this step from its siblings."""
        arguments = ", ".join(f"{name}={value}" for name, value in self.labels.items())
        return f"{self.target.partition(':')[2]}({arguments})"

    @property
    def description(self) -> str:
        return f"{', '.join(self.claims)}: {self.call}" if self.claims else self.call

    def memory_request(self, attempt: int = 1) -> int:
        """Megabytes to ask of a scheduler: half above the estimate, and doubled on each retry."""
        return math.ceil(1.5 * (BASE_MEGABYTES + self.megabytes)) << (attempt - 1)

    def runtime_request(self, attempt: int = 1) -> int:
        """Minutes to ask for: start-up plus four times the estimate, doubled on each retry."""
        return math.ceil(2 + 4 * self.seconds / 60) << (attempt - 1)


@dataclass
class Plan:
    """``steps`` lists inputs before their users, and ``published`` maps a path to (key, member).

    ``unselected`` holds the paths that the claims left out of the config would publish.
    """

    config: dict[str, Any]
    steps: dict[str, Step] = field(default_factory=dict)
    published: dict[str, tuple[str, str]] = field(default_factory=dict)
    unselected: list[str] = field(default_factory=list)

    def freeze(self) -> None:
        content = vars(self) | {"steps": [vars(step) for step in self.steps.values()]}
        write_atomically(FROZEN_PLAN, json.dumps(content).encode())

    @classmethod
    def frozen(cls) -> "Plan":
        """The plan of the run under way in this folder."""
        content = json.loads(FROZEN_PLAN.read_bytes())
        return cls(**content | {"steps": {s["key"]: Step(**s) for s in content["steps"]}})
