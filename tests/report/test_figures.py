"""Panels, their layout, and the files and settings of figures."""

import dataclasses
import io
import re
import sys
import types

import matplotlib
import numpy as np
import pytest
from figure_kit import assert_figures_are_readable, claim_figures, drawn_texts, faults
from matplotlib.figure import Figure
from PIL import Image

from rfdual.claims.common.plots import COLOURS, curve, finish, literal, panels, select
from rfdual.claims.registry import get_claim
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.figure_settings import FigureSettings
from rfdual.pipeline.rendering import figure_rendering
from rfdual.report.export import figure_files
from rfdual.report.labels import wrap
from rfdual.report.pivots import read_table

NAMES = ["NA", "null", "nan", "None", "_own", "$x^$"]
CSV = "experiment,activation,n,quantity,repetitions,mean,ci_low,ci_high,min,max\n" + "".join(
    f"curves,{name},{n},error,1,{(1 + i / 100) / n},,,{1 / n},{1 / n}\n"
    for i, name in enumerate(NAMES)
    for n in (1, 10, 100)
)


def errors(ax, table, **options):
    for series, (name, rows) in enumerate(select(table, "curves", "error").groupby("activation")):
        curve(ax, rows, "n", series=series, label=literal(name))
    finish(
        ax, "A title that is too long for half of a page", "samples $n$", "error", "xy", **options
    )


def direct(ax, table):
    errors(ax, table, direct=True)


def crowded(ax, table):
    ax.plot(*np.random.default_rng(0).random((2, 300)), ls="", marker=".", label="cloud")
    finish(ax, "Crowded", "x", "y", key=[("bound", "a bound")])


@pytest.fixture
def make_claim(monkeypatch):
    def make(*functions, **changes):
        module = types.ModuleType("rfdual.claims.example.figure")
        vars(module).update({function.__name__: function for function in functions})
        monkeypatch.setitem(sys.modules, module.__name__, module)
        names = {function.__name__: "A caption." for function in functions}
        fields = {"id": "example", "panels": names, "extra_figures": {}} | changes
        return dataclasses.replace(get_claim("lemma_07"), **fields)

    return make


def files_of(claim, **settings):
    step = figure_rendering(claim, {"figures": FigureSettings(**settings).model_dump()})
    return step, figure_files(CSV, **step.params)


@pytest.mark.parametrize(("width", "abreast"), [(5.5, True), (3.25, False)])
def test_names_show_and_nothing_is_covered(make_claim, width, abreast):
    claim = make_claim(direct, errors, crowded)
    figure = claim_figures(claim, read_table(CSV), width=width)["example"]
    assert list(faults(figure)) == []
    shown = [
        text.get_text().replace("\u200b", "").replace("\\", "") for text, _ in drawn_texts(figure)
    ]
    assert [shown.count(name) for name in NAMES] == [2] * len(NAMES)
    lead, second, third = figure.axes
    assert figure.get_figwidth() == width
    assert lead.bbox.y0 > second.bbox.y1
    assert (second.bbox.y0 == pytest.approx(third.bbox.y0)) == abreast
    assert third.get_legend().get_window_extent().y1 < third.xaxis.label.get_window_extent().y0
    line = second.transData.transform(np.geomspace([1, 1], [100, 0.01], 200))
    assert second.get_legend().get_window_extent().count_contains(line) == 0


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda ax: ax.text(0.5, 0.5, "speck", fontsize=6), "'speck' has 6.0 pt"),
        (lambda ax: [ax.text(0.5, 0.5, word) for word in ("one", "two")], "overlaps"),
        (lambda ax: ax.figure.text(0.99, 0.5, "outside"), "'outside' is clipped"),
        (lambda ax: ax.plot(np.eye(12)), "has 12 curves"),
    ],
)
def test_the_kit_refuses_an_unreadable_panel(make_claim, spoil, message):
    def spoilt(ax, table):
        spoil(ax)
        finish(ax, "", "x", "y")

    with pytest.raises(AssertionError, match=message):
        assert_figures_are_readable(make_claim(spoilt), read_table(CSV))


def test_each_panel_is_a_file_and_bytes_repeat(make_claim):
    claim = make_claim(direct, errors, crowded)
    step, files = files_of(claim, formats=["svg", "pdf"])
    published = {str(path) for path in step.files}
    assert {"figures/example.png", "figures/panels/example_errors.svg"} <= published
    assert "figures/panels/example_errors.png" not in published
    assert set(step.files.values()) <= set(files)
    with matplotlib.rc_context({"lines.linewidth": 9}):
        assert files_of(claim, formats=["svg", "pdf"])[1] == files
    assert b"Crowded" in files["panels/example_crowded.svg"]
    assert b"Crowded" not in files["panels/example_errors.svg"]
    assert b"/FontFile2" in files["example.pdf"] and b"/Type3" not in files["example.pdf"]
    assert re.search(rb"/MediaBox \[ 0 0 198 ", files["panels/example_errors.pdf"])
    assert Image.open(io.BytesIO(files["panels/example_errors.png"])).width == 550


