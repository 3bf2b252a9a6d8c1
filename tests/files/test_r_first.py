"""Where R reads a file as a sensible table, we give R's table."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.files import text as text_files
from rdiscrim.files.delimited import text_table
from rdiscrim.files.options import Options
from rdiscrim.models.calls import as_r_code
from rdiscrim.testing import assert_matches
from tests.files.test_readers import cells
from tests.problems import outcome
from tests.tolerances import LAST_BIT

pytestmark = pytest.mark.usefixtures("scratch")


def assert_same_table(ours, theirs):
    assert ours.columns.tolist() == theirs.columns.tolist()
    assert [dtype.kind for dtype in ours.dtypes] == [dtype.kind for dtype in theirs.dtypes]
    assert_matches(ours, theirs, tolerance=LAST_BIT)


def check(R, reader, options, **own):
    def code(value):
        if isinstance(value, dict):
            return f"c({', '.join(f'{key} = {code(item)}' for key, item in value.items())})"
        if isinstance(value, list):
            return f"c({', '.join(map(code, value))})"
        return "NA" if value is None else as_r_code("value", value)

    arguments = "".join(f", {name.replace('_', '.')} = {code(v)}" for name, v in options.items())
    theirs, _ = outcome(R.eval, f"{reader}('f'{arguments})")
    ours = getattr(rd, reader.replace(".", "_"))("f", **options, **own)
    assert_same_table(ours, theirs)
    return ours, theirs


@pytest.mark.parametrize(
    ("reader", "text", "options"),
    [
        ("read.csv", "Id,700.5,702.5,704.5\ne1,0.1,0.2,0.3\ne2,0.2,0.1,0.4\nf1,0.3,0.3,0.2\n", {}),
        ("read.csv", "2019,2020\n1,2\n3,4\n", {}),
        ("read.csv", "w,,,\n3,1,4,1\n5,9,2,6\n5,3,5,8\n", {"header": True}),
        ("read.table", '"v"\n"p","elm"\n"q","elm"\n"r","fir"\n', {"header": True, "sep": ","}),
        ("read.table", "h w g\n1.5\t2.5\tu\n2.5 \t3.5\tu\n 3.5\t1.5\tv\n", {"header": True}),
        ("read.table", "p 0 . . .\nq 2.5 0 . .\nr 1.5 3.2 0 .\ns 4.1 1.2 2.4 0\nt 1.9 2.1 3.1 0.7\n", {"na_strings": "."}),
        ("read.table", "g h\nu 1.5 # odd\n#u 9.9\nv '2.5'\n'v # w' 3\n", {"header": True}),
        ("read.table", "#u 1\nv 2\n", {"comment_char": ""}),
        ("read.csv", "a,b\n%1,2\n3,4%5\n", {"comment_char": "%"}),
        ("read.csv", "x,g\n1,null\n2,-\n3,?\n4,none\n5,N/A\n", {}),
        ("read.csv", "dose,grade,class\n0.5,1-,1\nnone,1,2\n1.5,2-,?\n2.5,2,1\n", {}),
        ("read.csv", 'a, b\n1, x \n2," y"\n3,e\u0301\n', {}),
        ("read.csv", 'a, b\n1, x \n2," y"\n', {"strip_white": True}),
        ("read.csv", 'a,b\n1,"x\n2,y"\n', {"quote": ""}),
        ("read.csv", "a;b\n1.234;1\n2.500;2\n", {"sep": ";"}),
        ("read.csv", "a,b,c,d\n01,1,T,x\n1,2,F,y\n", {"colClasses": ["factor", "numeric", "logical", "NULL"]}),
        ("read.csv", "a,b,c\n01,2020-01-31,3\n1,NA,4\n", {"colClasses": {"a": "character", "b": "Date", "c": "integer"}}),
        ("read.csv", "a,b\n1,2\n3,4\n5,6\n7,8\nmade by,me\nin,May\nfor,you\nwith,care\nthe,end\n", {"nrows": 4}),
        ("read.csv", "town\nNew York\nSan Jose\nLas Vegas\n", {}),
        ("read.csv", "street\n12 Oak\n14 Elm\n3 Ash\n", {}),
        ("read.csv", "tags\nred;big\nblue;small\n", {}),
        ("read.csv", "a,b\n1,2\n3,4\n", {"sep": ";"}),
        ("read.table", "a b c d\n1 2\n3 4\n5 6\n", {"header": True, "fill": True}),
        ("read.table", "1 2\n3 4 5\n6\n", {"fill": True}),
        ("read.table", "1 2\n3 4\n", {"fill": True, "col_names": ["a", "b", "c"]}),
    ],
)  # fmt: skip
def test_traits_of_real_files(R, scratch, reader, text, options):
    (scratch / "f").write_text(text, encoding="utf-8")
    check(R, reader, options)


def test_gaps_in_the_first_rows_lose_none():
    found = rd.read_table(
        text="p 0 . . .\nq 2.5 0 . .\nr 1.5 3.2 0 .\ns 4.1 1.2 2.4 0\nt 1.9 2.1 3.1 0.7"
    )
    assert (found.shape, found.V1.tolist()) == ((5, 5), list("pqrst"))


WRITE = r"""
set.seed(seed); n <- sample(c(2:12, 300), 1)
words <- c("oak", "null", "none", "-", "?", "破产", "été", "1-", "N/A", "x1")
if (quoted) words <- c(words, "a b", "it's", "x, y; z", "#1", " pad ", "two\nlines", "tab\t.")
if (quoted && (double != (sep == " "))) words <- c(words, 'say "hi"')
makers <- list(
  function() rnorm(n) * 10^sample(-8:8, 1), function() round(runif(n, 0, 50), sample(1:3, 1)),
  function() sample(-5:2000, n, TRUE), function() sample(c(TRUE, FALSE), n, TRUE),
  function() sample(words, n, TRUE), function() format(as.Date("2020-01-01") + sample(900, n)))
