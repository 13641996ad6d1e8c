"""The narrow drawings that the report gives a phone have no text cut off or overlapping."""

import pytest
from checkout_kit import ROOT
from figure_kit import claim_figures, faults

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.report.pivots import read_table
from rfdual.report.site import _PHONE_LETTERS


@pytest.mark.parametrize("name", CLAIM_IDS)
def test_figures_are_readable_at_a_phones_width(name):
    table = read_table((ROOT / f"results/tables/{name}.csv").read_text())
    figures = claim_figures(get_claim(name), table, width=_PHONE_LETTERS * 8 / 72, font_size=8)
    assert [fault for figure in figures.values() for fault in faults(figure)] == []
