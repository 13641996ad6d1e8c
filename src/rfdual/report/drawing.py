"""From a claim's figure modules to laid-out figures. Call these inside ``figure_style``."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rfdual.report.labels import place_legend_inside, spread_end_labels
from rfdual.report.layout import Panel, lay_out
from rfdual.report.style import recolour


@dataclass
class Drawing:
    """A figure, and those of its panels that can stand alone."""

    figure: Figure
    panels: dict[str, Panel]


def _dress(figure: Figure, look: Mapping[str, Any]) -> None:
    FigureCanvasAgg(figure)
    recolour(figure)
    if not look["titles"]:
        if figure.get_suptitle():
            figure.suptitle("").set_visible(False)
        for ax in figure.axes:
            for side in ("left", "center", "right"):
                ax.set_title("", loc=side)


def draw_panels(
    module: str, names: Sequence[str], table: pd.DataFrame, look: Mapping[str, Any]
) -> Drawing:
    """The functions ``name(ax, table)`` of a module, on one page."""
    figure, axes = Figure(), []
    for index, name in enumerate(names):
        # Apart from the start, since axes in one place count as twins.
        ax = figure.add_axes((0.1, 2 * index + 0.1, 0.8, 0.8), label=name)
        ax.tick_params(labelsize=look["font_size"] - 1)  # spaces the ticks outside the style too
        getattr(importlib.import_module(module), name)(ax, table)
        axes.append(ax)
    _dress(figure, look)
    return Drawing(figure, dict(zip(names, lay_out(figure, axes, look["font_size"]), strict=True)))


def draw_whole(module: str, table: pd.DataFrame, look: Mapping[str, Any]) -> Drawing:
    """The figure that a module's ``draw(table)`` returns."""
    figure = importlib.import_module(module).draw(table)
    _dress(figure, look)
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
        if name == claim and panels
        else draw_whole(module, table, look)
        for name, module in figures.items()
    }
