"""What each kind of column means, in a DataFrame as in a file."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.tables import TableWarning, as_objects, read_table, to_csv_bytes

nan = np.nan
MESSY = pd.DataFrame(
    {
        "Patient ID": [104, 101, 103, 102, 106, 105],
        "name": ["Ann", "Bo", "Ann", None, "Ann (2)", "Cy"],
        "kg": [1.5, nan, 3, 4, 5, 6],
        "tame": ["Yes", "no", "YES", None, "n", "y"],
        "colour": ["red", "Red", "blue", "none", None, "red"],
        "sex": list("mfmfmf"),
        "planet": "Earth",
        "seen": pd.date_range("2024-01-01", periods=6),
        "remark": ["one", "two", "three", "four", "five", "six"],
        "blank": nan,
    }
)


def test_every_column_has_a_meaning_and_is_accounted_for():
    table = read_table(MESSY)
    expected = pd.DataFrame(
        {
            "kg": [1.5, nan, 3, 4, 5, 6],
            "tame": [1, 0, 1, nan, 0, 1],
            "colour=blue": [0, 0, 1, 0, nan, 0],
            "colour=none": [0, 0, 0, 1, nan, 0],
            "colour=red": [1, 1, 0, 0, nan, 1],
            "sex=m": [1.0, 0, 1, 0, 1, 0],
        },
        index=["Ann", "Bo", "Ann (3)", "row 4", "Ann (2)", "Cy"],
    )
    pd.testing.assert_frame_equal(table.objects, expected)
    assert all(repr(heading) in " ".join(table.notes) for heading in MESSY)
    assert table.label_choices == ("tame", "colour", "sex")


def test_a_frame_and_its_files_agree(read, workbook):
    table = read_table(MESSY)
    rows = [list(MESSY), *MESSY.astype(object).where(MESSY.notna(), None).to_numpy().tolist()]
    for other in read(MESSY.to_csv(index=False)), read(workbook(Sheet=rows), "messy.xlsx"):
        pd.testing.assert_frame_equal(other.objects, table.objects)
        assert other.notes == table.notes


def test_as_objects_tells_once_and_then_leaves_the_frame_alone():
    before = MESSY.copy()
    with pytest.warns(TableWarning, match="Left out 'planet': the same for every object"):
        objects = as_objects(MESSY)
    assert as_objects(objects) is objects
    pd.testing.assert_frame_equal(MESSY, before)


def test_constant_columns_can_be_kept():
    frame = pd.DataFrame({"x": [1.0, 1.0], "y": [0.0, 1.0]}, index=["a", "b"])
    assert as_objects(frame, keep_constant=True) is frame
    with pytest.warns(TableWarning):
        assert list(as_objects(frame)) == ["y"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([1, 2, 3], [1, 2, 3]),
        ([True, False, True], [1, 0, 1]),
        (pd.array([True, None, False]), [1, nan, 0]),
        (pd.array([1, None, 3]), [1, nan, 3]),
        (["1", "n/a", 3.5], [1, nan, 3.5]),
        (["1", "-", "0"], [1, nan, 0]),
        (["x", None, "X"], [1, 0, 1]),
        (["7%", "12.5 %", "100%"], [0.07, 0.125, 1]),
        (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4]),
        (["1,5 kg", "2 kg", "1.000 kg"], [1.5, 2, 1000]),
        (["1'000", "1e3", "12,34,567"], [1000, 1000, 1234567]),
        (pd.Categorical([3, 7, 3]), [0, 1, 0]),
    ],
)
def test_cells_as_numbers(cells, values):
    objects = read_table(pd.DataFrame({"x": cells}, index=list("abc"))).objects
    np.testing.assert_array_equal(objects.to_numpy(), np.c_[values])


@pytest.mark.parametrize(
    ("content", "names", "features"),
    [
        ("x,y\n1,2\n2,1\n", ["row 1", "row 2"], ["x", "y"]),
        ("x,animal\n1,dog\n2,cat\n", ["dog", "cat"], ["x"]),
        ("id,x\n007,1\n010,2\n", ["007", "010"], ["x"]),
        ("x,subject\n1,12\n2,5\n", ["12", "5"], ["x"]),
        ("NO,acid,valid\n1.5,1,2\n2.5,2,1\n", ["row 1", "row 2"], ["NO", "acid", "valid"]),
        ("pet,x\ndog,1\ndog,2\ncat,3\n", ["dog", "dog (2)", "cat"], ["x"]),
        ("x,pet\n1,dog\n2,dog\n3,cat\n", ["row 1", "row 2", "row 3"], ["x", "pet=dog"]),
        ("name,x,x\n1984,1,2\nEmma,2,1\n", ["1984", "Emma"], ["x", "x (2)"]),
        ("day,x\n2024-01-01,1\n2024-01-02,2\n", ["2024-01-01", "2024-01-02"], ["x"]),
    ],
)
def test_names(read, content, names, features):
    objects = read(content).objects
    assert (list(objects.index), list(objects)) == (names, features)


def test_a_frames_own_labels_become_text():
    frame = pd.DataFrame(np.eye(3), index=[5, 7, 9])
    assert (list(as_objects(frame).index), list(as_objects(frame))) == (list("579"), list("012"))
    frame.index = pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)])
    assert list(as_objects(frame).index) == ["a 1", "a 2", "b 1"]


def test_a_label_is_held_back():
    table = read_table(MESSY, label="colour", names="remark", ignore="kg")
    assert list(table.objects) == ["tame", "sex=m"]
    assert table.labels.dropna().to_dict() == {
        "one": "red",
        "two": "red",
        "three": "blue",
        "four": "none",
        "six": "red",
    }
    with pytest.raises(ValueError, match="Did you mean 'colour'"):
        read_table(MESSY, label="color")


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (np.eye(2), "must be a pandas DataFrame"),
        (pd.DataFrame(), "empty"),
        (pd.DataFrame({"x": [1, np.inf]}, index=["a", "b"]), "Row 'b', column 'x' is infinite"),
        (pd.DataFrame({"x": [1, 2, "lots"]}), "Row 2, column 'x' holds 'lots'"),
        (pd.DataFrame({"x": [[1], [2]]}), "holds lists"),
        (pd.DataFrame(np.broadcast_to(0.0, (20_001, 1000)), copy=False), "limit"),
    ],
)
def test_bad_frames(frame, message):
    with pytest.raises(ValueError, match=message):
        as_objects(frame)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(rows=st.permutations(range(6)), columns=st.permutations(list(MESSY)))
def test_the_order_of_rows_and_columns_changes_nothing(rows, columns):
    frame = MESSY.assign(name=list("uvwxyz"))
    shuffled = read_table(frame.iloc[rows][columns]).objects
    pd.testing.assert_frame_equal(shuffled, read_table(frame).objects, check_like=True)


def test_names_stay_text_in_a_download():
    names = ["=1+1", "+x", "-x", "@x", "\t=x", "a;=b", "Zoë"]
    frame = pd.DataFrame({"=sum": -1.5, "label": names}, index=names)
    data = to_csv_bytes(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert header == ["name", "'=sum", "label"]
    inert = [f"'{name}" for name in names[:5]] + names[5:]
    assert rows == [[name, "-1.5", name] for name in inert]
    assert b'"a;=b"' in data
