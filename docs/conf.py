"""Builds the manual with Sphinx: ``make site``. Its pages are the Markdown files as they stand."""

import re
import shutil
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

sys.path.append(str(Path(__file__).with_name("tools")))

from api_reference import entries, result_types
from claim_page import claim_page

import rfdual
from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.report.formulas import mathml
from rfdual.report.pages import claim_label

CLAIM_PAGES = {f"src/rfdual/claims/{claim}/README": claim for claim in CLAIM_IDS}
FIGURE_PAGES = {
    figure: page for page, claim in CLAIM_PAGES.items() for figure in get_claim(claim).figures
}
REFERENCE = {name: f"rfdual.{name}" for name in rfdual.__all__}
REFERENCE |= {item.__name__: f"{item.__module__}.{item.__name__}" for item in result_types()}
CONTENTS = {
    "Using it": [
        "docs/running",
        "docs/verdicts",
        "docs/figures",
        "docs/own-problem",
        "docs/own-data",
        "docs/point-files",
        "docs/clusters",
    ],
    "The claims": [f"{claim_label(claim)} <{page}>" for page, claim in CLAIM_PAGES.items()],
    "Reference": [
        "docs/commands-and-api",
        "docs/api",
        "config/README",
        "src/rfdual/report/notation",
        "src/rfdual/report/references",
        "docs/performance",
        "CHANGELOG",
    ],
    "Methods": [
        "docs/methods/sphere",
        "docs/methods/sample-counts",
        "docs/methods/complexity",
        "docs/methods/whole-sphere",
        "docs/methods/domains",
        "docs/methods/finite",
        "docs/methods/calibrated",
        "docs/methods/error-bars",
        "docs/methods/estimators",
        "docs/methods/random-features",
        "docs/methods/lp-fit",
        "docs/methods/rounding",
    ],
    "Internals": ["docs/adding-a-claim", "docs/architecture"],
}

project, release = "rfdual", rfdual.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_copybutton"]
root_doc = "README"
include_patterns = ["README.md", "docs/**.md", "config/README.md", "src/rfdual/report/*.md"]
include_patterns += ["CHANGELOG.md", *(f"{page}.md" for page in CLAIM_PAGES)]
exclude_patterns = [".*", "results", "site", "tests"]
default_role = "literal"
myst_enable_extensions = ["dollarmath", "html_image"]
myst_heading_anchors = 4
myst_dmath_double_inline = True
add_module_names = False
autodoc_typehints = "none"  # the docstrings give shapes, which say more
autodoc_preserve_defaults = True
autodoc_default_options = {
    "exclude-members": "set_fit_request, set_predict_request, set_score_request",
    "member-order": "bysource",
}
napoleon_use_param = False  # else parameters that share a description each repeat it
napoleon_custom_sections = [("Attributes", "params_style")]  # allows "lower, upper : float"
copybutton_prompt_text = r">>> |\.\.\. ?|\$ "  # only the lines after a prompt are copied, if any
copybutton_prompt_is_regexp = True
html_theme = "furo"
html_title = f"rfdual {release}"
html_math_renderer = "mathml"  # browsers set it themselves, so no page needs the network
html_copy_source = html_show_copyright = False
html_show_search_summary = False  # a page opened as a file cannot fetch the excerpts
html_static_path = ["site.css"]
html_css_files = ["site.css"]


def _complete_page(_app: Sphinx, name: str, source: list[str]) -> None:
    """Add what a code host could not show: the contents, the claims' pages and the docstrings."""
    if name == root_doc:
        for caption, pages in CONTENTS.items():
            listed = "\n".join(pages)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{listed}\n```\n"
        source[0] = re.sub(  # a link to a picture would download it
            r"\]\(figures/(\w+)\.png\)", lambda m: f"]({FIGURE_PAGES[m[1]]}.md#figure)", source[0]
        )
    if name in CLAIM_PAGES:
        source[0] = claim_page(get_claim(CLAIM_PAGES[name]))
    if name == "docs/api":
        source[0] = source[0].partition("<!-- generated")[0] + entries()
    source[0] = source[0].replace("/proofs.md)", "/README.md#proofs)")
    source[0] = re.sub(r"(?m)^```\w+ file=.*$", lambda fence: fence[0].split()[0], source[0])


def _link_to_reference(_app: Sphinx, page: nodes.document) -> None:
    """Make each public name in backticks, or given as a type, a link to its entry."""
    for code in list(page.findall(lambda node: isinstance(node, nodes.literal | nodes.emphasis))):
        name = re.fullmatch(r"(?:rfdual\.)?(\w+)(?:\(.*\)|\.\w+)?", code.astext())
        linked = isinstance(code.parent, nodes.reference | nodes.title | addnodes.pending_xref)
        if name and name[1] in REFERENCE and not linked:
            link = addnodes.pending_xref(
                "", code.deepcopy(), refdomain="py", reftype="obj", reftarget=REFERENCE[name[1]]
            )
            code.replace_self(link)


def _label_cells(_app: Sphinx, page: nodes.document, _name: str) -> None:
    """Repeat a column's heading in its cells, for a phone, on which a row becomes a list."""
    for table in page.findall(nodes.table):
        header, *rows = table.findall(nodes.row)
        for row in rows:
            for heading, cell in zip(header[1:], row[1:], strict=True):
                cell.insert(0, nodes.inline(text=f"{heading.astext()}: ", classes=["column"]))


def _keep_bars(
    _app: Sphinx, _what: str, _name: str, _item: Any, _options: Any, lines: list[str]
) -> None:
    """In reStructuredText, |f| would be a substitution and not an absolute value."""
    lines[:] = [line if ">>>" in line else line.replace("|", "∣") for line in lines]


def _write_formula(translator: Any, node: nodes.Element) -> None:
    translator.body.append(mathml(node.astext(), block=isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


def _copy_front_page(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write_formula, None), (_write_formula, None))
    app.connect("source-read", _complete_page)
    app.connect("doctree-read", _link_to_reference)
    app.connect("doctree-resolved", _label_cells)
    app.connect("autodoc-process-docstring", _keep_bars)
    app.connect("build-finished", _copy_front_page)
