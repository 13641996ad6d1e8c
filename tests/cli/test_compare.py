"""``rfdual compare`` on copies of the committed results."""

import json
import shutil

import pandas as pd
import pytest
from checkout_kit import ROOT

from rfdual.claims.tolerances import LOOSER
from rfdual.cli.main import main

CLAIM = "corollary_21"


@pytest.fixture
def new(tmp_path):
    shutil.copytree(ROOT / "results/tables", tmp_path / "results/tables")
    shutil.copy(ROOT / "results/verdicts.json", tmp_path / "results")
    return tmp_path


def differences(new, capsys):
    status = main(["compare", str(ROOT), str(new), "--json"])
    found = json.loads(capsys.readouterr().out)
    assert status == (0 if found["agree"] else 1)
    return {c["id"]: " ".join(c["differences"]) for c in found["claims"] if c["differences"]}


def edit_table(folder, change):
    path = folder / f"results/tables/{CLAIM}.csv"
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


def test_a_folder_without_a_run_is_bad_input(tmp_path, capsys):
    assert main(["compare", str(ROOT), str(tmp_path)]) == 2
    assert "verdicts.json" in capsys.readouterr().err


def test_a_looser_tolerance_covers_its_own_quantity_alone(new, capsys, monkeypatch):
    def move(table):
        return table.assign(
            mean=table["mean"].mask(table["quantity"] == "trivial", table["mean"] * 1.02)
        )

    edit_table(new, move)
    monkeypatch.setitem(LOOSER, CLAIM, {"floor": 0.05})
    assert list(differences(new, capsys)) == [CLAIM]
    monkeypatch.setitem(LOOSER, CLAIM, {"trivial": 0.05})
    assert differences(new, capsys) == {}
