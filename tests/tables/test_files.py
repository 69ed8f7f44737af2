"""A file as people really save it gives the numbers of a clean one, or names the cause."""

import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.tables import TableWarning, limits, load_objects, read_table
from bclwidgets.tables.files import file

CLEAN = 'name,kg,height\nZoë,1.5,1200.25\n"Rex, jr",-2.25,30\nNA,0.125,45.5\n'
ROWS = [
    ["name", "kg", "height"],
    ["Zoë", 1.5, 1200.25],
    ["Rex, jr", -2.25, 30],
    ["NA", 0.125, 45.5],
]
NAMES = [row[0] for row in ROWS[1:]]
VALUES = [row[1:] for row in ROWS[1:]]
SEMICOLONS = "name;kg;height\nZoë;1,5;1200,25\nRex, jr;-2,25;30\nNA;0,125;45,5\n"
TABS = "name\tkg\theight\r\nZoë\t1.5\t1200.25\r\nRex, jr\t-2.25\t30\r\nNA\t0.125\t45.5\r\n"

SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "semicolons and decimal points": TABS.replace("\t", ";"),
    "thousands points": SEMICOLONS.replace("1200", "1.200"),
    "thousands spaces": SEMICOLONS.replace("1200", "1\u00a0200"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "quoted decimal commas": 'name,kg,height\nZoë,"1,5","1200,25"\n"Rex, jr","-2,25",30\n'
    'NA,"0,125","45,5"\n',
    "tabs": TABS,
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "Windows": SEMICOLONS.encode("cp1252"),
    "UTF-16": TABS.encode("utf-16"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "spaces": 'name , kg, height\nZoë , 1.5 , 1200.25\n "Rex, jr", -2.25, 30\nNA, 0.125, 45.5\n',
    "minus sign": CLEAN.replace("-", "−"),
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "empty columns": "".join(
        f";{line.replace(';', ';;', 1)};\n" for line in SEMICOLONS.split("\n")
    ),
    "pandas": pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_csv(),
    "pandas index": CLEAN.removeprefix("name"),
    "R write.csv": '"","kg","height"\n' + CLEAN.partition("\n")[2],
    "R write.table": '"kg" "height"\n"Zoë" 1.5 1200.25\n"Rex, jr" -2.25 30\n"NA" 0.125 45.5\n',
}
TOLD = {
    "title": ("Our pets\n" + CLEAN, "Skipped the title above row 2: 'Our pets'"),
    "padded title": ("Our pets;;\n;;\n" + SEMICOLONS, "title above row 3"),
    "title with a comma": ("Pets, by weight\nDate:,2024\n" + CLEAN, "title above row 3"),
    "units": (CLEAN.replace("height\n", "height\n,kg,mm\n"), "Skipped row 2: units"),
    "total": (CLEAN + "Total,-0.625,1275.75\n", "Left out row 5, 'Total'"),
    "footnote": (CLEAN + "\nWeighed in May\n", "Left out row 6, 'Weighed in May'"),
    "no header": (CLEAN.partition("\n")[2], "row 1 is the first object"),
    "no header, semicolons": (SEMICOLONS.partition("\n")[2], "row 1 is the first object"),
}


def assert_clean(table, headings=("kg", "height")):
    assert table.objects.index.tolist() == NAMES
    assert table.objects.columns.tolist() == list(headings)
    assert table.objects.to_numpy().tolist() == VALUES


@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_file_give_the_same_numbers(read, form):
    table = read(SAME[form])
    assert_clean(table)
    assert table.changes == (("Left out 'column 1': ids.",) if form == "pandas" else ())


@pytest.mark.parametrize("form", TOLD)
def test_what_surrounds_the_table_is_left_out_and_told(read, form):
    content, note = TOLD[form]
    table = read(content)
    assert_clean(table, ("column 2", "column 3") if "no header" in form else ("kg", "height"))
    assert note in " ".join(table.changes)


@pytest.mark.parametrize(
    ("content", "features", "rows"),
    [
        ("country,2019,2020\nA,1.5,2\nB,3,4\n", ["2019", "2020"], 2),
        (",0,1\n0,1.5,2\n1,3,4\n", ["0", "1"], 2),
        ("0,1,2\n0.5,1.5,2\n1,3,4\n", ["0", "1", "2"], 2),
        ("x,y\n1,2\n3,4\n", ["x", "y"], 2),
        ("x\n1\n3\n", ["x"], 2),
        (",x\na,1\nb,3\n", ["x"], 2),
        ("Title\nname,x\na,1\nb,3\n", ["x"], 2),
        ("5\n1\n3\n", ["column 1"], 3),
        ("dog,1,2,3\ncat,4,5,6\n", ["column 2", "column 3", "column 4"], 2),
        ("1,7.5\n2,3\n3,4\n", ["column 2"], 3),
        ("dog,yes\ncat,no\nowl,no\n", ["column 2"], 3),
        ("dog,red\ncat,red\nowl,tan\n", ["column 2=tan"], 3),
        ("dog,NA,1\ncat,2,3\nowl,4,5\n", ["column 2", "column 3"], 3),
        ("dog,,,\ncat,2,3,1\nowl,4,5,2\n", ["column 2", "column 3", "column 4"], 2),
        ("x\n0,5\n1\n3,25\n", ["x"], 3),
        ("x,n\n1,2\n3,4\n", ["x", "n"], 2),
        (",eyes\n1,blue\n2,blue\n3,green\n", ["eyes=green"], 3),
        ("Pets, 2024\nx,y,z\n1,2,3\n4,5,6\n", ["x", "y", "z"], 2),
        ("Pets, 2024\nx,y\n1,2\n4,5\n", ["x", "y"], 2),
        ("1,m\n5,f\n4,f\n3,m\n", ["column 1", "column 2=m"], 4),
        ("No,1\nYes,2\nNo,3\n", ["column 1", "column 2"], 3),
        ("7,a,x\n7,b,x\n9,a,z\n", ["column 1", "column 2=b", "column 3=z"], 3),
        ("look,x\nPlain,1\nAverage,2\nPlain,3\nAverage,4\n", ["look=Plain", "x"], 4),
        ("x,y\nNA,NA\n1,2\n3,4\n", ["x", "y"], 3),
        ("name,x,y\na,1,2\nb,3,4\nred panda,,\n", ["x", "y"], 3),
        ("animal,x,y,z\na,,,\nb,3,,\nc,1,2,3\nd,2,3,4\n", ["x", "y", "z"], 4),
    ],
)
def test_header_or_first_object(read, content, features, rows):
    objects = read(content).objects
    assert (objects.columns.tolist(), len(objects)) == (features, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\nname,x\na,1\n\nb,heavy\nc,3\n", "Row 6, column 'x' holds 'heavy'"),
        ("name,x\na,heavy\nb,2\nc,3\n", "Row 2, column 'x' holds 'heavy'"),
        ("name,x,\na,heavy,red\nb,2,red\nc,3,tan\n", "Row 2, column 'x' holds 'heavy'"),
        ("name,x\na,1\nb,inf\n", "Row 3, column 'x' is infinite"),
        ("name,x\na,1 kg\nb,2 kg\nc,3 g\n", "Row 4, column 'x' holds '3 g'"),
        ("name;x\na;1,5\nb;2,5\nc;3.5\n", "Row 4, column 'x' holds '3.5'"),
        ('name,x\na,7\nb,"1,234"\n', "Row 3, column 'x' .* could be 1234 or 1.234"),
        ("name;x\na;7\nb;1.234\n", "Row 3, column 'x' .* could be 1.234 or 1234"),
        ("name,x,y\na,1,2\nb,1,5,2\n", "Row 3 has a cell in column 4"),
        ("name,x\na,1,5\nb,2,5\n", "Row 2 has a cell in column 3"),
        ('name,x\na,1\n"b,2\nc,3\n', "Row 3 opens a quotation mark"),
        ('name,x\na,1\n"b,2\n"c",3\nd,4\n', "Row 3 opens a quotation mark"),
        ("dog,3,oops\ncat,4,5\nowl,6,7\n", "Row 1 could be the header or an object: column 3"),
        ("", "empty"),
        ("\n ,\n", "empty"),
        ("name,x\n", "empty"),
        ("name\na\nb\n", "No column can be a feature"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not plain text"),
    ],
)
def test_errors_name_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_options_settle_what_is_ambiguous(read):
    assert read("name;x\na;7\nb;1.234\n", decimal=",").objects.loc["b", "x"] == 1234
    assert read("name;x\na;7\nb;1.234\n", decimal=".").objects.loc["b", "x"] == 1.234
    assert read("5,7\n1,2\n3,4\n", header=True).objects.columns.tolist() == ["5", "7"]


def test_empty_rows_are_counted(read):
    assert "Skipped 2 empty rows." in read("x,y\n1,2\n,\n\n3,4\n").notes


def test_a_short_row_is_told(read):
    assert "beginning with row 3" in read("name,x,y\na,1,2\nb,3\nc,4,5\n").changes[0]


def test_a_stray_word_far_down_is_found(read):
    rows = "".join(f"r{row},{row / 8}\n" for row in range(3000))
    with pytest.raises(ValueError, match="Row 3002, column 'x' holds 'oops'"):
        read(f"name,x\n{rows}last,oops\n")


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    values=st.lists(st.floats(-1e12, 1e12), min_size=6, max_size=12, unique=True),
    names=st.lists(st.text('abé,;"= ', min_size=1), min_size=4, max_size=4),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_numbers_come_back(values, names, delimiter, encoding, quoting):
    frame = pd.DataFrame(np.reshape(values[: len(values) // 3 * 3], (-1, 3)), columns=list("xyz"))
    frame.index = [f"n{name}{row}" for row, name in enumerate(names[: len(frame)])]
    decimal = "," if delimiter == ";" else "."
    text = frame.to_csv(sep=delimiter, decimal=decimal, quoting=quoting)
    objects = read_table(text.encode(encoding), filename="any.csv").objects
    np.testing.assert_allclose(objects, frame, rtol=1e-12, atol=1e-16)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*'\n\n,,,;\t" 12.-', "a", "name", "yes", "NA", "Total", "# "])))
