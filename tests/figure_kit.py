"""What every figure must satisfy at a paper's width."""

from itertools import combinations

from matplotlib.text import Text

from rfdual.pipeline.figure_settings import FigureSettings
from rfdual.report.drawing import draw_claim
from rfdual.report.style import figure_style

SMALLEST_POINTS = 7
MOST_CURVES = 9  # about six, and a bound or two


def drawn_texts(figure):
    """Each text that a reader sees, with its box. Axes also keep ticks that they never draw."""
    found = []

    def spy(text):
        def draw(renderer):
            type(text).draw(text, renderer)
            if text.get_visible() and text.get_text().strip():
                found.append((text, Text.get_window_extent(text, renderer)))

        return draw

    texts = set(figure.findobj(Text))
    for text in texts:
        text.draw = spy(text)
    figure.draw_without_rendering()
    for text in texts:
        del text.draw
    return list(dict(found).items())


def curves(ax):
    """Lines that a reader must tell apart: faint ones are a cloud, and level ones a guide."""
    return [
        line
        for line in ax.lines
        if line.get_transform() is ax.transData
        and line.get_linestyle() != "None"
        and len(line.get_xdata()) > 1
        and (line.get_alpha() or 1) > 0.4
    ]


def faults(figure):
    texts, page = drawn_texts(figure), figure.bbox.padded(1)
    for text, box in texts:
        if text.get_fontsize() < SMALLEST_POINTS:
            yield f"{text.get_text()!r} has {text.get_fontsize():.1f} pt"
        if page.count_contains(box.corners()) < 4:
            yield f"{text.get_text()!r} is clipped"
    slack = -0.5 * figure.dpi / 72  # a text's box is a little larger than its ink
    for (first, one), (second, other) in combinations(texts, 2):
        if one.padded(slack).overlaps(other.padded(slack)):
            yield f"{first.get_text()!r} overlaps {second.get_text()!r}"
    for ax in figure.axes:
        if len(curves(ax)) > MOST_CURVES:
            yield f"panel {ax.get_label() or ax.get_title()!r} has {len(curves(ax))} curves"


def claim_figures(claim, table, **settings):
    look = FigureSettings(**settings).model_dump()
    with figure_style(look):
        drawings = draw_claim(claim.id, claim.figures, list(claim.panels), table, look)
    return {name: drawing.figure for name, drawing in drawings.items()}


def assert_figures_are_readable(claim, table):
    for name, figure in claim_figures(claim, table).items():
        for ax in figure.axes:
            assert not ax.has_data() or ax.get_xlabel() or ax.get_ylabel()
        assert figure.get_figwidth() == 5.5, f"{name} sets a size of its own"
        assert not (found := list(faults(figure))), f"{name}: " + "; ".join(found)
