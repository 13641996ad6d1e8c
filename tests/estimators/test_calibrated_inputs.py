import pickle

import numpy as np
import pandas as pd
import pytest

from rfdual import CalibratedRegressor
from rfdual.estimators.calibrated.inputs import choose_readings, encode

pytestmark = pytest.mark.filterwarnings("error")
FEB_1 = 19754  # of 2024, in days since 1970


def read(cells, queries=None):
    ways = choose_readings(pd.DataFrame({"a": cells}))
    return encode(pd.DataFrame({"a": cells if queries is None else queries}), ways)[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["45%", "7.5 %", "-1%"], [45, 7.5, -1]),
        (["$3", "-$4.50", "$1,200"], [3, -4.5, 1200]),
        (["15 min", "2min", "1e2 min"], [15, 2, 100]),
        (["1 day", "3 days"], [1, 3]),
        (["−3 °C", "20°C"], [-3, 20]),
        (["4,5 €", "1.200,5 €"], [4.5, 1200.5]),
        (["1,200 kg", "0.5 kg"], [1200, 0.5]),
        ([" 1", "2.5", 3], [1, 2.5, 3]),
        ([True, False], [1, 0]),
        (["TRUE", "false"], [1, 0]),
        (pd.array([4, 2], dtype="Int64"), [4, 2]),
        (pd.to_timedelta([12, 48], unit="h"), [0.5, 2]),
    ],
)
def test_numbers(cells, values):
    assert read(cells) == values


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-02-13"],
        ["2024-02-01T01:00+01:00", "2024-02-13T00:00Z"],
        ["2024/2/1", "2024/2/13"],
        ["01/02/2024", "13/02/2024"],
        ["2/1/24", "2/13/24"],
        ["1.2.2024 00:00", "13.2.2024 00:00"],
        ["1 Feb 2024", "13 Feb 2024"],
        ["01-Feb-24", "13-Feb-24"],
        ["February 1, 2024", "February 13, 2024"],
        pd.to_datetime(["2024-02-01", "2024-02-13"]),
        pd.to_datetime(["2024-02-01", "2024-02-13"], utc=True).tz_convert("Asia/Tokyo"),
        pd.to_datetime(["2024-02-01", "2024-02-13"]).date,
    ],
)
def test_dates(cells):
    assert read(cells) == [FEB_1, FEB_1 + 12]


def test_queries_are_read_as_the_labelled_rows_were():
    assert read(["13/01/2024", "14/01/2024"], ["01/02/2024", "2024-02-01"]) == [FEB_1, FEB_1]
    assert read(["2024 Q1", "2024Q2"]) == [FEB_1 - 31, FEB_1 + 60]
    with pytest.raises(ValueError, match="not an unambiguous date"):
        read(["1/1/2023", "1/1/2024"], ["1/2/2024"])
    assert read(["1", "2", "3+"] * 3, [2.0, 7.0]) == [1, -1]
    for cells, query in ((["5%", "6%"], 0.05), ([1, 2], "5%"), (["2024-01-01"], "today")):
        with pytest.raises(ValueError, match=r"\(row 0\) is not a"):
            read(cells, [query])


@pytest.mark.parametrize(
    "cells",
    [
        ["a", "b", "c"],
        ["1st", "2nd", "3rd"],
        ["18-24", "25-34", "35-44"],
        ["0", "1", "2+"] * 3,
        ["1. low", "2. middle", "3. top"],
        ["April", "June", "May"],
        pd.Categorical([10, 20, 30]),
        ["AA", "Aa", "aa"],
        ["AABb", "AaBb", "aabb"],
        ["A", "A+", "A-"],
        ["x1-2", "x1.2", "x12"],
    ],
)
def test_categories(cells):
    assert read(cells)[:3] == [0, 1, 2] and read(cells, ["other"]) == [-1]


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("water", "Water"),
        ("water", "water."),
        ("m", "M"),
        ("New York", "New  York"),
        ("New York", "new-york"),
        ("Straße", "STRASSE"),
    ],
)
def test_two_spellings_of_a_category_are_refused(usual, other):
    message = rf"'{other}' in column 'a' \(row 1\) is almost the category '{usual}'"
    with pytest.raises(ValueError, match=message):
        read([usual, other, usual, "oil"])
    with pytest.raises(ValueError, match=message):
        read([usual, "oil"], ["oil", other])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], "'01/02/2024' .* day or the month"),
        (["13/02/2024", "14/02/2024", "02/15/2024"], r"\(row 2\) is not an unambiguous date"),
        (["2024-02-01", "2024-02-02", "2024-02-31"], r"\(row 2\) is not an unambiguous date"),
        (["3/21/1848", "3/22/1848", "3/-9/1848"], r"\(row 2\) is not an unambiguous date"),
        (["24-01-15", "24-01-16"], "is ambiguous"),
        (["25/11/63", "25/11/75"], "no century"),
        (["1,200 kg", "3,400 kg"], "decimals or thousands"),
        (["15 min", "20 min", "2 h"] * 5, "'2 h' .* not a number in min"),
        (["$3", "$4", "€5"], "'€5' .* not a number in"),
        (["5%", "6%", "0.07"], "'0.07' .* not a number in %"),
        (["1.5", "2.5", "3.O"], r"'3.O' in column 'a' \(row 2\)"),
        (["1", "2"] * 20 + ["l"], r"'l' in column 'a' \(row 40\)"),
        ([*map(str, range(20)), *["<LOD"] * 30], "'<LOD'"),
        (["a", None, "b"], "empty or NaN in row 1"),
        ([1, np.nan], "empty or NaN in row 1"),
        (pd.to_datetime(["2024-02-01", None]), "empty or NaN in row 1"),
        (pd.to_timedelta([1, None]), "empty or NaN in row 1"),
    ],
)
def test_doubtful_cells_are_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        read(cells)


