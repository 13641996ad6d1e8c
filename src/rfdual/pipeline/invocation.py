"""What the Snakefile asks of the pipeline, so that the rules hold no logic."""

import json
import os
import re
import shlex
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from snakemake.io import ancient
from snakemake.settings.types import DeploymentMethod

from rfdual.claims.registry import CLAIM_IDS
from rfdual.pipeline.config import validate_config, with_defaults
from rfdual.pipeline.config_files import check_config_file
from rfdual.pipeline.errors import PipelineError, notify
from rfdual.pipeline.libraries import changed_libraries
from rfdual.pipeline.locations import PACKAGE, PROGRESS_VARIABLE, REPORT, SCRATCH, WORKFLOW
from rfdual.pipeline.locks import lock
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.planner import build_plan
from rfdual.pipeline.publish import publish_verdicts
from rfdual.pipeline.summary import summary
from rfdual.pipeline.survey import Survey, survey
from rfdual.pipeline.tasks import Task, share_across_claims, share_processes
from rfdual.pipeline.upkeep import discard_partial_files

# Newer than every published file. As an input that is not ancient, it has that file made again.
_MARKER = SCRATCH / "marker"


@contextmanager
def _plainly() -> Iterator[None]:
    """Snakemake would add a traceback to any other exception."""
    try:
        yield
    except (PipelineError, OSError) as error:
        sys.exit(str(error))


