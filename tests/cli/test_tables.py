"""Tables as people save them, through the options and the account that all commands share."""

import argparse
import os
from pathlib import Path

import numpy as np
import pytest

from rfdual.cli.point_options import read_file, show_files
from rfdual.cli.table_options import add_table_arguments

NOAA = "# elapsed mean\n# time level at\n2019 3 0.25 4.1\n2019 6 0.5 4.35\n2020 3 1.25 4.2\n"
SPECTRA = "410,520,630\n0.12,0.55,0.31\n0.18,0.49,0.37\n0.25,0.41,0.44\n"
VIALS = "vial,dose,y\nV1,1.0,10.2\nV2,2.0,19.8\nV3,3.0,30.5\nV4,4.0,39.9\n"
SPEEDS = "rpm;y\n800;12\n950;15\n1.200;19\n"
GAPS = "dose,y\n0.5,1.1\n1.5,NA\n2.5,3.0\n"
SWEEP = "rownames,heat,y\n" + "".join(f"{i},{10 * i + 10},{i * i}.5\n" for i in range(1, 11))
RUSSIAN = "Доза;Выход\n0,5;1,1\n1,5;2,2\n".encode("cp1251")
PAIR = "a,b,y\n1,1.5,1\n3,2.25,2\n2,0.5,4\n"


def labelled(text, *labels):
    return "".join(f"{a},{b}\n" for a, b in zip(labels, text.splitlines(), strict=True))


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(content, options="", queries=None, name="data.csv"):
        parser = argparse.ArgumentParser()
        for argument in ("data", "--at", "--target"):
            parser.add_argument(argument)
        parser.set_defaults(command="predict", json=False)
        add_table_arguments(parser, "at")
        for path, text in ((name, content), ("at.csv", queries)):
            if text is not None:
                Path(path).write_bytes(text.encode() if isinstance(text, str) else text)
        at = ["--at", "at.csv"] if queries else []
        args = parser.parse_args([name, *at, *options.split()])
        files = {"data": read_file(args, "data", on_sphere=False, target=args.target)}
        if args.at:
            files["at"] = read_file(args, "at", on_sphere=False, like=files["data"])
        return files, show_files(args, files)

    return call


