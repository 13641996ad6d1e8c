"""Runs that are killed, disturbed or starved: nothing is lost, and nothing is wrong afterwards."""

import errno
import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from checkout_kit import CLAIM, EXPERIMENT, FIRST_LINE, Checkout, wait_for

from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.store import DamagedEntry, Entry

NO_PROFILE = ("--workflow-profile", "none")


def test_a_killed_run_resumes_and_a_live_one_keeps_the_folder(fresh, finished):
    for checkout in (fresh, finished):
        checkout.configure(dims=[3, 4])
    finished.run("tables")
    fresh.hold_jobs(dim=4)
    process = fresh.start("tables", *NO_PROFILE, cores=2)
    try:
        fresh.wait_until_held()
        wait_for(lambda: fresh.entries("complexity"))
        fresh.run("tables", succeeds=False)
        assert "Another run is under way" in fresh.output
        assert "Traceback" not in fresh.output
    finally:
        for victim in [process, *psutil.Process(process.pid).children(recursive=True)]:
            os.kill(victim.pid, signal.SIGKILL)
    process.communicate()
    fresh.release()
    # Without our profile, Snakemake's own lock and marks of the killed run would stand in the way.
    assert fresh.run("tables", *NO_PROFILE, cores=2) == ["aggregate", "complexity"]
    assert fresh.table() == finished.table()


def test_edits_during_a_run_store_nothing_under_a_wrong_key(fresh, finished):
    fresh.hold_jobs(dim=3)
    process = fresh.start("tables")
    fresh.wait_until_held()
    fresh.edit(EXPERIMENT, "cosines**2", "cosines**4")
    fresh.release()
    fresh.finish(process, succeeds=False)
    assert "edited after this run started" in fresh.output
    assert not fresh.entries("complexity")

    fresh.edit(EXPERIMENT, "cosines**4", "cosines**2")
    for flag in ("held", "released"):
        (fresh / flag).unlink()
    process = fresh.start("tables")
    fresh.wait_until_held()
    fresh.configure(dims=[7], seed=5)
    fresh.release()
    fresh.finish(process)
    assert fresh.table() == finished.table()


def test_damaged_entries_are_recomputed(finished):
    table = finished.table()
    (cut,), (flipped,) = finished.entries("complexity"), finished.entries("aggregate")
    cut.write_bytes(cut.read_bytes()[:-40])
    flipped.write_bytes(flipped.read_bytes().replace(b"cosines,3,exact", b"cosines,9,exact"))
    assert finished.run("tables") == ["aggregate", "complexity"]
    assert f"{cut.name} is damaged" in finished.output
    assert finished.table() == table


def test_a_failed_write_leaves_no_file(fresh):
    fresh.edit("study.yaml", "repetitions: 200", "repetitions: 30000")  # a sample of 1.4 MB

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    fresh.run("tables", succeeds=False, preexec_fn=limit_file_size)
    assert (
        f"{CLAIM}: sample_points(dim=3, n=2, repetitions=30000) failed: cannot write"
        in fresh.output
    )
    assert list((fresh / "results/cache").glob("*/*")) == []


def test_a_failed_job_is_named_and_the_rest_finishes(finished):
    finished.add_twin()
    failure = "    raise ArithmeticError('the solver gave up')\n"
    finished.edit(EXPERIMENT, FIRST_LINE, failure)
    computed = finished.run("tables", "--keep-going", succeeds=False)
    assert computed == ["aggregate", "complexity"]  # the twin's; it shares the sample
    assert f"{CLAIM}: squared_cosines(dim=3, n=2, repetitions=200, " in finished.output
    assert ") failed: ArithmeticError: the solver gave up" in finished.output
    log = finished.output.split("Its log is ")[1].split()[0]
    assert "the solver gave up" in (finished / log).read_text()
    assert finished.verdicts() == {"twin": "holds"}
    assert (finished / f"figures/{CLAIM}.png").exists()


def test_a_fresh_clone_keeps_the_committed_results_that_its_config_would_give(finished):
    shutil.rmtree(finished / "results/cache")
    finished.add_twin()
    finished.run("twin")
    assert finished.verdicts() == {CLAIM: "holds", "twin": "holds"}
    assert (finished / f"figures/{CLAIM}.png").exists()


