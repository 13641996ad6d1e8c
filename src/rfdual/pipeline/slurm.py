"""What Slurm says of our jobs: which have ended or can never start, and why."""

import os
import re
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_FAILURES = {
    "FAILED": "failed",
    "CANCELLED": "was cancelled",
    "TIMEOUT": "ran out of time. With --retries it asks for more, up to runtime_limit_minutes",
    "OUT_OF_MEMORY": "ran out of memory. With --retries it asks for more, up to memory_limit_mb",
    "PREEMPTED": "was preempted, and not requeued",
    "NODE_FAIL": "lost its node",
    "BOOT_FAIL": "got a node that did not start",
    "DEADLINE": "missed its deadline",
}
# Slurm's reasons for a wait that no other job's end will finish.
_BEYOND_A_LIMIT = re.compile(
    r"Partition(TimeLimit|NodeLimit|Config)|MaxMemPerLimit|BadConstraints|(Account|QOS)NotAllowed"
    r"|(QOS|Assoc)Max\w*Per(Job|Node)\w*|QOSMin\w*"
)
_ERROR = re.compile(r"(?m)^(?:rfdual: .* failed: |(?:\S+ )?error: ).*")  # our worker's, or Slurm's
_ORDINARY_WAITS = ("None", "Priority", "Resources", "BeginTime", "Cleaning", "Prolog")


@dataclass(frozen=True)
class Status:
    """A row of ``squeue``. The default is a job that Slurm has forgotten."""

    state: str = "FORGOTTEN"
    reason: str = ""
    partitions: str = ""
    submitted: str = "0"  # in seconds since 1970

    @property
    def failure(self) -> str | None:
        """Words that follow "The job", unless it has succeeded or still may."""
        if self.state == "FORGOTTEN":
            return "left no result, and Slurm no longer knows it"
        # With several partitions, the reason may hold for only one of them.
        beyond = _BEYOND_A_LIMIT.fullmatch(self.reason) and "," not in self.partitions
        # A new job can get this vague reason before its true one, such as PartitionDown.
        too_early = self.reason == "PartitionConfig" and time.time() < int(self.submitted) + 120
        if self.state == "PENDING" and beyond and not too_early:
            return (
                f"cannot start in the partition {self.partitions} ({self.reason}); "
                "choose another partition, or lower runtime_limit_minutes or memory_limit_mb"
            )
        return _FAILURES.get(self.state)

    @property
    def waits_unusually(self) -> bool:
        return self.state == "PENDING" and self.reason not in _ORDINARY_WAITS


def statuses(ids: Sequence[str]) -> dict[str, Status]:
    """The status of each job, in hidden partitions too. Empty if Slurm does not answer."""
    if not ids:
        return {}
    command = [
        "squeue",
        "--all",
        "--array",
        "--noheader",
        "--states=all",
        "--format=%i|%T|%r|%P|%V",
    ]
    # A user's SQUEUE_PARTITION or the like would hide jobs, which would then count as forgotten.
    env = {name: value for name, value in os.environ.items() if not name.startswith("SQUEUE_")}
    try:
        answer = subprocess.run(
            [*command, f"--jobs={','.join(ids)}"],
            env=env | {"SLURM_TIME_FORMAT": "%s"},
            capture_output=True,
            text=True,
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    if answer.returncode and "Invalid job id" not in answer.stderr:
        return {}
    rows = [line.split("|") for line in answer.stdout.splitlines()]
    known = {row[0]: Status(*row[1:]) for row in rows if len(row) == 5}
    return {number: known.get(number, Status()) for number in ids}


def cancel(number: str) -> None:
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(["scancel", number], capture_output=True, timeout=60)


def explain(number: str, cause: str, log: Path) -> list[str]:
    """Lines on a failed job: the cause, the first errors in its output, and where that is."""
    text = log.read_text(errors="replace") if log.is_file() else ""
    errors = [line for line in _ERROR.findall(text) if "Exited with exit code" not in line]
    # Where only a step is killed, or there are no cgroups, the state is just FAILED.
    if any(re.search("oom.kill|Exceeded job memory limit", line) for line in errors):
        cause = _FAILURES["OUT_OF_MEMORY"]
    lines = [f"Cluster job {number} {cause}.", *list(dict.fromkeys(errors))[:4]]
    return [*lines, f"Its output is in {log}"] if text else lines
