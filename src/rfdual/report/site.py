"""The report stage: the pages that a referee reads, with every file that they link."""

import json
import re
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rfdual.pipeline.hashing import digest
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.store import Entry
from rfdual.protocol.folders import OWN_FOLDERS
from rfdual.report import glossary, provenance
from rfdual.report.archive import packed_folder, project_files, source_archive, with_own_files
from rfdual.report.article import article_files
from rfdual.report.export import figure_files
from rfdual.report.findings import (
    KINDS,
    corrections_of,
    is_ours,
    main_check_of,
    pictures_of,
    sharpness_of,
    summary,
)
from rfdual.report.notebook_section import download_link, notebook_section
from rfdual.report.pages import render

_STEPS = ("aggregate", "figure", "notebook")
_PHONE_LETTERS = 28  # a narrow drawing's width over the height of its text


def _caption(claim: Mapping[str, Any]) -> str:
    """For ``snakemake --report``, which reads a caption as Jinja and then as reStructuredText."""
    text = f"{claim['title']}. {claim['caption']} Verdict: {claim['verdict']}."
    return re.sub(r"([\\*`|_{}])", r"\\\1", text) + "\n"


def _letters_across(png: bytes, font_size: float) -> float:
    """A picture's width over the height of its text, from which a page sizes it to be legible."""
    (pixels,) = struct.unpack_from(">I", png, png.index(b"IHDR") + 4)
    (per_metre,) = struct.unpack_from(">I", png, png.index(b"pHYs") + 4)
    return float(round(pixels / per_metre / 0.0254 * 72 / font_size, 1))


def _narrow_pictures(
    claim: Mapping[str, Any], csv: bytes, look: Mapping[str, Any]
) -> dict[str, bytes]:
    """The wide panels and the further figures, drawn again to fit a phone."""
    narrow = {**look, "width": _PHONE_LETTERS * look["font_size"] / 72, "formats": ["png"]}
    drawn = figure_files(csv.decode(), claim["id"], claim["figures"], claim["wide_panels"], narrow)
    del drawn[f"{claim['id']}.png"]
    return drawn


def _evidence(
    claim: Mapping[str, Any], entries: Mapping[str, Entry], look: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """All that the pages say of a claim, and the files of it that they link."""
    item = json.loads(entries["aggregate"].read("verdict.json"))
    if claim["id"] in OWN_FOLDERS:
        item["folder"] = packed_folder(claim["id"])
    figures, csv = entries["figure"].members(), entries["aggregate"].read("table.csv")
    pictures = {n.removesuffix(".png"): png for n, png in figures.items() if n.endswith(".png")}
    narrow = _narrow_pictures(claim, csv, look)
    described = {**item, **claim} | {
        "item": item | {"key": entries["aggregate"].record["key"]},
        "main": main_check_of(item),
        "is_ours": is_ours(item),
        "sharpness": sharpness_of(item),
        "corrections": corrections_of(claim["corrections"], item["checks"]),
        "pictures": pictures_of(claim, item),
        "seconds": sum(stage["total"] for stage in provenance.stage_times([*entries.values()])),
        "widths": {stem: _letters_across(png, look["font_size"]) for stem, png in pictures.items()},
        "narrow": [name.removesuffix(".png") for name in narrow],
        "hashes": {step: entry.record["key"] for step, entry in entries.items()},
    }
    linked = {f"figures/{name}": content for name, content in figures.items()}
    linked |= {f"figures/narrow/{name}": content for name, content in narrow.items()}
    linked[f"tables/{claim['id']}.csv"] = csv
    linked[f"notebooks/{claim['id']}.ipynb"] = entries["notebook"].read("notebook.ipynb")
    return described, linked


def front_page(claims: Sequence[Mapping[str, Any]], formats: Sequence[str]) -> str:
    return render("index.html", claims=claims, found=summary(claims), formats=formats, kinds=KINDS)


def _claim_pages(
    claims: Sequence[dict[str, Any]], linked: Mapping[str, bytes], formats: Sequence[str]
) -> dict[str, str]:
    pages = {}
    for before, claim, after in zip([None, *claims], claims, [*claims[1:], None], strict=False):
        notebook = linked[f"notebooks/{claim['id']}.ipynb"]
        page = render(
            "claim.html",
            claim=claim,
            before=before,
            after=after,
            notebook=notebook_section(notebook),
            notebook_link=download_link(notebook),
            formats=formats,
        )
        pages[f"{claim['id']}.html"] = glossary.link_terms(page)
        pages[f"captions/{claim['id']}.rst"] = _caption(claim)
    return pages


def _shared_item(item: Mapping[str, Any], config: Mapping[str, Any]) -> dict[str, Any]:
    """A claim's item of ``verdicts.json``, with the paths of ``config`` in place of the user's."""
    own = {
        section: {name: config[section][name] for name in item["config"][section]}
        for section in ("activations", "kernels")
    }
    return {**item, "config": item["config"] | own}


def _reproduction_files(
    claims: Sequence[dict[str, Any]],
    entries: Sequence[Entry],
    config: dict[str, Any],
    snakemake: str,
    linked: Mapping[str, bytes],
) -> dict[str, bytes]:
    """The page on reproducing the run, and the files that it names."""
    versions = provenance.versions(entries) | {"snakemake": snakemake}
    used = [Path(file) for files in Plan.frozen().code.values() for file in files]
    shared, own_files = with_own_files(config, used)
    config_text = provenance.config_file(shared)
    items = [_shared_item(claim["item"], shared) for claim in claims]
    verdicts = {"format": 1, "config_hash": digest(config), "pending": [], "claims": items}
    results = {name: content for name, content in linked.items() if name.startswith("tables/")}
    results["verdicts.json"] = json.dumps(verdicts, indent=1).encode()
    archive, links = source_archive(project_files(used) | own_files, results)
    page = render(
        "reproduce.html",
        claims=claims,
        config=config_text,
        config_hash=digest(config),
        commit=provenance.commit(),
        system=provenance.system(),
        versions=versions,
        times=provenance.stage_times(entries),
        has_own_files=bool(own_files),
        links=links,
    )
    return results | {
        "reproduce.html": page.encode(),
        "config.yaml": config_text.encode(),
        "constraints.txt": provenance.constraints(versions).encode(),
        "rfdual-source.zip": archive,
    }


def render_report(
    inputs: Mapping[str, Entry],
    *,
    claims: Sequence[dict[str, Any]],
    config: dict[str, Any],
    snakemake: str,
) -> dict[str, bytes]:
    described = []
    linked: dict[str, bytes] = {}
    for claim in claims:
        own = {step: inputs[f"{claim['id']}/{step}"] for step in _STEPS}
        row, members = _evidence(claim, own, config["figures"])
        described.append(row)
        linked |= members
    formats = list(dict.fromkeys([*config["figures"]["formats"], "png"]))
    pages = _claim_pages(described, linked, formats)
    pages["index.html"] = glossary.link_terms(front_page(described, formats))
    pages |= article_files(described)
    for page in glossary.PAGES:
        html = render("glossary.html", page=page, text=glossary.source(page))
        pages[f"{page}.html"] = glossary.with_anchors(html)
    linked |= _reproduction_files(described, list(inputs.values()), config, snakemake, linked)
    return {name: text.encode() for name, text in pages.items()} | linked