def test_a_further_figure_follows_the_settings(make_claim, monkeypatch):
    def draw(table):
        figure, (ax,) = panels("The whole")
        direct(ax, table)
        return figure

    module = types.SimpleNamespace(draw=draw)
    monkeypatch.setitem(sys.modules, "rfdual.claims.example.further", module)
    claim = make_claim(errors, extra_figures={"further": "A caption."})
    figure = claim_figures(claim, read_table(CSV), width=7, titles=False)["further"]
    assert figure.get_figwidth() == 7
    assert not [
        text for text, _ in drawn_texts(figure) if re.search("whole|title", text.get_text())
    ]
    assert list(faults(figure)) == []


def test_a_claim_needs_a_panel(make_claim):
    with pytest.raises(ValueError, match="example has no panel"):
        make_claim()


def test_a_style_file_restyles_and_is_in_the_key(make_claim, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["axes.prop_cycle: cycler(color=['red'])  # ours", "font.family: serif", "font.size: 3"]
    (tmp_path / "own").write_text("\r\n".join(lines), encoding="utf-8-sig")
    claim = make_claim(direct)
    (ax,) = claim_figures(claim, read_table(CSV), style="own")["example"].axes
    assert {matplotlib.colors.to_hex(a.get_color()) for a in (*ax.lines, *ax.texts)} == {"#ff0000"}
    assert (ax.xaxis.label.get_fontname(), ax.xaxis.label.get_fontsize()) == ("DejaVu Serif", 8)
    step = figure_rendering(claim, {"figures": FigureSettings(style="own").model_dump()})
    assert "./own" in step.sources
    (tmp_path / "own").write_text("lines.linewidth: thick")
    with pytest.raises(PipelineError, match=r"style file \./own.*thick"):
        files_of(claim, style="own")
    (tmp_path / "own").write_text("\nlines.linewdth: 2")
    with pytest.raises(ValueError, match=r"line 2: 'lines\.linewdth' is no setting"):
        FigureSettings(style="own")


def test_a_font_that_is_not_installed_is_refused(make_claim, tmp_path):
    (tmp_path / "own").write_text("font.family: serif\nfont.serif: Absent Roman")
    with pytest.raises(PipelineError, match="no font of the style: Absent Roman"):
        files_of(make_claim(errors), style=str(tmp_path / "own"))


def test_a_named_style_changes_the_colours(make_claim):
    (ax,) = claim_figures(make_claim(errors), read_table(CSV), style="ggplot")["example"].axes
    first = [ax.lines[0].get_color(), ax.get_legend().legend_handles[0].get_color()]
    assert {matplotlib.colors.to_hex(colour).upper() for colour in first} == {"#E24A33"}
    assert "#E24A33" not in COLOURS


@pytest.mark.parametrize(
    "bad",
    [{"width": 140}, {"formats": ["eps"]}, {"style": "gplot"}, {"width": 3, "font_size": 14}],
    ids=str,
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(ValueError, match=list(bad)[-1]):
        FigureSettings(**bad)


def test_a_style_with_an_opentype_font_gives_a_pdf(make_claim, tmp_path, monkeypatch):
    """Such a font, Latin Modern Roman for one, has CFF outlines and not TrueType ones."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.t2CharStringPen import T2CharStringPen
    from matplotlib.font_manager import fontManager

    pen = T2CharStringPen(500, None)
    pen.moveTo((0, 0))
    for corner in ((0, 700), (400, 700)):
        pen.lineTo(corner)
    pen.closePath()
    names = {code: f"glyph{code}" for code in range(32, 127)}
    glyphs = [".notdef", *names.values()]
    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(glyphs)
    font.setupCharacterMap(names)
    font.setupCFF("Wedges", {}, dict.fromkeys(glyphs, pen.getCharString()), {})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Wedges", "styleName": "Regular", "psName": "Wedges"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "wedges.otf")
    monkeypatch.setattr(fontManager, "ttflist", [*fontManager.ttflist])
    fontManager.addfont(tmp_path / "wedges.otf")
    (tmp_path / "own").write_text("font.family: Wedges")
    _, files = files_of(make_claim(errors), style=str(tmp_path / "own"))
    assert b"Wedges" in files["example.pdf"]


def test_a_title_breaks_outside_formulas_and_equations():
    title = Figure().text(0, 0, "Errors in $a + b$ (ReLU, $d$ = 3)")
    wrap(title, 1)
    assert title.get_text().split("\n") == ["Errors", "in", "$a + b$", "(ReLU,", "$d$ = 3)"]
