"""The figure, notebook and report steps as planning sees them: their calls, sources and files."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rfdual.pipeline.locations import FIGURES, PACKAGE, REPORT, RESULTS, WORKFLOW
from rfdual.protocol.claim import Claim
from rfdual.protocol.folders import OWN_FOLDERS

_TEXTS = ("id", "title", "summary", "statement", "caption", "ours", "finding", "evidence")


@dataclass(frozen=True)
class Rendering:
    """The call ``target(inputs, **params)``, which returns the bytes of each member by name.

    ``sources`` lists the modules and files in its key besides the target's own. ``files`` maps
    each published path to a member, with the path that stands for the step first.
    """

    target: str
    params: dict[str, Any]
    sources: list[str]
    files: dict[Path, str]


def _templates(*names: str) -> list[str]:
    return [str(PACKAGE / "report" / "templates" / name) for name in names]


def _proofs(claim: Claim) -> Path:
    return claim.folder / "proofs.md"


def _stem(claim: Claim, picture: str) -> str:
    """The file name of a panel or a further figure, without its extension."""
    return f"panels/{claim.id}_{picture}" if picture in claim.panels else picture


def _panel_stems(claim: Claim) -> list[str]:
    return [_stem(claim, panel) for panel in claim.panels]


def _wide_panels(claim: Claim) -> list[str]:
    """The first panel spans the figure, and so does a last one that has no neighbour."""
    names = list(claim.panels)
    return names[:1] if len(names) % 2 else [names[0], names[-1]]


def _files(stems: Sequence[str], formats: Sequence[str]) -> list[str]:
    return [f"{stem}.{extension}" for stem in stems for extension in dict.fromkeys(formats)]


def figure_rendering(claim: Claim, config: Mapping[str, Any]) -> Rendering:
    """Its one input is ``aggregate``. Whole figures are published as PNG whatever the formats."""
    settings = config["figures"]
    members = _files(list(claim.figures), ["png", *settings["formats"]])
    members += _files(_panel_stems(claim), settings["formats"])
    style_file = [settings["style"]] if "/" in (settings["style"] or "") else []
    return Rendering(
        "rfdual.report.export:render_figures",
        {"claim": claim.id, "figures": claim.figures, "panels": [*claim.panels], "look": settings},
        [*claim.figures.values(), *style_file],
        {FIGURES / member: member for member in members},
    )


def notebook_source(claim_id: str) -> Path:
    if claim_id in OWN_FOLDERS:
        return OWN_FOLDERS[claim_id] / "notebook.py"
    return WORKFLOW / "notebooks" / f"{claim_id}.py"


def notebook_rendering(claim: Claim, config: Mapping[str, Any]) -> Rendering:
    """Its inputs are ``aggregate`` and ``figure``. It shows texts of the claim."""
    shown = _templates("checks.html", "figure.html", "parts.html", "rows.html")
    shown += [str(claim.folder / "README.md")]
    return Rendering(
        "rfdual.report.notebooks:execute_notebook",
        {"claim": claim.id},
        [str(notebook_source(claim.id)), claim.module("plan"), *shown],
        {RESULTS / "notebooks" / f"{claim.id}.ipynb": "notebook.ipynb"},
    )


def _described(claim: Claim) -> dict[str, Any]:
    """Ordered items are lists of pairs, because a cache key ignores a mapping's order."""
    return {name: getattr(claim, name) for name in _TEXTS} | {
        "corrections": [*map(asdict, claim.corrections)],
        "panels": list(zip(_panel_stems(claim), claim.panels.values(), strict=True)),
        "figures": claim.figures,
        "wide_panels": _wide_panels(claim),
        "extras": list(claim.extra_figures.items()),
        "checks_shown": {_stem(claim, p): list(names) for p, names in claim.checks_shown.items()},
        "columns": list(claim.columns.items()),
        "proofs": _proofs(claim).read_text(encoding="utf-8") if _proofs(claim).is_file() else "",
    }


def report_rendering(claims: Sequence[Claim], config: Mapping[str, Any]) -> Rendering:
    """Its inputs are ``<id>/aggregate``, ``<id>/figure`` and ``<id>/notebook`` of each claim."""
    members = ["index.html", "notation.html", "references.html", "reproduce.html"]
    members += ["config.yaml", "constraints.txt", "rfdual-source.zip", "verdicts.json"]
    members += ["article/verdicts.tex", "article/numbers.tex", "article/references.bib"]
    formats = ["png", *config["figures"]["formats"]]
    for claim in claims:
        members += [f"{claim.id}.html", f"captions/{claim.id}.rst", f"tables/{claim.id}.csv"]
        members += [f"notebooks/{claim.id}.ipynb"]
        members += _files([f"figures/{s}" for s in (*claim.figures, *_panel_stems(claim))], formats)
        wide = [*(_stem(claim, panel) for panel in _wide_panels(claim)), *claim.extra_figures]
        members += [f"figures/narrow/{stem}.png" for stem in wide]
    pages = _templates("page.html", "parts.html", "style.css", "index.html", "results.html")
    pages += _templates("claim.html", "glossary.html", "reproduce.html")
    texts = ("notation.md", "references.md", "references.bib", "source_files.txt")
    return Rendering(
        "rfdual.report.site:render_report",
        # A job's conda environment has no Snakemake, so its version is read here.
        {"claims": [*map(_described, claims)], "config": config, "snakemake": version("snakemake")},
        [*pages, *(str(PACKAGE / "report" / name) for name in texts)],
        {REPORT / member: member for member in members},
    )
