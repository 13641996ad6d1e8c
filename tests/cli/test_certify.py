import json
from pathlib import Path

import numpy as np
import pytest

from rfdual import Box, Pool, uniform_complexity
from rfdual.cli import progress
from rfdual.cli.main import main
from rfdual.kernels.families import named_kernel
from rfdual.sphere.activations import ACTIVATIONS

DATA = Path(__file__).parents[1] / "data"
POINTS = DATA / "points_d3_n24.csv"
DESIGNS = json.loads((DATA / "designs.json").read_text())


@pytest.fixture
def certify(capsys):
    def call(path, *options, kernel="--activation relu", status=0):
        assert main(["certify", str(path), *kernel.split(), *map(str, options)]) == status
        return capsys.readouterr()

    return call


@pytest.fixture
def points():
    return np.loadtxt(POINTS, delimiter=",", skiprows=1)


@pytest.mark.parametrize("design", DESIGNS, ids=lambda d: f"{d['points']}-{d['eps']}")
def test_the_reference_designs(certify, design):
    result = json.loads(certify(DATA / design["points"], "--eps", design["eps"], "--json").out)
    assert result["floor"] == pytest.approx(design["floor"], rel=1e-6)
    assert result["l2"] == pytest.approx({"lower": design["l2"], "upper": design["l2"]}, rel=1e-3)
    assert result["uniform"]["lower"] >= 0.999 * design["uniform_attained"]
    assert result["uniform"]["upper"] <= 1.01 * design["uniform_upper"]
    assert result["at"] == []


def test_queries_get_their_brackets_in_order(certify, points, tmp_path):
    first = json.loads(certify(POINTS, "--json").out)
    np.save(tmp_path / "q.npy", [first["worst_point"], points[3]])
    worst, observed = json.loads(certify(POINTS, "--at", tmp_path / "q.npy", "--json").out)["at"]
    assert worst["lower"] == pytest.approx(first["uniform"]["lower"], rel=1e-6)
    assert observed["lower"] == 0 and observed["upper"] < 1e-5


def test_a_spreadsheet_export_gives_the_same_result_and_notes(certify, points, tmp_path):
    rows = [f"{i};" + ";".join(map(str, 3 * p)).replace(".", ",") for i, p in enumerate(points)]
    path = tmp_path / "export.csv"
    path.write_bytes("\r\n".join(["\ufeffLauf 2", "", "id;a;b;c", *rows]).encode())
    printed = certify(path, "--normalize", "--json")
    result, plain = json.loads(printed.out), json.loads(certify(POINTS, "--json").out)
    assert result["uniform"] == pytest.approx(plain["uniform"], rel=1e-4)
    assert result["columns"] == [2, 3, 4]
    assert "left out column 1 ('id')" in printed.err and len(result["notes"]) == 2


@pytest.mark.parametrize("eps", [0, 0.01])
def test_the_text_says_what_is_bounded_and_rounds_outwards(certify, eps):
    text = certify(POINTS, "--eps", eps, "--at", POINTS).out
    assert "How large can a function" in text and "Assumptions" in text and "at each query" in text
    assert ("interpolant" in text) == (eps == 0)
    exact = json.loads(certify(POINTS, "--eps", eps, "--json").out)
    for name in ("uniform", "l2"):
        row = next(line.split() for line in text.splitlines() if line.startswith(f"{name}  "))
        assert 0 <= exact[name]["lower"] - float(row[1]) < 1e-6
        assert 0 <= float(row[2]) - exact[name]["upper"] < 1e-6


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_activation_takes_repeated_and_antipodal_points(certify, tmp_path, activation):
    path = tmp_path / "axes.csv"
    path.write_text("1,0,0\n1,0,0\n-1,0,0\n0,0,1\n")
    result = json.loads(certify(path, "--activation", activation, "--json").out)
    assert 0 < result["floor"] <= result["uniform"]["lower"] <= result["trivial"]


def test_long_work_shows_progress_on_standard_error(certify, monkeypatch):
    assert certify(POINTS, "--json").err == ""
    monkeypatch.setattr(progress, "DELAY", 1e-9)
    printed = certify(POINTS, "--json")
    assert "L2 complexity" in printed.err and "worst point 100%" in printed.err
    assert json.loads(printed.out)["n"] == 24


