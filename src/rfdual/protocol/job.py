"""A numerical job: one call of an experiment, described without importing it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Stage = Literal["sample", "fit", "spectrum", "complexity", "approximation"]
_BUDGET: ContextVar[Iterator[int] | None] = ContextVar("budget", default=None)


class TooManyJobs(Exception):
    """More jobs were made than ``job_budget`` allows."""


@contextmanager
def job_budget(count: int) -> Iterator[None]:
    """Stop a plan at its job number ``count`` + 1, however large its grids are."""
    token = _BUDGET.set(iter(range(count)))
    try:
        yield
    finally:
        _BUDGET.reset(token)


@dataclass(frozen=True, eq=False)
class Job:
    """The call ``function(**params, **inputs)``; equal calls are computed once.

    ``function`` is ``"module:name"``, with the module relative to ``rfdual.experiments``, or to
    ``rfdual`` if it starts with a dot. A ``random`` job also gets ``rng``. ``seconds`` and
    ``megabytes`` estimate the work beyond starting Python; they size cluster requests and the
    memory guard, and are no part of the cache key.
    """

    stage: Stage
    function: str
    params: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, "Job"] = field(default_factory=dict)
    random: bool = False
    seconds: float = 1.0
    megabytes: float = 0.0

    def __post_init__(self) -> None:
        if self.stage not in get_args(Stage):
            raise ValueError(f"unknown stage {self.stage!r}; allowed: {', '.join(get_args(Stage))}")
        if (budget := _BUDGET.get()) is not None and next(budget, None) is None:
            raise TooManyJobs

    @property
    def target(self) -> str:
        """The function's full name."""
        package = "rfdual" if self.function.startswith(".") else "rfdual.experiments."
        return package + self.function

    @property
    def labels(self) -> dict[str, Any]:
        """The scalar parameters of this job and of those upstream; the nearest one wins."""
        labels: dict[str, Any] = {}
        for job in self.inputs.values():
            labels = job.labels | labels
        return labels | {k: v for k, v in self.params.items() if isinstance(v, str | int | float)}


def matrices(count: float, rows: int, columns: int) -> float:
    """The megabytes that ``count`` double-precision matrices take."""
    return count * rows * columns * 8 / 2**20
