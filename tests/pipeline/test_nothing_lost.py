"""No run deletes or overwrites a file for good, and no other config's file passes as this one's."""

import functools
import json
import os
import resource
import shutil
import signal

import pytest
from checkout_kit import CLAIM, EXPERIMENT

FIGURE = f"figures/{CLAIM}.png"


def test_another_configs_files_stay_until_they_are_cleaned(finished):
    (finished / "figures/headline.png").write_text("mine")
    (finished / f"results/notebooks/{CLAIM}.ipynb").write_text("my edits")
    before = finished.published()
    finished.add_twin(claims=["twin"])
    finished.run("tables")
    assert finished.verdicts() == {"twin": "holds"}
    assert before.items() <= finished.published().items()
    assert f"left as they are: {len(before) - 2} " in finished.output
    for target in (CLAIM, FIGURE):
        finished.run(target, succeeds=False)
        assert "config" in finished.output and "Traceback" not in finished.output
        assert "holds" not in finished.output  # no summary of verdicts follows the error
    finished.run("clean_stale")
    left = {"figures/headline.png", f"results/notebooks/{CLAIM}.ipynb", "results/tables/twin.csv"}
    assert finished.published().keys() == left
    assert {before[name] for name in before.keys() - left} <= set(finished.replaced())


def test_cleaning_with_another_config_loses_no_part_of_the_study(finished):
    entries, before = finished.entries().keys(), finished.published()
    verdicts = (finished / "results/verdicts.json").read_bytes()
    finished.configure(seed=1)
    finished.run("clean_cache")
    assert finished.entries().keys() == entries
    assert (finished / "results/verdicts.json").read_bytes() == verdicts
    finished.run("clean_stale")
    assert not finished.published() and not finished.verdicts()
    assert {verdicts, *before.values()} == set(finished.replaced())
    finished.configure()
    assert finished.run() == []
    assert finished.published() == before


def test_a_table_that_the_cache_lacks_is_kept_when_another_config_replaces_it(finished):
    table = finished.table()
    (item,) = json.loads((finished / "results/verdicts.json").read_text())["claims"]
    shutil.rmtree(finished / "results/cache")
    finished.run("tables", "--config", "seed=1")
    assert sorted(finished.replaced()) == [table, json.dumps(item, indent=1).encode()]
    finished.run("tables", "--config", "seed=2")
    assert len(finished.replaced()) == 2


def test_one_line_counts_the_tables_that_a_run_has_kept(fresh):
    fresh.add_twin()
    fresh.run("tables")
    shutil.rmtree(fresh / "results/cache")
    fresh.run("tables", "--config", "seed=1")
    (line,) = [line for line in fresh.output.splitlines() if "results/replaced" in line]
    assert line == "Earlier tables replaced, and saved in results/replaced/results/tables: 2"
    fresh.run("tables", "--config", "seed=2")
    assert "results/replaced" not in fresh.output


def test_a_users_file_at_one_of_our_paths_is_kept(finished):
    figure = (finished / FIGURE).read_bytes()
    (finished / FIGURE).write_text("mine")
    assert finished.run("figures") == []
    assert (finished / FIGURE).read_bytes() == figure
    (kept,) = (finished / "results/replaced/figures").iterdir()
    assert kept.read_text() == "mine" and "results/replaced" in finished.output


@pytest.mark.parametrize("text", ['{"files": {"figures/mine.png": "v1"}}', "<<<<<<< HEAD"])
def test_a_foreign_manifest_is_refused(finished, text):
    (finished / "results/manifest.json").write_text(text)
    before = finished.files()
    finished.run(succeeds=False)
    assert "results/manifest.json is not" in finished.output and "Traceback" not in finished.output
    assert finished.files() == before


def test_a_dry_run_changes_nothing(finished):
    (entry,) = finished.entries("complexity")
    entry.write_bytes(b"damaged")
    finished.configure(dims=[3, 4])
    before = finished.files()
    finished.run("--dry-run")
    assert "render_report" in finished.output
    assert finished.files() == before


