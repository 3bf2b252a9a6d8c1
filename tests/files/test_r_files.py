"""R's own files: data and models, in both directions."""

import datetime
import gzip
import io
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import rdiscrim as rd
from rdiscrim.files.rdata import r_files, unserialize
from rdiscrim.testing import assert_matches
from tests.commands import ROOT
from tests.formula.test_design import ATOMS, frame
from tests.problems import outcome
from tests.tolerances import PARITY

pytestmark = pytest.mark.usefixtures("scratch")

FIXTURES = Path(__file__).with_name("from_r")
DATA = [
    "iris", "mtcars", "airquality", "iris[c(3, 9), ]", "iris[0, ]", "as.matrix(mtcars)", "Titanic", "1:1000",
    "table(a = iris$Species)", "as.character(1:3)", "as.character(c(1.5, NA, 1e5))", "sort(c(b = 2, a = 1))",
    "as.numeric(1:5)", "c(TRUE, NA)", "c(NA, NaN, Inf)", "NULL", "list(a = 1L, b = list('x', NULL), c = NA)",
    "ordered(c('lo', NA, 'hi'), c('lo', 'hi', 'top'))", "c('破产', NA, iconv('é', 'UTF-8', 'latin1'))",
    "data.frame(d = as.Date('2020-02-29') + c(0, NA), t = as.POSIXct('2021-03-04 05:06:07', 'UTC'))",
    "structure(list(a = 1:2, b = c('x', 'y')), class = c('tbl_df', 'tbl', 'data.frame'), row.names = c(NA, -2L))",
    "data.frame(a = 1:2, m = I(matrix(1:4, 2)))", "list(f = lda, e = new.env(), g = y ~ log(x), s = sum, 1i, as.raw(7))",
]  # fmt: skip