def test_any_text_is_read_or_refused_in_our_words(pieces):
    try:
        assert read_table("".join(pieces).encode(), filename="any.csv").objects.size
    except ValueError as error:
        assert str(error).startswith(("Row ", "The ", "No column")), error


def test_workbook(read, workbook):
    assert_clean(read(workbook(Pets=ROWS), "pets.XLSX"))
    offset = [[None, "Our pets"], [], *([None, *row] for row in ROWS)]
    table = read(workbook(About=[["Read me"]], Pets=offset), "pets.xlsx")
    assert_clean(table)
    assert table.changes[0] == "Read the sheet 'Pets', not 'About'."
    assert_clean(read(workbook(First=ROWS[:3], Pets=ROWS), "pets.xlsx", sheet="Pets"))


def test_workbook_cells(read, workbook):
    rows = [["id", "kind", "tame", "x"], [7, "cat", True, "1,5"], [8, None, False, 2]]
    rows.append([9, "dog", True, 3])
    table = read(workbook(lambda sheet: sheet.merge_cells("B2:B3"), Pets=rows), "pets.xlsx")
    assert table.objects.T.to_dict("list") == {"7": [0, 1, 1.5], "8": [0, 0, 2], "9": [1, 1, 3]}
    with pytest.raises(ValueError, match="Row 6, column 'kg' holds 'lots'"):
        read(workbook(Pets=[[], *ROWS, ["Bo", "lots", 1]]), "pets.xlsx")


