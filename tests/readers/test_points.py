import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfdual.readers.points import read_points
from rfdual.readers.table import TooManyRowsError

DATA = Path(__file__).parents[1] / "data"
POINTS = np.array([[0.6, 0.8, 0.0], [-0.48, 0.6, 0.64], [0.36, -0.48, 0.8], [0.0, 0.28, -0.96]])
ROWS = [",".join(map(str, row)) for row in POINTS.tolist()]
BODY = "\n".join(ROWS) + "\n"
PLAIN = "x,y,z\n" + BODY
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


def each_row(pattern, header=None):
    rows = [pattern.format(row=row, i=i, odd=i % 2) for i, row in enumerate(ROWS)]
    return "\n".join([header, *rows] if header else rows) + "\n"


def savetxt(values, **options):
    text = io.StringIO()
    np.savetxt(text, values, **options)
    return text.getvalue()


@pytest.fixture
def save(tmp_path):
    def write(content, name="points.csv"):
        path = tmp_path / name
        if isinstance(content, np.ndarray):
            path = path.with_suffix(".npy")
            np.save(path, content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


FORMS = {
    "header": PLAIN,
    "no header": BODY,
    "no final newline": BODY.strip(),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + PLAIN,
    "byte-order mark, no header": "\ufeff" + BODY,
    "UTF-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "UTF-32": PLAIN.encode("utf-32"),
    "Windows-1252": ("é,è,ü\n" + BODY).encode("cp1252"),
    "title": "My design\n" + PLAIN,
    "title with numbers": "Run 3, seed 7\npoints,4\n\n" + PLAIN,
    "title padded by a spreadsheet": "My design,,\n,,\n" + PLAIN,
    "title, no header": "Design of 2024, second try\n" + BODY,
    "footnote": PLAIN + "\nSource: our lab\n",
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas, no header": GERMAN.split("\n", 1)[1],
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and blanks": GERMAN.replace(";", " "),
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "sep line": "sep=;\n" + GERMAN,
    "everything at once": ("\ufeffPunkte, Lauf 2\n\n" + GERMAN + ";;\n").replace("\n", "\r\n"),
    "blank rows": "\n\n" + PLAIN.replace("\n", "\n\n,,\n \n"),
    "padding": PLAIN.replace(",", " ,  "),
    "margins": each_row(",{row},,", ",x,y,z,,"),
    "trailing delimiter": each_row("{row},"),
    "typographic minus": PLAIN.replace("-", "−"),
    "Markdown fence": f"```csv\n{PLAIN}```\n",
    "savetxt": savetxt(POINTS, header="x y z", footer="done 1 2"),
    "savetxt with commas": savetxt(POINTS, header="x,y,z", delimiter=","),
    "Fortran": savetxt(POINTS, fmt="%16.8E").replace("E", "D"),
    "pandas": pd.DataFrame(POINTS).to_csv(),
    "pandas without index": pd.DataFrame(POINTS).to_csv(index=False),
    "pandas, read and saved again": each_row("{i},{i},{row}", ",Unnamed: 0,x,y,z"),
    "R write.table": each_row('"{i}",{row}', '"V1","V2","V3"'),
    "id and label": each_row("{i},{row},{odd}", "ID,x,y,z,label"),
    "text with delimiters": each_row('"a; b, 1 2\nc",{row}', "text,x,y,z"),
    "text, no header": each_row("word{i},{row}"),
    "labels like numbers": each_row("1_{i},{row}"),
    "labels like comments": each_row("#{i},{row}"),
    "notes on some rows": PLAIN.replace("z", "z,remark").replace("0.64", "0.64,check"),
    "repeated header": PLAIN.replace(ROWS[2], "x,y,z\n" + ROWS[2]),
    "npy": POINTS,
    "npy, single precision": POINTS.astype(np.float32),
    "npy, Fortran order, big-endian": np.asfortranarray(POINTS.astype(">f8")),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("normalize", [False, True])
def test_every_form_gives_the_same_points(save, form, normalize):
    read = read_points(save(FORMS[form]), normalize=normalize)
    np.testing.assert_allclose(read.points, POINTS, atol=1e-7)


REFUSED = {
    "empty file": ("", "no points"),
    "header only": ("x,y,z\n", "no points"),
    "one column": ("1\n-1\n", "at least 2 coordinates"),
    "empty cell": (PLAIN.replace("0.36", ""), r"row 4 \(point 3\), column 1 \('x'\) is empty"),
    "empty last cell": (BODY.replace("0.64", ""), "row 2, column 3 is empty"),
    "empty cell between tabs": (BODY.replace("-0.48,0.6,", "-0.48,,").replace(",", "\t"), "row 2"),
    "empty column": (each_row("{row},", "x,y,z,w"), r"column 4 \('w'\) is empty"),
    "NaN": (PLAIN.replace("0.64", "NaN"), "row 3 .*'NaN'"),
    "NaN after blank rows": ("\n\n" + BODY.replace("0.64", "nan"), "row 4 "),
    "first row of NaN": ("NaN,NaN,NaN\n" + BODY, "row 1, column 1"),
    "first row damaged": ("0.6,O.8,0\n" + BODY, "row 1, column 2 holds 'O.8'"),
    "first row short": ("0.6,0.8\n" + BODY, "row 1 has 2"),
    "first row damaged under a header": ("x,y,z\n0.6,?,0\n" + BODY, "row 2 "),
    "spreadsheet error": (BODY + "#N/A,0.6,0.8\n", "row 5, column 1"),
    "overflow": (BODY + "1e999,0,0\n", "row 5, column 1"),
    "zero row": (BODY + "0,0,0\n", "row 5 is zero"),
    "short row": (PLAIN + "0.6\n", "row 6 has 1"),
    "long row": (BODY + "0.6,0.8,0,1\n", "row 5 has 4"),
    "unquoted decimal commas": (PLAIN.replace(".", ","), "row 2 has 6"),
    "mixed decimal marks": (GERMAN.replace("0,64", "0.64"), "decimal mark seems"),
    "thousands or decimals": ("1,234;2\n5;7,125\n", "decimals or thousands"),
    "row of totals": (each_row("p{i},{row}") + "Total,0.48,1.2,0.48\n", "row 5 .*not data"),
    "header or point": ("0,1\n0.6,0.8\n", "could be a point"),
    "index": (each_row("{i},{row}"), "column 1 may be an id.*--columns 2-4"),
    "label": (each_row("{row},{odd}"), "column 4 may be an id.*--columns 1-3"),
    "label amid long rows": ("1.5,1,2.5\n2.5,0,0.1\n0.3,1,7.5\n", "column 2 may be an id"),
    "index of whole rows": ("1,7,3\n2,5,9\n3,0,4\n", "counts the rows"),
    "response": (each_row("{row},0.{i}5", "a,b,c,response"), "length 1 without it"),
    "response of long rows": ("x1,x2,y\n1.5,2.5,0.1\n", "unlike 'x1'"),
    "UTF-16 without a mark": (PLAIN.encode("utf-16-le"), "--encoding utf-16-le"),
    "old workbook": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16), "as CSV, .xlsx or .npy"),
    "gzip": (gzip.compress(PLAIN.encode(), mtime=0), "not a text file"),
    "header too long": (each_row("p{i},{row}", "Site,name,x,y,z"), "header has 5 names"),
    "binary": (bytes(range(8)) * 20, "not a text file"),
    "npy with NaN": (np.array([[1, 0], [np.nan, 1]]), "row 2, column 1"),
    "npy with an index": (np.column_stack([np.arange(4), POINTS]), "column 1 may be an id"),
    "npy vector": (np.ones(3), r"shape \(3,\)"),
    "npy without rows": (np.ones((0, 3)), "no points"),
    "npy of complex numbers": (POINTS * 1j, "complex"),
    "npy of objects": (POINTS.astype(object), "plain numbers"),
}


