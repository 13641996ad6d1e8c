"""``rfdual compare`` on copies of the committed results."""

import json
import shutil

import pandas as pd
import pytest
from checkout_kit import ROOT

from rfdual.claims.tolerances import ALLOWANCES, residual, search
from rfdual.cli.main import main

CLAIM = "corollary_21"


@pytest.fixture
def new(tmp_path):
    shutil.copytree(ROOT / "results/tables", tmp_path / "results/tables")
    shutil.copy(ROOT / "results/verdicts.json", tmp_path / "results")
    return tmp_path


def differences(new, capsys, old=ROOT):
    status = main(["compare", str(old), str(new), "--json"])
    found = json.loads(capsys.readouterr().out)
    assert status == (0 if found["agree"] else 1)
    return {c["id"]: " ".join(c["differences"]) for c in found["claims"] if c["differences"]}


def edit_verdicts(folder, change):
    path = folder / "results/verdicts.json"
    content = json.loads(path.read_text())
    change(next(item for item in content["claims"] if item["id"] == CLAIM))
    path.write_text(json.dumps(content))


def edit_table(folder, change, claim=CLAIM):
    path = folder / f"results/tables/{claim}.csv"
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    change(table.astype({"mean": float})).to_csv(path, index=False)


def test_rounding_and_the_order_of_rows_do_not_matter(new, capsys):
    edit_table(new, lambda table: table.assign(mean=table["mean"] * (1 + 1e-6))[::-1])
    assert differences(new, capsys) == {}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: table.assign(mean=table["mean"] * 1.01), "beyond the tolerance"),
        (lambda table: table.assign(mean=float("nan")), "became nan"),
        (lambda table: table[1:], "1 rows only in the old table"),
    ],
)
def test_a_changed_table_is_named(new, capsys, change, words):
    edit_table(new, change)
    found = differences(new, capsys)
    assert list(found) == [CLAIM] and words in found[CLAIM]


def test_a_changed_verdict_check_setting_or_claim_is_named(new, capsys):
    path = new / "results/verdicts.json"
    content = json.loads(path.read_text())
    first, missing = content["claims"][0], content["claims"].pop()
    first["verdict"], first["checks"][0]["status"], first["config"]["seed"] = "fails", "odd", 7
    path.write_text(json.dumps(content))
    found = differences(new, capsys)
    assert found.keys() == {first["id"], missing["id"]}
    assert all(w in found[first["id"]] for w in ("became fails", "became odd", "seed: 0 became 7"))


def test_one_claim_can_agree_where_the_others_were_not_run(new, capsys):
    path = new / "results/verdicts.json"
    content = json.loads(path.read_text())
    content["claims"] = [item for item in content["claims"] if item["id"] == CLAIM]
    path.write_text(json.dumps(content))
    command = ["compare", str(ROOT), str(new)]
    assert main(command) == 1 and f"as in --claim {CLAIM}" in capsys.readouterr().out
    assert main([*command, "--claim", CLAIM]) == 0
    assert f"The runs agree on {CLAIM}." in capsys.readouterr().out
    assert main([*command, "--claim", CLAIM, "--claim", "lemma_07"]) == 1
    assert main([*command, "--claim", "lemma_7"]) == 2
    assert "neither run has the claim 'lemma_7'" in capsys.readouterr().err
    edit_table(new, lambda table: table.assign(mean=table["mean"] * 1.01))
    assert main([*command, "--claim", CLAIM]) == 1


def test_a_folder_without_a_run_is_bad_input(tmp_path, capsys):
    assert main(["compare", str(ROOT), str(tmp_path)]) == 2
    assert "verdicts.json" in capsys.readouterr().err


def test_a_results_or_report_folder_is_accepted(new, capsys):
    (new / "results").rename(new / "report")
    assert differences(new / "report", capsys) == {}


