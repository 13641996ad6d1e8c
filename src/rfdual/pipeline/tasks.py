"""Which steps share a Snakemake job, and so a process and its imports."""

import math
from dataclasses import dataclass

from rfdual.pipeline.plan import BASE_MEGABYTES, Plan, Step
from rfdual.pipeline.planner import LEVELS

SHARED_SECONDS = 25  # the most estimated work for which steps share a process
SHORT_SECONDS = 60  # on a cluster, shorter jobs travel in groups


@dataclass(eq=False)
class Task:
    """Steps that one Snakemake job computes, each into an entry of its own."""

    steps: list[Step]

    @property
    def outputs(self) -> list[str]:
        """Asking for any one of these makes them all."""
        return [*self.steps[0].files] or [str(step.path) for step in self.steps]

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    @property
    def description(self) -> str:
        others = len(self.steps) - 1
        return self.steps[0].description + (f" and {others} more" if others else "")

    @property
    def group(self) -> str | None:
        """Short jobs of one rule share a submission, unless they may wait on each other."""
        step = self.steps[0]
        in_order = step.level == LEVELS[step.folder]
        return f"short_{step.stage}" if self.seconds < SHORT_SECONDS and in_order else None

    def memory_request(self, attempt: int = 1) -> int:
        """Megabytes to ask of a scheduler: half above the estimate, and doubled on each retry."""
        megabytes = BASE_MEGABYTES + max(step.megabytes for step in self.steps)
        return math.ceil(1.5 * megabytes) << (attempt - 1)

    def runtime_request(self, attempt: int = 1) -> int:
        """Minutes to ask for: start-up plus four times the estimate, doubled on each retry."""
        return math.ceil(2 + 4 * self.seconds / 60) << (attempt - 1)


def share_processes(plan: Plan) -> list[Task]:
    """Steps share a task only within one rule and level, and for the same claims.

    So no task waits on itself, and a target builds nothing for another claim.
    """
    tasks: list[Task] = []
    filling: dict[tuple[object, ...], Task] = {}
    for step in plan.steps.values():
        kind = (step.key,) if step.files else (step.folder, step.level, *step.claims)
        if kind in filling and filling[kind].seconds + step.seconds <= SHARED_SECONDS:
            filling[kind].steps.append(step)
        else:
            tasks.append(Task([step]))
            if kind not in filling or step.seconds < filling[kind].seconds:
                filling[kind] = tasks[-1]
    return tasks
