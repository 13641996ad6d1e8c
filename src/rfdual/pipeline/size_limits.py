"""Quick refusals of a config that no machine could run."""

from collections.abc import Mapping
from typing import Any

from rfdual.pipeline.errors import PipelineError, refusal
from rfdual.pipeline.plan import BASE_MEGABYTES, Plan, Step
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import TooManyJobs, job_budget
from rfdual.protocol.settings import Settings

MAX_JOBS = 50_000  # of one claim, counting a shared job each time that it is named
MAX_DAYS = 30  # of one job


def limited_jobs(claim: Claim, settings: Settings) -> Jobs:
    """A claim's jobs; a huge grid is refused before it is built."""
    try:
        with job_budget(MAX_JOBS):
            return claim.jobs(settings)
    except TooManyJobs:
        lists = {name: len(value) for name, value in settings if isinstance(value, list)}
        longest = sorted(lists, key=lambda name: -lists[name])[:2]
        raise PipelineError(
            f"its grids give more than the limit of {MAX_JOBS:,} jobs; shorten "
            + " or ".join(f"{name} ({lists[name]} values)" for name in longest)
        ) from None


def refuse_large_steps(plan: Plan, memory_limit_mb: int) -> None:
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