def test_results_on_scratch_space_dated_ahead_beside_a_folder_named_default(finished, tmp_path):
    (finished / "results").rename(tmp_path / "scratch")
    (finished / "results").symlink_to(tmp_path / "scratch")
    (finished / "default").mkdir()
    for path in [*(tmp_path / "scratch").rglob("*"), *(finished / "figures").iterdir()]:
        os.utime(path, (time.time() + 3600,) * 2)
    table = finished.table()
    finished.configure(dims=[3, 4])
    finished.run(program="rfdual run")
    assert "Report: " in finished.output and "another config" not in finished.output
    assert finished.table() != table
    assert (finished / "results").is_symlink()
    assert finished.verdicts() == {CLAIM: "holds"}


def test_a_passing_read_error_is_no_damage(finished, monkeypatch):
    (path,) = finished.entries("sample")

    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(Path, "read_bytes", fail)
    with pytest.raises(PipelineError, match=r"cannot read .*Input/output") as error:
        Entry(path).is_intact()
    assert not isinstance(error.value, DamagedEntry)


def test_an_entry_is_verified_in_one_read(finished, monkeypatch):
    (path,) = finished.entries("sample")
    reads, read = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda file: reads.append(file) or read(file))
    entry = Entry(path)
    assert entry.is_intact() and entry.record["stage"] == "sample"
    assert reads == [path]


def test_notebooks_run_side_by_side_in_a_hostile_place(tmp_path):
    """An odd folder name, a foreign python3 kernel, and no network where one can be taken away.

    This is the one run here without stand-ins, so it also tries a failed check and both reports.
    """
    checkout = Checkout.create(tmp_path / "mes résultats 数")
    checkout.add_twin()
    checkout.edit(EXPERIMENT, "cosines**2", "2 * cosines**2")
    kernel = tmp_path / "jupyter/kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}))
    checkout.append(f"notebooks/{CLAIM}.py", "\n# %%\nimport sys\nprint(sys.prefix)\n")
    offline = ["unshare", "--map-root-user", "--net"]
    allowed = shutil.which("unshare") and subprocess.run([*offline, "true"]).returncode == 0
    env = {"JUPYTER_PATH": str(tmp_path / "jupyter")}
    checkout.run(cores=2, env=env, prefix=offline if allowed else ())
    notebook = json.loads((checkout / f"results/notebooks/{CLAIM}.ipynb").read_text())
    assert "".join(notebook["cells"][-1]["outputs"][0]["text"]).strip() == sys.prefix
    assert notebook["metadata"]["papermill"]["input_path"] == f"notebooks/{CLAIM}.py"
    assert (checkout / "results/notebooks/twin.ipynb").exists()
    assert checkout.verdicts() == {CLAIM: "fails", "twin": "holds"}
    assert "mean_square is violated" in checkout.output
    assert "badge fails" in (checkout / "results/report/index.html").read_text()
    checkout.run("--report", "report.html", program="rfdual run")
    assert f"{CLAIM}.png" in (checkout / "report.html").read_text()


def test_a_second_run_is_refused_without_flock_and_from_another_host(fresh):
    no_flock = "import fcntl\ndef refuse(*_):\n    raise OSError(37, 'No locks available')\n"
    fresh.append("src/rfdual/pipeline/errors.py", no_flock + "fcntl.flock = refuse\n")
    fresh.hold_jobs(dim=3)
    process = fresh.start("tables")
    fresh.wait_until_held()
    lock = fresh / "results/.running.lock"
    holder = lock.read_text()
    fresh.run("tables", "--config", "seed=1", succeeds=False)
    assert "Another run is under way" in fresh.output
    fresh.release()
    fresh.finish(process)
    assert fresh.verdicts() == {CLAIM: "holds"} and not lock.exists()
    lock.write_text(holder.replace(socket.gethostname(), "another-host"))
    fresh.run("tables", succeeds=False)
    assert f"delete {lock}" in fresh.output


def test_a_large_damaged_entry_is_recomputed_by_the_job_that_reads_it(fresh):
    fresh.edit("study.yaml", "repetitions: 200", "repetitions: 100000")  # a sample of 4.8 MB
    fresh.run("tables")
    table, (sample,) = fresh.table(), fresh.entries("sample")
    content = bytearray(sample.read_bytes())
    content[len(content) // 2] ^= 1
    sample.write_bytes(content)
    assert Entry(sample).looks_intact()
    fresh.append(EXPERIMENT)
    assert fresh.run("tables") == ["aggregate", "complexity", "sample"]
    assert fresh.table() == table and Entry(sample).is_intact()
