"""A progress bar on standard error, for work that turns out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

DELAY = 2.0  # seconds of silence before the bar appears


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A callback that takes a stage's name and the fraction of it that is done."""
    with tqdm(
        total=100,
        delay=DELAY,
        mininterval=0.2 if sys.stderr.isatty() else DELAY,  # a log file keeps every update
        miniters=0,
        leave=False,
        bar_format="{desc} {percentage:3.0f}% |{bar:30}| {elapsed}",
    ) as bar:

        def show(stage: str, fraction: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.n = bar.last_print_n = round(100 * fraction)  # each stage starts again from 0
            bar.update(0)

        yield show
