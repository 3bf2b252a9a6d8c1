"""The live call to R."""

import gc
import os
import signal
import subprocess
import sys
import threading
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.base import live_r
from rdiscrim.base.live_r import LiveR, RError, RHandle, RWarning
from rdiscrim.base.r_values import as_r
from rdiscrim.errors import MissingDependencyError, RDiscrimError, RDiscrimWarning
from rdiscrim.inputs.collation import chosen_collation
from rdiscrim.migration.port.port_run import run_port
from rdiscrim.migration.run.live_copy import LiveCopy
from rdiscrim.migration.run.running import Settings

pytestmark = pytest.mark.needs_r


@pytest.fixture(scope="module")
def r():
    live = LiveR()
    yield live
    live.close()


@pytest.fixture
def fresh():
    live = LiveR()
    yield live
    live.close()


@pytest.fixture(autouse=True)
def _leave_no_stream():
    yield
    rd.set_seed(None)
    rd.set_collation(None)


FRAME = """data.frame(x = c(1.5, NA, Inf), n = c(1L, NA, 3L), ok = c(TRUE, NA, FALSE),
    text = c("甲", NA, "NA"), none = NA_character_, g = factor(c("b", NA, "a"), c("b", "a", "c")),
    day = as.Date(c("1500-01-02", NA, "2024-02-29")), x = 1:3, check.names = FALSE)"""
ROUND_TRIPS = [
    *[(code, None) for code in (
        "NULL", "pi", "-0.1 + 1e-300", "3L", "NA", "NA_real_", "TRUE", "'a \"b\"\\n'", "c(1, NA, -Inf)",
        "1:3", "c(1L, NA)", "c(TRUE, NA)", "c('a', NA)", "c(a = 1)", "c(a = 1, a = 2, 3)", "numeric()",
        "character()", "logical()", "factor('a')", "ordered(c(2, 10, NA))", "as.Date('2020-01-31')",
        "as.Date(c('2020-01-31', NA))", "as.POSIXct('2020-01-01 00:00', 'Asia/Shanghai') + c(0, 0.5, NA)",
        "as.POSIXct('2020-01-01', 'UTC')", "as.POSIXct('2020-06-01 12:00')", "matrix(1:6, 2)",
        "array(1:8 / 2, c(2, 2, 2))", "matrix(c('a', NA, 'c', 'd'), 2)", "matrix(c(TRUE, NA), 1)",
        "table(iris$Species)", "table(a = mtcars$cyl, b = mtcars$am)", "list(1, 'a', NULL)", "list()",
        "list(a = 1, b = list(c = iris, f = sum))", FRAME, FRAME + "[c(3, 1), ]", FRAME + "[0, ]",
        "mtcars", "iris[, 0]", "iris[c(2, 2), ]",
    )],
    ("cov(iris[1:4])", "matrix"), ("as.matrix(iris[1:4])", "matrix"),
    ("matrix(1:4, 2, dimnames = list(a = c('x', 'x'), b = NULL))", "matrix"),
    ("dplyr::tibble(x = 1:2, y = c('a', 'b'))", "tibble"), ("NA_character_", "text"),
]  # fmt: skip


@pytest.mark.parametrize(("code", "kind"), ROUND_TRIPS)
def test_a_value_goes_back_as_it_came(r, code, kind):
    value = r(f"original <- {code}")
    assert not isinstance(value, RHandle)
    assert r("identical(x, original)", x=as_r(value, kind) if kind else value), r("deparse1(x)")


@pytest.mark.parametrize(
    "code",
    ["scale(1:3)", "y ~ x", "sum", "1i", "lm(mpg ~ wt, mtcars)", "dplyr::group_by(iris, Species)",
     "ts(1:3)", "list(a = 1, a = 2)", "addNA(factor(NA))", "data.frame(m = I(diag(2)))", "Titanic",
     "as.difftime(1, units = 'mins')", "rawToChar(as.raw(255))", "as.Date(Inf, '1970-01-01')"],
)  # fmt: skip
def test_what_cannot_cross_whole_is_a_handle(r, code):
    handle = r(f"original <- {code}")
    assert isinstance(handle, RHandle)
    assert r("identical(x$inner[[1]], original)", x={"inner": [handle]})


def test_python_s_side_of_the_values(r):
    assert [(value, type(value)) for value in r("list(1, 2L, TRUE, 'a')")] == [
        (1.0, float), (2, int), (True, bool), ("a", str),
    ]  # fmt: skip
    assert r("NA") is pd.NA
    np.testing.assert_array_equal(r("c(1, NA)") + 1, np.array([2, np.nan]), strict=True)
    frame = r(FRAME + "[c(3, 2), ]")
    assert frame.index.tolist() == [2, 1]
    kinds = [str(frame.dtypes.iloc[at]) for at in (0, 1, 2, 5, 6, 7)]
    assert kinds == ["float64", "Int64", "boolean", "category", "datetime64[s]", "int64"]
    assert frame["day"].iloc[0] == pd.Timestamp("2024-02-29")
    assert isinstance(r("iris").index, pd.RangeIndex)
    assert r("rownames(d)", d=frame.loc[[1, 1, 2]]).tolist() == ["2", "2.1", "3"]


