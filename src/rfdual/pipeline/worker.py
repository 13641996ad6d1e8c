"""What every rule runs: ``python -m rfdual.pipeline.worker OUTPUT LOG`` makes that output."""

import atexit
import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

from rfdual.pipeline.errors import PipelineError, notify
from rfdual.pipeline.libraries import loaded_versions, require_versions
from rfdual.pipeline.locations import FROZEN_PLAN
from rfdual.pipeline.own_values import require_values
from rfdual.pipeline.plan import Plan, Step
from rfdual.pipeline.publish import publish
from rfdual.pipeline.source_code import file_hash
from rfdual.pipeline.store import Entry, write_entry
from rfdual.protocol.job import Stage

_STARTED = time.monotonic()


def _require_unchanged_since_planning(step: Step, plan: Plan) -> None:
    for file, planned in plan.code[step.code].items():
        if file_hash(Path(file)) != planned:
            raise PipelineError(
                f"{file} was edited after this run started, so the result is not stored; "
                "run the same command again"
            )
    require_versions(plan.libraries)
    for name in step.definitions.keys() & plan.values.keys():
        require_values(name, step.definitions, plan.values[name])


def _wait_for(path: Path, seconds: int) -> None:
    """Snakemake waits for only one entry of a shared job, and the others can appear later."""
    while not path.exists():
        if time.monotonic() > _STARTED + seconds:
            raise PipelineError(
                f"its input {path} is still missing after {seconds} s; "
                "on a slow file system, raise --latency-wait"
            )
        time.sleep(0.2)


def _intact_entry(step: Step, plan: Plan) -> Entry:
    """Planning does not read a large entry whole, so its damage is repaired here."""
    _wait_for(step.path, plan.latency_wait)
    if (entry := Entry(step.path)).is_intact():
        return entry
    print(f"The cached file {step.path} is damaged, so it is recomputed.")
    run_step(step, plan)
    return Entry(step.path)


def _compute(step: Step, inputs: Mapping[str, Entry]) -> dict[str, bytes]:
    # These load numpy, which a job that only publishes does not need.
    from rfdual.pipeline.compute import call_experiment, decode, encode, resolve

    if step.stage not in get_args(Stage):
        gc.set_threshold(200_000)  # rendering makes many small objects, and no large ones
        members: dict[str, bytes] = resolve(step.target)(inputs, **step.params)
        return members
    values = {role: decode(entry.members()) for role, entry in inputs.items()}
    return encode(call_experiment(step.target, step.params, values, step.seed, step.definitions))


def run_step(step: Step, plan: Plan) -> None:
    """Store a step's result, unless what its key covers has changed since planning."""
    inputs = {role: _intact_entry(plan.steps[key], plan) for role, key in step.inputs.items()}
    start = time.perf_counter()
    _require_unchanged_since_planning(step, plan)
    members = _compute(step, inputs)
    _require_unchanged_since_planning(step, plan)
    # Each record carries the times upstream of it, so the report needs no entry but its inputs.
    times = {step.key: [step.stage, round(time.perf_counter() - start, 3)]}
    versions = loaded_versions()
    upstream_versions = {name: {version} for name, version in versions.items()}
    for entry in inputs.values():
        times |= entry.record["times"]
        for name, used in entry.record["all_versions"].items():
            upstream_versions.setdefault(name, set()).update(used)
    described = ("key", "stage", "target", "params", "inputs", "code", "seed", "definitions")
    record = {name: getattr(step, name) for name in described} | {
        "versions": versions,
        "all_versions": {name: sorted(used) for name, used in upstream_versions.items()},
        "times": times,
    }
    write_entry(step.path, record, members)


@contextmanager
def _logging_to(log: str) -> Iterator[None]:
    """Catches what libraries and child processes print, too."""
    consoles = {stream: os.dup(stream) for stream in (1, 2)}
    with Path(log).open("a") as file:
        for stream in consoles:
            os.dup2(file.fileno(), stream)
    try:
        yield
    except Exception:
        traceback.print_exc()
        raise
    finally:
        sys.stdout.flush()
        for stream, console in consoles.items():
            os.dup2(console, stream)
            os.close(console)


def main(output: str, log: str) -> int:
    """Compute and publish the steps behind an output. One that fails does not stop the others."""
    planned_at = FROZEN_PLAN.stat().st_mtime_ns
    plan, status = Plan.frozen(), 0
    to_compute = set(plan.to_compute)
    for step in (plan.steps[key] for key in plan.work[output]):
        try:
            with _logging_to(log):
                cached = step.key not in to_compute
                print(f"{step.description} is cached" if cached else step.description, flush=True)
                if not cached:
                    run_step(step, plan)
                elif step.files:
                    _intact_entry(step, plan)
            if step.files:
                # A worker can outlive a Snakemake that was killed.
                if FROZEN_PLAN.stat().st_mtime_ns != planned_at:
                    raise PipelineError("a later run has started, so this job writes no files")
                publish(step, plan)
        except Exception as error:
            plain = isinstance(error, PipelineError) or type(error) is OSError
            kind = "" if plain else f"{type(error).__name__}: "
            notify(f"{step.description} failed: {kind}{error}\nIts log is {log}")
            status = 1
    return status


if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback on Ctrl-C
    atexit.register(gc.freeze)  # spares Python a last pass over every library's objects
    sys.exit(main(*sys.argv[1:]))
