import csv
import json
import os
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.image import imread

from rfdual import CalibratedRegressor, Spectrum, SphereKernel, error_bars, sample_sphere
from rfdual.cli.main import main
from rfdual.kernels.families import named_kernel

REFERENCE = json.loads((Path(__file__).parents[1] / "data/intervals.json").read_text())
X, Y, QUERIES = (np.array(REFERENCE[key]) for key in ("X", "y", "queries"))
COMMAND = "predict data.csv --target y --at at.csv"
MATERN = "--kernel matern --scale 0.6 --radius 3"


@pytest.fixture
def predict(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"a": X[:, 0], "y": Y, "b": X[:, 1]}).to_csv("data.csv")
    pd.DataFrame({"b": QUERIES[:, 1], "other": 5.5, "a": QUERIES[:, 0]}).to_csv(
        "at.csv", index=False
    )

    def call(options, status=0, command=COMMAND):
        assert main([*command.split(), *options.split()]) == status
        return capsys.readouterr()

    return call


def ends(printed):
    return np.array([[row["lower"], row["upper"]] for row in json.loads(printed.out)["at"]])


@pytest.mark.parametrize(("misfit", "key"), [("rms", "2"), ("max", "inf")])
def test_the_reference_ends_in_json_in_the_file_and_on_the_screen(predict, misfit, key):
    options = f"{MATERN} --eps 0.06 --misfit {misfit}"
    printed = predict(f"{options} --json --output out.csv")
    np.testing.assert_allclose(ends(printed), REFERENCE["ends_by_r"][key], atol=1e-6)
    assert "left out column 1" in printed.err
    written = pd.read_csv("out.csv")
    np.testing.assert_allclose(written[["a", "b"]], QUERIES, rtol=1e-14)
    np.testing.assert_allclose(written[["lower", "upper"]], ends(printed), rtol=1e-14)
    np.testing.assert_allclose(written["estimate"], ends(printed).mean(axis=1))
    text = predict(options).out
    shown = np.loadtxt(text.splitlines()[-6:])
    assert "norm at most 3" in text and shown[:, 0].tolist() == written["row"].tolist()
    outside = (shown[:, 2:] - ends(printed)) * [-1, 1]
    assert outside.min() >= 0 and outside.max() <= 1e-5


@pytest.mark.parametrize(
    ("options", "errors"),
    [
        ("", {}),
        ("--level 0.8 --offset 0.4", {"level": 0.8, "offset": 0.4}),
        ("--simultaneous", {"simultaneous": True}),
        ("--everywhere", {"simultaneous": "everywhere"}),
    ],
)
def test_gaussian_options_reach_the_library(predict, options, errors):
    bars = error_bars(named_kernel("matern", scale=0.6), X, Y, QUERIES, 3, noise=0.05, **errors)
    np.testing.assert_allclose(
        ends(predict(f"{MATERN} --noise 0.05 {options} --json"))[:, 1], bars.upper
    )


