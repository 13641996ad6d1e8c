"""Runs Snakemake behind a progress bar, and ends with the verdicts."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tqdm import tqdm

from rfdual.pipeline.errors import PREFIX
from rfdual.pipeline.locations import PROGRESS_VARIABLE
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.summary import summary

_LINES_OF_A_FAILURE = 30


class _Bar:
    """Counts the estimated seconds of the cache entries that have appeared."""

    def __init__(self, folder: Path, seconds: dict[str, float]) -> None:
        self._waiting = {folder / name: value for name, value in seconds.items()}
        self._before = {path: self._inode(path) for path in self._waiting}
        self._count = len(seconds)
        self.bar = tqdm(
            total=sum(seconds.values()),
            smoothing=0,
            mininterval=0.5 if sys.stderr.isatty() else 30,  # a log file keeps every update
            miniters=0,
            leave=False,
            bar_format="{percentage:3.0f}% |{bar:30}| {desc}{elapsed} gone, about {remaining} left",
        )

    @staticmethod
    def _inode(path: Path) -> tuple[int, int] | None:
        with contextlib.suppress(OSError):
            status = path.stat()
            return status.st_ino, status.st_mtime_ns
        return None

    def refresh(self) -> None:
        done = [p for p in self._waiting if self._inode(p) not in (None, self._before[p])]
        gained = sum(self._waiting.pop(path) for path in done)
        count = f"{self._count - len(self._waiting)}/{self._count} results, "
        self.bar.set_description_str(count, refresh=False)
        self.bar.update(min(gained, self.bar.total - self.bar.n))


def _watch(process: subprocess.Popen[bytes], log: Path, news: Path) -> tuple[list[str], Any]:
    """Snakemake's lines, and what the run said of itself. Our own lines are shown as they come."""
    lines: list[str] = []
    state, bar, unfinished, running = None, None, "", True
    with log.open(errors="replace") as reader:
        while running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(timeout=0.5)
            running = process.returncode is None
            *new, unfinished = (unfinished + reader.read()).split("\n")
            lines += new
            for line in new:
                if line.startswith(PREFIX):
                    tqdm.write(line, file=sys.stderr)
            if bar:
                bar.refresh()
            elif news.exists() and (state := json.loads(news.read_text()))["seconds"]:
                bar = _Bar(Path(state["folder"]), state["seconds"])
    if bar:
        bar.bar.close()
    return lines, state


def follow(command: list[str]) -> int:
    """Snakemake's exit status. Its standard output, as of --dag or a dry run, passes through."""
    with tempfile.TemporaryDirectory() as scratch:
        log, news = Path(scratch, "log"), Path(scratch, "news")
        with log.open("wb") as file:
            environment = os.environ | {PROGRESS_VARIABLE: str(news)}
            process = subprocess.Popen(command, stderr=file, env=environment)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: process.send_signal(received))
        if sys.stdin and sys.stdin.isatty():
            # Ctrl-C reaches Snakemake by itself, and a second one would cut short its clean-up.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        lines, state = _watch(process, log, news)
    theirs = [line for line in lines if not line.startswith(PREFIX)]
    if state is None:  # no run began, so Snakemake's words are the answer
        print(*theirs, sep="\n", file=sys.stderr)
        return 2 if any("config is refused" in line for line in theirs) else process.returncode
    if process.returncode:
        explained = any(" failed: " in line for line in lines if line.startswith(PREFIX))
        logs = [line for line in theirs if line.startswith("Complete log")]
        print(*(logs if explained else theirs[-_LINES_OF_A_FAILURE:]), sep="\n", file=sys.stderr)
    shown = Path(os.path.relpath(state["folder"]))
    with contextlib.chdir(state["folder"]):
        print(summary(Plan.frozen(), shown))
    return process.returncode