@pytest.mark.parametrize("case", REFUSED)
@pytest.mark.parametrize("normalize", [False, True])
def test_refusals_name_the_file_and_the_cause(save, case, normalize):
    content, cause = REFUSED[case]
    with pytest.raises(ValueError, match=r"points\.(csv|npy): .*" + cause):
        read_points(save(content), normalize=normalize)


def test_missing_and_truncated_files_are_named(save, tmp_path):
    cut = save(save(POINTS).read_bytes()[:-8], "cut.npy")
    for path in (cut, save(b"", "empty.npy"), tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ValueError, match=path.name):
            read_points(path)


def test_whatever_is_left_out_is_noted(save):
    notes = read_points(save("Title\n" + each_row("{i},{row},cat", "id,x,y,z,kind"))).notes
    assert [note.split(":")[0] for note in notes] == [
        "skipped row 1 as a title",
        "left out column 1 ('id')",
        "left out column 5 ('kind')",
    ]
    assert read_points(save(PLAIN)).notes == []


@pytest.mark.parametrize("choice", ["x,y,z", "2-4", "2,3,4", "x-z", "x:z", " x, 3 - 4"])
def test_columns_are_chosen_by_heading_or_number(save, choice):
    path = save(each_row("{i},{row},0.{i}", "n,x,y,z,w"))
    np.testing.assert_allclose(read_points(path, choice).points, POINTS)


