"""Which steps share a Snakemake job, and what that job asks of a cluster."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from rfdual.pipeline.locations import SCRATCH
from rfdual.pipeline.plan import BASE_MEGABYTES, Plan, Step
from rfdual.pipeline.planner import LEVELS

SHARED_SECONDS = 25  # the most estimated work for which steps share a process
SHORT_SECONDS = 60  # on a cluster, shorter jobs are submitted in groups
GROUP_SIZE = 10  # as in the cluster profiles
SUBMITTED_STAGES = ("fit", "complexity", "approximation")  # the others run beside Snakemake


@dataclass(eq=False)
class Task:
    """Steps that one Snakemake job computes, each into an entry of its own."""

    steps: list[Step]

    @property
    def outputs(self) -> list[str]:
        """Asking Snakemake for any one of these makes them all."""
        return [step.output for step in self.steps]

    @property
    def published(self) -> list[str]:
        return [path for step in self.steps for path in step.files]

    @property
    def trigger(self) -> str:
        """The output of the rule ``trigger`` that starts this task, if it publishes files."""
        step = self.steps[0]
        return str(SCRATCH / "triggers" / ".".join([step.stage, *step.claims]))

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    @property
    def description(self) -> str:
        others = len(self.steps) - 1
        return self.steps[0].description + (f" and {others} more" if others else "")

    @property
    def group(self) -> str | None:
        """Short jobs of one rule share a cluster submission, unless one may depend on another."""
        step = self.steps[0]
        in_order = step.level == LEVELS[step.folder]
        return f"short_{step.stage}" if self.seconds < SHORT_SECONDS and in_order else None

    def memory_request(self, attempt: int = 1) -> int:
        """Megabytes to ask of a scheduler: 1.5 times the estimate, doubled on each retry."""
        megabytes = BASE_MEGABYTES + max(step.megabytes for step in self.steps)
        return math.ceil(1.5 * megabytes) << (attempt - 1)

    def runtime_request(self, attempt: int = 1) -> int:
        """Minutes to ask for: start-up plus four times the estimate, doubled on each retry."""
        return math.ceil(2 + 4 * self.seconds / 60) << (attempt - 1)


def _merged(tasks: Iterable[Task], kind_of: Callable[[Step], Hashable]) -> list[Task]:
    """Only steps of one rule and level are merged, so that no task depends on itself."""
    merged: list[Task] = []
    filling: dict[Hashable, Task] = {}
    for task in tasks:
        step = task.steps[0]
        kind = (step.folder, step.level, kind_of(step))
        if kind in filling and filling[kind].seconds + task.seconds <= SHARED_SECONDS:
            filling[kind].steps += task.steps
        else:
            merged.append(Task([*task.steps]))
            if kind not in filling or task.seconds < filling[kind].seconds:
                filling[kind] = merged[-1]
    return merged


def share_processes(plan: Plan) -> list[Task]:
    """Merge only steps of the same claims, so that one claim's target computes no other claim."""
    return _merged((Task([step]) for step in plan.steps.values()), lambda step: (*step.claims,))


def share_across_claims(tasks: Iterable[Task]) -> list[Task]:
    """Fewer tasks, for a run that wants every claim."""
    return _merged(tasks, lambda _: None)


def describe_cost(plan: Plan, steps: Sequence[Step], runtime_limit: int) -> str:
    """The estimated work of computing these steps, and the most that a first attempt asks for."""
    hours = sum(step.seconds for step in steps) / 3600
    text = f"Still to compute: {len(steps):,} results, in an estimated {hours:,.2f} core-hours."
    keys = {step.key for step in steps if step.stage in SUBMITTED_STAGES}
    tasks = [task for task in share_processes(plan) if any(s.key in keys for s in task.steps)]
    if not tasks:
        return text
    minutes = max(task.runtime_request() for task in tasks)
    for group in {task.group for task in tasks} - {None}:
        members = sorted(task.runtime_request() for task in tasks if task.group == group)
        minutes = max(minutes, sum(members[-GROUP_SIZE:]))
    megabytes = min(max(task.memory_request() for task in tasks), plan.config["memory_limit_mb"])
    text += (
        f"\nOn a cluster, the largest requests before any retry are {megabytes:,} MB "
        f"and at most {min(minutes, runtime_limit):,} minutes."
    )
    if (longest := max(task.seconds for task in tasks) / 60) > runtime_limit:
        text += f"\nRaise runtime_limit_minutes: one job is estimated at {longest:,.0f} minutes."
    return text
