"""The pipeline's errors and notices."""

import difflib
import sys
import textwrap
from collections.abc import Iterable


class PipelineError(ValueError):
    """Shown as its message alone, without a traceback."""


def notify(message: str) -> None:
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""  # a progress bar may be on this line
    print(erase + textwrap.indent(message, "rfdual: "), file=sys.stderr, flush=True)


def did_you_mean(name: object, allowed: Iterable[str]) -> str:
    """A hint to follow a misspelt name, or nothing if no allowed name is close."""
    close = difflib.get_close_matches(str(name), allowed, n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def refusal(problems: Iterable[str]) -> PipelineError:
    """One error that lists every problem of a config."""
    return PipelineError("The config is refused:\n" + "\n".join(f"  {p}" for p in problems))
