"""Where a notebook finds its results, and how it shows them."""

import ast
import json
import re
import zipfile

import pytest
from checkout_kit import ROOT
from claim_kit import preset_settings

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.report.figures import claim_figure
from rfdual.report.outcome import Outcome, load_outcome

CLAIM = "corollary_21"


@pytest.fixture
def released(tmp_path, monkeypatch):
    """The first release's study, with its notebooks' folder as the working directory."""
    with zipfile.ZipFile(ROOT / "tests/release/0.1.0/study.zip") as archive:
        archive.extractall(tmp_path / "study")
    monkeypatch.chdir(tmp_path / "study/results/notebooks")
    monkeypatch.delenv("RFDUAL_RESULTS", raising=False)
    return tmp_path / "study"


def test_results_are_found_by_the_variable_then_above_then_in_the_package(released, monkeypatch):
    table = (released / f"results/tables/{CLAIM}.csv").read_text()
    above = load_outcome(CLAIM)
    assert (above.csv, above.origin) == (table, "the study in ..")
    assert above.images == [(released / f"figures/{CLAIM}.png").read_bytes()]
    assert "ships with rfdual" in load_outcome("theorem_12").origin
    monkeypatch.chdir(released.parent)
    assert load_outcome(CLAIM).csv == (ROOT / f"results/tables/{CLAIM}.csv").read_text() != table
    monkeypatch.setenv("RFDUAL_RESULTS", str(released / "results"))
    assert load_outcome(CLAIM).csv == table
    with pytest.raises(ValueError, match="no results of theorem_12"):
        load_outcome("theorem_12")


def test_a_released_notebook_still_runs(released):
    cells = json.loads((released / f"results/notebooks/{CLAIM}.ipynb").read_text())["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    stored = names["outcome"]
    assert names["source"].endswith(".zip")
    assert "<td>" in stored.rows("greedy", ["attained"])._repr_html_()
    assert stored.item["checks"][0]["name"] in stored.checks().data
    changes = {"activations": ["relu2"], "dims": [5], "sizes": [9, 20], "repetitions": 2}
    changed = load_outcome(CLAIM, names["source"], changes)
    assert 5 in set(changed.table["dim"]) - set(stored.table["dim"])
    assert changed.item["verdict"].startswith("holds")
    assert changed.images[0] != stored.images[0]
    with pytest.raises(ValueError, match="did you mean 'dims'"):
        load_outcome(CLAIM, names["source"], {"dim": [4]})


def test_rows_show_whole_with_a_column_for_each_quantity():
    lines = [
        f"curves,{name},3,{1 + n * 1e-6},{quantity},2,{n},{n - 0.5},{n + 0.5},0,{n}\n"
        for name in ("NA", "<b>")
        for n in range(100)
        for quantity in ("bound", "error")
    ]
    header = "experiment,activation,dim,noise,quantity,repetitions,mean,ci_low,ci_high,min,max\n"
    outcome = Outcome(header + "".join(lines), {"id": CLAIM}, [])
    rows = outcome.rows("curves", ["error", "bound"], activation="NA")
    page = rows._repr_html_()
    assert (len(rows), rows["mean"].max()) == (200, 99)
    assert re.findall("<th>(.*?)</th>", page) == ["noise", "error", "bound"]
    assert page.count("<tr>") == 101
    assert "99 ± 0.5" in page and "=&nbsp;NA" in page
    assert "dim" in get_claim(CLAIM).columns and "<li><code>dim</code>: " in page
    assert "<b>" not in outcome.rows("curves")._repr_html_()
    assert "no such rows" in outcome.rows("curves", dim=[4, 5])._repr_html_()


def test_a_panel_comes_back_alone_as_a_figure():
    name = list(get_claim(CLAIM).panels)[-1]
    figure = claim_figure(CLAIM, ROOT / "results", panel=name, width=3.25)
    assert (figure.axes[0].get_label(), figure.get_figwidth()) == (name, 3.25)
    with pytest.raises(ValueError, match=f"no panel 'other'; allowed: .*{name}"):
        claim_figure(CLAIM, panel="other")


@pytest.mark.parametrize("claim_id", CLAIM_IDS)
def test_the_changes_that_a_notebook_suggests_are_valid(claim_id):
    source = (ROOT / f"notebooks/{claim_id}.py").read_text()
    changes = ast.literal_eval(re.search(r"such as (\{.*\})", source)[1])
    default = preset_settings(claim_id, "config")
    assert type(default).model_validate(default.model_dump() | changes) != default
