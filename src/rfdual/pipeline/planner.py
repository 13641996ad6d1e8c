"""From a valid config to the steps of a run and the files that it publishes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.pipeline.config import Config, refusal
from rfdual.pipeline.hashing import digest, job_seed
from rfdual.pipeline.locations import FIGURES, PACKAGE, REPORT, RESULTS, WORKFLOW
from rfdual.pipeline.plan import BASE_MEGABYTES, Plan, Step
from rfdual.pipeline.sources import Sources
from rfdual.protocol.claim import Claim
from rfdual.protocol.job import Job


def build_plan(config: Config) -> Plan:
    """Every step of the selected claims; a config that needs too much memory is refused."""
    planner = _Planner(config)
    claims = [get_claim(claim_id) for claim_id in config.settings]
    keys = {claim.id: planner.add_claim(claim) for claim in claims}
    report, plan = planner.add_report(claims, keys), planner.plan
    plan.published[str(REPORT / "index.html")] = (report, "index.html")
    for claim_id in CLAIM_IDS:
        for path, (stage, member) in _published_files(get_claim(claim_id)).items():
            if claim_id in keys:
                plan.published[path] = (keys[claim_id].get(stage, report), member)
            else:
                plan.unselected.append(path)
    _refuse_large_steps(plan, config.memory_limit_mb)
    return plan


def _published_files(claim: Claim) -> dict[str, tuple[str, str]]:
    """Each fixed path, with the stage and member that it copies. The report holds all it links."""
    files = {
        RESULTS / "tables" / f"{claim.id}.csv": ("aggregate", "table.csv"),
        REPORT / "tables" / f"{claim.id}.csv": ("aggregate", "table.csv"),
        RESULTS / "notebooks" / f"{claim.id}.ipynb": ("notebook", "notebook.ipynb"),
        REPORT / "notebooks" / f"{claim.id}.html": ("notebook", "notebook.html"),
        REPORT / "captions" / f"{claim.id}.rst": ("report", f"{claim.id}.rst"),
    }
    for name in claim.figures:
        for member in (f"{name}.png", f"{name}.pdf"):
            files[FIGURES / member] = files[REPORT / "figures" / member] = ("figure", member)
    return {str(path): origin for path, origin in files.items()}


def _refuse_large_steps(plan: Plan, limit: int) -> None:
    largest = {}
    for step in sorted(plan.steps.values(), key=lambda step: step.megabytes):
        if step.claims and BASE_MEGABYTES + step.megabytes > limit:
            largest[step.claims[0]] = step
    if largest:
        raise refusal(
            f"{claim_id}: {step.call} would need about {BASE_MEGABYTES + step.megabytes:,.0f} MB, "
            f"and memory_limit_mb allows {limit:,}; lower "
            f"{_keys_behind(step, plan.config[claim_id], claim_id)} or raise the limit"
            for claim_id, step in largest.items()
        )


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


def _definition(step: Step) -> list[Any] | None:
    """A user's activation without its file's path; the file's content is part of the code."""
    if step.activation is None:
        return None
    return [step.activation["function"].rpartition(":")[2], step.activation["kinks"]]


class _Planner:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.plan = Plan(config.as_dict())
        self.sources = Sources()
        self.templates = [str(path) for path in (PACKAGE / "report" / "templates").glob("*.*")]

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
        """Add a step unless another claim has; its key covers all that decides its result."""
        roots = [target.partition(":")[0], *sources]
        code = self.sources.digest(roots)
        step = Step("", stage, target, {**params}, {**inputs}, roots, code, **details)
        step.key = digest([target, step.params, step.inputs, code, step.seed, _definition(step)])
        step = self.plan.steps.setdefault(step.key, step)
        if claim and claim.id not in step.claims:
            step.claims.append(claim.id)
        return step.key

    def add_job(self, job: Job, claim: Claim) -> str:
        inputs = {role: self.add_job(source, claim) for role, source in job.inputs.items()}
        sources = ["rfdual.pipeline.compute"]
        if "activation" in job.params:
            sources.append("rfdual.pipeline.definitions")
        if activation := self.config.activations.get(job.params.get("activation", "")):
            sources.append("./" + activation["function"].rpartition(":")[0])
        return self.add(
            job.stage,
            job.target,
            job.params,
            inputs,
            sources,
            claim,
            seed=job_seed(job, self.config.seed),
            activation=activation,
            labels=job.labels,
            seconds=job.seconds,
            megabytes=job.megabytes,
        )

    def add_claim(self, claim: Claim) -> dict[str, str]:
        """Add a claim's steps, and return the keys that the report needs."""
        table = self._add_aggregate(claim)
        figure = self.add(
            "figure",
            "rfdual.report.figures:render_figures",
            {"figures": claim.figures},
            {"aggregate": table},
            list(claim.figures.values()),
            claim,
        )
        source = str(WORKFLOW / "notebooks" / f"{claim.id}.py")
        notebook = self.add(
            "notebook",
            "rfdual.report.notebooks:execute_notebook",
            {"claim": claim.id, "title": claim.title},
            {"figure": figure},
            [source, *self.templates],
            claim,
        )
        return {"aggregate": table, "figure": figure, "notebook": notebook}

    def _add_aggregate(self, claim: Claim) -> str:
        groups = claim.jobs(self.config.settings[claim.id])
        inputs = {
            f"{group}/{index}": self.add_job(job, claim)
            for group, jobs in groups.items()
            for index, job in enumerate(jobs)
        }
        used = {
            step.params.get("activation")
            for step in self.plan.steps.values()
            if claim.id in step.claims
        }
        params = {
            "claim": claim.id,
            "checks": claim.module("checks"),
            "reading": claim.reading,
            "groups": {group: [job.labels for job in jobs] for group, jobs in groups.items()},
            "config": {
                "seed": self.config.seed,
                "activations": {n: a for n, a in self.config.activations.items() if n in used},
                claim.id: self.plan.config[claim.id],
            },
        }
        target = "rfdual.pipeline.aggregate:aggregate_claim"
        return self.add("aggregate", target, params, inputs, [claim.module("checks")], claim)

    def add_report(self, claims: Sequence[Claim], keys: Mapping[str, Mapping[str, str]]) -> str:
        texts = [
            {name: getattr(claim, name) for name in ("id", "title", "statement", "caption")}
            | {"figures": list(claim.figures), "corrections": [*map(asdict, claim.corrections)]}
            for claim in claims
        ]
        params = {"claims": texts, "config": self.plan.config}
        target = "rfdual.report.index:render_report"
        inputs = {f"{name}/{stage}": key for name in keys for stage, key in keys[name].items()}
        return self.add("report", target, params, inputs, self.templates, None)
