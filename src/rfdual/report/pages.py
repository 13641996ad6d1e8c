"""HTML from templates, with formulas as MathML so that no page needs a script or a network."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _mathml(latex: str, options: dict[str, Any]) -> str:
    latex = latex.replace("'", "′")  # this glyph is raised already; as a superscript it is a speck
    return str(convert(latex, display="block" if options["display_mode"] else "inline"))


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True)
)


def markdown(text: str) -> Markup:
    """Markdown with ``$...$`` formulas; HTML in it stays text."""
    return Markup(_MARKDOWN.render(text))


def _inline(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text))


def _label(claim_id: str) -> str:
    """``lemma_07`` is Lemma 7."""
    return " ".join(word.lstrip("0") or word for word in claim_id.split("_")).capitalize()


def _number(value: float | str | None, digits: int = 4) -> str:
    """JSON holds infinity as text and NaN as null."""
    return "none" if value is None else f"{float(value):.{digits}g}".replace("-", "−")


def render(template: str, **values: Any) -> str:
    """Fill a template; every value is escaped unless a filter made it."""
    environment = Environment(
        loader=PackageLoader("rfdual.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"inline": _inline, "label": _label, "number": _number}
    return environment.get_template(template).render(values)
