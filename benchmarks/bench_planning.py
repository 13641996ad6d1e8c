"""How the time of a dry run grows with the size of the DAG."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from timing import report

from rfdual.pipeline.config import validate_config
from rfdual.pipeline.planner import build_plan

ROOT = Path(__file__).resolve().parents[1]
DEFAULT = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())


def with_dims(count: int) -> dict:
    """The default config, with more dimensions for one claim."""
    section = DEFAULT["corollary_21"]
    return DEFAULT | {
        "corollary_21": section | {"dims": [*section["dims"], *range(101, 101 + count)]}
    }


def job_count(config: dict) -> int:
    return len(build_plan(validate_config(config)).steps)


def dry_run_seconds(config: dict) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.yaml").write_text(yaml.safe_dump(config))
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "--dry-run",
            "--quiet",
            "--configfile",
            "c.yaml",
        ]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [*command, "-s", ROOT / "Snakefile"], cwd=folder, check=True, capture_output=True
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    jobs = job_count(DEFAULT)
    large = with_dims(9 * jobs // (job_count(with_dims(1)) - jobs) + 1)
    ratio = min(dry_run_seconds(large) for _ in "12") / min(dry_run_seconds(DEFAULT) for _ in "12")
    report(
        f"dry run of {job_count(large)} jobs over that of the default's {jobs}", ratio, at_most=10
    )