@pytest.mark.parametrize("choice", ["x,q", "0-2", "2-9", "3-1", "", "x,x,y", "x"])
def test_a_bad_choice_of_columns_is_refused(save, choice):
    with pytest.raises(ValueError, match=r"exactly one column|twice|at least 2"):
        read_points(save(PLAIN), choice)


def test_a_doubtful_column_can_be_kept(save):
    read = read_points(save(each_row("{i},{row}")), "1-4", normalize=True)
    np.testing.assert_allclose(read.points[1], np.array([1, *POINTS[1]]) / np.sqrt(2))


@pytest.mark.parametrize("scale", [1e-200, 0.999, 1.0001, 7.0, 1e200])
def test_rows_off_the_sphere_need_normalize(save, scale):
    path = save(savetxt(scale * POINTS, delimiter=","))
    with pytest.raises(ValueError, match=r"row 1 has length .*--normalize"):
        read_points(path)
    np.testing.assert_allclose(read_points(path, normalize=True).points, POINTS)


@pytest.mark.parametrize(
    "text", ['"3,000.0",4000.0', "3.000,0;4000,0", "3\u00a0000;4 000", "3'000,4'000", "３,４"]
)
def test_clear_spellings_of_large_numbers(save, text):
    np.testing.assert_allclose(read_points(save(text), normalize=True).points, [[0.6, 0.8]])


def test_axes_are_points_not_a_header_or_labels(save):
    for dim in (2, 3):
        axes = np.eye(dim)[::-1]
        path = save(savetxt(axes, fmt="%d", delimiter=","))
        np.testing.assert_array_equal(read_points(path).points, axes)


@settings(deadline=None)
@given(
    seed=st.integers(0, 999),
    n=st.integers(1, 130),
    dim=st.sampled_from([2, 3, 10, 300]),
    form=st.sampled_from(["%.3f", "%.4g", "%.6f", "%g", "%.3e", "%.18e"]),
    delimiter=st.sampled_from(",;\t "),
)
def test_rounded_unit_vectors_come_back(tmp_path_factory, seed, n, dim, form, delimiter):
    points = np.random.default_rng(seed).normal(size=(n, dim))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    path = tmp_path_factory.mktemp("rounded") / "points.csv"
    np.savetxt(path, points, fmt=form, delimiter=delimiter)
    read = read_points(path).points
    np.testing.assert_allclose(read, points, atol=1e-3)
    np.testing.assert_allclose(np.linalg.norm(read, axis=1), 1, rtol=1e-14)


def test_queries_take_the_columns_of_the_points(save):
    points = read_points(save(PLAIN))
    reordered = pd.DataFrame(POINTS, columns=list("xyz")).assign(w=0.5)[list("wzxy")]
    queries = read_points(save(reordered.to_csv(index=False), "q.csv"), like=points)
    np.testing.assert_allclose(queries.points, POINTS)

    indexed = save(each_row("{i},{row}"))
    np.testing.assert_allclose(
        read_points(indexed, like=read_points(indexed, "2-4")).points, POINTS
    )
    with pytest.raises(ValueError, match="2 coordinates, but those of the first file have 3"):
        read_points(save("0.6,0.8\n", "q.csv"), like=points)


