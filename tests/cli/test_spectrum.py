import argparse
import json
import math

import numpy as np
import pytest

from rfdual.cli.kernel_options import add_kernel_arguments, kernel_from
from rfdual.cli.main import main

RELU = ["spectrum", "--activation", "relu", "--dim", "10"]


def run_json(capsys, *words):
    assert main([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_holds_levels_and_tails(capsys):
    result = run_json(capsys, *RELU, "--degrees", "3", "--tail", "50", "--tail", "0")
    assert result["trace"] == pytest.approx(0.05)
    assert [level["degree"] for level in result["levels"]] == [0, 1, 2, 3]
    assert [level["multiplicity"] for level in result["levels"]] == [1, 10, 54, 210]
    assert [level["eigenvalue"] for level in result["levels"]][1::2] == pytest.approx([0.0025, 0])
    assert result["tails"] == pytest.approx({"50": 0.002877525729580286, "0": 0.05})


@pytest.mark.parametrize("written", ["1e30", "10**30", "10^30", "0.1E+31", str(10**30)])
def test_a_huge_count_is_read_exactly(capsys, written):
    result = run_json(capsys, "spectrum", "--activation", "step", "--dim", "2", "--tail", written)
    assert list(result["tails"]) == [str(10**30)]
    assert result["tails"][str(10**30)] * 1e30 == pytest.approx(1 / math.pi**2)


def test_the_table_is_readable_and_owns_up_to_underflow(capsys):
    assert main([*RELU, "--tail", "50"]) == 0
    text = capsys.readouterr().out
    assert "multiplicity" in text and "0.00287752573" in text and "shown as 0" not in text
    assert main(["spectrum", "--activation", "erf", "--dim", "3", "--tail", "1e400"]) == 0
    assert "shown as 0" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--tail", "-1"], "--tail"),
        (["--tail", "1.5"], "--tail"),
        (["--tail", "nan"], "--tail"),
        (["--tail", "1e999999999"], "digits"),
        (["--tail", "9**999999999"], "digits"),
        (["--degrees", "1e9"], "--degrees"),
        (["--dim", "1"], "dim"),
        (["--dim", "1e9"], "dim"),
        (["--activation", "rleu"], "softplus"),
    ],
)
def test_bad_input_is_named(capsys, words, named):
    try:
        code = main([*RELU, *words])
    except SystemExit as stop:
        code = stop.code
    printed = capsys.readouterr()
    assert code == 2 and named in printed.err.splitlines()[-1] and not printed.out


def test_json_owns_up_to_underflow_too(capsys):
    result = run_json(capsys, "spectrum", "--activation", "gelu", "--dim", "3", "--tail", "1e5")
    assert result["tails"] == {"100000": 0.0}
    assert "shown as 0" in result["notes"][0]
    assert run_json(capsys, *RELU, "--tail", "50")["notes"] == []


OWN = """
import numpy as np
from sklearn.gaussian_process.kernels import RBF
import rfdual

def linear(t, slope=1.0):
    return slope * t

def pairs(X, Y=None):
    return X @ Y.T

exp, rbf, numbers = np.exp, RBF(2.0), [1.0, 0.5]
listed = rfdual.Eigenvalues("listed", [0.0, 0.5])
profile = rfdual.Profile("profile", linear)
neuron = rfdual.Activation("neuron", linear)
"""


@pytest.fixture
def own_file(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(OWN)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("--kernel ntk --depth 1", 1 / 6),
        ("--kernel own.py:linear", 1 / 3),
        ("--kernel own.py:profile", 1 / 3),
        ("--kernel own.py:exp", 1 / math.e),
        ("--kernel own.py:listed", 0.5),
        ("--kernel own.py:rbf", 10 * math.exp(-0.5) - 6),
        ("--kernel matern --nu inf --scale 2", 10 * math.exp(-0.5) - 6),
        ("--activation own.py:linear", 1 / 9),
        ("--activation own.py:neuron --weight-norm 2 --bias 1", 4 / 9),
        ("--activation relu --weight-norm 2", 1 / 9),
    ],
)
def test_every_way_to_name_a_kernel(capsys, own_file, words, first):
    result = run_json(capsys, "spectrum", "--dim", "3", *words.split())
    assert result["levels"][1]["eigenvalue"] == pytest.approx(first, rel=1e-10)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--kernel ntk --scale 1", "--scale does not apply to --kernel ntk, which takes --depth"),
        ("--kernel laplace --bias 1", "--bias does not apply"),
        ("--activation relu --depth 2", "--depth does not apply"),
        ("--kernel own.py:linear --nu 2", "takes no parameters"),
        ("--kernel relu", "write --activation relu"),
        ("--activation ntk", "write --kernel ntk"),
        ("--activation own.py:profile", "write --kernel"),
        ("--kernel own.py:neuron", "write --activation"),
        ("--kernel own.py:numbers", "Eigenvalues(name, values)"),
        ("--kernel own.py:pairs", "function of the cosine"),
        ("--kernel own.py:pairs", "own.py:pairs has no known spectrum"),
        ("--kernel own.py", "file.py:name"),
        ("--activation own.py", "own.py:name"),
        ("--activation tanh --weight-norm 0", "weight norm"),
        ("--kernel laplace --degrees 5000", "up to degree 4096"),
    ],
)
def test_options_that_do_not_fit_are_refused(capsys, own_file, words, named):
    assert main(["spectrum", "--dim", "3", *words.split()]) == 2
    assert named in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "command"),
    [("t", "spectrum --dim 3"), ("X, Y", "design points.csv --count 1")],
)
def test_a_mistake_in_the_users_function_is_named(
    capsys, tmp_path, monkeypatch, arguments, command
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(f"def k({arguments}): return mistyped")
    (tmp_path / "points.csv").write_text("0.1,0.5\n0.7,0.2\n")
    assert main([*command.split(), "--kernel", "own.py:k"]) == 2
    message = capsys.readouterr().err
    assert "own.py:k" in message and "NameError: name 'mistyped'" in message


def test_a_profile_stops_at_its_reach_and_says_so(capsys, own_file):
    result = run_json(capsys, "spectrum", "--kernel", "own.py:exp", "--dim", "1000")
    assert len(result["levels"]) < 9 and "cannot be computed" in result["notes"][0]


@pytest.mark.parametrize(("name", "power"), [("step", 0), ("relu2", 2)])
def test_off_the_sphere_a_power_of_relu_is_still_the_mean_over_neurons(name, power):
    parser = argparse.ArgumentParser()
    add_kernel_arguments(parser)
    kernel = kernel_from(parser.parse_args(["--activation", name]), 2, on_sphere=False)
    rows, angles = np.array([[3.0, 1.0], [0.5, -2.0], [0.0, 0.0]]), np.arange(10**5) / 10**5
    inputs = rows @ [np.cos(2 * np.pi * angles), np.sin(2 * np.pi * angles)]
    features = (inputs > 0) * inputs**power
    assert kernel(rows) == pytest.approx(features @ features.T / 10**5, abs=3e-5)
    assert np.diag(kernel(rows)) == pytest.approx(kernel.diag(rows))
