"""The readers of written programs give R's own tables, under a contract."""

import datetime
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.base import reading, readr_write_csv, write_xlsx
from rdiscrim.files import text as text_files
from tests.problems import outcome
from tests.tolerances import LAST_BIT

pytestmark = pytest.mark.usefixtures("scratch")

IN_R = {
    "read_csv": "read.csv", "read_csv2": "read.csv2", "read_delim": "read.delim",
    "read_table": "read.table", "readr_read_csv": "readr::read_csv", "fread": "data.table::fread",
    "readr_read_csv2": "readr::read_csv2", "readr_read_tsv": "readr::read_tsv",
    "read_excel": "readxl::read_excel", "read_xlsx": "openxlsx::read.xlsx",
}  # fmt: skip
DESCRIBE = """d <- suppressWarnings(suppressMessages(CALL))
    kind <- function(x) if (is.factor(x)) paste(levels(x), collapse = "/") else if (inherits(x, c("Date", "POSIXct"))) "M" else
        if (inherits(x, "hms")) "m" else if (is.logical(x)) "b" else if (is.numeric(x)) "f" else "O"
    cells <- function(x) if (is.factor(x) || is.character(x)) ifelse(is.na(x), "<NA>", as.character(x)) else
        sprintf("%.17g", as.numeric(x) * if (inherits(x, "Date")) 86400 else 1)
    list(names = as.list(names(d)), kinds = unname(lapply(d, kind)), rows = if (!identical(rownames(d), as.character(seq_len(nrow(d))))) as.list(rownames(d)) else list(),
        cells = unname(lapply(d, function(x) as.list(cells(x)))))"""


def r_code(value):
    if isinstance(value, dict):
        return f"c({', '.join(f'{key} = {r_code(item)}' for key, item in value.items())})"
    if isinstance(value, list):
        return f"c({', '.join(map(r_code, value))})"
    return (
        "NULL"
        if value is None
        else str(value).upper()
        if isinstance(value, bool)
        else json.dumps(value)
    )


def r_call(reader, file, options):
    names = {"strings_as_factors": "stringsAsFactors", "col_classes": "colClasses"}
    dotted = not reader.startswith(("readr", "read_excel"))
    arguments = [
        f"{names.get(name, name.replace('_', '.') if dotted else name)} = {r_code(value)}"
        for name, value in options.items()
        if name != "named_rows"
    ]
    return DESCRIBE.replace("CALL", f"{IN_R[reader]}({', '.join([file, *arguments])})")


def assert_same(ours, theirs):
    assert ours.columns.tolist() == list(theirs["names"])
    assert ([] if isinstance(ours.index, pd.RangeIndex) else ours.index.tolist()) == list(
        theirs["rows"]
    )
    for (name, column), kind, cells in zip(
        ours.items(), theirs["kinds"], theirs["cells"], strict=True
    ):
        is_factor = isinstance(column.dtype, pd.CategoricalDtype)
        assert ("/".join(column.cat.categories) if is_factor else column.dtype.kind) == kind, name
        if column.dtype.kind == "O":
            assert column.astype(object).fillna("<NA>").tolist() == list(cells), name
            continue
        assert kind != "b" or column.dtype == "boolean"
        if kind in "mM":
            column = (column - pd.Timestamp(0) if kind == "M" else column).dt.total_seconds()
        expected = [float(cell.replace("NA", "nan")) for cell in cells]
        np.testing.assert_allclose(column.to_numpy(float, na_value=np.nan), expected, LAST_BIT)


def check(R, reader, text, **options):
    Path("f").write_text(text, encoding="utf-8", newline="")
    theirs, _ = outcome(R.eval, r_call(reader, json.dumps(str(Path("f").resolve())), options))
    assert_same(getattr(reading, reader)("f", **options), theirs)