def test_workbooks_that_are_damaged_or_huge_are_refused(read, workbook, monkeypatch):
    good = workbook(Pets=ROWS)
    far = workbook(lambda sheet: sheet.cell(10**6, 16384, "x"), Pets=ROWS)
    with pytest.raises(ValueError, match="damaged"):
        read(good[:-100], "pets.xlsx")
    with pytest.raises(ValueError, match="reaches row 1,000,000 and column 16,384"):
        read(far, "pets.xlsx")
    padded = io.BytesIO(good)
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", " " * 3_000_000)
    monkeypatch.setattr("bclwidgets.tables.files.workbook.MAX_BYTES", 2_000_000)
    with pytest.raises(ValueError, match="Unpacked, the workbook takes 3 MB"):
        read(padded.getvalue(), "pets.xlsx")


def test_files_past_the_limits_are_refused(read, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="the limit is 20,000,000"):
        read((b"1," * 1000 + b"1\n") * 20_001)
    (tmp_path / "big.csv").write_text(CLEAN, encoding="utf-8")
    monkeypatch.setattr(file, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="Save a smaller part"):
        load_objects(tmp_path / "big.csv")
    monkeypatch.setattr(limits, "MAX_CELLS", 14)
    with pytest.raises(ValueError, match="each level of its categories"):
        load_objects(pd.DataFrame({"c": list("abcabc")}))


def test_paths(tmp_path, listener):
    path = tmp_path / "Zoë's pets.csv"
    path.write_text(CLEAN + "Total,1,1\n", encoding="utf-8")
    with pytest.warns(TableWarning, match="Left out row 5") as caught:
        assert load_objects(str(path)).index.tolist() == NAMES
    assert caught[0].filename == __file__
    for source, message in [
        (tmp_path / "none.csv", "There is no file at"),
        (tmp_path, "There is no file at"),
        (f"{listener}/pets.csv", "not fetched"),
        ("pengiuns", "Did you mean 'penguins'"),
        ([[1, 2]], "Give a path"),
    ]:
        with pytest.raises(ValueError, match=message):
            load_objects(source)


def test_other_formats_are_named(read):
    with pytest.raises(ValueError, match=r"\.xls files are not read\. Save"):
        read(b"anything", "old.xls")