def assert_same(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(ours, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, theirs)
    elif isinstance(ours, pd.Series):
        pd.testing.assert_series_equal(ours, theirs)
    else:
        np.testing.assert_equal(ours, theirs)


@pytest.mark.parametrize("code", DATA)
def test_data_come_as_r_eval_gives_them(R, code):
    for version, compress in ((2, "gzip"), (3, "bzip2"), (3, "xz"), (3, False)):
        theirs = R.eval(f"x <- {code}; saveRDS(x, 'f', version = v, compress = z); save(x, file = 'w', version = v, compress = z); x", v=version, z=compress)  # fmt: skip
        assert_same(rd.read_rds("f"), theirs)
        assert_same(rd.read_rdata("w")["x"], theirs)


def assert_same_posteriors(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=PARITY)
    assert ours.columns.tolist() == theirs.columns.tolist()


def test_data_reach_r(R, iris):
    rd.save_rds({"iris": iris, "m": np.eye(2), "gaps": [1.5, np.nan], "text": ["破产", None]}, "f")
    assert R.eval(
        "identical(readRDS('f'), list(iris = iris, m = diag(2), gaps = c(1.5, NA), text = c('破产', NA)))"
    )


def generated(seed):
    """A call's function, formula (None for a matrix) and method."""
    rng = np.random.default_rng(seed)
    atoms = [atom for atom in ATOMS if "labels" not in atom]
    first = atoms[seed % len(atoms)]
    family = "qda" if seed % 3 == 0 and first in ("a", "b", "class", "log(pos)", "scale(b)", "poly(a, 2)") else "lda"  # fmt: skip
    right = f"{first} {rng.choice(['+', '*', ':'])} x.dot{rng.choice(['', ' + g', ' + o:收入', ' - 1'])}"
    if seed % 4 == 0:
        family, right = (
            "qda",
            rng.choice(["a * b", "poly(a, 3) + scale(pos)", "log(pos) + flag + f"]),
        )
    elif family == "qda":
        right = f"{first} + x.dot"
    return family, None if seed % 10 == 0 else f"y ~ {right}", str(rng.choice(["moment", "mle"]))


def problem(seed):
    data, new = frame(seed, 120), frame(seed + 1000, 30)
    labels = np.random.default_rng(seed + 2000).choice(["p", "q", "r"][: 2 + seed % 2], 120)
    return data.assign(y=labels), new.drop(columns="y")


@pytest.mark.parametrize("seed", range(120))
def test_generated_models_go_both_ways(R, seed):
    (family, formula, method), (data, new) = generated(seed), problem(seed)
    if formula is None:
        new = new[["a", "b", "pos"]]
        arguments, code = (data[new.columns], data.y), "d[names(new)], d$y"
    else:
        arguments, code = (formula, data), f"{formula}, d"
    theirs, _ = outcome(R.eval, f"""
        inside <- compiler::cmpfun(function(d, unused) {family}({code}, method = '{method}'))
        fit <- inside(d, stop("never forced")); saveRDS(fit, "theirs.rds", version = {2 + seed % 2})
        predict(fit, new)$posterior""", d=data, new=new)  # fmt: skip
    ours, _ = outcome(getattr(rd, family), *arguments, method=method)
    ours.save("ours.rds")
    rd.read_rds("theirs.rds").save("back.rds")
    for name in ("theirs.rds", "ours.rds"):
        assert_same_posteriors(rd.load(name).predict(new).posterior, theirs)
    for name in ("ours.rds", "back.rds"):
        found = R.eval("predict(readRDS(name), new)$posterior", name=name, new=new)
        assert_same_posteriors(found, theirs)


@pytest.mark.parametrize(
    "right",
    [".", "I(scale(a)^2) + log(scale(pos, FALSE))", "cut(a, 3) + b", "as.numeric(o) + as.numeric(a)", "interaction(f, g)",
     "factor(f, labels = c('p', 'q', 'q'))", "f:g + a - 1", "factor(flag) + a - b", "poly(scale(a), 2)"],
)  # fmt: skip
def test_r_predicts_with_what_we_learnt(R, right):
    data, new = problem(1)
    fit, _ = outcome(rd.lda, f"y ~ {right}", data)
    assert_matches(
        fit.predict(new), R.eval("predict(fit, new)", fit=fit, new=new), allow_near_ties=True
    )


def test_r_prints_our_fit_and_the_file_has_no_rows(R, iris):
    for fit in (rd.lda("Species ~ .", iris, method="mle"), rd.qda(iris.iloc[:, :4], iris.Species)):
        fit.save("f.rds")
        printed = R.eval("capture.output(print(readRDS('f.rds')))")
        assert "\n".join(printed).split() == str(fit).split()
    rd.lda("Species ~ .", iris).save("small.rds")
    iris = pd.concat([iris] * 20)
    rd.lda("Species ~ .", iris).save("large.rds")
    assert (
        len({len(gzip.decompress(Path(f"{n}.rds").read_bytes())) for n in ("small", "large")}) == 1
    )


def test_a_fit_from_r_is_a_fit(R, iris):
    ours, theirs = rd.lda("Species ~ .", iris), R.eval("lda(Species ~ ., iris)")
    assert_matches(ours, theirs)
    assert_matches(theirs, ours)
    for method in ("plug-in", "predictive", "debiased"):
        assert_matches(rd.predict(theirs, iris, method=method), ours.predict(iris, method=method))
    assert R.eval("class(fit)", fit=theirs) == "lda"
    assert "keeps no within covariance" in theirs.summary().unavailable["classification_functions"]
    theirs.save("f.json")
    assert_matches(rd.load("f.json"), ours)


def test_a_call_that_indexes_its_data(R, iris):
    R.eval("saveRDS(lda(iris[, 5] ~ ., iris[, 1:4]), 'f')")
    fit = rd.read_rds("f")
    assert fit.call == "lda(iris[, 5] ~ ., data = iris[, 1:4])"
    assert_matches(fit.predict(iris), R.eval("predict(fit, iris)", fit=fit))


def test_a_wide_formula(R):
    R.eval("d <- data.frame(y = gl(2, 5), matrix(rnorm(15000), 10)); saveRDS(d, 'd'); saveRDS(suppressWarnings(lda(y ~ ., d)), 'f')")  # fmt: skip
    rd.read_rds("f").save("f.rds")
    theirs = R.eval("predict(readRDS('f.rds'), readRDS('d'))")
    assert_matches(rd.read_rds("f").predict(rd.read_rds("d")), theirs)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("lda(y ~ rank(a), d)", 'function "rank"'),
        ("lda(y ~ splines::ns(a, 2), d)", "splines::"),
        ("lda(y ~ I(scale(a)^2), d)", r"did not keep what scale\(a\)"),
        ("lda(y ~ cut(a, 3), d)", r"did not keep what cut\(a, 3\)"),
        ("lda(y ~ as.numeric(o) + a, d)", "did not keep what as.numeric"),
        ("{contrasts(d$g) <- contr.sum(2); lda(y ~ g + a, d)}", "'g1' are not.*default contrasts"),
        ("{d$h <- C(factor(+(d$pos > 3)), sum); lda(y ~ h + a, d)}", "h has other contrasts"),
    ],
)
def test_a_model_that_we_cannot_reproduce_is_refused(R, code, message):
    R.eval(f"fit <- {code}; n <- 1L; saveRDS(fit, 'f'); save(fit, n, file = 'w')", d=frame(1, 60))
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.read_rds("f")
    with pytest.raises(rd.RDiscrimError, match=r"w \(fit\).*list them in names"):
        rd.read_rdata("w")
    assert rd.read_rdata("w", names="n") == {"n": 1}