FILES = [
    "a,b\n1,2\n,\n3,4\n", "\n\na,b\n1,2\n\n\n", "a,b\r\n1,x\r\n2,y", "\ufeffa,b\n1,2\n", "a,b\n",
    "1,2\n3,4\n", "a,1\nb,2\n", "a,1\n2,2\n", ",b\n1,2\n", "x,y\nb,c\n", "1,b\nx,y\n",
    "a,b,\n1,2,\n3,4,\n", " a , b c,a,,if,2\n x , T,1,2,3,4\n NA,F, NA,3,4,5\n",
    'a,b\n1," x "\n2,"p,q"\n3,"two\n\nlines"\n4,""\n5,\n6,NA\n7,"NA"\n', '" a","b"\n"1","2"\n',
    "size,类别\n2,正常\n5more,　破产\n3,正常\xa0\n", "a\nx\n\ny\n", "a,b\n1,5'11\n2,#3\n",
]  # fmt: skip
CELLS = """1. .5 +1 007 -007 00.5 1e-3 0x1A inf -Inf NaN T TRUE true False t - . $1 1% #N/A
2020-01-02 2020/01/02 2020-1-2 20200102 2020-01-02T03:04:05Z 2020-01-02_03:04:05.5+01:00
2020-01-02_03:04 12:30 1:30:05 1:30_PM 1,234 1,234.5 1_2 1.2.3 3000000000 0.1234567890123456789"""


@pytest.mark.parametrize("reader", ["read_csv", "readr_read_csv", "fread"])
class TestCommaSeparated:
    @pytest.mark.parametrize("text", FILES)
    def test_layout(self, R, reader, text):
        check(R, reader, text)

    def test_each_way_to_write_a_cell(self, R, reader):
        cells = [f'"{c}"' if "," in c else c.replace("_", " ") for c in CELLS.split()]
        header = ",".join(f"c{j}" for j in range(len(cells)))
        check(R, reader, f"{header}\n{','.join(cells)}\n{',' * (len(cells) - 1)}\n")

    def test_mixed_columns(self, R, reader):
        check(R, reader, "a,b,c,d,e\nT,TRUE,1,2020-01-02,1\nTRUE,false,T,2020-01-02 03:04:05,x\n")

    def test_a_file_of_many_blocks(self, R, reader, monkeypatch):
        monkeypatch.setattr(text_files, "_BLOCK", 16)
        check(R, reader, "a,b\n" + '1,"x\ny"\n,\n' * 20 + "z,1\n")

    def test_a_line_that_r_would_wrap_merge_or_drop_is_refused(self, reader):
        with pytest.raises(rd.RDiscrimError, match="line 8 did not have 2 elements, but 3"):
            getattr(reading, reader)(text="a,b\n" + "1,2\n" * 6 + "1,2,3\n4,5\n")

    def test_the_contract_fixes_kinds(self, reader):
        contract = {"numbers": ["n", "no"], "texts": ["id"], "logicals": ["ok"], "dates": ["day"]}
        text = "n,no,id,ok,day,other\n7,,01,T,2020-1-2,1\n2,NA,2.0,true,,x\n"
        found = getattr(reading, reader)(text=text, **contract)
        assert found.n.tolist() == [7, 2]
        assert found.no.dtype == found.n.dtype == np.float64
        assert found.id.tolist() == ["01", "2.0"]
        assert found.id.dtype == found.other.dtype == pd.Series(["a"]).dtype
        assert found.ok.tolist() == [True, True]
        assert found.day.tolist() == [pd.Timestamp("2020-01-02"), pd.NaT]

    def test_text_that_turned_to_numbers_must_sort_as_they_do(self, reader):
        read = getattr(reading, reader)
        assert read(text="g,x\n2,1\n1,1\nNA,1\n2,1", texts=["g"]).g.tolist()[:2] == ["2", "1"]
        assert read(text="g,x\n9,1\n10,1\nb,1", texts=["g"]).g.tolist() == ["9", "10", "b"]
        with pytest.raises(rd.RDiscrimError, match="line 4, column 'g': .* '10' sorts before '9'"):
            read(text="g,x\n9,1\n9,1\n10,1", texts=["g"])

    @pytest.mark.parametrize(
        ("contract", "message"),
        [
            ({"numbers": ["size"]}, "f, line 3, column 'size': '5more' is not a number"),
            ({"logicals": ["size"]}, "line 2, column 'size': '2' is not TRUE or FALSE"),
            ({"dates": ["day"]}, "line 3, column 'day': '2020-02-30' is not a date"),
            ({"texts": ["Size"]}, "f has no column 'Size'; did you mean size"),
            ({"columns": ["day", "size"]}, "goes by position and needs 'day', 'size'"),
            ({"absent": ["day"]}, "has a column 'day', which in R would hide"),
            ({"number": ["size"]}, "'number' is not supported"),
        ],
    )
    def test_a_broken_contract_is_named(self, reader, contract, message):
        Path("f").write_text("size,day\n2,2020-01-01\n5more,2020-02-30\n")
        with pytest.raises(rd.RDiscrimError, match=message):
            getattr(reading, reader)("f", **contract)


