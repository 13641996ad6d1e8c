"""What holds for every command."""

import importlib
import io
import resource
import sys
from pathlib import Path

import pytest

from rfdual.cli.main import COMMANDS, main


@pytest.mark.parametrize("command", COMMANDS)
def test_help_prints_on_a_windows_pipe(command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    with pytest.raises(SystemExit) as ended:
        main([command, "--help"])
    pipe.seek(0)
    assert ended.value.code == 0 and f"usage: rfdual {command}" in pipe.read()


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        ("predict a.csv --target y --at b.csv --kernel matern --offset -1.2e3", "offset", -1200),
        ("spectrum --activation relu --dim 3 --bias -5e-1", "bias", -0.5),
    ],
)
def test_a_negative_number_may_have_an_exponent(words, name, value, monkeypatch):
    seen = []
    module = importlib.import_module(f"rfdual.cli.{words.split()[0]}")
    monkeypatch.setattr(module, "run", seen.append)
    main([*words.split(), *(["--radius=1", "--noise=1"] if name == "offset" else [])])
    assert getattr(seen[0], name) == value


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-n run", "write -n after the command run"),
        ("certify a.csv --activation relu --seed -1", "argument --seed"),
    ],
)
def test_a_mistake_in_the_options_is_named(words, message, capsys):
    with pytest.raises(SystemExit) as ended:
        main(words.split())
    assert ended.value.code == 2 and message in capsys.readouterr().err


def test_without_fcntl_the_study_asks_for_linux_or_macos(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "fcntl", None)
    assert main(["run"]) == 2
    assert "needs Linux or macOS" in capsys.readouterr().err


PREDICT = "predict data.csv --target y --at data.csv --kernel matern --radius 50 --noise 1"


@pytest.mark.parametrize(
    "command",
    [
        f"{PREDICT} --output earlier.csv",
        f"{PREDICT} --plot earlier.png",
        "samples --activation relu --dim 3 --error 0.1 --plot earlier.png",
    ],
)
def test_a_full_disk_leaves_an_earlier_file_and_is_named(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("x,y\n" + "".join(f"{i / 7},{i % 3}\n" for i in range(40)))
    earlier = Path(command.split()[-1])
    earlier.write_text("earlier")
    importlib.import_module("matplotlib.font_manager")  # it may have a cache to write
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        status = main(command.split())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 2 and f"cannot write {earlier}: File too large" in capsys.readouterr().err
    assert earlier.read_text() == "earlier" and len(list(Path().iterdir())) == 2
