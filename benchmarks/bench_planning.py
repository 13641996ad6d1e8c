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
    dims = [*section["dims"], *range(101, 101 + count)]
    return DEFAULT | {"corollary_21": section | {"dims": dims}}


def job_count(config: dict) -> int:
    return len(build_plan(validate_config(config)).steps)


def snakemake_seconds(folder: str | Path, *options: str) -> float:
    """The least processor time of two whole commands."""
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c1", *options]
    times = []
    for _ in range(2):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def dry_run_seconds(config: dict) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.yaml").write_text(yaml.safe_dump(config))
        return snakemake_seconds(folder, "--dry-run", "--quiet", "--configfile", "c.yaml")


if __name__ == "__main__":
    jobs = job_count(DEFAULT)
    large = with_dims(240)  # a list in the config holds at most 250 values
    ratio = dry_run_seconds(large) / dry_run_seconds(DEFAULT)
    report(f"dry run of {job_count(large)} results over the default's {jobs}", ratio, at_most=10)
    if (ROOT / "results/report/index.html").is_file():
        ratio = snakemake_seconds(ROOT, "-f", "figures/theorem_22.png") / snakemake_seconds(ROOT)
        report("redrawing one figure over a run with nothing to do", ratio, at_most=2.5)
    else:
        print("To time the redrawing of a figure, run make first.")
