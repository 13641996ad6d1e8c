"""A claim in the user's own folder, as docs/adding-a-claim.md builds it."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from checkout_kit import CLAIM, files_of, write_files

import rfdual
from rfdual.pipeline.config import validate_config, with_defaults
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.planner import build_plan
from rfdual.protocol.folders import OWN_FOLDERS


@pytest.fixture(autouse=True)
def _forget_own_claims(monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # it misses an edit within one second
    yield
    OWN_FOLDERS.clear()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def write_claim(folder, name=CLAIM):
    """The manual's claim, whose experiment imports a module beside it."""
    write_files(folder, files_of(name=name) | {f"{name}/helper.py": "POWER = 2\n"})
    edit(folder / name / "experiment.py", "import numpy", "from .helper import POWER\nimport numpy")
    return folder / name


def plan_of(folder, *entries, **sections):
    raw = {"claims": list(entries or [f"./{CLAIM}"]), **sections}
    return build_plan(validate_config(with_defaults(raw), [folder]))


def changed_stages(before, after):
    return {step.stage for key, step in after.steps.items() if key not in before.steps}


def rfdual_command(*words, cwd, status=0):
    command = [sys.executable, "-P", "-m", "rfdual", *words]
    run = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout + run.stderr


def test_no_key_depends_on_where_the_folder_is(tmp_path):
    write_claim(tmp_path / "a")
    write_claim(tmp_path / "b/c")
    assert plan_of(tmp_path / "a").steps.keys() == plan_of(tmp_path, f"b/c/{CLAIM}/").steps.keys()


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("helper.py", "complexity aggregate figure notebook report"),
        ("__init__.py", "complexity aggregate figure notebook report"),
        ("checks.py", "aggregate figure notebook report"),
        ("figure.py", "figure notebook report"),
        ("notebook.py", "notebook report"),
        ("proofs.md", "report"),
        ("draft.py", ""),
    ],
)
def test_an_edit_reruns_what_depends_on_it(tmp_path, file, stages):
    folder = write_claim(tmp_path)
    before = plan_of(tmp_path)
    with (folder / file).open("a") as opened:
        opened.write("# edited\n")
    assert changed_stages(before, plan_of(tmp_path)) == set(stages.split())


def test_a_relative_import_of_rfduals_code_is_in_the_key(tmp_path):
    (write_claim(tmp_path) / "helper.py").write_text("from ..common import plots\nPOWER = 2\n")
    plan = plan_of(tmp_path)
    step = next(step for step in plan.steps.values() if step.stage == "complexity")
    assert any(file.endswith("claims/common/plots.py") for file in plan.code[step.code])


def test_it_stands_beside_a_shipped_claim_with_its_section_and_seeds(tmp_path):
    write_claim(tmp_path)
    plans = [
        plan_of(tmp_path, f"./{CLAIM}", "lemma_07", seed=seed, **{CLAIM: {"dims": [4]}})
        for seed in (1, 2)
    ]
    assert plans[0].config["claims"] == ["lemma_07", CLAIM]
    drawn = [[s for s in p.steps.values() if s.seed and CLAIM in s.claims] for p in plans]
    assert [step.labels["dim"] for step in drawn[0]] == [4]
    assert drawn[0][0].seed != drawn[1][0].seed
    with pytest.raises(PipelineError, match=f"{CLAIM}.dim: unknown key 'dim'"):
        plan_of(tmp_path, **{CLAIM: {"dim": 4}})


