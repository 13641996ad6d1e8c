"""The Snakemake logger plugin of ``rfdual run``: a progress bar in place of the list of jobs."""

import logging
import sys
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from rfdual.pipeline.errors import notify

_BAR = "{percentage:3.0f}% |{bar:30}| {desc}{elapsed} elapsed, about {remaining} left"


class LogHandler(LogHandlerBase):
    """Dry runs, and commands that run no job such as --report, keep Snakemake's own output."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._running = False
        self._bar: Any = None
        self._seconds: dict[int, float] = {}  # the estimate for each job, by its id
        self._finished = 0
        self._held: list[str] = []  # Snakemake's errors, or all its messages if no run starts
        self._failed_jobs: dict[int, str] = {}
        self._shown_warnings: set[str] = set()

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if self.common_settings.dryrun:
            print(self.format(record), flush=True)
        elif event == LogEvent.WORKFLOW_STARTED:
            self._running, self._held = True, []
        elif getattr(record, "job_seconds", None):  # from Run.announce
            self._start_bar(record.job_seconds)
        elif event == LogEvent.JOB_FINISHED:
            self._failed_jobs.pop(record.job_id, None)  # a retry has succeeded
            self._advance(record.job_id)
        elif event == LogEvent.JOB_ERROR:
            cause = f" {record.rule_msg.strip()}" if record.rule_msg else ""
            logs = "".join(f"\n  See {log.removesuffix(' (log)')}" for log in record.log)
            self._failed_jobs[record.jobid] = f"A job of {record.rule_name} failed.{cause}{logs}"
        elif hasattr(record, "explained_jobs"):  # from a cluster's executor
            notify(record.getMessage())
            headline = record.getMessage().splitlines()[0]
            self._failed_jobs |= dict.fromkeys(record.explained_jobs, headline)
        elif record.levelno == logging.WARNING:
            self._warn_once(record.getMessage().strip())
        elif record.levelno >= logging.ERROR or not self._running:
            self._held.append(self.format(record))

    def _warn_once(self, message: str) -> None:
        # Advice on incomplete files does not apply, since ours are always whole.
        if message not in self._shown_warnings and "--keep-incomplete" not in message:
            self._shown_warnings.add(message)
            notify(message)

    def _start_bar(self, seconds: dict[int, float]) -> None:
        self._seconds = seconds
        in_file = not sys.stderr.isatty()  # a log keeps every update, so each gets a line
        self._bar = tqdm(
            total=sum(seconds.values()),
            smoothing=0,
            mininterval=30 if in_file else 0.5,
            miniters=0,
            leave=in_file,
            ncols=200 if in_file else None,  # a cut at $COLUMNS would take the line's end
            bar_format=_BAR + "\n" if in_file else _BAR,
        )

    def _advance(self, job: int) -> None:
        if job in self._seconds:
            self._finished += 1
            count = f"{self._finished}/{len(self._seconds)} jobs, "
            self._bar.set_description_str(count, refresh=False)
            self._bar.update(min(self._seconds[job], self._bar.total - self._bar.n))

    def close(self) -> None:
        """Name the failed jobs, or else print what was held back."""
        if self._bar is not None:
            self._bar.close()
        if self._failed_jobs:
            failures = dict.fromkeys(self._failed_jobs.values())  # a group's members share one
            notify("\n".join([*failures, "Snakemake's log is in .snakemake/log"]))
        elif self._held:
            print(*self._held, sep="\n", file=sys.stderr)
        self.__post_init__()  # logging closes every handler again at exit
        super().close()