# The file, the options, and what is right: the inputs' names, the last point, the count, a note.
READ = {
    "comment that fits no columns": (NOAA, "--columns 3", ["column 3"], [1.25], 3, "rows 1-2"),
    "comment with commas": ("# id, a, b\n4 1.5 7\n2 2.5 9\n", "", ["a", "b"], [2.5, 9], 2, "'id'"),
    "# above row numbers": (
        "# a b\n1 .5 7\n2 .6 9\n3 .2 1\n",
        "",
        ["a", "b"],
        [0.2, 1],
        3,
        "index",
    ),
    "wavelengths": (labelled(SPECTRA, "sample", *"ABC"), "--columns 410", ["410"], [0.25], 3, ""),
    "wavelengths and a target": (
        labelled(SPECTRA, "sugar", 10.5, 11.2, 12.8),
        "--target 1",
        ["410", "520", "630"],
        [0.25, 0.41, 0.44],
        3,
        "",
    ),
    "wavelengths alone": (SPECTRA, "--header 1 --columns 520", ["520"], [0.41], 3, ""),
    "an outlier first": (SPECTRA, "--header none --columns 1", ["column 1"], [0.25], 4, ""),
    "0, 1, 2 under a header": ("a,b,c\n0,1,2\n.5,.6,.7\n", "--columns a", ["a"], [0.5], 2, ""),
    "means left out": (VIALS + "Mean,2.5,25.1\n", "--rows 2-5 --target y", ["dose"], [4], 4, ""),
    "unlabelled sums": ("x,y\n1,2.5\n2,4.5\n4,7\n7,14\n", "--target y", ["x"], [7], 4, "row 5 may"),
    "subtotal": (VIALS.replace("V3", "Total"), "--target y", ["dose"], [4], 4, "row 4 may"),
    "dots between thousands": (SPEEDS, "--decimal , --target y", ["rpm"], [1200], 3, ""),
    "dots before decimals": (SPEEDS, "--decimal . --target y", ["rpm"], [1.2], 3, ""),
    "dots that another cell explains": (SPEEDS + "0.5;1\n", "--target y", ["rpm"], [0.5], 4, ""),
    "millions": ('a\n"1,200"\n"1,200,300"\n', "--decimal .", ["a"], [1200300], 2, ""),
    "one column of decimal commas": ("dose\n0,5\n1,25\n", "--decimal ,", ["dose"], [1.25], 2, ""),
    "SampleID": ("SampleID,a\n1007,0.5\n1002,1.5\n", "", ["a"], [1.5], 2, "'SampleID'"),
    "index with fractions": (
        "heat index,NO\n1.4,2.5\n",
        "",
        ["heat index", "NO"],
        [1.4, 2.5],
        1,
        "",
    ),
    "second output": ("x,y1,y2\n.5,1,2\n.7,3,4\n", "--target y1", ["x", "y2"], [0.7, 4], 2, "'y2'"),
    "sweep": (SWEEP, "--target y", ["heat"], [110], 10, "'rownames'"),
    "units": ("T,p\ndegC,bar\n20.5,1.1\n", "", ["T", "p"], [20.5, 1.1], 1, "row 2 as units"),
    "rare units": ("d,y\nell,dram\n2.5,1\n", "--target y", ["d"], [2.5], 1, "row 2 as units"),
    "NIST": ("Springs\n\nData:  f  s\n  1.2E0  0.5E0\n", "", ["f", "s"], [1.2, 0.5], 1, "title"),
    "rule": ("a  b\n------\n2001 0.4\n", "", ["a", "b"], [2001, 0.4], 1, "row 2"),
    "rules": ("a  b\n--- ---\n2001 0.4\n", "", ["a", "b"], [2001, 0.4], 1, "row 2"),
    "GSLIB": ("Pit one\n2\neast\nnorth\n10.5 4.5\n", "", ["east", "north"], [10.5, 4.5], 1, "1-3"),
    "long preamble": (
        "gain 1 2 3\n" * 150 + "a;b\n1,5;2\n",
        "--header 151",
        ["a", "b"],
        [1.5, 2],
        1,
        "",
    ),
    "second table": (PAIR + "u,v\n0.5,7\n0.6,8\n", "--rows 6-", ["u", "v"], [0.6, 8], 2, ""),
    "some rows": (VIALS, "--rows 2,4-4 --target y", ["dose"], [3], 2, ""),
    "colons": ("a:b\n1.5:2\n", "--delimiter :", ["a", "b"], [1.5, 2], 1, ""),
    "gaps": (GAPS, "--skip-incomplete --target y", ["dose"], [2.5], 2, "row 3 as incomplete"),
    "gaps out of use": (GAPS, "--skip-incomplete --columns dose", ["dose"], [2.5], 3, ""),
    "short row": (
        "a b\n.5 1\n.7 2\n9\n",
        "--skip-incomplete --columns a",
        ["a"],
        [0.7],
        2,
        "row 4",
    ),
    "fill values": (
        GAPS + "3.5,-99.990\n4.5,n.d.\n",
        "--missing -99.99 --missing n.d. --skip-incomplete --target y",
        ["dose"],
        [2.5],
        2,
        "rows 3,5-6",
    ),
    "code page": (RUSSIAN, "--encoding cp1251 --target Выход", ["Доза"], [1.5], 2, ""),
    "Shift JIS": (
        "温度\n20.5\n".encode("shift_jis"),
        "--encoding shift_jis",
        ["温度"],
        [20.5],
        1,
        "",
    ),
    "R's row names below a comment": (
        '#a,b\n"1",7,1\n"2",5,2\n',
        "",
        ["a", "b"],
        [5, 2],
        2,
        "index",
    ),
    "two counted rows": ("# a b\n1 0 1\n2 0 -1\n", "", ["a", "b"], [0, -1], 2, "index"),
    "## heads a counter": ("##;a\n1;0.5\n2;0.7\n3;0.2\n", "", ["a"], [0.2], 3, "'#'"),
    "pandas' Series": (",temp\n0,1.5\n1,2.5\n2,0.5\n", "", ["temp"], [0.5], 3, "index"),
    "headings like units": ("id,m,s\nmm,mm,mm\n1,.5,7\n", "", ["m", "s"], [0.5, 7], 1, "row 2 as"),
    "a sentence in a long comment": (
        "# Tides\n# These data are free\n" + NOAA,
        "--columns 3",
        ["column 3"],
        [1.25],
        3,
        "rows 1-4 as a comment",
    ),
    "names above a long comment": (
        "# Tides\n# t y\n# checked\n# twice\n.5 1\n",
        "--target y",
        ["t"],
        [0.5],
        1,
        "rows 3-4",
    ),
    "names that open a comment": (
        "# id t\n# checked\n# twice\n7 .5\n",
        "",
        ["t"],
        [0.5],
        1,
        "'id'",
    ),
    "years": ("# year y\n1959 3.5\n1960 4\n1961 2\n", "", ["year", "y"], [1961, 2], 3, ""),
    "title with blank lines": ("A\n\nB\n\na,b\n1.5,2\n", "", ["a", "b"], [1.5, 2], 1, "1-3 as a"),
    "decimal commas alone": ("10,8\n5,1\n", "--decimal ,", ["column 1"], [5.1], 2, ""),
    "whole pairs": ("10,8\n5,1\n", "--delimiter ,", ["column 1", "column 2"], [5, 1], 2, ""),
    "whole pairs with a target": ("10,8\n5,1\n", "--target 2", ["column 1"], [5], 2, ""),
    "axes": ("1,0\n0,1\n-1,0\n", "", ["column 1", "column 2"], [-1, 0], 3, ""),
    "R's row names": ("a\tb\n7\t1\t2\n3\t4\t5\n", "", ["a", "b"], [4, 5], 2, "index"),
}