MISTAKES = [
    ("plan.py", "def jobs(", "def jobs((", r"plan.py, line \d+: "),
    ("plan.py", "from pydantic", "1 / 0\nfrom pydantic", "plan.py, line 1: ZeroDivisionError"),
    ("plan.py", "CLAIM =", "claim =", "plan.py must set CLAIM"),
    ("plan.py", "settings=NearOrthogonalSettings", "settings=dict", "derives from Settings"),
    ("plan.py", "\n\ndef jobs", "    def model_post_init(self, _): 1 / 0\ndef jobs", "ZeroDiv"),
    ("plan.py", "settings.dims", "settings.dimz", r"plan.py, line \d+: AttributeError"),
    ("plan.py", ":squared_cosines", ":squared_cosine", "did you mean 'squared_cosines'"),
    ("plan.py", ".experiment:", ".experimen:", "there is no module"),
    ("plan.py", '{"wrong_power"', '{"power"', r"a job calls squared_cosines\(power, sample\)"),
    ("experiment.py", "import numpy", "import nunpy", "experiment.py, line 2: ModuleNotFound"),
    ("experiment.py", "from .helper", "from helper", "write 'from . import helper'"),
    ("helper.py", "POWER = 2", "raise SystemExit(1)", "helper.py, line 1: SystemExit"),
    ("helper.py", "= 2", "= = 2", "helper.py, line 1: invalid syntax"),
    ("checks.py", "def tabulate", "def table", "checks does not define tabulate"),
    ("checks.py", "import pandas", "import pandaz", "checks.py, line 1: ModuleNotFound"),
    ("figure.py", "def cosines", "def cosine", "figure does not define cosines"),
    ("notebook.py", ' tags=["parameters"]', "", "needs a cell tagged 'parameters'"),
    ("notebook.py", "import rfdual", "import", r"notebook.py, line \d+: "),
    ("README.md", "## Finding", "## Findings", "README.md: unknown heading 'Findings'"),
    ("README.md", "- `cosines`: ", "", "has no panel"),
]


@pytest.mark.parametrize(("file", "old", "new", "message"), MISTAKES)
def test_a_mistake_gets_one_line_at_planning(tmp_path, file, old, new, message):
    edit(write_claim(tmp_path) / file, old, new)
    with pytest.raises(PipelineError, match=message) as refused:
        plan_of(tmp_path)
    assert len(str(refused.value).splitlines()) == 2


@pytest.mark.parametrize("file", ["README.md", "plan.py", "checks.py", "figure.py", "notebook.py"])
def test_a_missing_file_is_named(tmp_path, file):
    (write_claim(tmp_path) / file).unlink()
    with pytest.raises(PipelineError, match=f"has no {file}"):
        plan_of(tmp_path)


@pytest.mark.parametrize(
    "name", ["theorem_19", "common", "seed", "tables", "index", "my-claim", "2nd", "lambda"]
)
def test_a_name_that_cannot_be_an_id_is_refused(tmp_path, name):
    write_claim(tmp_path, name)
    with pytest.raises(PipelineError, match=r"rename the folder|letters, digits and _"):
        plan_of(tmp_path, f"./{name}")


def test_other_clashes_and_a_missing_folder_are_refused(tmp_path):
    write_claim(tmp_path / "a")
    write_claim(tmp_path / "b")
    write_claim(tmp_path, "networks")
    for entries, message in [
        (["./gone"], "no folder ./gone in "),
        ([CLAIM], "your own claim, such as ./my_claim"),
        ([f"a/{CLAIM}", f"b/{CLAIM}"], "another folder in claims"),
        (["./networks", "corollary_24"], "corollary_24 has a figure named networks"),
    ]:
        with pytest.raises(PipelineError, match=message):
            plan_of(tmp_path, *entries)


def test_the_command_shows_a_mistake_without_a_traceback(tmp_path):
    edit(write_claim(tmp_path) / "helper.py", "POWER = 2", "1 / 0")
    output = rfdual_command("run", "--configfile", "mine.yaml", cwd=tmp_path, status=2)
    assert "helper.py, line 1: ZeroDivisionError" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


def test_a_misspelt_main_check_is_named_beside_the_checks(tmp_path):
    edit(write_claim(tmp_path) / "plan.py", 'main_check="mean_square"', 'main_check="mean_sqare"')
    output = rfdual_command("run", "tables", "--configfile", "mine.yaml", cwd=tmp_path, status=1)
    assert f"the main_check of {CLAIM} is 'mean_sqare'" in output
    assert "(did you mean 'mean_square'?); the checks are: mean_square, " in output
    assert "Traceback" not in output


def test_a_cluster_job_finds_the_claim_from_the_frozen_plan(tmp_path):
    pytest.importorskip("snakemake_executor_plugin_cluster_generic")
    write_claim(tmp_path / "my claims")
    options = ("--configfile", "my claims/mine.yaml", "--directory", "study", "--jobs", "1")
    cluster = ("--executor", "cluster-generic", "--cluster-generic-submit-cmd", "sh submit.sh")
    write_files(tmp_path, {"study/submit.sh": '(cd / && sh "$1") >> jobs.log 2>&1; echo 1\n'})
    rfdual_command("run", "tables", *options, *cluster, cwd=tmp_path)
    assert "squared_cosines" in (tmp_path / "study/jobs.log").read_text()
    assert rfdual.load_outcome(CLAIM, tmp_path / "study/results").item["verdict"] == "holds"


