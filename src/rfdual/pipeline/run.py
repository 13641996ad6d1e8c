"""What the Snakefile asks of the pipeline, so that the rules hold no logic."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from rfdual.pipeline.config import refuse_repeated_keys, validate_config
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.locations import REPORT, WORKFLOW
from rfdual.pipeline.locks import lock
from rfdual.pipeline.plan import Plan, Step
from rfdual.pipeline.planner import build_plan
from rfdual.pipeline.upkeep import discard_damaged, discard_partial_files

SHORT_SECONDS = 60  # on a cluster, shorter jobs travel in groups


class Run:
    """One invocation of Snakemake."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._lock: IO[str] | None = None

    @classmethod
    def from_config(cls, config: Mapping[str, Any], files: Sequence[str | Path]) -> "Run":
        """Validate the config that Snakemake merged from ``files``, and plan it."""
        paths = [Path(file) for file in files]
        for path in paths:
            refuse_repeated_keys(path)
        folders = [Path(), *(path.parent for path in paths), WORKFLOW]
        plan = build_plan(validate_config(config, folders))
        for path in discard_damaged(plan):
            print(f"The cached file {path} is damaged, and will be recomputed.", file=sys.stderr)
        return cls(plan)

    @classmethod
    def under_way(cls) -> "Run":
        """The run that a cluster job belongs to."""
        return cls(Plan.frozen())

    def start(self) -> None:
        """Take the folder for this run, and fix the plan that its jobs will read."""
        self._lock = lock("run", wait=False)
        discard_partial_files()
        self.plan.freeze()

    def step(self, wildcards: Any) -> Step:
        return self.plan.steps[wildcards.key]

    def inputs(self, wildcards: Any) -> list[str]:
        keys = dict.fromkeys(self.step(wildcards).inputs.values())
        return [str(self.plan.steps[key].path) for key in keys]

    def group(self, wildcards: Any) -> str | None:
        """Short jobs of one stage share a submission, unless they wait on others of that stage."""
        step = self.step(wildcards)
        waits = any(self.plan.steps[key].stage == step.stage for key in step.inputs.values())
        return f"short_{step.stage}" if step.seconds < SHORT_SECONDS and not waits else None

    def entries(self, *, claim: str | None = None, without: Sequence[str] = ()) -> list[str]:
        """What a target needs: the entries of all claims or one, less some stages."""
        if claim and claim not in self.plan.config["claims"]:
            raise PipelineError(f"The target {claim} is not among the config's claims.")
        return [
            str(step.path)
            for step in self.plan.steps.values()
            if step.stage not in without and (not claim or claim in step.claims)
        ]

    def exhibits(self) -> list[tuple[str, dict[str, Any]]]:
        """For ``snakemake --report``: each published figure and table, with its description."""
        found = []
        for name, (key, _) in self.plan.published.items():
            path, step = Path(name), self.plan.steps[key]
            category = {".png": "Figures", ".csv": "Tables"}.get(path.suffix)
            ready = path.is_file() and step.path.is_file()
            if category and ready and not path.is_relative_to(REPORT):
                (claim,) = step.claims
                caption = REPORT / "captions" / f"{claim}.rst"
                details = {
                    "category": category,
                    "labels": {"claim": claim, "file": path.name},
                    "caption": str(caption.resolve()) if caption.is_file() else None,
                }
                found.append((name, details))
        return found
