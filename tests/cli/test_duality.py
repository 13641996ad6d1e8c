import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from finite_oracles import random_model

from rfdual.cli.duality import SIDES
from rfdual.cli.main import main
from rfdual.finite.recheck import recheck
from rfdual.finite.results import EstimationWitness
from rfdual.readers.model import read_model

REFERENCE = Path(__file__).parents[1] / "data" / "finite_model.json"


@pytest.fixture
def duality(capsys, tmp_path):
    """Runs the command on a path, or on text or bytes saved for the purpose."""

    def run(model, options=""):
        if not isinstance(model, Path):
            path = tmp_path / "my model.json"
            path.write_bytes(model if isinstance(model, bytes) else model.encode())
            model = path
        try:
            status = main(["duality", str(model), *options.split()])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ("", 0.26704938),
        ("--p inf --q inf --r 2 --eps 5e-2", 0.60365228),
        ("--p barron --q 1 --eps 0.05", 0.37356011),
        ("--p 3 --q 1 --r 3/2 --eps 0.1", 0.24752127),
    ],
)
def test_json_holds_both_sides(duality, options, value):
    status, out, _ = duality(REFERENCE, options + " --json")
    result = json.loads(out)
    assert status == 0 and result["closed"] and result["overlap"]
    for side in "estimation", "approximation":
        assert result[side] == pytest.approx({"lower": value, "upper": value}, rel=1e-6)


def test_a_printed_witness_can_be_rechecked(duality):
    result = json.loads(duality(REFERENCE, "--p 1.5 --q inf --json")[1])
    witness = EstimationWitness(**result["witnesses"]["estimation"])
    assert recheck(read_model(REFERENCE), witness, 1.5, np.inf) >= result["estimation"]["lower"]


def test_the_table_rounds_outwards(duality):
    exact = json.loads(duality(REFERENCE, "--json")[1])["estimation"]
    out = duality(REFERENCE)[1]
    (row,) = (line.split() for line in out.splitlines() if line.startswith("estimation"))
    assert float(row[1]) <= exact["lower"] <= exact["upper"] <= float(row[2])
    assert row[3] == "closed" and "the two sides agree" in out


def test_too_many_sign_patterns_give_an_open_bracket_and_say_so(duality):
    model = random_model(0, 60, 20, 3)
    text = json.dumps({"phi": model.phi.tolist(), "nu": model.nu.tolist()})
    status, out, _ = duality(text, "--p 1.5 --q 1 --max-programs 20")
    assert status == 0 and "open bracket gives only a range" in out


def test_missing_weights_are_uniform(duality):
    bare = duality('{"phi": [[1, 2], [0, 3]]}', "--eps 0.1")
    full = '{"format": 1, "phi": [[1, 2], [0, 3]], "rho": [0.5, 0.5], "pi": [0.5, 0.5], "nu": null}'
    assert bare[0] == 0 and bare == duality(full, "--eps 0.1")
    assert "Every input is observed" in duality(full)[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_read(duality, encoding):
    saved = REFERENCE.read_text().replace("\n", "\r\n").encode(encoding)
    assert duality(saved) == duality(REFERENCE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (b"\x93NUMPY\x01\xff", "not a JSON text file"),
        ('// mine\n{"phi": [[1]]}', "line 1, column 1, before '// mine'"),
        ('{"phi": [[1]', "before the end"),
        ("[" * 100_000, "nested too deeply"),
        ("[[1, 2]]", "expected an object"),
        ('{"nu": [1]}', "phi is needed"),
        ('{"phi": []}', "at least one entry"),
        ('{"phi": [1, 2]}', "row 1 of phi must be a list"),
        ('{"phi": [[1, 2], [3]]}', "ragged: row 2"),
        ('{"phi": [[1, NaN]]}', "row 1, column 2 is nan"),
        ('{"phi": [[1e999]]}', "row 1, column 1 is inf"),
        ('{"phi": [[1, true]]}', "entry 2 in row 1 of phi is true"),
        ('{"phi": [[1]], "pi": ["1"]}', 'entry 1 in pi is "1"'),
        ('{"phi": [[1, 2]], "pi": [2, -1]}', "pi has a negative weight"),
        ('{"phi": [[1, 2]], "pi": [0.5, 0.4]}', "pi must sum to 1, but sums to 0.9"),
        ('{"phi": [[1, 2]], "nu": [0.5, 0.5]}', "nu needs one weight per row"),
        ('{"phi": [[1]], "roh": [1]}', "unknown key 'roh' (did you mean 'rho'?)"),
        ('{"phi": [[1]], "nu": [1], "nu": [1]}', "'nu' appears twice"),
        ('{"format": 2, "features": [[1]]}', "format is 2, but this version reads format 1"),
        ('{"format": true, "phi": [[1]]}', "format is true"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_files_are_refused_by_name(duality, text, message):
    status, out, err = duality(text)
    assert status != 0 and out == ""
    assert "my model.json" in err and message in err


def test_a_missing_file_is_named(duality, tmp_path):
    status, _, err = duality(tmp_path / "absent.json")
    assert status != 0 and "absent.json" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--p 0.5", "1 <= p <= inf"),
        ("--p baron", "nor 'barron'"),
        ("--q nan", "1 <= q <= inf"),
        ("--q 1/0", "argument --q"),
        ("--r 1", "1 < r <= inf"),
        ("--eps -0.1", "eps must be a finite number >= 0"),
        ("--seed -1", "argument --seed"),
    ],
)
def test_bad_options_are_refused(duality, options, message):
    status, out, err = duality(REFERENCE, options)
    assert status != 0 and out == "" and message in err


def test_a_value_at_the_rounding_level_is_not_called_closed(duality):
    phi = [[1e7, 1e-6, 0], [1e7, 0, 1e-6], [1e7, -1e-6, 3e-6], [1e7, 2e-6, 1e-6]]
    status, out, _ = duality(json.dumps({"phi": phi, "nu": [1, 0, 0, 0]}), "--p 1.5 --q 1.5")
    assert not status and "rounding level of phi" in out and "closed" not in out
    assert "known to a relative 1e-6" in duality(REFERENCE)[1]


def test_an_oversize_model_is_refused_without_a_traceback(duality, monkeypatch):
    text = json.dumps({"phi": [[1, 2, 3]] * 30000})
    for limit, what in ("0.001", "reading"), ("0.01", "30000 inputs"):
        monkeypatch.setenv("RFDUAL_MEMORY_GB", limit)
        status, out, err = duality(text)
        assert status == 2 and out == "" and what in err and "GB of memory" in err


def test_progress_is_shown_and_a_spent_budget_is_named(duality, monkeypatch):
    monkeypatch.setattr("rfdual.cli.progress.DELAY", 0)
    model = {
        "phi": np.random.default_rng(0).normal(size=(8, 9)).tolist(),
        "nu": [0.5] * 2 + [0] * 6,
    }
    status, out, err = duality(json.dumps(model), "--p barron --q 1 --max-programs 1 --max-iter 2")
    assert not status and "a larger --max-programs may narrow" in " ".join(out.split())
    assert "estimation: budget of programs" in err and "approximation: budget" in err


@pytest.mark.parametrize("options", ["", "--json"])
def test_sides_that_disagree_are_a_failure(duality, monkeypatch, options):
    right = SIDES["estimation"]
    monkeypatch.setitem(
        SIDES, "estimation", lambda *a, **k: replace(right(*a, **k), lower=8.0, upper=9.0)
    )
    assert duality(REFERENCE, options)[0] == 1
