"""Ticks and their labels on logarithmic axes."""

from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator


def power_of_ten(exponent: float) -> str:
    """Digits are in the text's font, and the minus sign, which some fonts lack, is not."""
    sign, digits = "-" if round(exponent) < 0 else "", abs(round(exponent))
    return rf"$\mathdefault{{10}}^{{{sign}\mathdefault{{{digits}}}}}$"


def powers_of_ten(ax: Axes) -> None:
    """Label an axis whose values are log10 n, for counts n that can overflow a double."""
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: power_of_ten(y) if y else "1"))


def _scientific(value: float, _position: int | None = None) -> str:
    digits, exponent = f"{value:.2e}".split("e")
    factor = "" if float(digits) == 1 else rf"{float(digits):g}${{\cdot}}$"
    return factor + power_of_ten(int(exponent))


def label_log_axis(axis: Axis) -> None:
    """An axis of about two decades or fewer cannot be read from powers of ten alone."""
    low, high = sorted(axis.get_view_interval())
    plain = low >= 1e-4 and high < 1e4 and high < 2000 * low  # one notation for the whole axis
    axis.set_major_formatter("{x:g}" if plain else FuncFormatter(_scientific))
    axis.set_minor_locator(NullLocator())  # invisible in this style, and slow to lay out
    if high <= 5 * low:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    elif high < 200 * low:
        crowded = isinstance(axis, XAxis) and high > (60 if plain else 20) * low
        axis.set_major_locator(LogLocator(subs=(1, 3) if crowded else (1, 2, 5)))
