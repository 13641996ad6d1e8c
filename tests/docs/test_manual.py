"""The manual's examples run, its links lead somewhere, and its generated parts are current."""

import json
import re

import generate
import pandas as pd
import pytest
from checkout_kit import ROOT, Checkout

import rfdual
from rfdual.claims.registry import CLAIM_IDS

PAGES = ["README.md", "config/README.md", *(p.relative_to(ROOT) for p in ROOT.glob("docs/**/*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", sorted(str(page) for page in PAGES if examples(page)))
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for source in examples(page):
        exec(compile(source, page, "exec"), namespace)
    assert len(namespace) > 1


@pytest.mark.parametrize("page", sorted(map(str, PAGES)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|\$\$.*?\$\$|\$.*?\$", "", (ROOT / page).read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not ((ROOT / page).parent / link).exists()] == []


@pytest.mark.parametrize("page", generate.PARTS)
def test_generated_parts_are_current(page):
    assert (ROOT / page).read_text() == generate.current_text(page), "run make docs"


def test_the_citation_gives_this_version():
    assert f"\nversion: {rfdual.__version__}\n" in (ROOT / "CITATION.cff").read_text()


def test_every_reference_is_cited():
    references = ROOT / "src/rfdual/report/references.md"
    _paper, _revised, _software, *items = generate.reference_list().splitlines()
    works = [re.match(r"- \*\*(.+?)\.\*\*", item)[1] for item in items]
    pages = {*ROOT.glob("src/**/*.md"), *(ROOT / page for page in PAGES)} - {references}
    text = " ".join(" ".join(page.read_text().split()) for page in pages)
    assert works == sorted(set(works), key=str.lower)
    assert [work for work in works if work not in text] == []


def test_the_committed_verdicts_cover_every_claim():
    verdicts = json.loads((ROOT / "results/verdicts.json").read_text())
    assert [claim["id"] for claim in verdicts["claims"]] == list(CLAIM_IDS)


def test_the_examples_of_a_users_own_problem(tmp_path):
    checkout = Checkout.create(tmp_path, shipped=["corollary_21"])
    page = (ROOT / "docs/own-problem.md").read_text()
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", page, re.DOTALL):
        (checkout / name).write_text(text)
    study = Checkout(checkout / "my-study")

    def run(config, target):
        before = study.entries()
        (checkout / "study.yaml").write_text((checkout / config).read_text())
        checkout.run(target, "--directory", "my-study", cores=2)
        assert study.verdicts() == {"corollary_21": "holds"}
        table = pd.read_csv(study / "results/tables/corollary_21.csv")
        return table, {path.parent.name for path in study.entries().keys() - before.keys()}

    table, _ = run("sizes.yaml", "tables")
    assert set(table["dim"].dropna()) == {4, 8}
    table, _ = run("kernels.yaml", "tables")
    assert {"deep", "wide_tanh"} <= set(table["kernel"])
    leaky, _ = run("leaky.yaml", "figures")
    assert (study / "figures/corollary_21.png").is_file()
    checkout.edit("my_activations.py", "0.1", "0.3")
    edited, stages = run("leaky.yaml", "tables")
    assert "spectrum" in stages and "sample" not in stages
    for table, slope in ((leaky, 0.1), (edited, 0.3)):
        trivial = table.query("quantity == 'trivial' and kernel == 'leaky'")["mean"]
        assert len(trivial)
        assert trivial.to_numpy() == pytest.approx(((1 + slope**2) / (2 * 5)) ** 0.5)