@pytest.mark.parametrize(
    "change",
    [
        lambda item: item.pop("checks"),
        lambda item: item.update(config=[]),
        lambda item: item.update(id=["a"]),
        lambda item: item["checks"].append(3),
        lambda item: item["checks"][0].update(measured="much"),
    ],
)
def test_malformed_verdicts_are_bad_input(new, capsys, change):
    edit_verdicts(new, change)
    assert main(["compare", str(ROOT), str(new)]) == 2
    assert "verdicts.json does not hold verdicts of rfdual (claims." in capsys.readouterr().err


def test_small_values_are_compared_relatively(new, capsys):
    def zero_small(table):
        return table.assign(mean=table["mean"].mask(table["mean"].abs() < 1e-9, 0.0))

    edit_table(new, zero_small, "corollary_24")
    assert "became 0" in differences(new, capsys)["corollary_24"]


def test_an_allowance_covers_its_own_quantity_alone(new, capsys, monkeypatch):
    row = pd.read_csv(new / f"results/tables/{CLAIM}.csv").iloc[0]
    edit_table(new, lambda t: t.assign(mean=t["mean"].mask(t.index == 0, t["mean"] * 1.02)))
    for name, allowance, agrees in [
        (row.quantity, search(0.05), True),
        (row.quantity, search(0.01), False),
        (f"{row.experiment}/{row.quantity}", residual(0.05 * abs(row["mean"])), True),
        (f"other/{row.quantity}", search(0.05), False),
    ]:
        monkeypatch.setitem(ALLOWANCES, CLAIM, {name: allowance})
        assert (differences(new, capsys) == {}) == agrees


@pytest.mark.parametrize("field", ["value", "kind"])
def test_a_changed_sharpness_is_named(new, capsys, field):
    edit_verdicts(new, lambda item: item["sharpness"].update({field: item["sharpness"][field] * 2}))
    assert f"sharpness {field}" in differences(new, capsys)[CLAIM]


BOUND = {"relation": "<=", "measured": 2e-9, "bound": 1, "tolerance": 0, "margin": 1}
IDENTITY = {"relation": "=", "measured": 0.5, "bound": 0.5000001, "tolerance": 1e-6, "margin": 0.9}
RESIDUAL = {"relation": "<=", "measured": 2e-13, "bound": 1e-9, "tolerance": 0, "margin": 0.9998}


@pytest.mark.parametrize(
    ("numbers", "change", "agrees"),
    [
        (BOUND, {"measured": 3e-9}, False),
        (BOUND, {"measured": 0.5, "bound": 0.6}, False),
        (BOUND, {"margin": 0.5}, False),
        (BOUND, {"cases": 10**6}, False),
        (IDENTITY, {"measured": 0.6}, False),
        (IDENTITY, {"bound": 0.6}, False),
        (IDENTITY, {"margin": 0.5}, False),
        (IDENTITY, {"tolerance": 1e-3}, False),
        (IDENTITY, {"measured": 0.4999998, "margin": 0.7}, True),
        (IDENTITY, {"measured": 0.3, "bound": 0.3000002, "margin": 0.8}, True),  # a tied case
        (RESIDUAL, {"measured": 9e-12, "margin": 0.991}, True),
        (RESIDUAL, {"measured": 1e-8}, False),
    ],
)
def test_a_checks_numbers_may_move_by_rounding_alone(new, capsys, numbers, change, agrees):
    edit_verdicts(new, lambda item: item["checks"][0].update(numbers))
    old = shutil.copytree(new / "results", new / "old")
    edit_verdicts(new, lambda item: item["checks"][0].update(change))
    assert (differences(new, capsys, old) == {}) == agrees


@pytest.mark.parametrize(("file", "agrees"), [("own/mine.py", True), ("other.py", False)])
def test_a_users_files_count_by_name_and_not_by_folder(new, capsys, file, agrees):
    shutil.copytree(new / "results", new / "old/results")
    for folder, path in ((new / "old", "../mine.py"), (new, file)):
        own = {"activations": {"mine": {"function": f"{path}:f", "files": [path]}}}
        edit_verdicts(folder, lambda item, own=own: item["config"].update(own))
    assert (differences(new, capsys, old=new / "old") == {}) == agrees
