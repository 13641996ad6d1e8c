"""A notebook's plots can be read on a phone, and by a screen reader."""

import re

import jupytext
import nbformat
import pytest
from checkout_kit import ROOT

from rfdual.claims.registry import CLAIM_IDS
from rfdual.report.notebook_section import notebook_section

WIDEST_INCHES = 4  # shrunk to a column of 343 px, text of 10 pt still has 11 px


@pytest.mark.parametrize("claim", CLAIM_IDS)
def test_each_plot_is_narrow_and_its_alt_text_reaches_the_page(claim):
    notebook = jupytext.read(ROOT / f"notebooks/{claim}.py", fmt="py:percent")
    plots = [cell for cell in notebook.cells if re.search(r"plt\.\w+\(", cell.source)]
    for cell in plots:
        (width,) = re.findall(r"figsize=\(([\d.]+),", cell.source)
        assert float(width) <= WIDEST_INCHES
        cell.outputs = [nbformat.v4.new_output("display_data", {"image/png": "AAAA"})]
    page = notebook_section(nbformat.writes(notebook).encode())
    described = re.findall(r'<img alt="([^"]{20,})"', page)
    assert len(described) == len(plots) and "No description" not in page
