"""Which columns the commands use, and what they make of text, subjects and fill values."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rfdual import CalibratedRegressor
from rfdual.cli.main import main

PREDICT = "predict data.csv --target y --at at.csv"
BARS = f"{PREDICT} --kernel matern --radius 1e6 --noise 1"
CERTIFY = "certify data.csv --kernel matern --scale 0.3 --over at.csv"
DESIGN = "design at.csv --points data.csv --target y --count 1"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Save the tables and run the command: its JSON, or the message of its refusal."""
    monkeypatch.chdir(tmp_path)

    def run(command, data, queries, status=0):
        data.to_csv("data.csv", index=False)
        queries.to_csv("at.csv", index=False)
        ended, printed = main([*command.split(), "--json"]), capsys.readouterr()
        assert ended == status, printed.err
        return printed.err if status else json.loads(printed.out)

    return run


def line(rng, n=60, **columns):
    x = rng.uniform(0, 5, n).round(3)
    return pd.DataFrame({**columns, "x": x, "y": (2 * x + rng.normal(0, 0.1, n)).round(3)})


def inputs(result):
    return next(iter(result["read"].values()))["inputs"]


def error(result, labels):
    return np.sqrt(np.mean((pd.DataFrame(result["at"])["estimate"] - labels.to_numpy()) ** 2))


def coverage(result, labels):
    at = pd.DataFrame(result["at"])
    return np.mean((at["lower"] <= labels.to_numpy()) & (labels.to_numpy() <= at["upper"]))


@pytest.mark.parametrize("command", [PREDICT, BARS, DESIGN])
@pytest.mark.parametrize("heading", ["Sample Number", "SampleID", "patient no.", "index", ""])
def test_an_id_is_left_out(call, rng, command, heading):
    data = line(rng, **{heading: rng.permutation(900)[:60]})
    result = call(command, data, data[["x"]])
    assert inputs(result) == ["x"] and "left out column 1" in result["notes"][0]


@pytest.mark.parametrize("heading", ["row", "index", "class", "split", "group", "uv_index"])
def test_whole_numbers_that_repeat_are_an_input_under_any_heading(call, rng, heading):
    table = line(rng, 120, **{heading: rng.integers(1, 13, 120)})
    table["y"] += 3 * table[heading]
    assert error(call(PREDICT, table[:80], table[80:]), table["y"][80:]) < 0.3


@pytest.mark.parametrize(
    "heading",
    ["speed_target", "uv_index", "strength_class", "NO", "split", "timestamp", "id", "label", ""],
)
def test_no_heading_costs_certify_a_coordinate(call, rng, heading):
    table = pd.DataFrame(rng.random((60, 2)), columns=[heading, "load"])
    result = call(CERTIFY, table[:12], table[12:])
    explicit = call(f"{CERTIFY} --columns 1,2", table[:12], table[12:])
    assert result["dim"] == 2 and result["uniform"] == explicit["uniform"]


@pytest.mark.parametrize("command", [CERTIFY, BARS, DESIGN])
@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("uv_index", [3, 7, 1, 9, 4]),
        ("NO", [31, 17, 12, 90, 44]),
        ("row", [2, 1, 4, 3, 5]),
        ("site_id", [1, 1, 2, 2, 3]),
        ("share", ["45%", "3%", "12%", "80%", "7%"]),
        ("date", [f"2021-03-0{day}" for day in range(1, 6)]),
    ],
)
def test_bounds_refuse_a_column_that_may_be_a_coordinate(call, rng, command, heading, cells):
    table = line(rng, 5, **{heading: cells})
    refusal = call(command, table, table, status=2)
    assert repr(heading) in refusal and "-columns" in refusal
    assert inputs(call(f"{command} --columns x", table, table)) == ["x"]


def test_only_certify_and_design_drop_whole_labels(call, rng):
    table = line(rng, 20, Class=rng.integers(0, 3, 20))
    assert inputs(call(CERTIFY, table, table)) == ["x", "y"]
    assert inputs(call(DESIGN, table, table)) == ["x"]
    assert inputs(call(BARS, table, table)) == ["Class", "x"]