WHOLE = pd.DataFrame({"a": [1.0, np.nan], "b": [0.5, 1.0]}, index=[4, 2])


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (as_r(WHOLE, "named matrix"), "matrix(c(1, NA, .5, 1), 2, dimnames = list(c(5, 3), c('a', 'b')))"),
        (as_r(WHOLE["b"], "named"), "c(`5` = .5, `3` = 1)"),
        (as_r(pd.Series({"a": 1.0}), "unnamed"), "1"),
        (as_r(pd.Series({"a": 1.0}), "list"), "list(a = 1)"),
        (as_r(pd.Series([3, 4], [0, 1]), "table"), "table(rep(0:1, 3:4))"),
        (as_r(as_r(WHOLE, "integers"), "tibble", ["a"]), "dplyr::group_by(dplyr::tibble(a = c(1L, NA), b = c(.5, 1)), a)"),
        (as_r(WHOLE, "data.table"), "data.table::data.table(a = c(1, NA), b = c(.5, 1))"),
        (as_r(np.arange(2), "doubles"), "c(0, 1)"),
        (as_r(pd.Timestamp("2020-01-01"), "times"), "as.POSIXct('2020-01-01', 'UTC')"),
        (as_r("y ~ log(x)", "formula"), "y ~ log(x)"),
        (2**40, "2^40"),
    ],
)  # fmt: skip
def test_saying_what_an_input_is(r, value, code):
    assert r(f"identical(x, {code})", x=value), r("deparse1(x)")


def test_insisting_on_a_shape(r):
    assert r.vector("structure(1, prob = 2)").tolist() == [1]
    assert r.vector("scale(c(a = 1, b = 3), scale = FALSE)").to_dict() == {"a": -1, "b": 1}
    assert r.vector("tapply(1:2, c('a', 'b'), sum)").to_dict() == {"a": 1, "b": 2}
    assert r.scalar("c(p = 0.5)") == 0.5
    assert r.matrix("diag(2)").equals(pd.DataFrame(np.eye(2)))
    assert r.matrix("xtabs(~ cyl + am, mtcars)").loc["8", "1"] == 2
    assert r.frame("na.omit(data.frame(x = c(NA, 1, 2)))").index.tolist() == [1, 2]
    assert r.items("list(a = 1, b = 'x')") == {"a": 1, "b": "x"}
    with pytest.raises(RError, match="not a plain list"):
        r.items("list(a = 1, 2)")
    assert str(r.keep("1:2")) == "[1] 1 2"
    wrong = {r.vector: "diag(2)", r.scalar: "1:2", r.matrix: "iris", r.frame: "list(a = 1)"}
    for shape, code in wrong.items():
        with pytest.raises(RError, match=f"not a plain {shape.__name__}") as raised:
            shape(code)
        assert code in str(raised.value)


def test_our_fit_predicts_in_r(r):
    iris = rd.datasets.iris()
    fit = rd.lda("Species ~ .", iris)
    found = r("predict(lda.fit, d)$class", {"lda.fit": fit}, d=iris)
    assert found.tolist() == list(fit.predict(iris)["class"])


def test_a_large_input_is_converted_again_only_when_it_has_changed(r, monkeypatch):
    converted = mock.Mock(wraps=live_r.r_object)
    monkeypatch.setattr(live_r, "r_object", converted)
    frame = pd.DataFrame({"x": np.ones(5000), "text": "a"})
    code = "total <- sum(d$x); data.table::set(d, 1L, 'x', 100); paste0(total, d$text[1])"
    assert ([r(code, d=frame) for _ in range(2)], converted.call_count) == (["5000a"] * 2, 1)
    frame.loc[0, "x"] = 2.0
    assert r(code, d=frame) == "5001a"
    frame.loc[0, "text"] = "b"
    assert r(code, d=frame) == "5001b"
    assert r("class(d)[1]", d=as_r(frame, "tibble")) == "tbl_df"


def test_inputs_are_never_code(r):
    text = '"); stop("ran"); ("'
    assert r("get(code)", {text: text}, code=text) == text
    with pytest.raises(RError, match="not a formula"):
        r("f", f=as_r("stop('ran')", "formula"))
    for value in (object(), 2**60 + 1, pd.Timedelta(1), 1j):
        with pytest.raises(RDiscrimError, match="the input 'x' cannot go to R"):
            r("x", x=value)


def test_printing_keeps_its_order(r, capsys):
    print("before")
    assert r.run("x <- 1; x; invisible(2); message('note'); print.mine <- function(x) cat('甲\\n')") is None  # fmt: skip
    r.run("structure(1, class = 'mine'); sink(tempfile()); 3")
    assert r("closeAllConnections(); cat('no end'); 4") == 4
    assert tuple(capsys.readouterr()) == ("before\n[1] 1\n甲\nno end", "note\n")


