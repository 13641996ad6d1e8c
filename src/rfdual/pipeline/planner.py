"""From a valid config to the steps of a run, refusing one that is too large."""

from collections.abc import Mapping, Sequence
from typing import Any

from rfdual.claims.registry import get_claim
from rfdual.pipeline.config import Config
from rfdual.pipeline.errors import PipelineError, refusal
from rfdual.pipeline.hashing import digest, job_seed
from rfdual.pipeline.libraries import installed_versions
from rfdual.pipeline.locations import TABLES
from rfdual.pipeline.own_claims import check_call
from rfdual.pipeline.own_values import function_of, grid_values
from rfdual.pipeline.plan import BASE_MEGABYTES, Plan, Step
from rfdual.pipeline.rendering import (
    Rendering,
    figure_rendering,
    notebook_rendering,
    report_rendering,
)
from rfdual.pipeline.source_code import Sources
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.folders import ClaimError, explaining_mistakes
from rfdual.protocol.job import Job, TooManyJobs, job_budget
from rfdual.protocol.settings import Settings

MAX_JOBS = 50_000  # of one claim, counting a shared job each time that it is named
MAX_DAYS = 30  # of one job

# The lowest level (depth in the graph) of each rule's steps.
# A sample that is built on another one has the rule `label`.
LEVELS = {"spectrum": 0, "sample": 1, "label": 2, "fit": 3, "complexity": 4, "approximation": 4}
LEVELS["aggregate"] = 5


def build_plan(config: Config, libraries: Mapping[str, str] | None = None) -> Plan:
    """Every step of the selected claims; a config that is too large is refused.

    ``libraries`` gives the versions with which the jobs will run, if not the installed ones.
    """
    planner = _Planner(config, libraries or installed_versions())
    claims = [get_claim(claim_id) for claim_id in config.settings]
    inputs: dict[str, str] = {}
    for claim in claims:
        try:
            with explaining_mistakes(claim.id, PipelineError):
                keys = planner.add_claim(claim)
        except (PipelineError, ClaimError) as error:
            raise refusal([f"{claim.id}: {error}"]) from None
        inputs |= {f"{claim.id}/{stage}": key for stage, key in keys.items()}
    planner.add_rendering("report", report_rendering(claims, planner.plan.config), inputs, None)
    _refuse_shared_figures(claims)
    _refuse_large_steps(planner.plan, config.memory_limit_mb)
    return planner.plan


def _files_of(definition: Mapping[str, Any]) -> list[str]:
    code = [definition["function"].rpartition(":")[0]] if "function" in definition else []
    return [f"./{file}" for file in [*code, *definition.get("files", ())]]