DAYS = np.random.default_rng(1).permutation(120)
STEPS = DAYS % 3
TEXT = {
    "category": (np.array(["water", "None", "ethanol"])[STEPS], 10 * STEPS),
    "boolean": (STEPS == 1, 10 * (STEPS == 1)),
    "date": (np.datetime64("2021-01-01") + DAYS, DAYS / 4),
    "percent": ([f"{day}%" for day in DAYS], DAYS / 4),
    "minutes": ([f"{day / 2} min" for day in DAYS], DAYS / 4),
}


@pytest.mark.parametrize("kind", TEXT)
def test_text_is_an_input_of_calibrated_intervals(call, rng, kind):
    cells, effect = TEXT[kind]
    table = line(rng, 120, remark=[f"vial {chr(945 + i)}" for i in range(120)], c=cells)
    table["y"] += effect
    result = call(PREDICT, table[:90], table[90:])
    assert inputs(result) == ["c", "x"] and error(result, table["y"][90:]) < 0.4
    alone = call(f"{PREDICT} --columns c --plot out.png", table[:90], table[90:91])
    assert inputs(alone) == ["c"] and Path("out.png").exists()
    lacking = call(PREDICT, table[:90], table[["x"]])
    assert inputs(lacking) == ["x"] and "the queries lack it" in " ".join(lacking["notes"])


def test_later_dates_and_new_categories_are_marked(call, rng):
    data = line(rng, 120, date=TEXT["date"][0], solvent=TEXT["category"][0])
    queries = data[:3].assign(
        date=["2021-02-01", "2021-12-01", "2021-02-01"], solvent=["water", "water", "oil"], x=2.5
    )
    assert call(f"{PREDICT} --output out.csv", data, queries)["extrapolated"] == [3, 4]
    assert pd.read_csv("out.csv")["extrapolated"].tolist() == [False, True, True]


def test_a_second_spelling_of_a_category_is_named_by_its_row(call, rng):
    table = line(rng, 120, solvent=60 * ["water", "oil"])
    typo = table.assign(solvent=table["solvent"].mask(table.index == 4, "Water"))
    message = "'Water' in column 'solvent' (row 6) is almost the category 'water'"
    assert message in call(PREDICT, typo, table, status=2)
    assert f"at.csv: {message}" in call(PREDICT, table, typo, status=2)


@pytest.mark.parametrize("cell", ["", "soon"])
def test_a_missing_or_damaged_date_is_named_by_its_row(call, rng, cell):
    table = line(rng, 120, date=TEXT["date"][0].astype(str))
    damaged = table.assign(date=table["date"].mask(table.index == 5, cell))
    for name, tables in (("data.csv", (damaged, table)), ("at.csv", (table, damaged))):
        refusal = call(PREDICT, *tables, status=2)
        assert name in refusal and "row 7" in refusal
    assert call(f"{PREDICT} --missing soon --skip-incomplete", damaged, table)["n"] == 119


def patients(rng, count, first, heading, name):
    who = np.repeat(np.arange(count), 5)
    age, own = rng.uniform(20, 80, count)[who], rng.normal(0, 3, count)[who]
    table = line(rng, len(who), **{heading: [name(first + i) for i in who]}, age=age.round(2))
    return table.assign(y=table["y"] + own)


@pytest.mark.parametrize(
    ("heading", "name", "options"),
    [
        ("patient_id", "p{}".format, ""),
        ("Subject", int, ""),
        ("who", "p{}".format, ""),
        ("patient_id", "p{}".format, "--columns age,x"),
        ("who", int, "--groups who"),
    ],
)
def test_rows_of_one_subject_are_calibrated_together(call, rng, heading, name, options):
    data, new = patients(rng, 30, 0, heading, name), patients(rng, 4, 100, heading, name)
    result = call(f"{PREDICT} {options}", data, new)
    assert inputs(result) == ["age", "x"] and result["groups"] == heading
    model = CalibratedRegressor().fit(data[["age", "x"]], data["y"], data[heading])
    expected = model.predict_interval(new[["age", "x"]])
    assert pd.DataFrame(result["at"])["upper"].tolist() == pytest.approx(expected.upper)
    assert "in a new group" in result["assumption"]


