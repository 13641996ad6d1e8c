"""From a claim's figure modules to laid-out figures. Call these inside ``figure_style``."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib import rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rfdual.claims.common.plots import CASE_LABEL, is_narrow
from rfdual.report.labels import place_legend_inside, spread_end_labels
from rfdual.report.layout import Panel, lay_out
from rfdual.report.style import recolour
from rfdual.report.symbols import spell_symbols

_FEWEST_LINES = 4  # the least height of a panel's axes, over that of its text


@dataclass
class Drawing:
    """A figure, and those of its panels that can stand alone."""

    figure: Figure
    panels: dict[str, Panel]


def _apply_look(figure: Figure, look: Mapping[str, Any]) -> None:
    FigureCanvasAgg(figure)
    recolour(figure)
    spell_symbols(figure)
    if not look["titles"]:
        if figure.get_suptitle():
            figure.suptitle("").set_visible(False)
        for ax in figure.axes:
            for side in ("left", "center", "right"):
                ax.set_title("", loc=side)
            for text in ax.texts:
                if text.get_gid() == CASE_LABEL:
                    ax.set_title(text.get_text())


def _with_leading_case(table: pd.DataFrame, look: Mapping[str, Any]) -> pd.DataFrame:
    """Panels get only the table, so the user's choice for ``leading_case`` travels with it."""
    table = table.copy()
    table.attrs["leading"] = {"kernel": look["kernel"], "dim": look["dim"]}
    return table


def draw_panels(
    module: str, names: Sequence[str], table: pd.DataFrame, look: Mapping[str, Any], **layout: Any
) -> Drawing:
    """The functions ``name(ax, table)`` of a module, on one page. ``layout`` is for `lay_out`."""
    figure, axes, table = Figure(), [], _with_leading_case(table, look)
    for index, name in enumerate(names):
        # Apart from the start, since axes in one place count as twins.
        ax = figure.add_axes((0.1, 2 * index + 0.1, 0.8, 0.8), label=name)
        ax.tick_params(labelsize=look["font_size"] - 1)  # spaces the ticks outside the style too
        getattr(importlib.import_module(module), name)(ax, table)
        axes.append(ax)
    _apply_look(figure, look)
    panels = lay_out(figure, axes, look["font_size"], **layout)
    return Drawing(figure, dict(zip(names, panels, strict=True)))


def has_room(figure: Figure, height: float, font_size: float) -> bool:
    """Whether the figure fits this height in inches, with axes that are high enough to read."""
    lowest = min(ax.bbox.height for ax in figure.axes if ax.axison) * 72 / figure.dpi
    return figure.get_figheight() < height + 1e-6 and lowest >= _FEWEST_LINES * font_size


def at_height(draw: Callable[..., Drawing], height: float, font_size: float) -> Drawing:
    """Shrink the axes of `draw_panels` until the page has this height, or they get too low.

    Lower axes can push a legend out of them, so each try is drawn afresh.
    """
    dpi = rcParams["figure.dpi"]
    page = axes_height = height * dpi
    while True:
        drawing = draw(axes_height=axes_height, least_page=page)
        excess = drawing.figure.bbox.height - page
        rows = {round(p.ax.get_position(original=True).y0, 6) for p in drawing.panels.values()}
        axes_height -= (excess + 1) / len(rows)
        if excess < 1e-6 or axes_height < _FEWEST_LINES * font_size * dpi / 72:
            return drawing


def _is_one_panel(figure: Figure) -> bool:
    return len(figure.axes) == 1 and not figure.legends and not figure.texts


def draw_whole(
    module: str, table: pd.DataFrame, look: Mapping[str, Any], height: float | None = None
) -> Drawing:
    """A further figure, which its module's ``draw(table)`` returns."""
    figure = importlib.import_module(module).draw(_with_leading_case(table, look))
    _apply_look(figure, look)
    if is_narrow() and height is None and _is_one_panel(figure):
        figure.set_layout_engine("none")  # ours wraps the title, and finds room for the legend
        figure.axes[0].tick_params(labelsize=look["font_size"] - 1)  # as in draw_panels
        lay_out(figure, figure.axes, look["font_size"])
        return Drawing(figure, {})
    figure.set_figheight(height or figure.get_figheight())
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine("none")  # the layout is the slow part; keep it
    for ax in figure.axes:
        spread_end_labels(ax)
        legend = ax.get_legend()
        if legend and legend.get_window_extent().overlaps(ax.bbox):
            place_legend_inside(ax)
    return Drawing(figure, {})


def draw_claim(
    claim: str,
    figures: Mapping[str, str],
    panels: Sequence[str],
    table: pd.DataFrame,
    look: Mapping[str, Any],
) -> dict[str, Drawing]:
    """Each of a claim's figures, by name."""
    return {
        name: draw_panels(module, panels, table, look)
        if name == claim
        else draw_whole(module, table, look)
        for name, module in figures.items()
    }