d <- lapply(sample(makers, sample(2:7, 1), TRUE), function(make) make())
d[-1] <- lapply(d[-1], function(v) replace(v, c(FALSE, runif(n - 1) < 0.15), NA))
names(d) <- sample(c("a", "b.c", "if", "1st", "类别", "x_1", "Z", "w%", if (quoted) "net pay"), length(d))
d <- data.frame(d, check.names = FALSE, row.names = paste0("r", 1:n))
file <- if (zipped) gzfile("f", "w") else file("f", "w")
write.table(d, file, quote = quoted, sep = sep, eol = eol, na = na, dec = dec, row.names = rows,
            col.names = header, qmethod = if (double) "double" else "escape")
close(file)
"""


@pytest.mark.parametrize("seed", range(600))
def test_files_that_r_wrote_with_varied_options(R, seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    sep, na, header = pick(",", ",", ";", "\t", " ", " ", "|"), pick("NA", "NA", "-999", "."), pick(True, True, False)  # fmt: skip
    dec = "." if sep == "," else pick(".", ".", ",")
    flags = {name: pick(True, False) for name in ("quoted", "double", "zipped", "rows")}
    R.eval(
        WRITE, seed=seed, sep=sep, na=na, dec=dec, header=header, eol=pick("\n", "\r\n"), **flags
    )
    reader = "read.table" if sep == " " else pick("read.csv", "read.table")
    options = {"header": header, "sep": sep.strip(" "), "dec": dec, "na_strings": na}
    defaults = {"header": reader == "read.csv", "sep": "," if reader == "read.csv" else "", "dec": ".", "na_strings": "NA"}  # fmt: skip
    options = {k: v for k, v in options.items() if v != defaults[k] or (k == "header" and not v)}
    for name in ("check_names", "stringsAsFactors", "strip_white"):
        if rng.random() < 0.3:
            options[name] = pick(True, False)
    check(R, reader, options)


@pytest.mark.parametrize(
    ("late", "expected"), [("-", None), ("7%", "7%"), ('"2,5"', "2,5"), ("1e3", 1000)]
)
def test_blocks_give_the_values_of_the_whole(monkeypatch, late, expected):
    monkeypatch.setattr(text_files, "_BLOCK", 3000)
    content = "x,note\n" + '1.5,"a\nb"\n' * 400 + "2,c\n" * 2000 + f"{late},c\n"
    table = text_table(text_files.Source.of(io.StringIO(content)), Options())
    chunks = list(table.chunks())
    streamed = pd.concat([table.frame(chunk, {0: "number"}) for chunk in chunks])
    assert (len(chunks) > 3, len(streamed), chunks[-1].lines[-1]) == (True, 2401, 2802)
    assert cells(streamed)["x"][-1] == cells(rd.read_csv(text=content))["x"][-1] == expected


@pytest.mark.parametrize(
    ("classes", "message"),
    [("numeric", "line 3, column 'b': 'x' is not a number"), (["integer", "character"], "line 2, column 'a': expected integer"),
     ("complex", "'complex' is not supported"), ({"c": "factor"}, "names 'c'"), ("Date", "expected Date"), ("logical", "expected logical")],
)  # fmt: skip
def test_a_column_that_is_not_of_its_class(classes, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.read_csv(text="a,b\n1.5,1\n2,x", colClasses=classes)


@pytest.mark.parametrize("factors", [False, True])
@pytest.mark.parametrize(
    ("reader", "text", "options"),
    [
        ("read.csv", 'x,g,ok,none\n1.5,,T,\n,b,,\n2,"",F,\n3,NA,T,\n4,a,T,\n', {}),
        ("read.csv", '"x","g"\n"1",""\n"","b"\n"3","a"\n', {}),
        ("read.csv", "x,g\n1, \n2,b\n3,\n", {}),
        ("read.csv", "x,g\n1, \n2,b\n3,\n", {"strip_white": True}),
        ("read.csv", "x,g\n1,\n2,b\n3,NA\n", {"na_strings": ""}),
        ("read.csv", "x,g\n1,\n2,b\n3,?\n", {"na_strings": "?"}),
        ("read.csv", "x,g\n1\n2,b\n3,a\n", {"fill": True}),
        ("read.csv", "x,g\n" + "1,\n" * 300 + "2,b\n", {}),
        ("read.csv", "a,b,c,d,e\n1,,,,\n,2,T,3,u\n", {"colClasses": ["character", "factor", "logical", "integer", "character"]}),
        ("read.table", 'x g\n1 ""\n2 b\n3\n', {"header": True, "fill": True}),
        ("read.table", "x\tg\n1\t\n\tb\n3\ta\n", {"header": True, "sep": "\t"}),
    ],
)  # fmt: skip
def test_empty_text_is_kept_on_request(R, reader, text, options, factors):
    Path("f").write_text(text)
    ours, theirs = check(R, reader, {**options, "stringsAsFactors": factors}, empty_as_na=False)
    assert ours.isna().to_numpy().tolist() == theirs.isna().to_numpy().tolist()
    for name in theirs.select_dtypes("category"):
        assert ours[name].cat.categories.tolist() == theirs[name].cat.categories.tolist()


def test_empty_text_beside_a_stray_cell():
    text = "x,g\n1,a\n,\t b\n2o,\n4,a\n"
    assert rd.read_csv(text=text, empty_as_na=False).x.tolist() == ["1", "", "2o", "4"]
    assert rd.read_csv(text=text).isna().sum().tolist() == [1, 1]


@pytest.mark.parametrize("last", ["2,2.5,F,y", "NA,,,y"])
def test_every_column_can_be_changed_in_place(last):
    frame = rd.read_csv(text=f"a,b,c,d\n1,1.5,T,x\n{last}\n")
    for j in range(4):
        frame.iloc[1, j] = frame.iloc[0, j]
    assert frame.iloc[1].tolist() == [1, 1.5, True, "x"]
