import json

import numpy as np
import pytest

from rfdual import greedy_design
from rfdual.cli.main import main
from rfdual.kernels.families import named_kernel

ROWS = np.random.default_rng(0).uniform(-2, 2, (60, 2))
KERNEL = named_kernel("matern", nu=2.5)


@pytest.fixture
def design(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("pool.csv", ROWS[5:], delimiter=",", header="# sites\nx,y", comments="")
    measured = np.column_stack([np.sin(ROWS[:5, 0]), ROWS[:5, ::-1]])
    np.savetxt("measured.csv", measured, delimiter=",", header="label,y,x", comments="")

    def call(options, status=0):
        words = ["design", "pool.csv", "--kernel", "matern", "--nu", "2.5", *options.split()]
        assert main(words) == status
        return capsys.readouterr()

    return call


def test_rows_count_from_one_and_measured_points_are_matched_by_heading(design):
    result = json.loads(design("--points measured.csv --noise 0.1 --radius 2 --count 7 --json").out)
    expected = greedy_design(KERNEL, ROWS[5:], 7, ROWS[:5], noise=0.1, radius=2)
    assert result["rows"] == (expected.rows + 1).tolist()
    assert result["errors"] == pytest.approx(expected.errors)


def test_the_table_stops_at_the_accuracy_and_finds_each_row_in_the_file(design):
    lines = design("--accuracy 0.5").out.split("\n\n")[1].splitlines()[2:]
    table = np.array([line.split() for line in lines], dtype=float)
    expected = greedy_design(KERNEL, ROWS[5:], accuracy=0.5)
    assert np.array_equal(table[:, 1:3], expected.rows[:, None] + [1, 3])
    assert np.all((expected.errors <= table[:, 3]) & (table[:, 3] < expected.errors + 1e-5))
    assert "accurate enough" in design("--accuracy 2").out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--count 0", "--count"),
        ("--count 56", "pool.csv has 55 rows"),
        ("--accuracy nan", "--accuracy"),
        ("--accuracy 1e-30", "out of reach"),
        ("--count 1 --noise -1", "--noise"),
        ("--count 1 --radius 0", "--radius"),
        ("--count 1 --points absent.csv", "absent.csv"),
        ("--count 1 --points measured.csv --points-columns 1", "--points-columns"),
    ],
)
def test_bad_input_is_named(design, options, cause):
    printed = design(options, status=2)
    assert cause in printed.err and printed.out == ""
