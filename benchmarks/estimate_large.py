"""Extrapolates the cost of config/large.yaml from the rule benchmarks of a finished default run.

For each function, the measured seconds over the planned ones scale the large plan's estimates.
"""

import os
from collections import defaultdict

import pandas as pd
import yaml
from snakemake.utils import update_config

from rfdual.pipeline.config import validate_config
from rfdual.pipeline.locations import BENCHMARKS, WORKFLOW
from rfdual.pipeline.plan import Step
from rfdual.pipeline.planner import build_plan

START_UP_SECONDS = 1.0


def steps_of(preset: str) -> list[Step]:
    config: dict = {}
    for name in ("config", preset):
        update_config(config, yaml.safe_load((WORKFLOW / f"config/{name}.yaml").read_bytes()))
    return list(build_plan(validate_config(config)).steps.values())


if __name__ == "__main__":
    os.chdir(WORKFLOW)
    measured: dict[str, float] = defaultdict(float)
    planned: dict[str, float] = defaultdict(float)
    for step in steps_of("config"):
        path = BENCHMARKS / step.stage / f"{step.key}.tsv"
        if not path.is_file():
            raise SystemExit(f"{path} is missing: run make first")
        measured[step.target] += pd.read_csv(path, sep="\t")["s"].item()
        planned[step.target] += START_UP_SECONDS + step.seconds
    large = steps_of("large")
    hours = [
        (START_UP_SECONDS + s.seconds) * measured[s.target] / planned[s.target] / 3600
        for s in large
    ]
    print(f"{len(large)} jobs, {sum(hours):.0f} core-hours, the longest {max(hours):.1f} hours")
    print(f"largest memory request {max(step.memory_request() for step in large)} MB")