def test_new_subjects_are_covered_by_default(call, rng):
    found = {"": [], "--groups none --columns age,x": []}
    for _ in range(8):  # the level is an average over data sets
        data, new = patients(rng, 50, 0, "patient", int), patients(rng, 60, 100, "patient", int)
        for options, figures in found.items():
            result = call(f"{PREDICT} {options}", data, new)
            reported = result["held_out"]["rmse"] / error(result, new["y"])
            figures.append([coverage(result, new["y"]), reported])
    (covered, honest), (_, leaky) = (np.mean(figures, axis=0) for figures in found.values())
    assert covered > 0.9 and honest == pytest.approx(1, abs=0.2) and leaky < 0.5


def test_a_few_ids_that_the_queries_share_are_a_category(call, rng):
    table = line(rng, 120, machine_id=STEPS)
    table["y"] += 10 * (STEPS == 1)
    result = call(PREDICT, table[:90], table[90:])
    assert result["groups"] is None and error(result, table["y"][90:]) < 0.3


def test_each_marked_query_is_given_its_own_cause(call, rng):
    data = pd.DataFrame({"x": np.tile([1.0, 2, 3, 4], 15), "y": rng.normal(size=60)})
    notes = " ".join(call(PREDICT, data, pd.DataFrame({"x": [2, 2.001]}))["notes"])
    assert "(row 3 of at.csv) resemble too few" in notes and "4 distinct inputs" in notes
    assert "lie outside" not in notes


def test_replicates_do_not_flatter_the_check(call, rng):
    settings = line(rng, 400).assign(z=rng.random(400))
    settings["y"] += rng.normal(size=400)
    data = pd.concat([settings[:80]] * 3)
    result = call(PREDICT, data.assign(y=data["y"] + rng.normal(0, 0.1, 240)), settings[80:])
    assert result["held_out"]["rmse"] > 0.7 and coverage(result, settings["y"][80:]) > 0.88


@pytest.mark.parametrize("command", [PREDICT, BARS, DESIGN])
@pytest.mark.parametrize(("file", "column"), [("data", "x"), ("data", "y"), ("at", "x")])
def test_a_fill_value_is_refused_with_its_rows(call, rng, command, file, column):
    tables = {"data": line(rng), "at": line(rng, 3)}
    tables[file].loc[[0, 2], column] = -999
    refusal = call(command, *tables.values(), status=2)
    for words in (f"{file}.csv", "rows 2, 4", "--missing -999", "--keep-fill-values"):
        assert words in refusal
    for option, lost in (("--missing -999 --skip-incomplete", 2), ("--keep-fill-values", 0)):
        read = call(f"{command} {option}", *tables.values())["read"]
        assert sum(reading["n"] for reading in read.values()) == 63 - lost


@pytest.mark.parametrize("command", [PREDICT, BARS])
def test_the_output_carries_the_queries_cells(call, rng, command):
    typed = ["007", "-1.50", "=1+1", "-2+A1", "a;@b", ""]
    queries = pd.DataFrame({"id": typed, "X": ["02", "2,5"] + ["3"] * 4, "level": "a", "row": 1})
    call(f"{command} --level 0.9 --output out.csv --at-decimal ,", line(rng), queries)
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header[:5] == ["row", "id", "x", "input_level", "input_row"]
    assert header[5:] == ["estimate", "lower", "upper", "level", "extrapolated"]
    assert [row[1] for row in rows] == ["007", "-1.50", "'=1+1", "'-2+A1", "a;'@b", ""]
    assert [row[2] for row in rows[:3]] == ["02", "2.5", "3"] and rows[0][-2:] == ["0.9", "False"]


def test_users_text_is_never_drawn_as_mathematics(call, rng):
    table = line(rng, 120, **{r"$\a$": [f"${day}" for day in DAYS], r"$\b$": DAYS // 2})
    call(rf"{PREDICT} --columns 1 --groups $\b$ --plot out.svg", table, table)
    assert r"$\a$" in Path("out.svg").read_text()


@pytest.mark.parametrize("command", ["predict", "samples"])
def test_help_loads_no_solver(command):
    words = [sys.executable, "-X", "importtime", "-m", "rfdual", command, "--help"]
    loaded = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert "numpy" in loaded and "sklearn" not in loaded