def test_errors_and_warnings_come_at_the_program_s_line(r):
    with pytest.warns(RWarning, match=r"in log\(-1\): NaNs") as caught:
        assert np.isnan(r("log(-1)"))
    assert caught[0].filename == __file__
    for code, message in (("kept <- 1; stop('no')", "^no\n"), ("1 +* 2", "unexpected")):
        with pytest.raises(RError, match=message):
            r(code)
    assert r("kept") == 1
    with pytest.raises(MissingDependencyError, match=r'install.packages\("noSuchPackage"\)'):
        r("noSuchPackage::f()")


def test_one_random_stream(r):
    expected = r("set.seed(7); runif(4)")
    rd.set_seed(7)
    assert [r("runif(1)"), *rd.runif(1), r("runif(1)"), *rd.runif(1)] == expected.tolist()
    r("set.seed(7)")
    assert rd.runif(4).tolist() == expected.tolist()
    rd.set_seed(7, sample_kind="Rounding")
    assert r("RNGkind()[3]") == "Rounding"
    r("RNGkind(normal.kind = 'Box-Muller')")
    with pytest.raises(RDiscrimError, match="RNGkind"):
        rd.rnorm(1)
    rd.set_seed(7)
    assert r("runif(1)") == expected[0]


def test_one_collation_and_folder(r, tmp_path, monkeypatch):
    rd.set_collation("zh_CN")
    assert r("sort(c('正', '破'))[1]") == "破"
    rd.set_collation(None)
    assert r("sort(c('正', '破'))[1]") == "正"
    r("Sys.setlocale('LC_COLLATE', 'C')")
    assert chosen_collation() == "C"
    monkeypatch.chdir(tmp_path)
    r("dir.create('below'); setwd('below')")
    assert os.getcwd() == str(tmp_path / "below")


def test_r_lets_go_of_a_value_with_its_handle(r):
    handle = r("freed <- FALSE; local({ reg.finalizer(environment(), function(e) freed <<- TRUE); environment() })")  # fmt: skip
    assert not r("gc(); freed")
    del handle
    gc.collect()
    assert r("gc(); freed")


def test_setup_waits_and_show_goes_on_without_r(fresh, tmp_path, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setenv("R_HOME", str(tmp_path))
        fresh.setup("print(1); message(2); twice <- function(x) 2 * x")
        with pytest.warns(RDiscrimWarning, match="skipping.*R was not found") as caught:
            [fresh.show("plot(1)") for _ in range(2)]
        assert len(caught) == 1
        with pytest.raises(MissingDependencyError, match="R was not found"):
            fresh("1")
    assert (fresh("twice(2)"), *capsys.readouterr()) == (4, "", "")


def test_after_a_crash_an_interrupt_or_quit(fresh):
    handle = fresh.keep("1")
    with pytest.raises(RError, match="R crashed"):
        fresh("tools::pskill(Sys.getpid(), tools::SIGKILL)")
    with pytest.raises(RDiscrimError, match="not in the R that is running"):
        fresh("x", x=handle)
    process = fresh("Sys.getpid()")
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        fresh("Sys.sleep(60)")
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)
    with pytest.raises(SystemExit, match="3"):
        fresh("quit(status = 3)")


PROGRAM = """from rdiscrim.base.live_r import r
r.run("plot(1); writeLines(c(readLines('a'), 'R'), path)", path={path!r})
print(*open({path!r}).read().split())"""


def test_a_program_s_r_writes_real_files_but_not_in_a_check(tmp_path):
    (tmp_path / "a").write_text("mine\n")
    (tmp_path / "port.py").write_text(PROGRAM.format(path=str(tmp_path / "b")))
    ran = run_port(tmp_path / "port.py", [], Settings(60))
    assert (ran.error, ran.printed, ran.outputs) == (None, "mine R\n", {tmp_path / "b": b"mine\nR\n"})  # fmt: skip
    assert sorted(os.listdir(tmp_path)) == ["a", "port.py"]
    done = subprocess.run([sys.executable, "port.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("mine R\n", "")
    assert (tmp_path / "Rplots.pdf").read_bytes().endswith(b"%%EOF\n")


def test_python_and_r_share_a_copy(tmp_path):
    (tmp_path / "below").mkdir()
    for name, text in (("a.csv", "x\n1\n"), ("other.csv", "x\n2\n")):
        (tmp_path / name).write_text(text)
    settings = Settings(60, replaced={tmp_path / "a.csv": tmp_path / "other.csv"}, seed_offset=1)
    with LiveCopy(tmp_path / "script.R", settings) as copy:
        assert copy.path(tmp_path / "a.csv").read_text() == "x\n2\n"
        assert copy.r("setwd('C:/absent'); View(iris); read.csv('D:/gone/a.csv')$x") == 2
        copy.path("b").write_text("from Python\n")
        copy.r("setwd('below'); file.copy('../b', 'c'); set.seed(0)")
        assert rd.runif(1) == pytest.approx(0.2655087)
        assert copy.path("c").read_text() == "from Python\n"
        assert list(copy.outputs()) == [tmp_path / "b", tmp_path / "below" / "c"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.csv", "below", "other.csv"]
