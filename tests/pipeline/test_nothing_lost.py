"""No run deletes or overwrites a file for good, and no other config's file passes as this one's."""

import functools
import json
import os
import signal

import pytest
from checkout_kit import CLAIM, EXPERIMENT

FIGURE = f"figures/{CLAIM}.png"


def published(checkout):
    ours = ("figures/", "results/tables/", "results/notebooks/", "results/report/")
    return {name: content for name, content in checkout.files().items() if name.startswith(ours)}


def test_another_configs_files_stay_until_they_are_cleaned(finished):
    (finished / "figures/headline.png").write_text("mine")
    (finished / f"results/notebooks/{CLAIM}.ipynb").write_text("my edits")
    before = published(finished)
    finished.add_claim("twin")
    finished.configure(claims=["twin"], twin={"dims": [3], "repetitions": 200})
    finished.run("tables")
    assert finished.verdicts() == {"twin": "holds"}
    assert before.items() <= published(finished).items()
    assert f"left as they are: {len(before) - 2} " in finished.output
    for target in (CLAIM, FIGURE):
        finished.run(target, succeeds=False)
        assert "config" in finished.output and "Traceback" not in finished.output
    finished.run("clean_stale")
    left = {"figures/headline.png", f"results/notebooks/{CLAIM}.ipynb", "results/tables/twin.csv"}
    assert published(finished).keys() == left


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
    before, original = published(finished), (finished / EXPERIMENT).read_text()
    finished.hold_jobs(dim=3)
    # A shell starts background jobs with Ctrl-C ignored, and children would inherit that.
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = finished.start(program="rfdual run", preexec_fn=heed)
    finished.wait_until_held()
    os.killpg(process.pid, signal.SIGINT)
    finished.finish(process, succeeds=False)
    assert published(finished) == before
    assert json.loads((finished / "results/verdicts.json").read_text())["pending"] == [CLAIM]
    (finished / EXPERIMENT).write_text(original)
    assert finished.run() == []
    assert finished.verdicts() == {CLAIM: "holds"}


def test_a_failed_figure_leaves_the_old_one(finished):
    before = published(finished)
    finished.append(f"src/rfdual/claims/{CLAIM}/figure.py", "\nraise ValueError('no ink')\n")
    finished.run(FIGURE, succeeds=False, program="rfdual run")
    assert "failed: ValueError: no ink" in finished.output
    assert published(finished) == before