class _Planner:
    def __init__(self, config: Config, libraries: Mapping[str, str]) -> None:
        self.config = config
        self.plan = Plan(config.as_dict(), dict(libraries))
        self.plan.claim_folders = {name: str(path) for name, path in config.claim_folders.items()}
        self.sources = Sources()
        self._definition_keys: dict[str, str] = {}

    def _definition_key(self, name: str) -> str:
        """The key covers a file's content and a function's values, so it leaves out their paths."""
        if name not in self._definition_keys:
            definitions = self.config.definitions
            if function_of(name, definitions):
                self.plan.values[name] = grid_values(name, definitions)
            function = definitions[name].get("function", "").rpartition(":")[2]
            content = {"function": function, "files": None, "values": self.plan.values.get(name)}
            self._definition_keys[name] = digest(definitions[name] | content)
        return self._definition_keys[name]

    def add(
        self,
        stage: str,
        target: str,
        params: Mapping[str, Any],
        inputs: Mapping[str, str],
        sources: Sequence[str],
        claim: Claim | None,
        **details: Any,
    ) -> str:
        """Add a step, or share another claim's equal one, and return its cache key."""
        module, _, function = target.partition(":")
        roots = [module, *sources]
        code = self.sources.digest(roots)
        if code not in self.plan.code:
            self.plan.code[code] = self.sources.hashes(roots)
        self.sources.require(module, function)
        before = [self.plan.steps[key] for key in inputs.values()]
        labelling = stage == "sample" and any(step.stage == "sample" for step in before)
        folder = "label" if labelling else stage
        level = max([LEVELS.get(folder, 0), *(step.level + 1 for step in before)])
        step = Step(
            "", stage, target, {**params}, {**inputs}, roots, code, folder, level, **details
        )
        own = {name: self._definition_key(name) for name in step.definitions}
        call = [target, step.params, step.inputs, step.seed]
        step.key = digest([*call, code, own, self.plan.libraries])
        step = self.plan.steps.setdefault(step.key, step)
        if claim and claim.id not in step.claims:
            step.claims.append(claim.id)
        return step.key

    def add_job(self, job: Job, claim: Claim) -> str:
        inputs = {role: self.add_job(source, claim) for role, source in job.inputs.items()}
        names = [job.params[role] for role in ("activation", "kernel") if role in job.params]
        own = self.config.definitions
        names += [own[name]["activation"] for name in names if "activation" in own.get(name, ())]
        definitions = {name: own[name] for name in names if name in own}
        sources = ["rfdual.pipeline.compute", *(["rfdual.pipeline.definitions"] if names else [])]
        sources += [file for definition in definitions.values() for file in _files_of(definition)]
        key = self.add(
            job.stage,
            job.target,
            job.params,
            inputs,
            sources,
            claim,
            seed=job_seed(job, self.config.seed),
            definitions=definitions,
            labels=job.labels,
            seconds=job.seconds,
            megabytes=job.megabytes,
        )
        if claim.id in self.config.claim_folders:
            check_call(job)
        return key

    def add_rendering(
        self, stage: str, rendering: Rendering, inputs: Mapping[str, str], claim: Claim | None
    ) -> str:
        target, params, sources = rendering.target, rendering.params, rendering.sources
        files = {str(path): member for path, member in rendering.files.items()}
        return self.add(stage, target, params, inputs, sources, claim, files=files)

    def add_claim(self, claim: Claim) -> dict[str, str]:
        """Add a claim's steps, and return the keys that the report needs."""
        keys = {"aggregate": self.add_rendering("aggregate", *self._aggregation(claim), claim)}
        for stage, describe in (("figure", figure_rendering), ("notebook", notebook_rendering)):
            keys[stage] = self.add_rendering(stage, describe(claim, self.plan.config), keys, claim)
        return keys

    def _aggregation(self, claim: Claim) -> tuple[Rendering, dict[str, str]]:
        groups = _limited_jobs(claim, self.config.settings[claim.id])
        inputs = {
            f"{group}/{index}": self.add_job(job, claim)
            for group, jobs in groups.items()
            for index, job in enumerate(jobs)
        }
        steps = [step for step in self.plan.steps.values() if claim.id in step.claims]
        used = {name for step in steps for name in step.definitions}
        own = {
            section: {
                name: item for name, item in self.plan.config[section].items() if name in used
            }
            for section in ("activations", "kernels")
        }
        params = {
            "claim": claim.id,
            "checks": claim.module("checks"),
            "reading": claim.reading,
            "groups": {group: [job.labels for job in jobs] for group, jobs in groups.items()},
            "config": {"seed": self.config.seed, **own, claim.id: self.plan.config[claim.id]},
            "libraries": self.plan.libraries,
        }
        target = "rfdual.pipeline.aggregate:aggregate_claim"
        files = {TABLES / f"{claim.id}.csv": "table.csv"}
        return Rendering(target, params, [claim.module("checks")], files), inputs


def _limited_jobs(claim: Claim, settings: Settings) -> Jobs:
    """A claim's jobs; a huge grid is refused before it is built."""
    try:
        with job_budget(MAX_JOBS):
            return claim.jobs(settings)
    except TooManyJobs:
        lists = {name: len(value) for name, value in settings if isinstance(value, list)}
        longest = sorted(lists, key=lambda name: -lists[name])[:2]
        raise PipelineError(
            f"its settings give more than the limit of {MAX_JOBS:,} jobs; shorten "
            + " or ".join(f"{name} ({lists[name]} values)" for name in longest)
        ) from None


def _refuse_shared_figures(claims: Sequence[Claim]) -> None:
    """Two figures of one name would be published to one file."""
    owners: dict[str, str] = {}
    for claim in claims:
        for name in claim.figures:
            if (owner := owners.setdefault(name, claim.id)) != claim.id:
                raise refusal([f"{claim.id}: {owner} has a figure named {name} too; rename yours"])


def _refuse_large_steps(plan: Plan, memory_limit_mb: int) -> None:
    """Name, for each claim, its largest job beyond the limits."""
    problems = {}
    for step in sorted(plan.steps.values(), key=lambda step: (step.megabytes, step.seconds)):
        megabytes, days = BASE_MEGABYTES + step.megabytes, step.seconds / 86400
        if megabytes > memory_limit_mb:
            need = f"{megabytes:,.0f} MB, and memory_limit_mb allows {memory_limit_mb:,}"
        elif days > MAX_DAYS:
            need = f"{days:,.0f} days, and the limit is {MAX_DAYS}"
        else:
            continue
        for claim in step.claims[:1]:
            keys = _keys_behind(step, plan.config[claim], claim)
            problems[claim] = f"{claim}: {step.call} would need about {need}; lower {keys}"
    if problems:
        raise refusal(problems.values())


def _keys_behind(step: Step, section: Mapping[str, Any], claim_id: str) -> str:
    """The config keys that set the step's largest size."""
    sizes = [value for value in step.labels.values() if isinstance(value, int)]
    for size in sorted(sizes, reverse=True):
        keys = [
            f"{claim_id}.{key}"
            for key, value in section.items()
            if size in (value if isinstance(value, list) else [value])
        ]
        if keys:
            return " or ".join(keys)
    return "the sizes"