@pytest.mark.parametrize("copies", [2, 500])
def test_too_many_rows_are_counted(save, copies):
    for content in ("Title\nx,y,z\n" + BODY * copies + "\n", np.tile(POINTS, (copies, 1))):
        with pytest.raises(TooManyRowsError) as refusal:
            read_points(save(content), max_rows=7)
        assert refusal.value.rows == 4 * copies
        assert len(read_points(save(content), max_rows=4 * copies).points) == 4 * copies


def test_the_awkward_samples():
    words = read_points(DATA / "words_with_quotes.txt", on_sphere=False)
    assert words.rows == list(range(1, 9)) and words.points[5].tolist() == [0.52, 0.36, -0.18]
    counted = read_points(DATA / "counted.vec", normalize=True)
    assert counted.points.shape == (3, 3) and "word2vec" in counted.notes[0]
    marked = read_points(DATA / "marked_header.txt", "X,Y,Z")
    assert marked.columns == [1, 2, 3] and marked.points[0] == pytest.approx([0.6, 0.8, 0])
    with pytest.raises(ValueError, match=r"latitude.*transpose.*not meant for the sphere"):
        read_points(DATA / "angles.csv")


WORDS = ['"', '"we', 'boats"', '""', '"a"', "it's", "#", "##", "#tag", "//", "%", "-", "none", "é"]


@given(
    words=st.lists(st.sampled_from([*WORDS, "1990"]), max_size=12),
    delimiter=st.sampled_from(" \t,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    start=st.sampled_from([0, 120]),
)
def test_no_word_costs_a_row(tmp_path_factory, words, delimiter, encoding, start):
    words = ["the"] * start + [word for word in words if word != "1990"] + ["of", "and"] + words
    values = np.random.default_rng(len(words)).normal(size=(len(words), 3)).round(3)
    rows = [delimiter.join([word, *map(str, row)]) for word, row in zip(words, values, strict=True)]
    path = tmp_path_factory.mktemp("words") / "words.txt"
    path.write_bytes("\n".join(rows).encode(encoding))
    np.testing.assert_array_equal(read_points(path, "2-4", on_sphere=False).points, values)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (PLAIN + "# 1,0,0\n// done\n", "skipped rows 6-7 as a comment"),
        (FORMS["repeated header"], "skipped row 4 as a repeated header"),
        (FORMS["footnote"], "skipped row 7 as a footnote"),
        (FORMS["text with delimiters"], "read rows 2-3 as one"),
        ("# my points of run five\n" + BODY.replace(",", " "), "skipped row 1 as a comment"),
        ("9 3\n" + each_row("w{i},{row}").replace(",", " "), "9 rows stated, 4 found"),
    ],
)
def test_every_line_that_is_no_point_is_noted(save, content, note):
    read = read_points(save(content))
    assert len(read.points) == 4 and any(note in given for given in read.notes)


def test_labelled_points_off_the_sphere(save):
    table = "id,time,Weight,größe\n7,0,0,1.5\n3,2,61,2.5\n9,1,70,-1\n"
    for encoding in ("utf-8", "cp1252", "utf-16"):
        read = read_points(save(table.encode(encoding)), on_sphere=False, target="Größe")
        assert read.points.tolist() == [[0, 0], [2, 61], [1, 70]]
        assert read.labels.tolist() == [1.5, 2.5, -1]
    queries = read_points(save("weight,TIME\n5,6\n", "q.csv"), like=read, on_sphere=False)
    assert queries.points.tolist() == [[6, 5]]
    for header in ("time,mass", "a,b"):
        with pytest.raises(ValueError, match="exactly one column headed"):
            read_points(save(header + "\n5,6\n", "q.csv"), like=read, on_sphere=False)
    single = read_points(save("t\n1\n2\n3\n"), on_sphere=False)
    assert single.points.tolist() == [[1], [2], [3]] and single.headings == ["t"]


def test_a_doubtful_column_off_the_sphere_is_refused_or_noted(save):
    with pytest.raises(ValueError, match=r"counts the rows.*--columns 2-4"):
        read_points(save(each_row("{i},{row}")), on_sphere=False)
    for content in (each_row("{row},{odd}"), each_row("{row},0.{i}5", "x1,x2,x3,y")):
        assert "column 4" in read_points(save(content), on_sphere=False).notes[0]
