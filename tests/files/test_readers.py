"""Files as R writes them, and as people save and type them."""

import bz2
import datetime
import gzip
import io
import lzma
import pickle
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.files.syntactic_names import make_names
from rdiscrim.testing import assert_matches
from tests.problems import outcome
from tests.tolerances import LAST_BIT

pytestmark = pytest.mark.usefixtures("scratch")

FIRMS = rd.datasets.bankruptcy("zh")
CLEAN = FIRMS.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CLEAN.split("\n", 1)

FRAMES = {
    "iris": "iris",
    "cars": "mtcars",
    "gaps": "airquality",
    "biopsy": "transform(biopsy, ID = paste0('p', ID))",
    "mixed": r"""data.frame(
        `a b` = rnorm(6) * 10^(-3:2 * 9), `1st` = c(1:5, NA), `if` = c(TRUE, NA), 类别 = c("破产", "正常", NA),
        `a b` = c(Inf, -Inf, NaN, NA, 1e5, 3e9), text = c("x, y; z", 'say "hi"', "", " padded ", "it's", "two\nlines"),
        none = NA, words = c("N/A", "null", "-", "?", "#1", "T"), `收入（元）` = 1:6 / 8, check.names = FALSE)""",
    "years": "data.frame(`2019` = 1:4, `2020` = c(2.5, 3, 4, 5), check.names = FALSE)",
    "texts": "data.frame(name = c('a', 'b', 'c'), kind = c('u', 'v', 'u'))",
    "one_column": "data.frame(x = c(1.5, NA, 3))",
    "one_row": "iris[1, ]",
}
WRITERS = {
    "write.csv(d, 'f')": ("read.csv('f')", rd.read_csv, {}),
    "write.csv(d, 'f', row.names = FALSE)": ("read.csv('f')", rd.read_csv, {}),
    "write.csv(d, 'f', row.names = TRUE)": (
        "read.csv('f', row.names = 1, check.names = FALSE)",
        rd.read_csv,
        {"row_names": 1, "check_names": False},
    ),
    "write.csv2(d, 'f')": ("read.csv2('f')", rd.read_csv, {}),
    "write.csv2(d, 'f', row.names = FALSE)": (
        "read.csv2('f')",
        rd.read_csv,
        {"sep": ";", "dec": ","},
    ),
    "write.table(d, 'f')": ("read.table('f')", rd.read_table, {}),
    "write.table(d, 'f', row.names = FALSE)": (
        "read.table('f', header = TRUE)",
        rd.read_table,
        {"header": True},
    ),
    "write.table(d, 'f', row.names = FALSE, col.names = FALSE)": (
        "read.table('f')",
        rd.read_table,
        {},
    ),
    "write.table(d, 'f', sep = '\\t', qmethod = 'double', dec = ',')": (
        "read.table('f', sep = '\\t', dec = ',')",
        rd.read_table,
        {},
    ),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("frame", FRAMES)
def test_files_that_r_wrote(R, frame, writer):
    reader, ours, options = WRITERS[writer]
    theirs, _ = outcome(R.eval, f"d <- {FRAMES[frame]}; {writer}; {reader}")
    found = ours("f", **options)
    assert found.columns.tolist() == theirs.columns.tolist()
    assert [dtype.kind for dtype in found.dtypes] == [dtype.kind for dtype in theirs.dtypes]
    assert_matches(found, theirs, tolerance=LAST_BIT)


def test_make_names(R):
    titles = [
        "a b",
        "a.b",
        "",
        "",
        "1x",
        "_u",
        ".2",
        ".ok",
        "if",
        "TRUE",
        "é%",
        "收入(元)",
        "a.b.1",
        "a-b",
        "X",
        "...",
    ]
    assert make_names(titles) == R.eval("make.names(x, unique = TRUE)", x=titles)


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def per_cell(change):
    return (
        HEADER
        + "\n"
        + "\n".join(
            ",".join(change(c) if "." in c else c for c in line.split(","))
            for line in BODY.splitlines()
        )
    )


EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32")},
    **{module.__name__: module.compress(CLEAN.encode()) for module in (gzip, bz2, lzma)},
    "remarks": "# firms\n" + CLEAN.replace("\n0.06,", "\n# checked\n0.06,"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "spaces": CLEAN.replace(",\n", ",NA\n").replace(",", "   "),
    "spaces and commas": EUROPEAN.replace(";\n", ";NA\n").replace(";", " "),
    "padded": CLEAN.replace(",", " ,").replace("\n", " ,\n"),
    "title": "企业财务数据, 2020\n\n" + CLEAN,
    "padded title": "Report,,,,\nRows,46,,,\n,,,,\n" + CLEAN,
    "spaced title": "The ratios of 46 firms in the year 2020\n"
    + CLEAN.replace(",\n", ",NA\n").replace(",", " "),
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,,,,\n\n"),
    "trailing separator below the header only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "offset": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "all quoted": FIRMS.to_csv(index=False, quoting=1),
    "fenced": f"```csv\n{CLEAN}```\n",
    "chinese commas": CLEAN.replace(",", "，"),
    "euros": re.sub(r"(,\d+)", r"\1 €", EUROPEAN),
    "typographic minus": CLEAN.replace("-", "−"),
    "full width": CLEAN.replace("0.45", "０．４５"),
    "brackets": per_cell(lambda c: f"({c[1:]})" if c[0] == "-" else c),
    "missing spelt out": CLEAN.replace(",\n", ",#N/A\n", 2).replace(",\n", ",n/a\n"),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_clean_files_result(scratch, form):
    content = SAVED[form]
    (scratch / "f.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    for reader in (rd.read_csv, rd.read_table):
        pd.testing.assert_frame_equal(reader("f.csv"), FIRMS)


def test_a_row_of_units_is_left_out():
    with pytest.warns(rd.RDiscrimWarning, match="line 2 has no numbers"):
        pd.testing.assert_frame_equal(rd.read_csv(text=f"{HEADER}\n-,-,(倍),%,类\n{BODY}"), FIRMS)


@pytest.mark.parametrize(("encoding", "word"), [("cp1252", "mäßig"), ("gbk", "良性")])
@pytest.mark.parametrize("rows", [1, 400_000])
def test_an_encoding_is_never_guessed(encoding, word, rows):
    content = ("x,kind\n" + "1,plain\n" * rows + f"2,{word}\n").encode(encoding)
    with pytest.raises(rd.RDiscrimError, match="file_encoding.*gbk.*cp1252"):
        rd.read_csv(io.BytesIO(content))
    assert rd.read_csv(io.BytesIO(content), fileEncoding=encoding).kind.iloc[-1] == word


def test_a_binary_file_is_refused_with_its_reader():
    FIRMS.to_excel("read_excel", engine="openpyxl")
    rd.save_rds(FIRMS, "read_rds")
    pd.DataFrame({"a": [1]}).to_stata("read_dta")
    for reader in ("read_excel", "read_rds", "read_dta"):
        with pytest.raises(rd.RDiscrimError, match=f"Use {reader}"):
            rd.read_csv(reader)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("5.1,a\n4.9,a\n6,b", {}, {"V1": [5.1, 4.9, 6], "V2": ["a", "a", "b"]}),
        (
            "400,402,kind\n1.5,2,a\n3,4,a\n5,6,a\n7,8,a",
            {"nrows": 1},
            {"X400": [1.5], "X402": [2], "kind": ["a"]},
        ),
        ("x,y,,\n1,2,3,a\n3,4,5,b", {}, {"x": [1, 3], "y": [2, 4], "X": [3, 5], "X.1": ["a", "b"]}),
        ("x,g\n1,(1)\n2,(2)", {}, {"x": [1, 2], "g": ["(1)", "(2)"]}),
        (
            "x;g\n1,5;无\n无;1\n2;2\n3;#NV",
            {},
            {"x": ["1,5", "无", "2", "3"], "g": ["无", "1", "2", None]},
        ),
        (
            "a,b,id\n-,-,P1\n1.5,2,P2\n3,4,P3",
            {},
            {"a": [None, 1.5, 3], "b": ["-", "2", "4"], "id": ["P1", "P2", "P3"]},
        ),
        ("a,b\n<1,<2\n3,4\n5,6", {}, {"a": ["<1", "3", "5"], "b": ["<2", "4", "6"]}),
        ("a,b\n1,-\n2,3\n4,5", {"na_strings": "NA"}, {"a": [1, 2, 4], "b": ["-", "3", "5"]}),
        ("a,b\n1,2", {"header": False}, {"V1": ["a", "1"], "V2": ["b", "2"]}),
        ("1,2\n3,4", {"header": True}, {"X1": [3], "X2": [4]}),
        ("p,q\n1,2\na,b\n3,4", {"skip": 2}, {"a": [3], "b": [4]}),
        ("a|b\n-99|NA", {"sep": "|", "na_strings": -99}, {"a": [None], "b": ["NA"]}),
        ('a,b\n"1,234.5",12.5%\n"2,000",1%', {}, {"a": [1234.5, 2000], "b": [0.125, 0.01]}),
        ("a;b\n1.234;0,5\n2.500;1,25", {"dec": ","}, {"a": [1234, 2500], "b": [0.5, 1.25]}),
        ('a,b\n"1,234",1', {"dec": ","}, {"a": [1.234], "b": [1]}),
        (
            "a b\n1 2\n3 4\n5",
            {"fill": True, "col_names": ["x y", "z"]},
            {"x.y": [1, 3, 5], "z": [2, 4, None]},
        ),
        ("a,b\n12%,$1\n13,€2", {}, {"a": ["12%", "13"], "b": ["$1", "€2"]}),
        ("x,g\n1,a\n2,\n3,#N/A", {}, {"x": [1, 2, 3], "g": ["a", None, None]}),
        ("a,b\n1,x\n,\n2,5'11\"", {}, {"a": [1, 2], "b": ["x", "5'11\""]}),
        ("a\n1\n2", {"row_names": ["p", "q"], "nrows": -1}, {"a": [1, 2]}),
    ],
)
def test_options_and_evidence(text, options, expected):
    assert cells(rd.read_csv(text=text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n"1,234",1\n"2,500",2', "line 2, column 'a': '1,234' is ambiguous.*dec="),
        ("a;b\n1.234;1\n2.500;2", "'1.234' is ambiguous.*dec="),
        ("x\n1,5\n2,25", "'1,5' is ambiguous.*sep="),
        ("5.1,3.5\n4.9,3.0\n5.4,3.9", "line 1 holds numbers.*header=True"),
        ("a;b\n5,9;3.852\n5,6;4.761", "line 2, column 'b': '3.852' is ambiguous.*dec="),
        ("a,b\n1,2,3,4\n5,6,7,8", "line 1 has 2 fields.*skip=1"),
        ('a,b\n1,"x\ny"\n\n2,z\n3,z\n4,z\n5,z\n6,z,7\n8,z', "line 9 has a value outside"),
        ("a,b\n1,\x002", "NUL"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9", "line 4 has a value outside"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n1 1 1", "line 3 did not have 3 elements"),
        ('a,b\n1,"open\n2,x', "line 2: a quoted field does not end"),
        ("a,b\nr,1,2\nr,3,4", "duplicate 'row.names'"),
        ("\n\n", "is empty"),
        ("a," * 3_000_000, "longer than the limit"),
        ("a," * 200_000, "more than 100000 columns"),
    ],
    ids=lambda text: text[:20],
)
def test_a_message_names_the_cause(text, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.read_csv(text=text)


@pytest.mark.parametrize("cell", ["0.o6", "#DIV/0!", '"0,06"', "about 0.06", "10²"])
def test_a_stray_cell_is_reported_once_its_column_is_used(scratch, cell):
    (scratch / "f.csv").write_text(CLEAN.replace("\n0.06,", f"\n{cell},"), encoding="utf-8")
    data = pickle.loads(pickle.dumps(rd.read_csv("f.csv", strings_as_factors=True)))
    assert rd.lda("类别 ~ . - 总负债率", data).N == 38
    uses = [lambda: rd.lda("类别 ~ .", data[:38]), lambda: rd.lda("类别 ~ log(总负债率 + 1)", data), lambda: rd.cov(data),
            lambda: rd.lda("类别 ~ .", FIRMS).predict(data), lambda: rd.lda("总负债率 ~ 收益性指标", data)]  # fmt: skip
    for use in uses:
        with pytest.raises(
            rd.RDiscrimError, match=f"f.csv, line 4, column '总负债率': '{cell.strip(chr(34))}'"
        ):
            use()
    assert_matches(rd.lda("类别 ~ .", data.drop(index=2)), rd.lda("类别 ~ .", FIRMS.drop(index=2)))


def test_unknown_marks_among_numeric_labels():
    data = rd.read_csv(text=CLEAN.replace(",\n", ",待判\n"))
    for fit in (rd.lda("类别 ~ .", data[:38]), rd.lda("类别 ~ .", data, subset="类别 != '待判'")):
        assert (fit.lev, fit.N) == ([1, 2], 38)
    assert rd.lda("factor(类别) ~ .", data).N == 46


def workbook(rows, notes_first=False):
    book = openpyxl.Workbook()
    sheet = book.active
    if notes_first:
        sheet.append(["Read me"])
        sheet = book.create_sheet("数据")
    for row in rows:
        sheet.append(row)
    return book, sheet


ROWS = [FIRMS.columns.tolist(), *FIRMS.astype(object).where(FIRMS.notna(), None).values.tolist()]


def test_workbooks():
    workbook([["财务数据"], [], *([None, *row] for row in ROWS)], notes_first=True)[0].save(
        "f.xlsx"
    )
    with pytest.warns(rd.RDiscrimWarning, match="read sheet '数据'"):
        pd.testing.assert_frame_equal(rd.read_excel("f.xlsx"), FIRMS)
    pd.testing.assert_frame_equal(rd.read_excel("f.xlsx", 2), FIRMS)
    book, sheet = workbook(ROWS)
    sheet["A2"] = "-0.45"
    book.save("f.xlsx")
    pd.testing.assert_frame_equal(rd.read_excel("f.xlsx"), FIRMS)
    with pytest.raises(rd.RDiscrimError, match="no sheet 'Shet'; did you mean Sheet"):
        rd.read_excel("f.xlsx", "Shet")


def test_a_stray_cell_in_a_workbook():
    book, sheet = workbook(ROWS)
    sheet["B5"] = "n.d."
    book.save("f.xlsx")
    with pytest.raises(rd.RDiscrimError, match="line 5, column '收益性指标': 'n.d.'"):
        rd.lda("类别 ~ .", rd.read_excel("f.xlsx"))


def test_a_workbook_keeps_its_cells_types():
    days = [datetime.datetime(2020, 1, day, day - 1) for day in (1, 2, 3)]
    columns = {"code": ["01", "1", "001"], "x": [1.5, "#DIV/0!", 2], "n": [7, 7, 8], "kind": ["a", "a", "NA"], "day": days, "ok": [True, False, True]}  # fmt: skip
    book, sheet = workbook([list(columns), *zip(*columns.values(), strict=True)])
    sheet.merge_cells("C2:C3")
    sheet.merge_cells("D2:D3")
    book.save("f.xlsx")
    found = rd.read_excel("f.xlsx")
    assert cells(found) == {**columns, "x": [1.5, None, 2], "n": [7, None, 8]}
    assert [dtype.kind for dtype in found.dtypes] == list("OfiOMb")
    part = rd.read_excel("f.xlsx", range="Sheet!A2:B4", col_names=False, na="1", n_max=2)
    assert cells(part) == {"...1": ["01", None], "...2": [1.5, None]}
    named = rd.read_excel("f.xlsx", None, "B2:C4", ["p", "q"], ["text", "skip"])
    assert cells(named) == {"p": ["1.5", None, "2"]}


def test_an_open_document_spreadsheet():
    def row(*values):
        kinds = {str: 'value-type="string" office:string-value', float: 'value-type="float" office:value'}  # fmt: skip
        inner = "".join(f'<table:table-cell office:{kinds[type(v)]}="{v}"/>' for v in values)
        return f"<table:table-row>{inner}</table:table-row>"

    rows = row("x", "code") + row(1.5, "01") + row(2.5, "1")
    with zipfile.ZipFile("f.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<office:body><table:table table:name="S">{rows}</table:table></office:body>')  # fmt: skip
    assert cells(rd.read_excel("f.ods")) == {"x": [1.5, 2.5], "code": ["01", "1"]}


def test_a_far_cell_in_a_workbook_is_refused():
    book, sheet = workbook(ROWS)
    sheet["XFD1048576"] = 1
    book.save("f.xlsx")
    with pytest.raises(rd.RDiscrimError, match="too large"):
        rd.read_excel("f.xlsx")


def test_random_doubles_are_read_exactly():
    values = np.random.default_rng(0).normal(size=500) * 10.0 ** np.arange(-250, 250)
    assert (
        rd.read_csv(text="x\n" + "\n".join(map(repr, values.tolist()))).x.tolist()
        == values.tolist()
    )


@pytest.mark.filterwarnings("error")
def test_a_hidden_sheet_is_passed_over():
    book, sheet = workbook(ROWS)
    book.copy_worksheet(sheet)
    sheet.delete_rows(2, 9)
    sheet.sheet_state, book.active = "hidden", 1
    book.save("f.xlsx")
    pd.testing.assert_frame_equal(rd.read_excel("f.xlsx"), FIRMS)


def test_a_comma_separated_file_has_no_decimal_commas_unless_told():
    text = 'answers,x\n"1,2",1\n"1,3",2\n"2",3\n"1,10",4\n'
    assert rd.read_csv(text=text).answers.tolist() == ["1,2", "1,3", "2", "1,10"]
    assert rd.read_csv(text=text, dec=",").answers.tolist() == [1.2, 1.3, 2, 1.1]
    quoted = per_cell(lambda cell: '"' + cell.replace(".", ",") + '"')
    pd.testing.assert_frame_equal(rd.read_csv(text=quoted, dec=","), FIRMS)


def test_flags_among_a_sheets_numbers_are_numbers():
    pd.DataFrame({"x": [1.5, True, 2], "g": list("aba")}).to_excel("f.xlsx", index=False)
    assert rd.read_excel("f.xlsx").x.tolist() == [1.5, 1, 2]
    assert rd.read_excel("f.xlsx", col_types="text").x.tolist() == ["1.5", "TRUE", "2"]


def test_a_workbook_whose_zip_headers_disagree_on_a_date():
    pd.DataFrame({"x": [1.5, 2]}).to_excel("f.xlsx", index=False)
    content = bytearray(Path("f.xlsx").read_bytes())
    for part in zipfile.ZipFile("f.xlsx").infolist():
        content[part.header_offset + 10] ^= 1
    Path("f.xlsx").write_bytes(content)
    assert rd.read_excel("f.xlsx").x.tolist() == [1.5, 2]