@pytest.mark.parametrize(
    ("reader", "text", "options"),
    [
        ("read_csv", 'a,b\n  \n1,2\n\n""\n3\n', {}),
        ("read_csv", 'a,b\n1, "p q" \n2,a"b,c"d\n3,"x""y"\n', {}),
        ("read_csv", 'a,b\n 1 , "p " \n  \n NA , x \n', {"strip_white": True}),
        ("read_csv", "a,b\nr,1,2\ns,3,4\n", {"named_rows": True}),
        ("read_csv", "a,b\nr,1,2\nr,3,4\n", {"row_names": None}),
        ("read_csv", "a,b\n01,x\n100000,y\n", {"row_names": 1}),
        ("read_csv", "a,b\n1,x\n2,y\n", {"row_names": "b"}),
        ("read_csv", "a,b\n" + "1,2\n" * 5 + "1,2,\n", {}),
        ("read_csv", "a,b\n-9,-9.0\n -9,NA\n", {"na_strings": "-9"}),
        ("read_csv", "a,b\n\n1,x\n\n", {"blank_lines_skip": False}),
        ("read_csv", 'title\na a,b\n1,x\n2,y\nnote "\n', {"skip": 1, "check_names": False, "header": False, "quote": ""}),
        ("read_csv", "a,b\n1,x\n\n2,y\n3,z,z,z\n", {"nrows": 2, "col_names": ["p", "q"]}),
        ("read_csv", "a,b,c\n1,b,\n2,A,x\n3,a,NA\n", {"strings_as_factors": True}),
        ("read_csv", "a,b,c,d\n01,2,2020-01-02,x\n", {"col_classes": ["character", "factor", "Date", "NULL"]}),
        ("read_csv2", "a;b;c\n1,5;1.5;x,y\n", {}),
        ("read_delim", "a\tb\n1\t x\n\t\n", {}),
        ("read_table", "a b\nr x 'y z' # c\n\n# d\ns it's \"q\\\"r\"\n", {}),
        ("read_table", "a b\n 1\t2 \n", {}),
        ("read_table", '1 "a"\n2 b \n', {}),
        ("readr_read_tsv", "a\tb\n\t\n1\t2\n", {}),
        ("fread", "a,\nx,y\n", {}),
        ("fread", ",b\n1,x\n", {}),
        ("read_table", "1 2\n3\n", {"fill": True, "header": False}),
        ("read_table", "a,b\n'x,y',2#c\n", {"sep": ",", "header": True}),
        ("readr_read_csv", 'a,b\n  \n1,2\n\n3\n4,5" pipe\n', {}),
        ("readr_read_csv", "a,b\n1, x\n-9,\n", {"na": "-9", "trim_ws": False}),
        ("readr_read_csv", "t\n1,2\n3,4\n5,6\n", {"skip": 1, "n_max": 2, "col_names": False}),
        ("readr_read_csv", "1,2,3\n", {"col_names": ["a", "b", "c"], "col_types": "c_d"}),
        ("readr_read_csv", "# c\na,b\n1,2\n", {"comment": "#"}),
        ("readr_read_csv2", "a;b;c;d\n1,5;1.234;0,5;1.234,5\n", {}),
        ("readr_read_tsv", "a\tb\n1\t x\n2\t\n", {}),
        ("fread", "a b\n1  2\n", {}),
        ("fread", "a\tb\nx, y\t2\nz, w\t3\n", {}),
        ("fread", "a|b\nx y z|2\n", {}),
        ("fread", "a,b\nr,1,2\ns,3,4\n", {}),
        ("fread", "a;b\n1,5;x\n", {"dec": ",", "strings_as_factors": True}),
        ("fread", "a,b,c\n1,2,?\n3,4,5\n", {"select": ["c", "a"], "na_strings": "?"}),
        ("fread", "t\n1,2,3\n4,5,6\n7,8,9\n", {"skip": 1, "header": True, "drop": 2, "nrows": 1, "check_names": True}),
    ],
)  # fmt: skip
def test_arguments_and_oddities(R, reader, text, options):
    check(R, reader, text, **options)


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        ("read_csv", 'a,b\n1,5" pipe\n2,7" pipe\n', "line 2: a quoted field does not end"),
        ("read_table", "a\nr 1\nr 2\n", "duplicate 'row.names'"),
        ("read_csv", "a\n1,2,3\n", "more columns than column names"),
        ("read_table", "1 2\n3 4\n5\n", "line 3 did not have 2 elements"),
        ("read_table", "# nothing\n", "no lines available"),
        ("fread", "a,b\n1,2\n\n3,4\n", "line 3 did not have 2 elements"),
        ("fread", "title\n\na,b,c\n1,2,3\n", "did not have"),
    ],
)
def test_what_r_refuses_or_garbles_is_refused(reader, text, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        getattr(reading, reader)(text=text)


def test_fread_keeps_long_identifiers_apart_and_undoubles_quotes():
    found = reading.fread(text='id,b\n9007199254740993,"x""y"\n')
    assert found.iloc[0].tolist() == [9007199254740993, 'x"y']


SHEET = [
    [],
    [None, "net income", "id", "id", None, "mixed", "flag", "day"],
    [None, 1.5, " a ", "007", None, True, True, datetime.datetime(2020, 1, 2, 12)],
    [],
    [None, -9, "NA", 8, None, 2, False, datetime.datetime(2020, 1, 3)],
]


def write_sheet(plain=False):
    """openxlsx misreads the way that openpyxl writes padded text and NA."""
    book = openpyxl.Workbook()
    for row in SHEET:
        book.active.append(
            [cell.strip().lower() if plain and isinstance(cell, str) else cell for cell in row]
        )
    book.save("f.xlsx")


@pytest.mark.parametrize(
    ("reader", "options"),
    [
        ("read_excel", {}),
        ("read_excel", {"na": ["", "NA", "-9"], "trim_ws": False}),
        ("read_excel", {"skip": 2, "col_names": False}),
        ("read_excel", {"n_max": 1}),
        ("read_excel", {"range": "A2:C7"}),
        ("read_xlsx", {}),
        ("read_xlsx", {"startRow": 3, "colNames": False}),
        ("read_xlsx", {"rowNames": True, "check_names": True}),
    ],
)
@pytest.mark.r_mode("replay")
def test_workbooks(r, reader, options):
    write_sheet(plain=reader == "read_xlsx")
    assert_same(
        getattr(reading, reader)("f.xlsx", **options), r.eval(r_call(reader, '"f.xlsx"', options))
    )


def test_a_workbook_is_written_with_shared_strings_as_openxlsx_needs():
    texts = [" a ", ">10 & <20", "=1+1", "{=1+1}", "mailto:a", "<r>a</r>", "007"]
    write_xlsx({"s": pd.DataFrame({"text": texts})}, "f.xlsx")
    assert reading.read_excel("f.xlsx", trim_ws=False)["text"].tolist() == texts
    with zipfile.ZipFile("f.xlsx") as book:
        assert book.read("xl/worksheets/sheet1.xml").count(b't="s"') == len(texts) + 1


def test_a_cell_is_never_cut_short():
    with pytest.raises(rd.RDiscrimError, match="row 2, column 1 is past Excel's limits"):
        write_xlsx({"s": pd.DataFrame({"text": ["a" * 40_000]})}, "f.xlsx")
    assert not Path("f.xlsx").exists()


def test_a_workbook_keeps_the_contract():
    write_sheet()
    found = reading.read_excel("f.xlsx", texts=["net income"], dates=["day"])
    with pytest.raises(rd.RDiscrimError, match="column 'id...3'.*'007' as text"):
        reading.read_excel("f.xlsx", numbers=["id...3"])
    assert found["net income"].dropna().tolist() == ["1.5", "-9"]
    with pytest.raises(rd.RDiscrimError, match="line 3, column 'id...2': 'a' is not a number"):
        reading.read_excel("f.xlsx", numbers=["id...2"])


def test_numbers_do_not_swallow_identifiers():
    Path("d.csv").write_text("id,x\n12,1\n007,2\n")
    with pytest.raises(rd.RDiscrimError, match="line 3, column 'id'.*'007' as text"):
        reading.readr_read_csv("d.csv", numbers=["id"])
    with pytest.raises(rd.RDiscrimError, match="'007' as text"):
        reading.checked(pd.DataFrame({"id": ["12", "007"]}), numbers=["id"])
    assert reading.read_csv("d.csv", numbers=["id"])["id"].tolist() == [12, 7]  # as in R
    assert reading.readr_read_csv("d.csv", col_types="dd")["id"].tolist() == [12, 7]
    Path("d.csv").write_text("id,x\n12,1\n110101199003070013,2\n")
    with pytest.raises(rd.RDiscrimError, match="line 3.*110101199003070013 has more digits"):
        reading.fread("d.csv", numbers=["id"])
    readr_write_csv(reading.readr_read_csv("d.csv"), "out.csv")
    assert Path("out.csv").read_text().endswith("\n110101199003070020,2\n")  # as in R


def test_stored_numbers_are_text_only_if_they_sort_alike():
    frame = pd.DataFrame({"g": [9, 10]})
    frame.to_excel("g.xlsx", index=False)
    with pytest.raises(rd.RDiscrimError, match="'10' sorts before '9'"):
        reading.read_excel("g.xlsx", texts=["g"])
    with pytest.raises(rd.RDiscrimError, match="'10' sorts before '9'"):
        reading.checked(frame, texts=["g"])
    assert reading.read_csv(text="g\n9\n10", col_classes="character", texts=["g"]).g[1] == "10"


def test_a_short_header_names_the_rows_only_if_the_program_allows_it():
    text = "x,y\na,1,2\nb,3,4"
    assert list(reading.read_csv(text=text, named_rows=True).index) == ["a", "b"]
    with pytest.raises(rd.RDiscrimError, match="one name fewer than columns"):
        reading.read_csv(text=text)


def test_any_frame_can_be_checked():
    frame = pd.DataFrame({"n": [1, 2], "id": [1e5, None], "no": [None, None], "t": ["1.5", "x"]})
    found = reading.checked(frame, numbers=["n"], texts=["id"], logicals=["no"])
    assert found.dtypes.tolist()[:3] == [np.float64, pd.Series(["a"]).dtype, "boolean"]
    assert found.id[0] == "1e+05"
    assert frame.n.dtype == np.int64
    assert reading.checked(frame, dates=["no"]).no.dtype.kind == "M"
    with pytest.raises(rd.RDiscrimError, match="d.rds, row 1, column 't': 'x' is not a number"):
        reading.checked(frame, "d.rds", numbers=["t"])
    with pytest.raises(rd.RDiscrimError, match="is a factor, not numbers"):
        reading.checked(frame.astype("category"), numbers=["n"])


@pytest.mark.parametrize("top", ["5more", "5+", "5 or more", "5以上"])
def test_a_count_with_a_top_code_is_a_factor(top):
    rows = [f"{size},{'ab'[i % 3 == 0]}" for i, size in enumerate(["2", "3", "4", top] * 5)]
    cars = reading.read_csv(text="\n".join(["doors,g", *rows]))
    assert rd.lda("g ~ doors", cars).scaling.index.tolist() == ["doors3", "doors4", f"doors{top}"]
    with pytest.raises(rd.RDiscrimError, match="holds text: '5x'"):
        rd.lda("g ~ doors", cars.replace(top, "5x"))
