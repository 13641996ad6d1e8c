"""The inputs, resources and targets that the Snakefile takes from the plan."""

import atexit
import os
import re
import shlex
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from rfdual.claims.registry import CLAIM_IDS
from rfdual.pipeline.config import validate_config, with_defaults
from rfdual.pipeline.config_file import check_config_file
from rfdual.pipeline.errors import PipelineError, notify
from rfdual.pipeline.libraries import pinned_versions
from rfdual.pipeline.listings import Listings
from rfdual.pipeline.locations import FIGURES, PACKAGE, REPORT, SCRATCH, TABLES, VERDICTS, WORKFLOW
from rfdual.pipeline.locks import lock_folder
from rfdual.pipeline.plan import Plan, Step
from rfdual.pipeline.planner import build_plan
from rfdual.pipeline.publish import publish_verdicts
from rfdual.pipeline.snakemake_adapter import WorkflowAdapter, ancient, logger
from rfdual.pipeline.summary import keep_shipped_results, kept_tables, print_summary
from rfdual.pipeline.tasks import Task, describe_cost, share_across_claims, share_processes
from rfdual.pipeline.upkeep import Survey, discard_partial_files, survey

_MARKER = SCRATCH / "marker"  # rewritten by every run, so that it is newer than any trigger
_REPORT_CATEGORIES = {(FIGURES, ".png"): "Figures", (TABLES, ".csv"): "Tables"}


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """Snakemake would add a traceback to any exception but SystemExit."""
    try:
        yield
    except (PipelineError, OSError) as error:
        atexit.unregister(print_summary)  # it would bury the error
        print(error, file=sys.stderr)
        sys.exit(2)


def _ancient_unless(counts: bool, path: str | Path) -> str:
    """Snakemake starts no job because of an ancient input, however new it is."""
    return str(path) if counts else ancient(str(path))