def test_too_many_points_are_refused_with_their_memory(certify, tmp_path):
    path = tmp_path / "many.csv"
    path.write_text("0.6,0.8\n" * 100_000)
    message = certify(path, status=2).err
    assert "many.csv: 100000 points would need about" in message and "GB" in message
    assert "--max-points" in certify(POINTS, "--max-points", 23, status=2).err


@pytest.mark.parametrize(
    "options",
    ["--eps -1", "--eps nan", "--max-points 0", "--at-columns 1-3", "--weights w"],
)
def test_bad_options_are_named(certify, options):
    assert options.split()[0] in certify(POINTS, *options.split(), status=2).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,2,2\n", "--normalize"), ("0.6,0.8\n", "2 coordinates"), ("", "no point")],
)
def test_bad_queries_are_named(certify, tmp_path, text, cause):
    (tmp_path / "q.csv").write_text(text)
    printed = certify(POINTS, "--at", tmp_path / "q.csv", status=2)
    assert "q.csv" in printed.err and cause in printed.err and printed.out == ""


@pytest.fixture
def table(tmp_path):
    def write(name, rows, header="x,y"):
        np.savetxt(tmp_path / name, rows, delimiter=",", header=header, comments="")
        return tmp_path / name

    return write


FLAT = np.random.default_rng(0).uniform(-1, 1, (40, 2))


def test_a_pool_off_the_sphere_with_weights(certify, table):
    weights = np.arange(30) % 4
    pool = table("pool.csv", np.column_stack([weights, FLAT[10:, ::-1]]), "w,y,x")
    options = (table("p.csv", FLAT[:10]), "--over", pool, "--weights", "w", "--eps", 0.01)
    result = json.loads(certify(*options, "--json", kernel="--kernel ntk").out)
    found = uniform_complexity(named_kernel("ntk"), FLAT[:10], 0.01, over=Pool(FLAT[10:], weights))
    assert result["uniform"]["lower"] == pytest.approx(found.bracket.lower)
    assert result["l2"]["upper"] == pytest.approx(found.l2.upper)
    assert result["trivial"] == pytest.approx(np.linalg.norm(FLAT[10:][weights > 0], axis=1).max())
    assert result["worst_point"] == FLAT[9 + result["worst_row"]].tolist()
    row = 2 + np.flatnonzero((FLAT[10:] == result["worst_point"]).all(axis=1))[0]
    assert f"in row {row} of its file" in certify(*options, kernel="--kernel ntk").out


def test_an_activation_needs_the_sphere_only_if_it_is_not_homogeneous(certify, table):
    flat = table("p.csv", FLAT)
    assert "over a pool" in certify(flat, "--over", flat).out
    assert "with --over or --box" in certify(flat, kernel="--kernel matern", status=2).err
    assert "unit sphere" in certify(flat, "--over", flat, kernel="--activation erf", status=2).err
    assert "over a pool" in certify(POINTS, "--over", POINTS, kernel="--activation erf").out


@pytest.mark.parametrize("box", ["-1:1", "-1:1,-1e0:1", "-1.0:1, -1:1"])
def test_a_box_may_start_below_zero(certify, table, box):
    kernel, options = "--kernel matern --scale 0.5,2", (table("p.csv", FLAT), "--box", box)
    result = json.loads(certify(*options, "--json", kernel=kernel).out)
    found = uniform_complexity(named_kernel("matern", scale=[0.5, 2]), FLAT, over=Box(-1, [1, 1]))
    assert result["uniform"] == {"lower": found.bracket.lower, "upper": found.bracket.upper}
    assert result["l2"] is None and result["box"] == [[-1, 1]] * 2
    assert "on the whole box" in certify(*options, kernel=kernel).out


def test_notes_on_the_result_are_printed(certify, table):
    line = table("p.csv", np.linspace(0, 1, 40), "t")
    printed = certify(line, "--box", "0:1", "--json", kernel="--kernel gaussian")
    assert "singular" in json.loads(printed.out)["notes"][-1] and "singular" in printed.err


@pytest.mark.parametrize(
    ("box", "cause"),
    [("0,1", "--box must"), ("0:1,0:1", "2 ranges"), ("1:0", "--box: each"), ("0:1", "stationary")],
)
def test_a_bad_box_is_named(certify, box, cause):
    assert cause in certify(POINTS, "--box", box, status=2).err