class Run:
    """One invocation of Snakemake. Its methods take a rule's output pattern."""

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self._workflow, self._is_module = workflow, not workflow.modifier.is_main_snakefile()
        self._lock: IO[str] | None = None
        self._forced: set[Task] = set()
        self._prepared = not workflow.is_main_process
        with _plainly():
            paths = workflow.modifier.path_modifier
            if paths.prefix or paths.modifies_prefixes:
                raise PipelineError("rfdual's paths are fixed: use the module without a prefix.")
            # A cluster job reads the frozen plan, which no later edit can reach.
            self.plan = self._plan(config) if workflow.is_main_process else Plan.frozen()
            self._found = survey(self.plan) if workflow.is_main_process else Survey()
        self._use(share_processes(self.plan))

    def _use(self, tasks: list[Task]) -> None:
        self._tasks = tasks
        self._by_key = {step.key: task for task in self._tasks for step in task.steps}
        self._by_output = {path: task for task in self._tasks for path in task.outputs}

    def _plan(self, config: Mapping[str, Any]) -> Plan:
        paths = [Path(file) for file in self._workflow.configfiles]
        for path in paths:
            check_config_file(path)
        folders = [Path(), *(path.parent for path in paths), WORKFLOW]
        return build_plan(validate_config(with_defaults(config), folders))

    def _task(self, pattern: str, wildcards: Any) -> Task:
        path = pattern.format(**wildcards)
        if path not in self._by_output:
            sys.exit(f"{path} is not made under this config; see its claims and figures keys.")
        return self._by_output[path]

    def _missing(self, task: Task) -> list[str]:
        if not self._workflow.is_main_process:
            return []
        return [path for path in task.outputs if path not in self._found.ready]

    def _request(self, task: Task) -> str:
        """The one output of a task that Snakemake hears of: a missing one, if there is any."""
        return (self._missing(task) or task.outputs)[0]

    def _sources(self, task: Task) -> list[Task]:
        keys = [key for step in task.steps for key in step.inputs.values()]
        return list(dict.fromkeys(self._by_key[key] for key in keys))

    def _is_remade(self, task: Task) -> bool:
        return task in self._forced or bool(task.steps[0].files and self._missing(task))

    # For the rules

    def inputs(self, pattern: str) -> Callable[[Any], list[str]]:
        """A key names all that decides a result, so the age of an input means nothing."""

        def find(wildcards: Any) -> list[str]:
            self._prepare()
            task = self._task(pattern, wildcards)
            paths = [
                # Snakemake looks at a job below one that runs only if an input is not ancient.
                self._request(source) if self._is_remade(source) else ancient(self._request(source))
                for source in self._sources(task)
            ]
            if not task.steps[0].files:
                return paths
            return [*paths, str(_MARKER) if self._missing(task) else ancient(str(_MARKER))]

        return find

    def of(self, pattern: str, name: str) -> Callable[[Any], Any]:
        """The task's ``description`` or ``group``."""
        return lambda wildcards: getattr(self._task(pattern, wildcards), name)

    def resources(self, pattern: str) -> dict[str, Callable[[Any, int], int]]:
        return {
            "mem_mb": lambda wildcards, attempt: self._task(pattern, wildcards).memory_request(
                attempt
            ),
            "runtime": lambda wildcards, attempt: self._task(pattern, wildcards).runtime_request(
                attempt
            ),
        }

    def python(self, _: Any) -> str:
        """The command that runs one of our modules, in the conda environment if one is used."""
        if not self._uses_conda:
            return f"{shlex.quote(sys.executable)} -P -m"
        return f"PYTHONPATH={shlex.quote(str((SCRATCH / 'path').absolute()))} python -P -m"

    def names_in(self, folder: str) -> str:
        """A wildcard constraint: the files that we publish there, or might for another config."""
        ours = [Path(name) for name in self.plan.published if Path(name).is_relative_to(folder)]
        planned = [re.escape(str(path.relative_to(folder))) for path in ours]
        return "|".join([*planned, rf"(?:{'|'.join(CLAIM_IDS)})\.\w+"])

    def target(self, *stages: str, claim: str | None = None) -> Callable[[Any], list[str]]:
        """The published files of some stages, for all claims or for one."""

        def find(_: Any) -> list[str]:
            if claim and claim not in self.plan.config["claims"]:
                sys.exit(f"The target {claim} is not among the config's claims.")
            self._prepare(for_every_claim=claim is None)
            return [
                self._request(task)
                for task in self._tasks
                if task.steps[0].stage in stages and (not claim or claim in task.steps[0].claims)
            ]

        return find

    def exhibits(self) -> list[tuple[str, dict[str, Any]]]:
        """For ``snakemake --report``: each finished figure and table, with its description."""
        found = []
        for name, step in self.plan.published.items():
            path = Path(name)
            category = {"figures/.png": "Figures", "results/tables/.csv": "Tables"}.get(
                f"{path.parent}/{path.suffix}"
            )
            if category and name in self._found.ready and not self._missing(self._by_output[name]):
                caption = REPORT / "captions" / f"{step.claims[0]}.rst"
                details = {
                    "category": category,
                    "labels": {"claim": step.claims[0], "file": path.name},
                    "caption": str(caption.absolute()) if caption.is_file() else None,
                }
                found.append((name, details))
        return found

    # Before and after the jobs

    @property
    def _uses_conda(self) -> bool:
        return DeploymentMethod.CONDA in self._workflow.deployment_settings.deployment_method

    def _claims_may_share(self) -> bool:
        """Not on a cluster, nor where a claim is singled out or must outlive another's failure."""
        workflow = self._workflow
        if self._is_module or workflow.executor_plugin is None or not workflow.local_exec:
            return False
        one_target = len(workflow.dag.targetrules) == 1 and not workflow.dag.targetfiles
        return one_target and not workflow.execution_settings.keep_going

    def _prepare(self, for_every_claim: bool = False) -> None:
        """Runs at the first request for inputs, since a module or --no-hooks has no onstart."""
        if self._prepared:
            return
        self._prepared, workflow = True, self._workflow
        if for_every_claim and self._claims_may_share():
            finished = [task for task in self._tasks if not self._missing(task)]
            self._use(finished + share_across_claims(filter(self._missing, self._tasks)))
        for task in sorted(self._tasks, key=lambda task: task.steps[0].level):
            if (
                not workflow.dag.forcefiles.isdisjoint(task.outputs)
                or any(rule.is_producer(task.outputs[0]) for rule in workflow.dag.forcerules)
                or not self._forced.isdisjoint(self._sources(task))
            ):
                self._forced.add(task)
        for path in self._found.damaged:
            notify(f"The cached file {path} is damaged, so a run recomputes it.")
        if not self._uses_conda and (changes := changed_libraries(self._found.versions)):
            notify(
                f"Cached results were made with {', '.join(changes)}. They are used as they are; "
                "--forceall recomputes them."
            )
        with _plainly():
            if workflow.executor_plugin is not None and not workflow.dryrun:
                self._start()
            SCRATCH.mkdir(parents=True, exist_ok=True)
            _MARKER.write_text(uuid.uuid4().hex)  # Snakemake overlooks a touch with the old content

    def _start(self) -> None:
        """Take the folder, clear what a killed run left, and fix the plan that the jobs read."""
        self._lock = lock("run", wait=False)
        discard_partial_files(self.plan)
        for path in self._found.damaged:
            path.unlink(missing_ok=True)
        if not self._is_module:
            # No other run is alive and our files are whole, so these marks of Snakemake's are void.
            for mark in ("incomplete", "locks"):
                for path in Path(self._workflow.persistence.path, mark).glob("*"):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
        for name in self._by_output:  # Snakemake fails a job whose input is dated after its output
            if os.path.exists(name) and os.path.getmtime(name) > time.time() - 1:
                os.utime(name, (time.time() - 2,) * 2)
        if self._uses_conda:
            link = SCRATCH / "path" / PACKAGE.name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(PACKAGE)
        for task in self._tasks:
            self.plan.work |= {path: [step.key for step in task.steps] for path in task.outputs}
            self.plan.due += self._to_compute(task)
        self.plan.freeze()
        publish_verdicts(self.plan)
        if not self._is_module:  # were cluster jobs handed the config, an edit could crash them
            self._workflow.config_settings.configfiles = []
            self._workflow.config_settings.config_args = None
        self._tell_progress([])

    def _to_compute(self, task: Task) -> list[str]:
        if task in self._forced:
            return [step.key for step in task.steps]
        lacking = [step.key for step in task.steps if step.key not in self._found.stored]
        # Snakemake deletes the entry that it knows of whenever it runs the job.
        return lacking or ([] if task.steps[0].files else [task.steps[0].key])

    def announce(self) -> None:
        """Tell ``rfdual run`` which entries are about to be computed."""
        outputs = [str(path) for job in self._workflow.dag.needrun_jobs() for path in job.output]
        keys = {key for path in outputs for key in self.plan.work.get(path, ())}
        self._tell_progress([key for key in self.plan.due if key in keys])

    def _tell_progress(self, keys: list[str]) -> None:
        if file := os.environ.get(PROGRESS_VARIABLE):
            seconds = {str(self.plan.steps[key].path): self.plan.steps[key].seconds for key in keys}
            content = json.dumps({"folder": os.getcwd(), "seconds": seconds})
            Path(f"{file}.new").write_text(content)
            os.replace(f"{file}.new", file)

    def conclude(self) -> None:
        if PROGRESS_VARIABLE not in os.environ:  # else `rfdual run` prints it, below its bar
            print(summary(self.plan))