class Run:
    """One invocation of Snakemake. Its methods take a rule's output pattern."""

    # The verdicts file of the study that this process has run, for the status of ``rfdual run``.
    verdicts_file: ClassVar[Path | None] = None

    @_exit_on_error()
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self._workflow = WorkflowAdapter(workflow)
        self._forced: set[Task] = set()
        self._prepared = not self._workflow.is_main_process
        if self._workflow.has_prefix:
            raise PipelineError("rfdual's paths are fixed: use the module without a prefix.")
        if self._workflow.is_main_process:
            files = self._workflow.config_files
            for path in files:
                check_config_file(path)
            folders = [Path(), *(path.parent for path in files), WORKFLOW]
            libraries = pinned_versions() if self._workflow.uses_conda else None
            valid = validate_config(with_defaults(config), folders)
            self.plan = build_plan(valid, libraries)
            self._runtime_limit = valid.runtime_limit_minutes
            self._found = survey(self.plan)
        else:  # a job on a cluster, whose inputs the main process has made
            self.plan = Plan.frozen()
            self._runtime_limit = sys.maxsize  # its request is made already
            self._found = Survey(finished=set(self.plan.steps))
        self._set_tasks(share_processes(self.plan))

    def _set_tasks(self, tasks: list[Task]) -> None:
        self._tasks = tasks
        self._by_key = {step.key: task for task in tasks for step in task.steps}
        self._by_path = {path: task for task in tasks for path in task.outputs + task.published}
        self._by_path |= {str(step.path): task for task in tasks for step in task.steps}
        self._by_path |= {task.trigger: task for task in tasks if task.published}

    @_exit_on_error()
    def _task(self, pattern: str, wildcards: Any) -> Task:
        path = pattern.format(**wildcards)
        if path not in self._by_path:
            raise PipelineError(
                f"This config does not make {path}. Check the keys claims and figures.formats."
            )
        return self._by_path[path]

    def _unfinished(self, task: Task) -> list[Step]:
        return [step for step in task.steps if step.key not in self._found.finished]

    def _output(self, task: Task) -> str:
        """The one output of a task that we ask Snakemake for: an unfinished one if there is any."""
        return (self._unfinished(task) or task.steps)[0].output

    def _dependencies(self, task: Task) -> list[Task]:
        keys = [key for step in task.steps for key in step.inputs.values()]
        return list(dict.fromkeys(self._by_key[key] for key in keys))

    def _must_rerun(self, task: Task) -> bool:
        """Whether the task has to run even if its output exists."""
        return task in self._forced or bool(task.published and self._unfinished(task))

    # For the rules

    def inputs(self, pattern: str) -> Callable[[Any], list[str]]:
        """Cache keys decide what reruns, so an input's age counts only where they say so."""

        def find(wildcards: Any) -> list[str]:
            self._prepare()
            task = self._task(pattern, wildcards)
            rerun = self._must_rerun(task)
            paths = [
                _ancient_unless(rerun or self._must_rerun(source), self._output(source))
                for source in self._dependencies(task)
                # A shared job that runs for its other steps would make Snakemake redo this one.
                if rerun or self._unfinished(task) or not self._unfinished(source)
            ]
            return [*paths, _ancient_unless(rerun, task.trigger)] if task.published else paths

        return find

    def marker(self, pattern: str) -> Callable[[Any], str]:
        """The input of a trigger's job, which makes it run if its task must."""
        return lambda wildcards: _ancient_unless(
            self._must_rerun(self._task(pattern, wildcards)), _MARKER
        )

    def publisher(self, pattern: str) -> Callable[[Any], str]:
        """The output of the job that publishes a file."""

        def find(wildcards: Any) -> str:
            self._prepare()
            return ancient(self._output(self._task(pattern, wildcards)))

        return find

    def of(self, pattern: str, name: str) -> Callable[[Any], Any]:
        """The task's ``description`` or ``group``."""
        return lambda wildcards: getattr(self._task(pattern, wildcards), name)

    def resources(self, pattern: str) -> dict[str, Callable[[Any, int], int]]:
        def memory(wildcards: Any, attempt: int) -> int:
            request = self._task(pattern, wildcards).memory_request(attempt)
            return min(request, int(self.plan.config["memory_limit_mb"]))

        def runtime(wildcards: Any, attempt: int) -> int:
            return min(self._task(pattern, wildcards).runtime_request(attempt), self._runtime_limit)

        return {"mem_mb": memory, "runtime": runtime}

    def python(self, _: Any) -> str:
        """The command that runs one of our modules, in the conda environment if one is used."""
        if not self._workflow.uses_conda:
            return f"{shlex.quote(sys.executable)} -P -m"
        return f"PYTHONPATH={shlex.quote(str((SCRATCH / 'path').absolute()))} python -P -m"

    def published_paths(self) -> str:
        """A wildcard constraint: the files that this config publishes, or another one might."""
        folders = "|".join(sorted({str(Path(name).parent) for name in self.plan.published}))
        other_configs = rf"(?:{folders})/(?:{'|'.join(CLAIM_IDS)})\.\w+"
        return "|".join([*map(re.escape, self.plan.published), other_configs])

    def target(self, *stages: str, claim: str | None = None) -> Callable[[Any], list[str]]:
        """The outputs of some stages, for all claims or for one."""

        @_exit_on_error()
        def find(wildcards: Any) -> list[str]:
            if claim and claim not in self.plan.config["claims"]:
                raise PipelineError(f"The target {claim} is not among the config's claims.")
            self._prepare(for_every_claim=claim is None)
            return [
                self._output(task)
                for task in self._tasks
                if task.steps[0].stage in stages and (not claim or claim in task.steps[0].claims)
            ]

        return find

    def report_items(self) -> list[tuple[str, dict[str, Any]]]:
        """For ``snakemake --report``: each finished figure and table, with its description."""
        items = []
        for name, step in self.plan.published.items():
            path = Path(name)
            category = _REPORT_CATEGORIES.get((path.parent, path.suffix))
            if category and step.key in self._found.finished:
                caption = REPORT / "captions" / f"{step.claims[0]}.rst"
                details = {
                    "category": category,
                    "labels": {"claim": step.claims[0], "file": path.name},
                    "caption": str(caption.absolute()) if caption.is_file() else None,
                }
                items.append((name, details))
        return items

    def announce(self) -> None:
        """Log each job's estimated seconds, which the progress bar of ``rfdual run`` counts."""
        seconds = {}
        for job, outputs in self._workflow.scheduled_outputs().items():
            tasks = [self._by_path[path] for path in outputs if path in self.plan.work]
            if steps := [step for task in tasks for step in self._to_compute(task)]:
                seconds[job] = sum(step.seconds for step in steps)
        logger.info(f"Jobs with results to compute: {len(seconds)}", extra={"job_seconds": seconds})

    def _print_cost(self) -> None:
        """The last lines of a dry run."""
        outputs = {path for paths in self._workflow.scheduled_outputs().values() for path in paths}
        tasks = [task for task in self._tasks if not outputs.isdisjoint(task.outputs)]
        if steps := [step for task in tasks for step in self._to_compute(task)]:
            print(describe_cost(self.plan, steps, self._runtime_limit))

    # Before the jobs

    def _claims_may_share(self) -> bool:
        """Only locally, for one target, and where a failure stops the other claims anyway."""
        workflow = self._workflow
        if workflow.is_module or not workflow.is_local():
            return False
        return workflow.targets_one_rule() and not workflow.keeps_going()

    @_exit_on_error()
    def _prepare(self, for_every_claim: bool = False) -> None:
        """Runs at the first request for inputs, since a module or --no-hooks has no onstart."""
        if self._prepared:
            return
        self._prepared, workflow = True, self._workflow
        if for_every_claim and self._claims_may_share():
            finished = [task for task in self._tasks if not self._unfinished(task)]
            self._set_tasks(finished + share_across_claims(filter(self._unfinished, self._tasks)))
        for task in sorted(self._tasks, key=lambda task: task.steps[0].level):
            if (
                workflow.forces_file(task.outputs + task.published)
                or workflow.forces_rule_of(task.outputs[0])
                or not self._forced.isdisjoint(self._dependencies(task))
            ):
                self._forced.add(task)
        for path in self._found.damaged:
            notify(f"The cached file {path} is damaged, so it will be recomputed.")
        if workflow.runs_jobs():
            self._start()
        elif workflow.is_dry_run() and not workflow.is_module:
            atexit.register(self._print_cost)
        else:
            listings = Listings(self.plan)
            workflow.correct_listings(listings.changed_files, listings.summary_rows)
        for task in self._tasks:
            if task.published and self._must_rerun(task):
                Path(task.trigger).parent.mkdir(parents=True, exist_ok=True)
                Path(task.trigger).touch()
                os.utime(task.trigger, (time.time() - 3600,) * 2)
        SCRATCH.mkdir(parents=True, exist_ok=True)
        _MARKER.write_text(uuid.uuid4().hex)  # Snakemake ignores a file that is only touched

    def _start(self) -> None:
        """Lock the folder, clear what a killed run left, and save the plan that the jobs read."""
        lock_folder()
        discard_partial_files(self.plan)
        keep_shipped_results()
        for path in self._found.damaged:
            path.unlink(missing_ok=True)
        for name in self._by_path:  # Snakemake fails a job whose input is dated after its output
            if os.path.exists(name) and os.path.getmtime(name) > time.time() - 1:
                os.utime(name, (time.time() - 2,) * 2)
        if self._workflow.uses_conda:
            link = SCRATCH / "path" / PACKAGE.name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(PACKAGE)
        for task in self._tasks:
            self.plan.work |= {path: [step.key for step in task.steps] for path in task.outputs}
            self.plan.to_compute += [step.key for step in self._to_compute(task)]
        self.plan.latency_wait = self._workflow.latency_wait()
        self.plan.freeze()
        if not self._workflow.is_module:
            self._workflow.clear_killed_run()  # safe: we hold the lock, and our files are whole
            self._workflow.hide_config_from_jobs()  # or an edit to it could crash them
            self._workflow.supervise_cluster_jobs(self._runtime_limit)
        if self._workflow.targets_only("clean_cache", "clean_stale"):
            return  # the folder's study stays the same, whichever config cleans it
        publish_verdicts(self.plan)
        Run.verdicts_file = VERDICTS.absolute()
        if not self._workflow.is_module:  # Snakemake calls no hook when there is nothing to do
            atexit.register(print_summary, self.plan, Path.cwd(), kept_tables())

    def _to_compute(self, task: Task) -> list[Step]:
        if task in self._forced:
            return task.steps
        missing = [step for step in task.steps if step.key not in self._found.cached]
        # If Snakemake runs a finished job for a reason of its own, it first deletes the output.
        return missing or ([] if task.published else task.steps[:1])
