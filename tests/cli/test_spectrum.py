import json
import math

import pytest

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