def test_an_interrupted_run_after_an_edit_leaves_every_file(finished):
    before, original = finished.published(), (finished / EXPERIMENT).read_text()
    finished.hold_jobs(dim=3)
    # A shell starts background jobs with Ctrl-C ignored, and children would inherit that.
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = finished.start(program="rfdual run", preexec_fn=heed)
    finished.wait_until_held()
    os.killpg(process.pid, signal.SIGINT)
    finished.finish(process, succeeds=False)
    assert finished.published() == before and "Traceback" not in finished.output
    assert json.loads((finished / "results/verdicts.json").read_text())["pending"] == [CLAIM]
    (finished / EXPERIMENT).write_text(original)
    assert finished.run() == []
    assert finished.verdicts() == {CLAIM: "holds"}


def test_a_failed_figure_leaves_the_old_one(finished):
    before = finished.published()
    finished.configure(figures={"width": 4})
    finished.run(FIGURE, succeeds=False, program="rfdual run", env={"FAULT": "raise figure"})
    assert "failed: ArithmeticError: the figure gave up" in finished.output
    assert "A job of render_figure failed" in finished.output
    assert "Traceback" not in finished.output
    assert finished.published() == before


def test_a_claim_that_fails_in_a_shared_job_leaves_the_other_its_new_table(finished):
    finished.add_twin()
    finished.run("tables")
    old = finished.table()
    finished.append("src/rfdual/claims/twin/checks.py", "\nraise ValueError('no checks')\n")
    finished.run("tables", "--config", "seed=1", succeeds=False)
    assert finished.verdicts() == {CLAIM: "holds"}
    assert finished.table() != old and finished.table("twin") == old


def test_an_edit_during_a_job_that_is_killed_stays(finished):
    notebook = finished / f"results/notebooks/{CLAIM}.ipynb"
    arguments = ("notebooks", "-R", "execute_notebook", "--workflow-profile", "none")
    process = finished.start(*arguments, env={"FAULT": "hold notebook"})
    finished.wait_until_held()
    notebook.write_text("my edits")
    os.kill(int((finished / "held").read_text()), signal.SIGKILL)
    finished.finish(process, succeeds=False)
    assert notebook.read_text() == "my edits"
    finished.run("notebooks")
    assert finished.replaced() == [b"my edits"]


def test_a_full_disk_publishes_no_part_of_a_figure(finished):
    figure = (finished / FIGURE).read_bytes()
    limit = len(figure) - 1000
    small_files = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    finished.run("-f", FIGURE, succeeds=False, preexec_fn=small_files)
    assert (finished / FIGURE).read_bytes() == figure
    (finished / FIGURE).unlink()
    finished.run(FIGURE, succeeds=False, preexec_fn=small_files)
    assert f"cannot write {FIGURE}" in finished.output
    assert not (finished / FIGURE).exists()


@pytest.mark.parametrize("checksum", ["kept", "absent, as before release 0.3.0"])
def test_a_valid_edit_of_the_verdicts_is_kept(finished, checksum):
    path = finished / "results/verdicts.json"
    content = json.loads(path.read_text())
    content["claims"][0]["verdict"] = "fails"
    if checksum != "kept":
        del content["checksum"]
    path.write_text(edited := json.dumps(content))
    finished.run("results/verdicts.json")
    assert finished.verdicts() == {CLAIM: "holds"}
    assert finished.replaced() == [edited.encode()]
    assert "replaces results/verdicts.json; your version is saved" in finished.output


def test_two_workers_keep_both_verdicts_without_flock(fresh):
    fresh.add_twin()
    fresh.run("tables", "--keep-going", cores=2, env={"FAULT": "race aggregate"})
    assert fresh.verdicts() == {CLAIM: "holds", "twin": "holds"}
    assert len(json.loads((fresh / "results/manifest.json").read_text())["files"]) == 2


def test_a_worker_that_outlives_its_run_publishes_nothing(finished):
    table = finished.table()
    process = finished.start("tables", "--config", "seed=1", env={"FAULT": "hold aggregate"})
    finished.wait_until_held()
    process.kill()
    process.wait()
    finished.run("tables")
    finished.release()
    assert "a later run has started" in process.communicate()[0]
    assert finished.table() == table and finished.verdicts() == {CLAIM: "holds"}
