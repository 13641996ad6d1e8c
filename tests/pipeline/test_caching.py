"""What a second run of Snakemake computes, and what it leaves."""

import io
import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
from checkout_kit import CLAIM, CLAIM_FOLDER, EXPERIMENT

from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.libraries import installed_versions, pinned_versions, require_versions

NUMERICAL = ["aggregate", "complexity", "sample"]
PUBLISHED = [f"figures/{CLAIM}.png", "results/verdicts.json", f"results/tables/{CLAIM}.csv"]


def test_a_rerun_computes_nothing_after_a_move_a_touch_or_a_reordering(finished):
    assert finished.run() == []
    for file in [
        *(finished / "src").rglob("*.py"),
        finished / "Snakefile",
        *finished.entries("sample"),
    ]:
        file.touch()
    (finished / "study.yaml").write_text(
        f"{CLAIM}: {{repetitions: 2e2, dims: [3.0, 3]}}\nclaims: [{CLAIM}]\n"
    )
    assert finished.run() == []
    assert finished.verdicts() == {CLAIM: "holds"}


def test_a_new_grid_value_runs_its_own_jobs_and_going_back_runs_none(finished):
    first = [(finished / name).read_bytes() for name in PUBLISHED]
    finished.configure(dims=[5, 3])
    assert finished.run("figures") == ["aggregate", "complexity", "figure", "sample"]
    assert all((finished / n).read_bytes() != old for n, old in zip(PUBLISHED, first, strict=True))
    assert "Files made with another config" in finished.output
    assert "Report:" not in finished.output
    finished.configure(dims=[3, 5])
    assert finished.run("figures") == []
    finished.configure(dims=[3])
    assert finished.run() == []
    assert [(finished / name).read_bytes() for name in PUBLISHED] == first


def test_an_edit_reruns_what_imports_it(finished):
    finished.append("src/rfdual/claims/common/plots.py")
    finished.append("src/rfdual/sphere/kernels.py")  # numerical, but not imported by this claim
    assert finished.run("figures") == ["figure"]
    finished.append(f"{CLAIM_FOLDER}/checks.py")
    assert finished.run("tables") == ["aggregate"]
    table = finished.table()
    finished.append("src/rfdual/sphere/sampling.py")
    assert finished.run("tables") == NUMERICAL
    assert finished.table() == table  # the seeds do not depend on the code


def test_tables_depend_on_the_seed_and_not_on_the_cores(fresh, finished):
    for checkout, cores in ((finished, 1), (fresh, 2)):
        checkout.configure(dims=[3, 4])
        checkout.run("tables", cores=cores)
    assert fresh.table() == finished.table()
    assert "sample" in fresh.run("tables", "--config", "seed=1", f"{CLAIM}={{dims: [3]}}")
    one, other = (pd.read_csv(io.BytesIO(c.table())).set_index("dim") for c in (fresh, finished))
    assert set(one.index) == {3}
    assert list(one.loc[3, "mean"]) != list(other.loc[3, "mean"])


def test_an_entry_records_its_parameters_inputs_and_versions(finished):
    (sample,), (measure,) = finished.entries("sample"), finished.entries("complexity")
    first, second = (json.loads(zipfile.ZipFile(p).read("record.json")) for p in (sample, measure))
    assert first["params"] == {"dim": 3, "n": 2, "repetitions": 200}
    assert second["inputs"] == {"sample": first["key"]}
    assert sample.name == f"sample_points+dim=3+n=2+repetitions=200.{first['key']}.zip"
    assert second["versions"]["pandas"] == pd.__version__


def test_deleted_metadata_and_figures_return_without_numerical_work(finished):
    figure = (finished / PUBLISHED[0]).read_bytes()
    shutil.rmtree(finished / ".snakemake")
    (finished / PUBLISHED[0]).unlink()
    (finished / PUBLISHED[1]).write_text("{")
    (finished / PUBLISHED[2]).unlink()
    assert finished.run() == []
    assert (finished / PUBLISHED[0]).read_bytes() == figure
    assert finished.verdicts() == {CLAIM: "holds"}


def test_cleaning_removes_the_unused_entries_and_no_others(finished):
    used = set(finished.entries())
    finished.run("tables", "--config", "seed=1")
    finished.run("tables")
    stranger = finished / f"results/cache/sample/{'a' * 24}.zip"
    stranger.touch()
    finished.run("clean_cache")
    assert set(finished.entries()) == used | {stranger}


def test_jobs_that_share_a_process_keep_their_own_entries(finished):
    finished.configure(dims=[2, 3, 4, 5])
    assert finished.run("tables") == ["aggregate", *3 * ["complexity"], *3 * ["sample"]]
    assert "and 3 more" in finished.output
    assert finished.run("tables", "-R", "compute_complexity") == ["aggregate", *4 * ["complexity"]]


def test_moving_a_function_keeps_its_data(finished):
    table = finished.table()
    (finished / "src/rfdual/experiments/points.py").rename(finished / "src/rfdual/moved.py")
    finished.edit("src/rfdual/experiments/jobs.py", '"points:', '".moved:')
    assert finished.run("tables") == NUMERICAL
    assert finished.table() == table


def test_another_numpy_recomputes_and_is_named_when_the_results_differ(finished):
    record = finished / "src/numpy-9.9.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: numpy\nVersion: 9.9\n")
    assert finished.run("tables") == NUMERICAL
    assert "libraries differ" not in finished.output
    (finished / "results/cache/shipped.zip").unlink()
    shutil.rmtree(record)
    finished.edit(EXPERIMENT, "cosines**2", "1.01 * cosines**2")
    finished.run("tables")
    assert f"The libraries differ: numpy 9.9 became {np.__version__}." in finished.output


def test_a_job_with_other_libraries_than_planned_stores_nothing():
    require_versions(installed_versions())
    assert pinned_versions().keys() == installed_versions().keys()
    with pytest.raises(PipelineError, match=r"scipy 1\.0 became"):
        require_versions(installed_versions() | {"scipy": "1.0"})


def test_claims_share_jobs_only_when_all_are_wanted(fresh):
    fresh.add_twin(dims=[7])
    fresh.run("twin", "--dry-run")
    assert " more" not in fresh.output
    fresh.run("figures", cores=2)
    assert len(list((fresh / "results/logs/figure").iterdir())) == 1
    assert fresh.verdicts() == {CLAIM: "holds", "twin": "holds"}
    assert (fresh / "figures/twin.png").is_file() and (fresh / PUBLISHED[0]).is_file()


def test_a_rerun_for_snakemakes_own_reasons_hides_no_missing_file(finished):
    """Without our profile, a changed rule reruns its job, and Snakemake looks no further down."""
    sample = '        folder="sample",\n'
    finished.edit("workflow/rules/compute.smk", sample, sample + "    params:\n        new=1,\n")
    (finished / PUBLISHED[0]).unlink()
    assert finished.run("--workflow-profile", "none") == ["sample"]
    assert (finished / PUBLISHED[0]).is_file()
