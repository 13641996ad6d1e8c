"""docs/own-data.md runs from top to bottom, and its commands print what its prose says."""

import re
import shlex

import numpy as np
import pandas as pd
from checkout_kit import ROOT

from rfdual.cli.main import main


def test_from_a_csv_to_error_bars_and_the_next_points(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page, namespace, printed = (ROOT / "docs/own-data.md").read_text(), {}, []
    for language, source in re.findall(r"```(python|console)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(source, namespace)
            continue
        program, *words = shlex.split(source.replace("\\\n", " "), comments=True)
        assert program == "rfdual" and main(words) == (2 if "# refused" in source else 0)
        printed.append(" ".join("".join(capsys.readouterr()).split()))
    predicted, refused, designed = printed
    written, bars = pd.read_csv("bars.csv"), namespace["bars"]
    np.testing.assert_allclose(written[["lower", "upper"]].T, [bars.lower, bars.upper])
    assert "at least 95%" in predicted and (tmp_path / "bars.png").is_file()
    assert "least radius that they allow is 52." in refused
    assert "worst error is 49.9" in designed and re.search(r" 5 \d+ \d+ 32\.", designed)
