"""A claim computed in this process, without Snakemake or a cache, to the same numbers."""

from collections.abc import Callable, Mapping
from typing import Any

from rfdual.pipeline.compute import call_experiment, join_tables
from rfdual.pipeline.hashing import identity, job_seed
from rfdual.protocol.claim import Jobs
from rfdual.protocol.job import Job


def evaluate(
    jobs: Jobs,
    seed: int,
    definitions: Mapping[str, Mapping[str, Any]] | None = None,
    around: Callable[[Job, Callable[[], Any]], Any] = lambda job, compute: compute(),
) -> dict[str, Any]:
    """One table for each group of jobs, as a claim's ``tabulate`` and ``check`` take them.

    ``definitions`` holds the config's own activations and kernels. ``around`` gets each job,
    after its inputs, with the function that computes it.
    """
    done: dict[str, Any] = {}

    def result(job: Job) -> Any:
        name = identity(job)
        if name not in done:
            inputs = {role: result(source) for role, source in job.inputs.items()}
            call = (job.target, job.params, inputs, job_seed(job, seed), definitions or {})
            done[name] = around(job, lambda: call_experiment(*call))
        return done[name]

    return {
        group: join_tables((job.labels, result(job)) for job in members)
        for group, members in jobs.items()
    }
