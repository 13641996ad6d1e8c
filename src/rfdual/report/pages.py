"""HTML from templates and Markdown."""

from functools import cache
from string import ascii_lowercase
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from rfdual.protocol.check import explain
from rfdual.report.formulas import mathml

SECTION = "rfdual_section"  # metadata of a notebook's output: the part of a claim's page it repeats


def _formula(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    token, following = tokens[index], tokens[index + 1 : index + 2]
    if token.type != "math_inline":
        return mathml(token.content, block=True)
    mark = ""  # a line would otherwise break between a formula and its punctuation
    if following and following[0].type == "text" and following[0].content.startswith((*",.;:)",)):
        mark, following[0].content = following[0].content[0], following[0].content[1:]
    return mathml(token.content, block=False, mark=mark)


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _formula)
    return parser


_MARKDOWN = _parser()
_FORMULAS = _parser().disable(["emphasis", "link", "image", "autolink", "entity"])


def markdown(text: str, demote: int = 0) -> Markup:
    """Markdown with ``$...$`` formulas, its headings ``demote`` levels down; HTML stays text."""
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + demote, 6)}"
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Markup(
        html.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
    )


def _inline(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text))


def _formulas(text: str) -> Markup:
    """For a text that may hold users' names, which Markdown would read as emphasis."""
    return Markup(_FORMULAS.renderInline(text))


def claim_label(claim_id: str) -> str:
    """``lemma_07`` is Lemma 7."""
    return "\xa0".join(word.lstrip("0") or word for word in claim_id.split("_")).capitalize()


def strength(evidence: str) -> str:
    """The word with which a claim's evidence begins."""
    return "strong" if evidence.startswith("Strong") else "weak"


def number(value: float | str | None, digits: int = 4) -> str:
    """JSON holds infinity as text and NaN as null."""
    if value is None:
        return "none"
    return f"{float(value):.{digits}g}".replace("-", "−").replace("inf", "∞")


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f}\xa0s"
    return f"{seconds / 60:.0f}\xa0min" if seconds < 6000 else f"{seconds / 3600:.1f}\xa0h"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rfdual.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"markdown": markdown, "inline": _inline, "formulas": _formulas}
    environment.filters |= {
        "explain": explain,
        "label": claim_label,
        "number": number,
        "strength": strength,
        "duration": duration,
        "letter": ascii_lowercase.__getitem__,
    }
    return environment


def render(template: str, **values: Any) -> str:
    """Fill a template; every value is escaped unless a filter made it."""
    return _environment().get_template(template).render(values)
