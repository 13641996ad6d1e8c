"""The report stage: the pages that a referee reads, with every file that they link."""

import json
import re
import struct
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import nbformat
from markupsafe import Markup
from nbconvert import HTMLExporter

from rfdual.pipeline.hashing import digest
from rfdual.pipeline.store import Entry
from rfdual.report import provenance
from rfdual.report.findings import KINDS, corrections_of, sharpness_of, summary
from rfdual.report.pages import markdown, render

_STEPS = ("aggregate", "figure", "notebook")


def _caption(claim: Mapping[str, Any]) -> str:
    """For ``snakemake --report``, which reads a caption as Jinja and then as reStructuredText."""
    text = f"{claim['title']}. {claim['caption']} Verdict: {claim['verdict']}."
    return re.sub(r"([\\*`|_{}])", r"\\\1", text) + "\n"


def _letters_across(png: bytes, font_size: float) -> float:
    """A picture's width over the height of its text, from which a page sizes it to be legible."""
    (pixels,) = struct.unpack_from(">I", png, png.index(b"IHDR") + 4)
    (per_metre,) = struct.unpack_from(">I", png, png.index(b"pHYs") + 4)
    return float(round(pixels / per_metre / 0.0254 * 72 / font_size, 1))


def _notebook_html(content: bytes, exporter: HTMLExporter) -> Markup:
    """The notebook as a section of its claim's page, which has a title and checks of its own."""
    notebook = nbformat.reads(content.decode(), nbformat.NO_CONVERT)
    first = notebook.cells[0]
    if first.cell_type == "markdown":
        first.source = re.sub(r"\A# .*", "", first.source)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if 'class="cards checks"' in output.get("data", {}).get("text/html", ""):
                output.data["text/html"] = '<p><a href="#checks">The checks</a> stand above.</p>'
    return Markup(exporter.from_notebook_node(notebook)[0])


def _evidence(
    claim: Mapping[str, Any], entries: Mapping[str, Entry], font_size: float
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """All that the pages say of a claim, and the files of it that they link."""
    item = json.loads(entries["aggregate"].read("verdict.json"))
    figures = entries["figure"].members()
    pictures = {n.removesuffix(".png"): png for n, png in figures.items() if n.endswith(".png")}
    described = {**item, **claim} | {
        "sharpness": sharpness_of(item),
        "corrections": corrections_of(claim["corrections"], item["checks"]),
        "widths": {stem: _letters_across(png, font_size) for stem, png in pictures.items()},
        "hashes": {step: entry.record["key"] for step, entry in entries.items()},
    }
    linked = {f"figures/{name}": content for name, content in figures.items()} | {
        f"tables/{claim['id']}.csv": entries["aggregate"].read("table.csv"),
        f"notebooks/{claim['id']}.ipynb": entries["notebook"].read("notebook.ipynb"),
    }
    return described, linked


def render_report(
    inputs: Mapping[str, Entry], *, claims: Sequence[dict[str, Any]], config: dict[str, Any]
) -> dict[str, bytes]:
    rows, entries = [], list(inputs.values())
    linked: dict[str, bytes] = {}
    for claim in claims:
        own = {step: inputs[f"{claim['id']}/{step}"] for step in _STEPS}
        row, members = _evidence(claim, own, config["figures"]["font_size"])
        rows.append(row)
        linked |= members
    formats = list(dict.fromkeys([*config["figures"]["formats"], "png"]))
    notation = files("rfdual.report").joinpath("notation.md").read_text(encoding="utf-8")
    texts = {
        "index.html": render(
            "index.html", claims=rows, found=summary(rows), kinds=KINDS, formats=formats
        ),
        "notation.html": render("notation.html", notation=notation),
        "config.yaml": provenance.config_file(config),
    }
    texts["reproduce.html"] = render(
        "reproduce.html",
        claims=rows,
        config=texts["config.yaml"],
        config_hash=digest(config),
        commit=provenance.commit(),
        system=provenance.system(),
        versions=provenance.versions(entries),
        times=provenance.stage_times(entries),
    )
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        filters={"markdown2html": lambda text: markdown(text, demote=1)},
    )
    for before, row, after in zip([None, *rows], rows, [*rows[1:], None], strict=False):
        notebook = _notebook_html(linked[f"notebooks/{row['id']}.ipynb"], exporter)
        around = {"before": before, "after": after, "notebook": notebook, "formats": formats}
        texts[f"{row['id']}.html"] = render("claim.html", claim=row, **around)
        texts[f"notebooks/{row['id']}.html"] = render("moved.html", claim=row)
        texts[f"captions/{row['id']}.rst"] = _caption(row)
    return {name: text.encode() for name, text in texts.items()} | linked
