"""A job that real Slurm refuses, stops or never starts ends the run, which says why."""

import re
import subprocess

import pytest
from checkout_kit import CLAIM_FOLDER, EXPERIMENT, FIRST_LINE, Checkout
from slurm.cluster import each_profile, jobs, options

from rfdual.pipeline import slurm

# Each cause is tried under both profiles, with our progress display and without.
each_way = pytest.mark.parametrize(
    ("profile", "program"), [("slurm", "rfdual run"), ("cluster-generic", "snakemake")]
)
the_other_ways = pytest.mark.parametrize(
    ("profile", "program"), [("slurm", "snakemake"), ("cluster-generic", "rfdual run")]
)


@pytest.fixture
def study(tmp_path):
    """Two jobs of 4 minutes' request each, which travel as one group."""
    checkout = Checkout.create(tmp_path)
    checkout.edit(f"{CLAIM_FOLDER}/plan.py", '{"sample": s})', '{"sample": s}, seconds=20)')
    checkout.configure(dims=[3, 4])
    return checkout


def start(study, cluster, profile, program, *more):
    return study.start("tables", *options(profile), *more, cores=None, env=cluster, program=program)


def assert_fails_with(study, process, *phrases):
    study.finish(process, succeeds=False)
    logs = list((study / "results/logs/complexity").glob("*.log"))
    assert logs and study.verdicts() == {}
    (snakemake_log,) = (study / ".snakemake/log").glob("*.log")
    for text in (study.output, *(log.read_text() for log in [snakemake_log, *logs])):
        assert all(phrase in text for phrase in phrases), text


def running_job(study, cluster):
    study.wait_until_held()
    (number,) = jobs(cluster, "%T", states="running")
    return number


@each_way
def test_a_cancelled_group_had_its_account_partition_and_limit(study, cluster, profile, program):
    study.hold_jobs(dim=3)
    site = ("--default-resources", "slurm_account=physics", "slurm_partition=urgent")
    process = start(study, cluster, profile, program, *site, "--config", "runtime_limit_minutes=7")
    number = running_job(study, cluster)
    request = jobs(cluster, "%a %P %l")[number]
    subprocess.run(["scancel", str(number)], env=cluster, check=True)
    assert_fails_with(study, process, f"job {number} was cancelled", "in a group of 2")
    assert request == ["physics", "urgent", "7:00"]


@the_other_ways
def test_a_refusal_is_quoted(study, cluster, profile, program):
    process = start(study, cluster, profile, program, "--default-resources", "slurm_partition=no")
    assert_fails_with(study, process, "refused", "invalid partition specified: no")


def test_an_account_that_the_executor_refuses(study, cluster):
    process = start(study, cluster, "slurm", "rfdual run", "--default-resources", "slurm_account=x")
    assert_fails_with(study, process, "refused", "account x appears to be invalid")


@each_way
def test_a_request_beyond_the_partition_is_withdrawn(study, cluster, profile, program):
    site = ("--default-resources", "slurm_partition=brief")
    process = start(study, cluster, profile, program, *site)
    assert_fails_with(study, process, "cannot start", "PartitionTimeLimit", "8 minutes")
    assert not jobs(cluster, "%T", states="pending")


@the_other_ways
def test_a_job_out_of_time(study, cluster, profile, program):
    study.hold_jobs(dim=3)
    process = start(study, cluster, profile, program)
    number = running_job(study, cluster)
    subprocess.run(
        ["scontrol", "update", f"job={number}", "EndTime=now+2"], env=cluster, check=True
    )
    assert_fails_with(study, process, "ran out of time", "runtime_limit_minutes")


@each_way
def test_a_job_out_of_memory(study, cluster, profile, program):
    study.configure(dims=[3])
    grow = "    import time\n    ballast = b'x' * 700_000_000\n    time.sleep(60)\n"
    study.edit(EXPERIMENT, FIRST_LINE, FIRST_LINE + grow)
    assert_fails_with(study, start(study, cluster, profile, program), "out of memory", "600 MB")


@each_profile
def test_a_preempted_job(study, cluster, profile):
    study.hold_jobs(dim=3)
    process = start(study, cluster, profile, "snakemake")
    running_job(study, cluster)
    rival = ["sbatch", "--partition=urgent", "--cpus-per-task=2", "--output=/dev/null"]
    subprocess.run([*rival, "--wrap=true"], env=cluster, check=True)
    assert_fails_with(study, process, "was preempted")


def test_a_job_array_beyond_the_partition_is_withdrawn(study, cluster):
    study.edit(f"{CLAIM_FOLDER}/plan.py", "seconds=20", "seconds=100")  # too long for a group
    site = ("--slurm-array-jobs=all", "--default-resources", "slurm_partition=brief")
    process = start(study, cluster, "slurm", "snakemake", *site)
    assert_fails_with(study, process, "cannot start", "PartitionTimeLimit")
    assert re.search(r"Cluster job \d+_\d+ ", study.output)
    assert not jobs(cluster, "%T", states="pending")


def test_an_unknown_job_is_told_from_a_known_one(cluster, monkeypatch):
    monkeypatch.setenv("PATH", cluster["PATH"])
    number = subprocess.check_output(["sbatch", "--parsable", "--hold", "--wrap=true"], text=True)
    number = number.strip()
    both = slurm.statuses(["99999", number])
    slurm.cancel(number)
    assert both[number].waits_unusually and int(both[number].submitted) > 0
    assert both["99999"].state == slurm.statuses(["99999"])["99999"].state == "FORGOTTEN"
