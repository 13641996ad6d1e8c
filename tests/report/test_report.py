"""The report and the notebooks of a finished run."""

import io
import json
import re
import shutil
import subprocess
import zipfile
from importlib.metadata import version

import pytest
import yaml
from checkout_kit import CLAIM, CLAIM_FOLDER, ROOT, Checkout

from rfdual.cli.main import main
from rfdual.report.archive import project_files, source_archive, with_own_files
from rfdual.report.site import _shared_item

PAPER = 'href="https://arxiv.org/abs/2305.05642v1"'
HOSTILE = "<img src=x onerror=alert(1)>$x$.py"
STRAYS = ["notebooks/patients.csv", "notebooks/draft.py", "config/mine.yaml", "workflow/notes.md"]
STRAYS += ["profiles/slurm/mine.yaml", "src/rfdual/draft.py", "src/rfdual/report/notes.md"]
STRAYS += [f"{CLAIM_FOLDER}/{name}" for name in ("draft.py", "notes.md", "data.csv")]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    checkout = Checkout.create(tmp_path_factory.mktemp("report"))
    (checkout / HOSTILE).write_text("import beside\n\ndef f(t):\n    return t\n")
    (checkout / "beside.py").write_text("")
    outside = tmp_path_factory.mktemp("private_folder")
    for name in ("shown.txt", "secret.txt", "own.mplstyle"):
        (outside / name).write_text(f"# {name}\n")
    (checkout / "linked.txt").symlink_to(outside / "secret.txt")
    for name in STRAYS:
        (checkout / name).write_text("# secret.txt\n")
    (checkout / "config/linked.yaml").symlink_to(outside / "secret.txt")
    mine = {"function": f"{HOSTILE}:f", "files": [str(outside / "shown.txt"), "linked.txt"]}
    checkout.configure(activations={"mine": mine}, figures={"style": str(outside / "own.mplstyle")})
    checkout.run()
    return checkout


def test_pages_need_no_network_and_their_links_lead_somewhere(finished):
    report = finished / "results/report"
    assert {page.stem for page in report.glob("*.html")} == {
        "index",
        "notation",
        "references",
        "reproduce",
        CLAIM,
    }
    assert "<math" in (report / f"{CLAIM}.html").read_text()
    for page in report.rglob("*.html"):
        text = page.read_text()
        assert "<script" not in text
        assert 'notation.html"' in text
        for link in re.findall(r'(?:href|src|srcset)="(?!data:)([^"]*)"', text.replace(PAPER, "")):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.is_file(), link
            assert not anchor or f'id="{anchor}"' in target.read_text(), link


def test_no_page_or_notebook_holds_a_path_of_this_machine(finished):
    for file in (finished / "results/report").rglob("*"):
        if file.suffix in (".html", ".ipynb", ".yaml", ".json"):
            text = re.sub(r"[A-Za-z0-9+/]{200,}", "", file.read_text())  # pictures
            assert not re.search(
                rf"{finished.path.name}|private_folder|/tmp|site-packages|cache/", text
            ), file


def test_text_from_the_config_stays_text(finished):
    text = (finished / "results/report/reproduce.html").read_text()
    assert "<img src=x" not in text
    assert "&lt;img src=x onerror=alert(1)&gt;$x$.py" in text


def test_the_report_shows_the_stored_numbers(finished):
    (claim,) = json.loads((finished / "results/verdicts.json").read_text())["claims"]
    measured = f"{claim['checks'][0]['measured']:.4g}".replace("-", "−")
    assert measured in (finished / f"results/report/{CLAIM}.html").read_text()
    assert claim["key"] in (finished / "results/report/reproduce.html").read_text()


def test_a_page_opens_with_the_claim_and_a_link_to_the_main_checks_panel(finished):
    opening, _, rest = (finished / f"results/report/{CLAIM}.html").read_text().partition("<h2")
    assert 'class="lead">In high dimension' in opening and 'href="#panel-a"' in opening
    assert 'href="#panel-a"' in re.search(r'<tr id="check-mean_square">.*?</tr>', rest, re.S)[0]


def test_the_commands_for_one_claim_end_in_agreement(finished):
    page = (finished / "results/report/reproduce.html").read_text()
    (options,) = re.findall(r"rfdual compare \. rerun (--claim \w+)", page)
    report = finished / "results/report"
    assert main(["compare", str(report), str(finished.path), *options.split()]) == 0


def test_the_report_links_the_files_for_an_article(finished):
    report = finished / "results/report"
    for name in ("verdicts.tex", "numbers.tex", "references.bib"):
        assert f'href="article/{name}"' in (report / "index.html").read_text()
    (claim,) = json.loads((finished / "results/verdicts.json").read_text())["claims"]
    assert f"Verdict}}{{{claim['verdict']}" in (report / "article/numbers.tex").read_text()
    assert 'id="bach-2017"' in (report / "references.html").read_text()