def test_a_kernel_of_the_sphere_needs_unit_rows(predict):
    options = "--activation tanh --radius 9 --eps 0.5"
    assert "off the unit sphere" in predict(options, 2).err
    points = sample_sphere(12, 3, np.random.default_rng(0))
    np.save("data.npy", np.column_stack([points[:9], points[:9, 0]]))
    np.save("at.npy", points[9:])
    printed = predict(f"{options} --json", command="predict data.npy --target 4 --at at.npy")
    bars = error_bars(
        SphereKernel(Spectrum("tanh", 3)), points[:9], points[:9, 0], points[9:], 9, eps=0.5
    )
    np.testing.assert_allclose(ends(printed)[:, 0], bars.lower)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--eps 0.06 --radius 0.3", "least radius that they allow is 0.9486"),
        ("--eps -1", "--eps must"),
        ("--eps 1e200", "--eps must"),
        ("", "also need --noise or --eps"),
        ("--noise 0", "--noise must"),
        ("--noise 1 --level 95", "--level must"),
        ("--eps 1 --radius nan", "--radius must"),
        ("--eps 1 --simultaneous", "--simultaneous needs --noise"),
        ("--noise 1 --misfit max", "--misfit needs --eps"),
        ("--eps 1 --target z", "data.csv: 'z' does not match exactly one column"),
        ("--eps 1 --columns a,y", "not an input"),
        ("--eps 1 --target b", "at.csv: it needs exactly one column headed 'y'"),
        ("--eps 1 --output nowhere/out.csv", "folder that exists"),
        ("--eps 1 --output out.xlsx", "CSV only, so name the file out.csv"),
        ("--eps 1 --plot out.doc", "must end in"),
        ("--eps 1 --plot out.png --output out.png", "which is the --output"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(predict, options, message):
    assert message in predict(f"{MATERN} {options}", 2).err
    assert sorted(os.listdir()) == ["at.csv", "data.csv"]


def save_site(count=80):
    """A field in metres, and two queries of which the second is far outside it."""
    rng = np.random.default_rng(0)
    points = rng.uniform(52000, 53000, (count, 2))
    labels = 40 + 9 * np.sin(points[:, 0] / 100) + rng.normal(size=count)
    table = pd.DataFrame({"a": points[:, 0], "b": points[:, 1], "y": labels})
    table.to_csv("data.csv", index=False)
    Path("at.csv").write_text("a,b\n52500,52400\n60000,52400\n")
    return table


@pytest.mark.parametrize(
    ("options", "nu", "level"),
    [("", 1.5, 0.95), ("--nu 2.5 --level 0.8", 2.5, 0.8), ("--kernel gaussian", np.inf, 0.95)],
)
def test_without_assumptions_the_intervals_are_the_librarys(predict, options, nu, level):
    table = save_site()
    model = CalibratedRegressor(nu=nu).fit(table[["a", "b"]].to_numpy(), table["y"])
    expected = model.predict_interval([[52500, 52400], [60000, 52400]], level=level)
    printed = predict(f"{options} --json --output out.csv")
    np.testing.assert_allclose(ends(printed).T, [expected.lower, expected.upper], rtol=1e-6)
    np.testing.assert_allclose(pd.read_csv("out.csv")["estimate"], expected.estimate, rtol=1e-6)
    result = json.loads(printed.out)
    assert result["kind"] == "calibrated" and result["extrapolated"] == [3]
    assert result["held_out"]["coverage"] == model.held_out_report(level=level).coverage
    assert result["model"]["noise"] == pytest.approx(1, rel=0.5)
    assert "row 3 of at.csv" in result["notes"][0]


def test_it_says_what_it_chose_how_it_did_and_what_it_assumes(predict):
    table = save_site()
    table.loc[6, "y"] = -999
    pd.concat([table, table[:2]]).to_csv("data.csv", index=False)
    printed = predict("--plot out.png --keep-fill-values")
    text = " ".join(printed.out.split())
    for words in ("Length scales: a ", "40 held-out rows", "linear fit", "the mean", "drawn alike"):
        assert words in text
    for words in ("-999 (row 8)", "left out 2 of the rows"):
        assert words in printed.err
    assert imread("out.png").std() > 0.05
    save_site().assign(y=np.random.default_rng(1).normal(size=80)).to_csv("data.csv", index=False)
    assert "hardly better than the labels' mean" in predict("").err


@pytest.mark.parametrize(("rows", "percent"), [(4, 66), (10, 83), (23, 94), (24, 95)])
def test_few_rows_get_the_highest_level_that_they_support(predict, rows, percent):
    save_site(rows)
    assert json.loads(predict("--json").out)["level"] == percent / 100
    Path("at.csv").write_text("a,b\n52500,52400\n")
    printed = predict("")
    text = " ".join(printed.out.split())
    assert (f"the level is {percent}%" in printed.err) == (percent < 95)
    assert f"at least {percent}%" in text and "lower level than your intervals" in text
    assert " to " not in text.split("The interval is ")[1]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (2, "", "2 rows are too few"),
        (20, "--level 0.95", "level of 0.937 (24 rows allow 0.95). Lower --level"),
        (30, "--noise 1", "also need --kernel or --activation, and --radius"),
        (30, "--kernel matern --scale 3", "--scale is for worst-case bars"),
        (30, "--kernel ntk", "got 'ntk'. Other kernels are for worst-case bars"),
        (30, "--offset 0", "--offset is for worst-case bars"),
        (30, "--simultaneous", "--simultaneous is for worst-case bars"),
        (30, "--nu 2", "nu must be"),
    ],
)
def test_what_calibration_cannot_do_is_refused(predict, rows, options, message):
    save_site(rows)
    assert message in predict(options, 2).err


