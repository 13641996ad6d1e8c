"""The figure stage: each of a claim's figures as PNG and PDF."""

import io
from collections.abc import Mapping
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rfdual.pipeline.compute import resolve
from rfdual.pipeline.store import Entry
from rfdual.report.labels import place_legend_inside, spread_end_labels
from rfdual.report.layout import lay_out
from rfdual.report.style import figure_style

_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"dpi": 130},
    "pdf": {"metadata": {"CreationDate": None}},
}


def draw_figures(
    table: str, figures: Mapping[str, str], formats: tuple[str, ...] = ("png", "pdf")
) -> dict[str, bytes]:
    """Draw from the table's CSV text, so that the published table is all that a figure needs."""
    files = {}
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # a user's matplotlibrc must not change a cached figure
        matplotlib.rcParams["pdf.fonttype"] = 42  # journals refuse Type 3 fonts
        for name, module in figures.items():
            figure = resolve(f"{module}:draw")(pd.read_csv(io.StringIO(table)))
            for extension in formats:
                figure.savefig(buffer := io.BytesIO(), format=extension, **_OPTIONS[extension])
                files[f"{name}.{extension}"] = buffer.getvalue()
                figure.set_layout_engine(None)  # the layout is the slow part; keep it
    return files


def render_figures(inputs: Mapping[str, Entry], *, figures: Mapping[str, str]) -> dict[str, bytes]:
    return draw_figures(inputs["aggregate"].read("table.csv").decode(), figures)


def claim_figures(claim: Any, table: pd.DataFrame) -> dict[str, Any]:
    """Each of a claim's whole figures, by name."""
    found = {}
    with figure_style(5.5, 8, None):
        for name, module in claim.figures.items():
            if name == claim.id and claim.panels:
                figure = found[name] = Figure()
                FigureCanvasAgg(figure)
                for panel in claim.panels:
                    ax = figure.add_axes((0.1, 0.1 + 2 * len(figure.axes), 0.8, 0.8), label=panel)
                    ax.tick_params(labelsize=7)
                    resolve(f"{module}:{panel}")(ax, table)
                lay_out(figure, [ax for ax in figure.axes if ax.get_label() in claim.panels], 8)
            else:
                figure = found[name] = resolve(f"{module}:draw")(table)
                FigureCanvasAgg(figure)
                figure.draw_without_rendering()
                for ax in figure.axes:
                    spread_end_labels(ax)
                    place_legend_inside(ax)
    return found
