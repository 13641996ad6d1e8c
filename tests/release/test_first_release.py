"""What was written against release 0.1.0 (commit 8205a84), or stored by it, still works."""

import inspect
import json
import pickle
import zipfile
from pathlib import Path

import pytest
import yaml
from checkout_kit import CLAIM, Checkout
from sklearn.base import clone

import rfdual
from rfdual.cli.main import main
from rfdual.pipeline.config import validate_config, with_defaults
from rfdual.pipeline.payloads import decode
from rfdual.pipeline.planner import build_plan
from rfdual.pipeline.store import Entry

RELEASE = Path(__file__).parent / "0.1.0"


def files(pattern):
    return pytest.mark.parametrize("path", sorted(RELEASE.glob(pattern)), ids=lambda p: p.stem)


@files("config/*.yaml")
def test_a_config_is_planned_with_its_own_values(path):
    raw = yaml.safe_load(path.read_text())
    config = build_plan(validate_config(with_defaults(raw))).config
    assert sorted(raw["corollary_21"]["sizes"]) == config["corollary_21"]["sizes"]


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
@files("pickles/*.pickle")
def test_a_pickled_estimator_predicts_and_refits(path):
    stored = json.loads((RELEASE / "pickles/expected.json").read_text())
    model, expected = pickle.loads(path.read_bytes()), stored["predictions"][path.stem]
    assert model.predict(stored["queries"]) == pytest.approx(expected, rel=1e-9)
    assert type(model).__name__ in repr(model)
    refitted = clone(model).fit(stored["X"], stored["y"])
    assert refitted.predict(stored["queries"]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", json.loads((RELEASE / "signatures.json").read_text()))
def test_a_public_name_keeps_its_arguments(name):
    released = json.loads((RELEASE / "signatures.json").read_text())[name]
    current = inspect.signature(getattr(rfdual, name)).parameters
    positional = [n for n, kind in released if kind == "POSITIONAL_OR_KEYWORD"]
    assert list(current)[: len(positional)] == positional
    assert {n for n, _ in released} <= current.keys()


@files("examples/*.txt")
def test_the_manuals_examples_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(path.read_text(), path.name, "exec"), namespace := {})
    assert len(namespace) > 1


def test_the_manuals_claim_runs(tmp_path):
    checkout = Checkout.create(tmp_path, page=RELEASE / "adding-a-claim.txt")
    checkout.run(cores=2)
    assert checkout.verdicts() == {CLAIM: "holds"}
    assert (checkout / "results/report/index.html").is_file()


def test_a_results_folder_opens_whole_and_takes_a_new_run(tmp_path, monkeypatch):
    checkout = Checkout.create(tmp_path, shipped=["corollary_21"])
    zipfile.ZipFile(RELEASE / "study.zip").extractall(tmp_path)
    for path in checkout.entries():
        assert Entry(path).is_sound()
    (spectrum,) = checkout.entries("spectrum")
    arrays = decode(Entry(spectrum).members())
    assert rfdual.Spectrum.from_arrays("relu", arrays).trace == pytest.approx(1 / 8)
    assert main(["compare", str(tmp_path), str(tmp_path)]) == 0

    monkeypatch.chdir(tmp_path / "results/notebooks")
    cells, namespace = json.loads(Path("corollary_21.ipynb").read_text())["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        exec("".join(cell["source"]), namespace)
    assert namespace["outcome"].item["verdict"] == "holds"

    before = checkout.files()
    checkout.run("tables", cores=2)
    assert checkout.verdicts() == {"corollary_21": "holds"}
    assert before.keys() <= checkout.files().keys()
    assert not (checkout / "results/replaced").exists()
