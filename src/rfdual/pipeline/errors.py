"""Messages that say all that a user needs."""

import sys
import textwrap
from collections.abc import Iterable

PREFIX = "rfdual: "  # how `rfdual run` tells our lines from Snakemake's


class PipelineError(ValueError):
    """Shown as its message alone, without a traceback."""


def notify(message: str) -> None:
    print(textwrap.indent(message, PREFIX), file=sys.stderr, flush=True)


def refusal(problems: Iterable[str]) -> PipelineError:
    """One error that lists every problem of a config."""
    return PipelineError("The config is refused:\n" + "\n".join(f"  {p}" for p in problems))
