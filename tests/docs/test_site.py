"""The built manual states each claim, and its guides lead to the reference."""

import re
import subprocess
import sys

import pytest
from checkout_kit import ROOT

from rfdual.claims.registry import CLAIM_IDS, get_claim


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("sphinx", reason="the manual needs the extra 'docs'")
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", "--conf-dir", "docs"]
    subprocess.run([*command, ".", folder], cwd=ROOT, check=True)
    return folder


@pytest.mark.parametrize("claim", CLAIM_IDS)
def test_a_claim_has_one_page_with_all_of_it(site, claim):
    page = f"src/rfdual/claims/{claim}/README.html"
    assert f'href="{page}#figure"' in (site / "index.html").read_text()
    text = (site / page).read_text()
    for part in ("Evidence:", 'id="what-the-paper-states"', 'id="figure"', 'id="proofs"'):
        assert part in text
    assert set(re.findall(r'<img [^>]*src="[^"]*/(\w+)\.png"', text)) == set(
        get_claim(claim).figures
    )


def test_no_link_downloads_a_picture(site):
    assert [file.name for file in site.glob("_downloads/*/*.png")] == []


def test_guides_link_to_the_reference_and_it_to_the_types_of_results(site):
    assert "api.html#rfdual.claim_figure" in (site / "docs/figures.html").read_text()
    reference = (site / "docs/api.html").read_text()
    for name in ("LpFit", "UniformComplexity"):
        (anchor,) = re.findall(rf'<dt [^>]*id="([\w.]+\.{name})"', reference)
        assert f'class="reference internal" href="#{anchor}" title' in reference
    assert "copybutton.js" in reference
