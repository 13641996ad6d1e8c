"""What every rule runs: ``python -m rfdual.pipeline.worker OUTPUT LOG`` makes that output."""

import os
import sys
import time
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from rfdual.pipeline.errors import PREFIX, PipelineError
from rfdual.pipeline.libraries import loaded_versions
from rfdual.pipeline.plan import Plan, Step
from rfdual.pipeline.publish import publish
from rfdual.pipeline.sources import file_hash
from rfdual.pipeline.store import Entry, write_entry
from rfdual.protocol.job import Stage


def _require_planned_code(step: Step, plan: Plan) -> None:
    for file, planned in plan.code[step.code].items():
        if file_hash(Path(file)) != planned:
            raise PipelineError(
                f"{file} was edited after this run was planned, so nothing is stored; "
                "run the same command again"
            )


def _compute(step: Step, inputs: Mapping[str, Entry]) -> dict[str, bytes]:
    # These load numpy, which a job that only publishes does not need.
    from rfdual.pipeline.compute import call_experiment, resolve
    from rfdual.pipeline.payloads import decode, encode

    if step.stage not in get_args(Stage):
        members: dict[str, bytes] = resolve(step.target)(inputs, **step.params)
        return members
    values = {role: decode(entry.members()) for role, entry in inputs.items()}
    return encode(call_experiment(step.target, step.params, values, step.seed, step.definitions))


def run_step(step: Step, plan: Plan) -> None:
    """Store a step's result, unless its code is no longer what its key says."""
    start = time.perf_counter()
    inputs = {role: Entry(plan.steps[key].path) for role, key in step.inputs.items()}
    _require_planned_code(step, plan)
    members = _compute(step, inputs)
    _require_planned_code(step, plan)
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


def _run_logged(steps: list[Step], plan: Plan, log: str) -> list[str]:
    """Compute each step with all output in the log, and describe those that fail."""
    consoles, failures = {stream: os.dup(stream) for stream in (1, 2)}, []
    with Path(log).open("w") as file:
        for stream in consoles:
            os.dup2(file.fileno(), stream)
    for step in steps:
        print(step.description, flush=True)
        try:
            run_step(step, plan)
        except Exception as error:
            traceback.print_exc()
            kind = "" if isinstance(error, PipelineError) else f"{type(error).__name__}: "
            failures.append(f"{step.description} failed: {kind}{error}\nIts log is {log}")
    sys.stdout.flush()
    for stream, console in consoles.items():
        os.dup2(console, stream)
    return failures


def main(output: str, log: str) -> str | None:
    """The exit status: a message if anything failed."""
    plan = Plan.frozen()
    steps = [plan.steps[key] for key in plan.work[output]]
    try:
        failures = _run_logged(steps, plan, log)
        if output in plan.published and not failures:
            publish(plan.published[output], plan)
    except (PipelineError, OSError) as error:
        failures = [f"publishing {output} failed: {error}"]
    return "\n".join(PREFIX + line for text in failures for line in text.splitlines()) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