@pytest.fixture(scope="module")
def _study(tmp_path_factory):
    """A whole run in ``study``, of a claim that lies beside its config in ``private``."""
    top = tmp_path_factory.mktemp("own")
    (write_claim(top / "private") / "draft.py").write_text("# not for the report\n")
    options = ("--configfile", "private/mine.yaml", "--directory", "study", "--cores", "1")
    rfdual_command("run", *options, cwd=top)
    return top


@pytest.fixture
def top(_study, tmp_path):
    return shutil.copytree(_study, tmp_path / "moved")


def test_the_study_opens_and_is_computed_again_from_its_folder(top):
    results = top / "study/results"
    stored = rfdual.load_outcome(CLAIM, results)
    assert (stored.item["verdict"], set(stored.table["dim"])) == ("holds", {5, 50})
    assert rfdual.load_outcome(CLAIM, results, {"dims": [5, 50]}).csv == stored.csv
    assert set(rfdual.load_outcome(CLAIM, results, {"dims": [7]}).table["dim"]) == {7}
    OWN_FOLDERS.clear()
    assert rfdual.claim_figure(CLAIM, results).axes[0].get_label() == "cosines"
    assert "Random pairs of points" in (results / f"notebooks/{CLAIM}.ipynb").read_text()


def test_the_report_does_not_ascribe_it_to_the_paper(_study):
    front, page = (
        (_study / f"study/results/report/{n}.html").read_text() for n in ("index", CLAIM)
    )
    assert "Added claims" in front
    assert "1 of 1" not in front
    assert not re.search("the paper states|paper.{1,5}s statement", page, re.IGNORECASE)


def test_the_results_open_without_the_folder(top):
    shutil.rmtree(top / "private")
    outcome = rfdual.load_outcome(CLAIM, top / "study/results")
    assert len(outcome.rows("cosines", ["square"])) == 2
    assert "mean square" in outcome.checks().data
    assert list(outcome.pictures) == [CLAIM]
    outcome.figure()
    with pytest.raises(ValueError, match=f"no folder .*private/{CLAIM}"):
        rfdual.load_outcome(CLAIM, top / "study/results", {"dims": [7]})
    with pytest.raises(ValueError, match=f"needs the code of {CLAIM}"):
        rfdual.claim_figure(CLAIM, top / "study/results")


def test_opening_results_runs_no_code_of_the_folder_that_they_name(top):
    for name in ("__init__.py", "plan.py"):
        (top / "private" / CLAIM / name).write_text(f"open({str(top / 'ran')!r}, 'w').close()")
    outcome = rfdual.load_outcome(CLAIM, top / "study/results")
    assert "The squared cosine" in outcome.rows("cosines", ["square"])._repr_html_()
    outcome.figure()
    assert not (top / "ran").exists()


def test_a_moved_folder_reruns_nothing_and_is_recorded(top):
    study = top / "study"
    shutil.move(top / "private", study / "mine")
    before = set(study.glob("results/cache/*/*.zip"))
    rfdual_command("run", CLAIM, "--configfile", "mine/mine.yaml", cwd=study)
    assert set(study.glob("results/cache/*/*.zip")) == before
    (item,) = json.loads((study / "results/verdicts.json").read_text())["claims"]
    assert item["folder"] == f"mine/{CLAIM}"


def test_the_report_names_no_path_of_the_user_and_reproduces_the_run(top, _study):
    report = shutil.move(top / "study/results/report", top / "sent")
    shutil.rmtree(top / "private")
    zipfile.ZipFile(report / "rfdual-source.zip").extractall(report)
    packed = {path.name for path in (report / "rfdual/own/claims" / CLAIM).iterdir()}
    assert packed == {name.split("/")[1] for name in files_of() if "/" in name} | {"helper.py"}
    for path in filter(lambda path: path.is_file(), report.rglob("*")):
        assert str(_study).encode() not in path.read_bytes(), path
        assert b"private/" not in path.read_bytes(), path
    options = ("--configfile", "config.yaml", "--directory", "rerun")
    rfdual_command("run", "tables", *options, cwd=report)
    rfdual_command("compare", ".", "rerun", cwd=report)
    assert rfdual.claim_figure(CLAIM, report).axes[0].get_label() == "cosines"
