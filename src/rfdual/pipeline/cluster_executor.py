"""What we add to Snakemake's cluster executors, so that every job ends and a failure says why.

On their own they drop the message of a failed group, and wait for ever for a job that is
preempted, forgotten, hidden or beyond a limit. tests/slurm tries these cases.
"""

import os
import re
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from rfdual.pipeline import slurm

_GENERIC_LOGS = Path("results/logs/cluster")  # as in profiles/cluster-generic
_JOB_ID = re.compile(r"\d+(_\d+)?")  # of a job, or of one task of a job array


def _members(job: Any) -> list[Any]:
    return list(job.jobs) if job.is_group() else [job]


class Supervised:
    """A mixin for the class of an executor."""

    runtime_limit: int  # minutes
    _announced_waits: frozenset[str] = frozenset()
    _environment = os.environ.copy()  # as the user set it
    # These come from the executor.
    workflow: Any
    logger: Any
    report_job_error: Any
    report_job_success: Any

    def run_job(self, job: Any) -> None:
        if job.is_group():  # Snakemake adds up the members' requests
            longest = max(member.resources.runtime for member in job.jobs)
            runtime = min(job.resources.runtime, max(self.runtime_limit, longest))
            job._resources["runtime"] = runtime
        if self._submit_command:  # it cannot name a resource that may be unset
            for name in ("account", "partition"):
                variable = f"SBATCH_{name.upper()}"
                value = job.resources.get(f"slurm_{name}") or self._environment.get(variable)
                os.environ.pop(variable, None)
                os.environ.update({variable: str(value)} if value else {})
        try:
            super().run_job(job)  # type: ignore[misc]
        except AttributeError as error:
            # The Slurm executor's own handler fails on a group, in a thread that nobody awaits.
            self.report_job_error(SubmittedJobInfo(job), msg=str(error.__context__ or error))

    async def check_active_jobs(self, active_jobs: list[Any]) -> AsyncIterator[Any]:
        """Settle the jobs whose end Slurm shows us, and leave the others to the executor."""
        statuses, others = self._statuses(active_jobs), []
        for info in active_jobs:
            status = statuses.get(info.external_jobid, slurm.Status("UNKNOWN"))
            made = status.state == "FORGOTTEN" and all(map(os.path.exists, info.job.output))
            if status.state == "COMPLETED" or made:
                self.report_job_success(info)
            elif status.failure:
                if status.state == "PENDING":
                    slurm.cancel(info.external_jobid)
                self.report_job_error(info, status=status)
            else:
                others.append(info)
                if status.waits_unusually and status.reason not in self._announced_waits:
                    self._announced_waits |= {status.reason}
                    self.logger.warning(f"Slurm job {info.external_jobid} waits: {status.reason}")
        async for info in super().check_active_jobs(others):  # type: ignore[misc]
            yield info
        # The Slurm executor would slow down until jobs are forgotten between two of its polls.
        self.next_seconds_between_status_checks = None

    def print_job_error(
        self, info: Any, msg: str | None = None, status: slurm.Status | None = None, **_: Any
    ) -> None:
        """Show the reason, and add it to the logs that Snakemake points to."""
        number, members = info.external_jobid, _members(info.job)
        if number is None:
            cause = " ".join((msg or "").partition("sbatch call:")[0].split())
            lines = [f"The scheduler refused a job. {cause}"]
        else:
            # Without a status, the executor saw the job end just after we had looked.
            status = status or self._statuses([info]).get(number)
            cause = (status and status.failure) or f"failed. {msg or ''}".rstrip(". ")
            log = (info.aux or {}).get("slurm_logfile") or _GENERIC_LOGS / f"{number}.log"
            lines = slurm.explain(number, cause, Path(log))
        resources = info.job.resources
        others = f", in a group of {len(members)}" if len(members) > 1 else ""
        request = f"{resources.get('runtime')} minutes and {resources.get('mem_mb')} MB"
        lines.insert(1, f"It asked for {request}, for {members[0].message}{others}")
        text = "\n  ".join(lines)
        for path in (Path(log) for member in members for log in member.log):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a") as file:
                print(text, file=file)
        super().print_job_error(info, msg=f"{lines[0]} ")  # type: ignore[misc]
        self.logger.error(text, extra={"explained_jobs": [member.jobid for member in members]})

    @property
    def _submit_command(self) -> str:
        """That of cluster-generic, and empty for the Slurm executor."""
        return getattr(self.workflow.executor_settings, "submit_cmd", "")

    def _statuses(self, infos: list[Any]) -> dict[str, slurm.Status]:
        """Only for jobs of the local Slurm cluster."""
        if self._submit_command and "sbatch" not in self._submit_command:
            return {}
        elsewhere = ("cluster", "clusters", "slurm_cluster")
        local = [info for info in infos if not any(map(info.job.resources.get, elsewhere))]
        ids = [str(info.external_jobid) for info in local]
        return slurm.statuses([number for number in ids if _JOB_ID.fullmatch(number)])
