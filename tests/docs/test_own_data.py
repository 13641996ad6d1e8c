"""docs/own-data.md runs in an empty folder, and gives the output and the figures that it shows."""

import re
import shlex
import subprocess

import numpy as np
import pandas as pd
import pytest
from checkout_kit import ROOT

from rfdual import error_bars, named_kernel
from rfdual.cli.main import main

NUMBER = re.compile(r"\d+(?:\.\d+)?")


def assert_same_output(shown, printed):
    """Lines may break elsewhere, and the last of three digits may differ on another processor."""
    assert NUMBER.sub("#", shown).split() == NUMBER.sub("#", printed).split()
    expected, found = (list(map(float, NUMBER.findall(text))) for text in (shown, printed))
    assert found == pytest.approx(expected, rel=0.004)


def output_of(command, capsys):
    program, *words = shlex.split(command.replace("\\\n", " "))
    if program != "rfdual":
        return subprocess.check_output([program, *words], text=True)
    assert main(words) == 0
    printed = capsys.readouterr()
    return printed.err + printed.out


def test_from_a_csv_to_both_kinds_of_interval_and_the_next_points(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page, namespace, printed, compared = (ROOT / "docs/own-data.md").read_text(), {}, [], 0
    for language, source in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(source, namespace)
        elif language == "sh":
            printed.append(output_of(source, capsys))
        else:
            assert_same_output(source, printed[-1])
            compared += 1
    *_, known, _, designed = printed
    assert compared == 3 and "radius below 544." in known and "radius below 544" in page
    assert "Fitted" in designed

    heights, table = namespace["new"]["height"].to_numpy(), namespace["table"].to_numpy()
    for name in ("known", "guessed", "calibrated"):
        bars = pd.read_csv(f"{name}.csv")
        coverage = np.mean((bars["lower"] <= heights) & (heights <= bars["upper"]))
        assert f"| {coverage:.0%} | {(bars['upper'] - bars['lower']).median():.0f} m |" in page
    np.testing.assert_allclose(bars["upper"], namespace["intervals"].upper)
    everything = named_kernel("matern", scale=5), table[:, :2], table[:, 2], table[:1, :2]
    assert error_bars(*everything, 900, eps=0.5, offset=450).least_radius <= 900
