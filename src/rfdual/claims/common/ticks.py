"""Ticks for logarithmic axes that span too little to be read from powers of ten."""

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter


def label_short_log_axes(figure: Figure) -> Figure:
    """Mark 1, 2 and 5 in each decade of every logarithmic axis that spans about two or fewer."""
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        low, high = sorted(axis.get_view_interval())
        if axis.get_scale() == "log" and 5 * low < high < 200 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())
    return figure