def test_the_report_holds_what_reproducing_it_needs(finished):
    report = finished / "results/report"
    assert main(["compare", str(report), str(finished.path)]) == 0
    assert f"snakemake=={version('snakemake')}\n" in (report / "constraints.txt").read_text()
    assert f"snakemake&nbsp;{version('snakemake')}" in (report / "reproduce.html").read_text()
    names = zipfile.ZipFile(report / "rfdual-source.zip").namelist()
    needed = ["pyproject.toml", "Snakefile", f"src/rfdual/claims/{CLAIM}/README.md"]
    assert {f"rfdual/{name}" for name in needed} <= set(names)
    assert not any(name.endswith(".pyc") for name in names)


def test_the_archive_holds_the_files_that_the_config_names_and_no_other_of_the_users(finished):
    archive = zipfile.ZipFile(finished / "results/report/rfdual-source.zip")
    names = {name.removeprefix("rfdual/") for name in archive.namelist()}
    assert not names & {*STRAYS, "config/linked.yaml", "study.yaml"}
    assert not [name for name in archive.namelist() if b"secret.txt" in archive.read(name)]
    assert {name for name in names if name.startswith("own/")} == {
        *(f"own/activations/mine/{name}" for name in (HOSTILE, "beside.py", "shown.txt")),
        "own/figures/own.mplstyle",
    }
    page = (finished / "results/report/reproduce.html").read_text()
    assert "<code>rfdual/own/activations/mine/linked.txt</code>" in page


def test_the_unpacked_archive_plans_the_reports_config(finished, tmp_path):
    zipfile.ZipFile(finished / "results/report/rfdual-source.zip").extractall(tmp_path)
    (tmp_path / "rfdual/own/activations/mine/linked.txt").touch()
    shutil.copy(finished / "results/report/config.yaml", tmp_path)
    unpacked = Checkout(tmp_path / "rfdual")
    (unpacked / "study.yaml").write_text("seed: 0")
    unpacked.run("--dry-run", "--configfile", str(tmp_path / "config.yaml"))
    assert "squared_cosines" in unpacked.output


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="only git knows the project's files")
def test_the_archive_holds_the_projects_files():
    listed = set((ROOT / "src/rfdual/report/source_files.txt").read_text().splitlines())
    folders = {name.partition("/")[0] for name in listed}
    tracked = set(
        subprocess.check_output(["git", "ls-files", *folders], cwd=ROOT, text=True).split()
    )
    assert listed <= tracked <= set(project_files()), "run `make source-list`"


def test_files_of_one_name_stay_apart_and_a_linked_folder_is_not_followed(tmp_path, monkeypatch):
    for name in ("work/f.py", "a/data.txt", "b/data.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(f"# {name}")
    monkeypatch.chdir(tmp_path / "work")
    (tmp_path / "work/link").symlink_to(tmp_path / "a")
    kernel = {"function": "f.py:f", "files": ["../a/data.txt", "../b/data.txt", "link/data.txt"]}
    config = {"activations": {}, "kernels": {"k": kernel}, "figures": {"style": "ggplot"}}
    moved, files = with_own_files(config)
    content, links = source_archive(files, {})
    archive, (*plain, linked) = zipfile.ZipFile(io.BytesIO(content)), moved["kernels"]["k"]["files"]
    assert [archive.read(name) for name in plain] == [b"# a/data.txt", b"# b/data.txt"]
    assert links == [linked] and linked not in archive.namelist()


def test_the_reports_verdicts_name_a_users_file_as_its_config_does():
    item = {
        "config": {"seed": 1, "activations": {}, "kernels": {"k": {"function": "../me/f.py:f"}}}
    }
    kernel = {"function": "rfdual/own/kernels/k/f.py:f"}
    shared = _shared_item(item, {"activations": {"unused": {}}, "kernels": {"k": kernel}})
    assert shared == {"config": {"seed": 1, "activations": {}, "kernels": {"k": kernel}}}


def test_the_notebook_section_does_not_repeat_the_figure(finished):
    text = (finished / f"results/report/{CLAIM}.html").read_text()
    assert "data:image/png" not in text and text.count('class="cards checks"') == 1
    assert "the figure</a> above" in text and "the checks</a> above" in text


def test_the_reports_config_is_the_run_and_new_figures_rerun_no_numbers(finished, tmp_path):
    checkout = finished.copy(tmp_path / "copy")
    config = yaml.safe_load((checkout / "results/report/config.yaml").read_text())
    config["figures"] |= {"width": 4, "formats": ["svg"]}
    zipfile.ZipFile(checkout / "results/report/rfdual-source.zip").extractall(checkout.path)
    (checkout / "rfdual/own/activations/mine/linked.txt").touch()
    (checkout / "study.yaml").write_text(yaml.safe_dump(config))
    assert checkout.run("figures") == ["figure"]
    assert {f"{CLAIM}.png", f"{CLAIM}.svg"} <= {
        file.name for file in (checkout / "figures").iterdir()
    }


def test_snakemakes_own_report_has_captions_and_categories(finished):
    finished.run("--report", "report.html")
    text = (finished / "report.html").read_text()
    assert all(words in text for words in ("Random pairs of points on", "Figures", "Tables"))
