"""A claim's figures as matplotlib objects."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from rfdual.claims.registry import get_claim
from rfdual.pipeline.figure_settings import FigureSettings
from rfdual.protocol.claim import Claim
from rfdual.report.drawing import at_height, draw_panels, draw_whole, has_room
from rfdual.report.pivots import read_table
from rfdual.report.studies import drawing_from, find_claim
from rfdual.report.style import figure_style


def _save_with_truetype(figure: Figure, fname: Any, **options: Any) -> None:
    """Journals refuse Type 3 fonts, which matplotlib embeds by default."""
    # PdfPages embeds its fonts when it closes, under the caller's settings; the two must agree.
    with rc_context(None if isinstance(fname, PdfPages) else {"pdf.fonttype": 42}):
        Figure.savefig(figure, fname, **options)


def _chosen(claim: Claim, panel: str | Sequence[str] | None) -> list[str]:
    names = [panel] if isinstance(panel, str) else list(claim.panels if panel is None else panel)
    allowed = [*claim.panels, *claim.extra_figures]
    for name in names:
        if name not in allowed:
            raise ValueError(f"{claim.id} has no panel {name!r}; allowed: {', '.join(allowed)}")
        if name in claim.extra_figures and len(names) > 1:
            raise ValueError(f"{name!r} is a whole figure, and cannot stand beside other panels")
    if not names or len(set(names)) < len(names):
        raise ValueError(f"panel must name at least one panel, and none twice; it is {names}")
    return names


def claim_figure(
    claim_id: str,
    source: str | Path | None = None,
    *,
    panel: str | Sequence[str] | None = None,
    height: float | None = None,
    **settings: Any,
) -> Figure:
    """A claim's figure, drawn from a study's table, to restyle and save.

    Parameters
    ----------
    claim_id
        The claim, such as ``"theorem_12"``.
    source
        A results folder. By default, the one that `load_outcome` would find.
    panel
        The name of one panel, or of one of the claim's further figures, to draw alone; or a list
        of panels, which stand two abreast if the width allows.
    height
        The whole figure's height in inches. By default it follows from the width.
    **settings
        ``width``, ``font_size``, ``titles``, ``style``, ``kernel`` and ``dim``, as in the config's
        ``figures`` section.

    Returns
    -------
    matplotlib.figure.Figure
        Each panel's axes have its name as their label. The layout is fixed, so set sizes here.

    Raises
    ------
    ValueError
        If the table is from another release, and lacks what today's figure shows, or if the
        height leaves no room for the panels.

    Examples
    --------
    >>> from rfdual import claim_figure
    >>> figure = claim_figure("theorem_12", width=6.5, titles=False)
    >>> float(figure.get_figwidth())
    6.5
    >>> figure.axes[0].grid(False)
    >>> figure.savefig("theorem_12.pdf")  # doctest: +SKIP
    """
    stored = find_claim(claim_id, source)  # first, since a study says where a user's claim is
    claim, look = get_claim(claim_id), FigureSettings(**settings).model_dump()
    names = _chosen(claim, panel)
    if height is not None and not 1 <= height <= 40:
        raise ValueError(f"height is in inches, from 1 to 40, and cannot be {height!r}")
    table = read_table(stored.csv)
    with figure_style(look), drawing_from(claim_id, stored.origin):
        if names[0] in claim.extra_figures:
            drawing = draw_whole(claim.figures[names[0]], table, look, height)
        else:
            leading = panel is None or len(names) % 2 == 1
            draw = partial(
                draw_panels, claim.figures[claim.id], names, table, look, leading=leading
            )
            drawing = draw() if height is None else at_height(draw, height, look["font_size"])
    if height is not None and not has_room(drawing.figure, height, look["font_size"]):
        raise ValueError(
            f"a height of {height:g} inches leaves no room for {', '.join(names)}: "
            "give a larger height, fewer panels or a smaller font_size"
        )
    figure = drawing.figure
    figure.savefig = partial(_save_with_truetype, figure)  # type: ignore[method-assign]
    return figure
