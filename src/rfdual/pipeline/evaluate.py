"""A claim computed in this process, without Snakemake or a cache, to the same numbers."""

from collections.abc import Mapping
from typing import Any

from rfdual.pipeline.compute import call_experiment, join_tables
from rfdual.pipeline.hashing import identity, job_seed
from rfdual.protocol.claim import Jobs
from rfdual.protocol.job import Job


def evaluate(
    jobs: Jobs, seed: int, activations: Mapping[str, Mapping[str, Any]] | None = None
) -> dict[str, Any]:
    """One table for each group of jobs, as a claim's ``tabulate`` and ``check`` take them."""
    done: dict[str, Any] = {}

    def result(job: Job) -> Any:
        name = identity(job)
        if name not in done:
            inputs = {role: result(source) for role, source in job.inputs.items()}
            custom = (activations or {}).get(job.params.get("activation", ""))
            done[name] = call_experiment(
                job.target, job.params, inputs, job_seed(job, seed), custom
            )
        return done[name]

    return {
        group: join_tables((job.labels, result(job)) for job in members)
        for group, members in jobs.items()
    }
