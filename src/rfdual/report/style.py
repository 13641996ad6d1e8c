"""The look that all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.style

from rfdual.claims.common.plots import COLOURS

_THEME: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": ".6",
    "axes.grid": True,
    "axes.labelpad": 2.5,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": matplotlib.cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlepad": 5,
    "grid.color": ".92",
    "grid.linewidth": 0.6,
    "legend.borderaxespad": 0.3,
    "legend.borderpad": 0.25,
    "legend.columnspacing": 1.0,
    "legend.edgecolor": "none",
    "legend.handlelength": 2.0,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 1.1,
    "lines.markeredgewidth": 0.7,
    "lines.markersize": 3,
    **{f"{x}tick.{kind}.size": 0 for x in "xy" for kind in ("major", "minor")},
    **{f"{x}tick.major.pad": 2.5 for x in "xy"},
}
_FIXED: dict[str, Any] = {
    "axes.titley": 1.0,  # placing titles automatically takes a quarter of the drawing time
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "figure.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.bbox": None,
    "savefig.dpi": "figure",
    "svg.hashsalt": "rfdual",  # otherwise the identifiers are random
}


@contextmanager
def figure_style(width: float, font_size: float, style: str | None) -> Iterator[None]:
    """Our theme, then the user's style, then the sizes, which no style overrides."""
    large = ("font.size", "axes.labelsize", "axes.titlesize")
    small = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "legend.title_fontsize")
    sizes = dict.fromkeys(large, font_size) | dict.fromkeys(small, font_size - 1)
    whole = {"figure.figsize": (width, 0.6 * width), "figure.titlesize": font_size + 1}
    # "default" comes first, since a user's matplotlibrc must not change a cached figure.
    layers = ["default", _THEME, *([style] if style else []), _FIXED | sizes | whole]
    with matplotlib.style.context(layers):
        yield
