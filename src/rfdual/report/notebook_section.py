"""An executed notebook as a section of its claim's page."""

import base64
import re
from functools import cache

import nbformat
from markupsafe import Markup
from nbconvert import HTMLExporter

from rfdual.report.pages import SECTION, markdown


@cache
def _exporter() -> HTMLExporter:
    return HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        filters={"markdown2html": lambda text: markdown(text, demote=1)},
    )


def _refer_to_the_page(cell: nbformat.NotebookNode) -> None:
    """Replace the study's figure or checks by a link, since the page shows them already."""
    for output in cell.get("outputs", ()):
        if section := output.get("metadata", {}).get("text/html", {}).get(SECTION):
            link = Markup('<p>See <a href="#{0}">the {0}</a> above.</p>').format(section)
            cell.outputs = [nbformat.v4.new_output("display_data", {"text/html": str(link)})]


def notebook_section(content: bytes) -> Markup:
    notebook = nbformat.reads(content.decode(), nbformat.NO_CONVERT)
    first = notebook.cells[0]
    if first.cell_type == "markdown":
        first.source = re.sub(r"\A# .*", "", first.source)  # the page has the title
    for cell in notebook.cells:
        _refer_to_the_page(cell)
    return Markup(_exporter().from_notebook_node(notebook)[0])


def download_link(content: bytes) -> str:
    """The notebook without outputs, as a data URL: a page on disk can offer no other download."""
    notebook = nbformat.reads(content.decode(), nbformat.NO_CONVERT)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    encoded = base64.b64encode(nbformat.writes(notebook).encode()).decode()
    return f"data:application/x-ipynb+json;base64,{encoded}"