def table(n, seed):
    rng = np.random.default_rng(seed)
    kind, day, share, wet = (rng.integers(0, top, n) for top in (4, 100, 100, 2))
    frame = pd.DataFrame(
        {
            "kind": np.array(list("abcd"))[kind],
            "date": (np.datetime64("2024-01-01") + day).astype(str),
            "share": [f"{value}%" for value in share],
            "wet": wet == 1,
        }
    )
    truth = np.array([0, 9, -4, 3])[kind] + day / 10 + share / 20 + 3 * wet
    return frame, truth + 0.3 * rng.normal(size=n)


def test_a_category_is_the_same_in_every_unicode_form():
    X = pd.DataFrame({"site": 20 * ["caf\u00e9", "bar"], "x": np.linspace(0, 1, 40)})
    model = CalibratedRegressor().fit(X, X["x"] + 5 * (X["site"] == "bar"))
    queries = pd.DataFrame({"site": ["caf\u00e9", "cafe\u0301", "ｃａｆ\u00e9"], "x": 0.5})
    intervals = model.predict_interval(queries)
    assert not intervals.extrapolated.any()
    assert intervals.estimate == pytest.approx(3 * [0.5], abs=0.05)


def test_every_kind_of_column_predicts_and_marks_what_the_data_lack():
    (frame, labels), (new, new_labels) = table(150, 0), table(300, 1)
    model = pickle.loads(pickle.dumps(CalibratedRegressor().fit(frame, labels)))
    assert np.std(model.predict(new) - new_labels) < 0.4
    assert model.held_out_report().rmse_of_linear_fit < 0.4  # so the rival has the categories too
    queries = frame.iloc[[0, 0, 0]].reset_index(drop=True)
    queries.loc[1, "kind"] = "e"
    queries.loc[2, "date"] = str(np.datetime64(frame["date"].max()) + 1)
    assert model.predict_interval(queries).extrapolated.tolist() == [False, True, True]
    renamed = [part.replace({"kind": {"a": "z"}}) for part in (frame, new)]
    other = CalibratedRegressor().fit(renamed[0], labels).predict(renamed[1])
    np.testing.assert_allclose(other, model.predict(new), atol=1e-6)


def test_fill_values_are_refused_with_their_rows_or_kept():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"depth": rng.uniform(0, 5, 40)}, index=range(2, 42))
    labels = frame["depth"] + rng.normal(size=40)
    filled = frame.copy()
    filled.loc[[9, 33], "depth"] = -999
    model = CalibratedRegressor().fit(frame, labels)
    for call, where in (
        (lambda: CalibratedRegressor().fit(filled, labels), r"'depth' \(rows 9, 33\)"),
        (lambda: CalibratedRegressor().fit(frame, filled["depth"]), r"labels \(rows 9, 33\)"),
        (lambda: CalibratedRegressor().fit(filled.to_numpy(), labels), r"0 \(indices 7, 31\)"),
        (lambda: model.predict(filled.loc[[9]]), r"'depth' \(row 9\)"),
    ):
        with pytest.raises(ValueError, match=f"-999 in .*{where}"):
            call()
    kept = CalibratedRegressor(keep_fill_values=True).fit(filled, labels)
    assert kept.X_fit_.min() == -999 and np.isfinite(kept.predict(filled)).all()