def test_a_scale_that_does_not_suit_the_units_is_named(predict):
    save_site(10)
    options = "--kernel matern --offset 40 --noise 1"
    result = json.loads(predict(f"{options} --radius 100 --json").out)
    assert result["kind"] == "worst_case" and "scale=1" in result["kernel"]
    assert "no query is within reach" in result["notes"][0]
    refused = predict(f"{options} --radius 5", 2).err
    assert "Set --scale" in refused and "Raise --radius" not in refused
    assert "reach" not in predict(f"{options} --radius 100 --scale 400").err


def test_a_fill_value_is_named_by_its_row(predict):
    levels = [31, 31.2, 31.4, -99.99, 31.8, 32, 32.2, 32.4]
    pd.DataFrame({"a": np.arange(8) / 5 + 0.05, "y": levels}).to_csv("data.csv", index=False)
    options = "--kernel matern --radius 10 --offset 31 --noise 0.5"
    assert "holds -99.99 in row 5" in predict(options, 2).err
    refused = predict(f"{options} --keep-fill-values", 2).err
    assert "the label -99.99 (row 5)" in refused and "Raise --radius" not in refused
    assert len(ends(predict(f"{options} --missing -99.99 --skip-incomplete --json"))) == 6


@pytest.mark.parametrize("option", ["--output", "--plot"])
@pytest.mark.parametrize("name", ["data.csv", "./at.csv", "soft.png", "hard.png", "own.py"])
def test_no_input_is_overwritten(predict, option, name):
    Path("own.py").write_text("def k(X, Y):\n    return X @ Y.T\n")
    os.symlink("data.csv", "soft.png")
    os.link("at.csv", "hard.png")
    before = Path(name).read_bytes()
    printed = predict(f"--kernel own.py:k --radius 9 --eps 1 {option} {name}", 2)
    assert "which is an input" in printed.err and Path(name).read_bytes() == before


@pytest.mark.parametrize(
    ("heading", "written"),
    [("=1+1", "'=1+1"), ("@SUM(A1)", "'@SUM(A1)"), ("lower", "input_lower"), (r"$\x$", r"$\x$")],
)
def test_headings_stay_text(predict, heading, written):
    Path("data.csv").write_text(f"{heading},y\n0.5,0.1\n0.9,0.3\n")
    Path("at.csv").write_text(f"{heading}\n-0.25\n0.75\n")
    predict(f"{MATERN} --eps 0.1 --output out.csv --plot out.png")
    header, first, _ = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["row", written, "estimate", "lower", "upper", "level", "extrapolated"]
    assert first[:2] == ["2", "-0.25"] and first[-2:] == ["1.0", "False"]
    assert imread("out.png").std() > 0.05


@pytest.mark.parametrize(("font", "used"), [("cmr10", "DejaVuSerif"), ("STIXGeneral", "STIX")])
def test_the_plot_names_its_axes_by_heading_in_a_font_that_has_their_symbols(
    predict, monkeypatch, font, used
):
    figures, headings = [], ["t_in > 0 (°C)", "flow ± 2"]
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    Path("data.csv").write_text(",".join(headings) + "\n0.5,0.1\n0.9,0.3\n", encoding="utf-8")
    with matplotlib.rc_context({"font.family": font, "axes.formatter.use_mathtext": True}):
        predict(f"{MATERN} --eps 0.1 --target 2 --at data.csv --plot out.png")
        labels = [figures[0].axes[0].xaxis.label, figures[0].axes[0].yaxis.label]
        assert [label.get_text() for label in labels] == headings
        assert all(used in findfont(label.get_fontproperties()) for label in labels)