@pytest.mark.parametrize("case", READ)
def test_what_is_read(read, case):
    content, options, names, last, count, note = READ[case]
    files, shown = read(content, options)
    assert shown["read"]["data"]["inputs"] == names
    assert files["data"].points[-1].tolist() == last and len(files["data"].points) == count
    assert note in " ".join(shown["notes"])


REFUSED = {
    "names of a comment that does not fit": (NOAA, "--columns time", "no header .*--header"),
    "the same after %": (NOAA.replace("#", "%"), "--columns time", "no header"),
    "wavelengths alone": (SPECTRA, "", "--header 1 or --header none"),
    "mean and deviation": (VIALS + "Mean,2.5,25.1\nSD,1.29,12.88\n", "", "row 6 .*--rows 2-5"),
    "in German": (VIALS + "s,1.29,12.88\nMittelwert,2.5,25.1\n", "", "row 6 .*--rows 2-5"),
    "below open-ended rows": (VIALS + "Summe,10,100.4\n", "--rows 2-", "--rows 2-5"),
    "dots among semicolons": (SPEEDS, "", "row 4 .*--decimal , for thousands"),
    "dots beside whole numbers": (SPEEDS.replace(";", "\t"), "", "--decimal"),
    "the other mark": ("a;b\n0.5;1\n", "--decimal ,", "row 2 .*decimal mark seems"),
    "cut decimals": ("a,b,y\n10,15,1,5\n30,22,2,25\n20,5,4,75\n", "", "row 2 has 4 .*--decimal"),
    "cut decimals after a name": ("site,y\nA,1,5\nB,2,25\n", "", "row 2 has 3"),
    "extra cell": ("a,b\n1,1.5,1\n2,0.5,4\n", "", "row 2 has 3 .*--header none"),
    "one column of decimal commas": ("dose\n0,5\n1,25\n", "", "--decimal"),
    "the same without a header": (
        "# a\n1,522\n-0,135\n",
        "",
        "row 2 .*--decimal , .*--delimiter ,",
    ),
    "the same with exponents": ("1,99e-01\n-1,84e+00\n", "", "--decimal , for one"),
    "the same below a title": ("Run 3, seed 7\ndose\n24,5\n39,0\n", "", "row 2 has 1 cell"),
    "counter of two rows": ("1,42,-1.27\n2,85,0.43\n", "", "counts the rows.*--columns 2-3"),
    "superscript": ("dose,y\n10³,2.5\n200,4.5\n", "", "row 2 .*'10³'"),
    "gaps": (GAPS, "", "row 3 .*1 of 3 rows .*--skip-incomplete"),
    "fill value": (GAPS.replace("NA", "-99"), "--missing -99", "row 3 .*--skip-incomplete"),
    "a typo is no gap": (GAPS.replace("NA", "2.O"), "--skip-incomplete", "'2.O'.*--missing"),
    "no complete row": ("a,b\n1,\n,2\n", "--skip-incomplete", "2 of 2 rows"),
    "code page": (RUSSIAN, "--target Выход", "--encoding"),
    "wrong encoding": (RUSSIAN, "--encoding utf-8", "--encoding"),
    "header alone": ("u,v\n", "", "nothing below the header"),
    "rows past the end": (PAIR, "--rows 9-", "no points"),
    "blank header": ("\n" + PAIR, "--header 1", "--header is 1"),
    "option without its file": (PAIR, "--at-rows 2", "--at-rows needs --at"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_option(read, case):
    content, options, cause = REFUSED[case]
    with pytest.raises(ValueError, match=cause):
        read(content, options)


@pytest.mark.parametrize(
    "option",
    ["--header x", "--rows 0-3", "--rows 5-2", "--delimiter ab", "--decimal ;", "--encoding hex"],
)
def test_bad_options_are_refused(read, capsys, option):
    with pytest.raises(SystemExit):
        read(PAIR, option)
    assert f"argument {option.split()[0]}" in capsys.readouterr().err


def test_the_account_names_rows_columns_and_the_first_values(read, capsys):
    _, shown = read("Run one\n" + PAIR, "--target y")
    assert capsys.readouterr().err.splitlines()[:2] == [
        "Read data.csv: 3 points in rows 3-5; header in row 2; delimiter ','; utf-8",
        "  row 3: target y = 1; inputs a = 1, b = 1.5",
    ]
    assert shown["read"]["data"]["first_row"] == {"row": 3, "target": 1, "inputs": [1, 1.5]}


def test_queries_share_the_format_but_not_the_rows(read):
    files, _ = read(SPEEDS, "--target y --decimal , --rows 2-3", "rpm\n1.100\n900\n2.000\n")
    assert files["at"].points.ravel().tolist() == [1100, 900, 2000]
    files, _ = read(SPEEDS, "--target y --decimal , --at-decimal . --at-rows 2", "rpm\n1.100\n9\n")
    assert files["at"].points.tolist() == [[1.1]]
    files, _ = read(SPECTRA, "--header 1 --target 410 --at data.csv")
    assert files["at"].rows == [2, 3, 4]
    files, _ = read(SPECTRA, "--header 1 --target 410", "630,520\n0.3,0.5\n")
    assert files["at"].points.tolist() == [[0.5, 0.3]]
    with pytest.raises(ValueError, match=r"at\.csv: .*--at-header none"):
        read(PAIR, "--target y", "a,b\n1,1.5,1\n2,0.5,4\n")


def test_queries_without_a_header_say_how_they_were_matched(read):
    _, shown = read(PAIR, "--target y --columns b,a", "1,1.5\n2,0.5\n")
    assert "column 1 as 'b', column 2 as 'a'" in shown["notes"][0]


@pytest.mark.parametrize(("longitude", "notes"), [(-179.9, 1), (180.1, 0)])
def test_longitudes_across_the_seam_are_noted(read, longitude, notes):
    _, shown = read("lon,lat\n179.5,0.5\n178,1\n", queries=f"lon,lat\n{longitude},0\n")
    assert sum("longitude is taken" in note for note in shown["notes"]) == notes


def test_rows_and_fill_values_of_an_array(read):
    np.save("data.npy", np.array([[0.5], [-99.99], [1.5], [2.5]], dtype=np.float32))
    files, _ = read(None, "--rows 1-3 --missing -99.99 --skip-incomplete", name="data.npy")
    assert files["data"].rows == [1, 3] and files["data"].points.tolist() == [[0.5], [1.5]]


def test_a_pipe_is_read_once(read):
    source, sink = os.pipe()
    os.write(sink, PAIR.encode())
    os.close(sink)
    files, _ = read(None, f"--target y --at /dev/fd/{source}", name=f"/dev/fd/{source}")
    os.close(source)
    assert files["at"].points.tolist() == files["data"].points.tolist() != []
