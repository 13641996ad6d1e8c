"""What every benchmark shares: a clock and a way to print a ratio against its target."""

import time
from collections.abc import Callable

from threadpoolctl import threadpool_limits


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of several calls, on one BLAS thread so that load matters little."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def report(
    what: str, value: float, *, at_least: float | None = None, at_most: float | None = None
) -> None:
    """Print one measured ratio, and whether it meets its target if it has one."""
    target = ""
    if at_least is not None:
        target = f"target >= {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    elif at_most is not None:
        target = f"target <= {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    print(f"{what:<80} {value:>10.4g}  {target}", flush=True)