@pytest.mark.parametrize(
    "name", ["lda", "qda", "matrix", "plain", "pca", "qda_pca", "matrix_pca", "range"]
)
def test_carets_train(name):
    stored = rd.read_rdata(FIXTURES / "caret.RData", names=["new", "expected", name])
    new = stored["new"][["a", "b"]] if name.startswith("matrix") else stored["new"]
    assert_matches(stored[name].predict(new).posterior.to_numpy(), stored["expected"][name])
    stored[name].save("model.json")
    assert rd.load("model.json").predict(new).posterior.equals(stored[name].predict(new).posterior)


def test_carets_other_preprocessing_stays_a_list(R):
    R.eval('saveRDS(caret::preProcess(iris, "range"), "steps.rds")')
    assert rd.read_rds("steps.rds")["ranges"].iloc[:, 0].tolist() == [4.3, 7.9]


def test_carets_pca_of_one_component(R):
    theirs = R.eval(
        """control <- caret::trainControl("none", preProcOptions = list(pcaComp = 1))
        fit <- caret::train(Species ~ ., iris, method = "lda", preProcess = "pca", trControl = control)
        saveRDS(fit, "fit.rds"); as.matrix(predict(fit, iris, type = "prob"))"""
    )
    assert_matches(rd.read_rds("fit.rds").predict(rd.datasets.iris()).posterior, theirs)


@pytest.mark.parametrize("step", ["scale", "pca"])
def test_carets_preprocessing_of_two_columns_with_one_name_is_refused(R, step):
    R.eval(
        """d <- transform(iris, f = gl(2, 1), f2 = 1:150 %% 7)
        saveRDS(caret::train(Species ~ ., d, method = "lda", preProcess = step, trControl = caret::trainControl("none")), "fit.rds")""",
        step=step,
    )
    with pytest.raises(rd.RDiscrimError, match="two of its columns are named 'f2'"):
        rd.read_rds("fit.rds")


def test_carets_preprocessing_alone():
    stored = rd.read_rdata(FIXTURES / "caret.RData", names=["new", "expected", "steps"])
    assert_matches(rd.predict(stored["steps"], stored["new"]), stored["expected"]["steps"])
    assert "PCA needed 2 components" in str(stored["steps"])


def test_carets_other_models_and_steps_are_refused(R):
    with pytest.raises(rd.RDiscrimError, match="method 'knn'"):
        rd.load(FIXTURES / "caret.RData", "knn")
    R.eval('saveRDS(caret::train(iris[-5], iris$Species, "lda", "spatialSign", trControl = caret::trainControl("none")), "fit.rds")')  # fmt: skip
    with pytest.raises(rd.RDiscrimError, match="preprocessing 'spatialSign'"):
        rd.load("fit.rds")


def test_old_text_needs_its_encoding():
    content = stream(16, 1, 9, 4) + "破产".encode("gbk")
    with pytest.raises(rd.RDiscrimError, match="file_encoding"):
        rd.read_rds(io.BytesIO(content))
    assert rd.read_rds(io.BytesIO(content), file_encoding="gbk") == "破产"


def test_a_compact_sequence_has_a_limit(R):
    R.eval("saveRDS(1:2e9, 'f')")
    with pytest.raises(rd.RDiscrimError, match="sequences hold more than"):
        rd.read_rds("f")


def stream(*integers):
    return b"X\n" + struct.pack(f">{len(integers) + 3}i", 2, 0, 0, *integers)


