"""What every rule runs: ``python -m rfdual.pipeline.job KEY LOG`` computes and stores one step."""

import os
import platform
import sys
import time
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from rfdual import __version__
from rfdual.pipeline.compute import call_experiment, resolve
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.payloads import decode, encode
from rfdual.pipeline.plan import Plan, Step
from rfdual.pipeline.sources import Sources
from rfdual.pipeline.store import Entry, write_entry
from rfdual.protocol.job import Stage

_LIBRARIES = (
    *("numpy", "scipy", "mpmath", "pandas", "sklearn", "cvxpy", "clarabel", "scs"),
    *("matplotlib", "seaborn", "papermill", "nbconvert", "jinja2"),
)


def _versions() -> dict[str, str]:
    """The versions of the libraries that this job loaded."""
    loaded = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    return {"python": platform.python_version(), "rfdual": __version__} | loaded


def _require_planned_code(step: Step) -> None:
    if Sources().digest(step.sources) != step.code:
        raise PipelineError(
            "its source code was edited after this run was planned, so nothing is stored; "
            "run the same command again"
        )


def _compute(step: Step, inputs: Mapping[str, Entry]) -> dict[str, bytes]:
    if step.stage in get_args(Stage):
        values = {role: decode(entry.members()) for role, entry in inputs.items()}
        return encode(
            call_experiment(
                step.target,
                step.params,
                values,
                step.seed,
                {step.params.get("activation"): step.activation} if step.activation else {},
            )
        )
    members: dict[str, bytes] = resolve(step.target)(inputs, **step.params)
    return members


def run_step(step: Step, plan: Plan) -> None:
    """Store a step's result, unless its code is no longer what its key says."""
    start = time.perf_counter()
    inputs = {role: Entry(plan.steps[key].path) for role, key in step.inputs.items()}
    _require_planned_code(step)
    members = _compute(step, inputs)
    _require_planned_code(step)
    # Each record carries the times upstream of it, so the report needs no entry but its inputs.
    times = {step.key: [step.stage, round(time.perf_counter() - start, 3)]}
    versions = _versions()
    upstream_versions = {name: {version} for name, version in versions.items()}
    for entry in inputs.values():
        times |= entry.record["times"]
        for name, used in entry.record["all_versions"].items():
            upstream_versions.setdefault(name, set()).update(used)
    described = ("key", "stage", "target", "params", "inputs", "code", "seed", "activation")
    record = {name: getattr(step, name) for name in described} | {
        "versions": versions,
        "all_versions": {name: sorted(used) for name, used in upstream_versions.items()},
        "times": times,
    }
    write_entry(step.path, record, members)


def main(key: str, log: str) -> int:
    """Send all output to the log, and on failure one message to the console."""
    plan = Plan.frozen()
    step = plan.steps[key]
    console = os.fdopen(os.dup(2), "w", errors="backslashreplace")
    try:
        with Path(log).open("w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        print(step.description, flush=True)
        run_step(step, plan)
    except Exception as error:
        cause = error if isinstance(error, PipelineError) else f"{type(error).__name__}: {error}"
        print(f"{step.description} failed: {cause}\n  Its log is {log}", file=console, flush=True)
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