@pytest.mark.parametrize(
    ("content", "message"),
    [(stream(*[19, 1] * 60_000), "more than 50000 deep"), (stream(*[19, 1] * 200, 254), "more than 100 deep"),
     (stream(14, 2**31 - 1), "longer than the file"), (stream(19, 70_000, *[254] * 70_000), "objects, the limit"),
     (gzip.compress(stream() + bytes(2 << 20)), "limit of 1 GiB"), (b"A\n3\n262658\n197888\n", "ascii = FALSE"),
     (b"", "empty"), (b"RDX3\n" + stream(254), "Use read_rdata")],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_limits(monkeypatch, content, message):
    monkeypatch.setattr(r_files, "MOST_BYTES", 1 << 20)
    monkeypatch.setattr(unserialize, "MOST_OBJECTS", 60_000)
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.read_rds(io.BytesIO(content))


@pytest.mark.slow
def test_cut_and_corrupted_files_under_a_memory_cap():
    command = [sys.executable, "-m", "tests.files.corrupt_r_files", "3000"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    read, refused = map(int, done.stdout.split())
    assert (read + refused, min(read, refused) > 100) == (3000, True)


def test_a_scaled_column_keeps_its_name(R):
    theirs = R.eval("""d <- iris; d$Sepal.Width <- scale(d$Sepal.Width); d[1] <- scale(d[1])
        d$Petal.Width <- scale(d["Petal.Width"])
        m <- lda(Species ~ ., d); save(d, m, file = "work.RData"); predict(m, d)$posterior""")
    work = rd.read_rdata("work.RData")
    assert work["d"].columns.tolist() == rd.datasets.iris().columns.tolist()
    ours = work["m"].predict(work["d"]).posterior
    assert_matches(ours.to_numpy(), np.asarray(theirs), tolerance=PARITY)


def test_infinite_dates_are_not_called_damage(R):
    R.eval("saveRDS(Sys.Date() + c(0, Inf), 'x.rds')")
    with pytest.raises(rd.RDiscrimError, match="infinite dates"):
        rd.read_rds("x.rds")


@pytest.mark.parametrize(
    ("value", "in_r"),
    [
        (rd.table([3, 7, 7]), "c(`3` = 1L, `7` = 2L)"),
        (pd.Series([1.5, 2.5]), "c(1.5, 2.5)"),
        ([datetime.date(2020, 2, 29), None], "as.Date(c('2020-02-29', NA))"),
        (pd.Timestamp("2020-01-01 08:00+08:00"), "as.POSIXct('2020-01-01', 'UTC')"),
        (np.array(["9999-12-31"], "M8[s]"), "as.POSIXct('9999-12-31', 'UTC')"),
    ],
)
def test_names_and_dates_reach_r(R, value, in_r):
    rd.save_rds(value, "x.rds")
    assert R.eval(f"identical(readRDS('x.rds'), {in_r})")


def test_fits_are_saved_at_any_depth(iris):
    rd.save_rds([{"fit": rd.lda("Species ~ .", iris)}], "x.rds")
    assert rd.read_rds("x.rds")[0]["fit"].N == 150


def test_a_lost_index_is_reported():
    with pytest.warns(rd.RDiscrimWarning, match="index was not saved"):
        rd.save_rds(pd.DataFrame({"a": [1, 2]}, ["x", "x"]), "x.rds")


@pytest.mark.parametrize("value", [np.array([1], "m8[ns]"), pd.Categorical([1, "1"]), ["\ud800"]])
def test_what_r_cannot_hold_is_refused(value):
    with pytest.raises(rd.RDiscrimError, match="durations|same as text|not valid Unicode"):
        rd.save_rds(value, "x.rds")
    assert not Path("x.rds").exists()


def test_models_are_saved_and_loaded_at_home(iris, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    for name in ("~/model.json", "~/model.rds"):
        rd.lda("Species ~ .", iris).save(name)
        assert rd.load(name).N == 150


def test_mistaken_arguments_are_named(iris):
    rd.save_rds(iris, "x.rds")
    iris.to_excel("x.xlsx")
    text = "a,b\nu,2"
    with (
        open("x.rds", encoding="utf-8") as as_text,
        pytest.raises(rd.RDiscrimError, match="mode 'rb'"),
    ):
        rd.read_rds(as_text)
    for call, message in [
        (lambda: rd.read_rds(as_text), "closed file"),
        (lambda: rd.save_rds("x.rds", iris), "by its path"),
        (lambda: rd.load(io.BytesIO()), "by its path"),
        (lambda: rd.read_excel("x.xlsx", sheet=0), "count from 1"),
        (lambda: rd.read_csv("x.csv", text=text), "not both"),
        (lambda: rd.read_csv(text=text.encode()), "one string"),
        (lambda: rd.read_csv("x.csv", file_encoding=936), "unknown file_encoding"),
        (lambda: rd.read_csv(text=text, col_classes=float), "column class"),
        (lambda: rd.read_csv(text=text, col_classes={0: "factor"}), "no column"),
        (lambda: rd.read_csv(text=text, strings_as_factors="FALSE"), "strings_as_factors"),
        (lambda: rd.read_csv(text=text, check_names="FALSE"), "check_names"),
    ]:
        with pytest.raises(rd.RDiscrimError, match=message):
            call()
    assert rd.read_csv(text=text, row_names=np.int64(1)).index.tolist() == ["u"]


def test_zstd(iris):
    rd.save_rds(iris, "f.rds")
    packed = pa.compress(gzip.decompress(Path("f.rds").read_bytes()), "zstd", asbytes=True)
    assert_matches(rd.read_rds(io.BytesIO(packed)), iris)
    text = pa.compress(b"a,b\n1,2\n", "zstd", asbytes=True)
    assert rd.read_csv(io.BytesIO(text)).b.tolist() == [2]
    with pytest.raises(rd.RDiscrimError, match="truncated or damaged"):
        rd.read_rds(io.BytesIO(packed[:-20]))


def test_times_keep_their_zone(R):
    R.eval("saveRDS(data.frame(t = as.POSIXct('2020-01-02 03:00', tz = 'Asia/Shanghai')), 'f')")
    assert rd.read_rds("f").t[0].isoformat() == "2020-01-02T03:00:00+08:00"


def test_values_that_spss_declared_missing_are_missing(R):
    R.eval("""declared <- function(x, ...) structure(x, ..., class = c("haven_labelled_spss", "haven_labelled"))
        saveRDS(list(x = declared(c(1, 9, 97, NA), na_values = 9, na_range = c(90, Inf)),
            n = declared(c(1L, 9L), na_values = 9L), s = declared(c("a", "?"), na_values = "?")), "f")""")
    found = rd.read_rds("f")
    assert [pd.isna(cells).tolist() for cells in found.values()] == [[0, 1, 1, 1], [0, 1], [0, 1]]


def test_numbers_made_text_under_another_scipen(R):
    theirs = R.eval("""old <- options(scipen = 100); x <- as.character(c(1e5, 1e-7)); options(old)
        saveRDS(x, "f"); readRDS("f")""")
    assert rd.read_rds("f") == theirs == ["100000", "0.0000001"]


def test_a_caret_model_predicts_as_carets_does():
    stored = rd.read_rdata(FIXTURES / "caret.RData", names=["lda", "new", "expected"])
    found = rd.predict(stored["lda"], stored["new"], type="prob")
    assert_matches(found.to_numpy(), stored["expected"]["lda"])
    assert len(rd.Fit.predict(stored["lda"], stored["new"]).x) == len(found)
    for name in ("f.json", "f.rds"):
        stored["lda"].save(name)
        assert_matches(rd.load(name).predict(stored["new"]).posterior, found)


def test_a_sum_of_thousands_of_terms_goes_through_a_file(iris):
    fit = rd.lda(f"Species ~ I({' + '.join(['Sepal.Width'] * 3000)})", iris)
    fit.save("f.rds")
    assert_matches(rd.load("f.rds").predict(iris).posterior, fit.predict().posterior)


def test_calls_come_as_r_writes_them(R):
    code = """calls <- c(
        quote(y ~ poly(x, 2L) + a %% 2 + a %in% c("u", NA) + `b c`:d), quote(~.), quote(d[-1, ][["a"]]),
        quote(function(x, k = 2) if (x) -k else stats::sd(x)), call("*", quote(a + b), 0.1))
        saveRDS(c(calls, call("if", 1), call("(")), "f"); vapply(calls, deparse1, "")"""
    theirs = [*R.eval(code), "`if`(1)", "`(`()"]  # R's own text for these two is other code
    assert [str(np.ravel(each)[0]) for each in rd.read_rds("f")] == theirs


def test_a_formula_with_an_integer(R, iris):
    code = """fit <- lda(Species ~ poly(Sepal.Width, 2L) + factor(floor(Petal.Length) %% 2L), iris)
        saveRDS(fit, "f"); predict(fit, iris)"""
    theirs = R.eval(code)
    assert_matches(rd.read_rds("f").predict(iris), theirs)
