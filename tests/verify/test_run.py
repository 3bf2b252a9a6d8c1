"""The run of a script, on scripts as people keep them."""

import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from rdiscrim.cli import script_options, verify_command
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.checking import check
from rdiscrim.migration.verify.verification import Verification
from rdiscrim.testing import wire
from rdiscrim.testing.installation import r_home
from tests.commands import run, run_json

pytestmark = pytest.mark.needs_r

FIT = "fit <- MASS::lda(Species ~ ., iris)\n"


def ran(folder, code, name="script.R", **settings):
    (folder / name).write_text(code, encoding="utf-8")
    return run_script(folder / name, Settings(60, **settings))


def verified(folder, code):
    return Verification(check("script.R", ran(folder, code)))


def variables(found):
    return {k: wire.decode(v) for each in found.statements for k, v in each.assigned.items()}


def changes(found):
    return [change for each in found.statements for change in each.changes]


def errors(found):
    return [each.line for each in found.statements if each.error]


def test_it_goes_on_past_errors_and_missing_packages(tmp_path):
    code = "library(noSuchPackage)\nlog('a')\nthis is not R\nf <- function() stop('no'); f()\n"
    found = verified(tmp_path, code + FIT + "plot(fit, col = absent)")
    assert errors(found.calls.run) == [2, 3, 4, 6]
    assert found.exit_status == 0
    assert "line 1: went on without the missing package noSuchPackage" in str(found)
    assert "Failed in R, outside the analysis\n  line 2: log('a')" in str(found)
    assert "Only rdiscrim is checked" in str(found)


@pytest.mark.parametrize("end", ["stop('enough')", "stopifnot(FALSE)", "quit()"])
def test_the_script_may_end_itself(tmp_path, end):
    found = ran(tmp_path, f"a <- 1\n{end}\nb <- 2")
    assert variables(found) == {"a": 1}
    assert (found.error is None) == (end == "quit()")


@pytest.mark.parametrize(
    "code",
    ["table(predict(fit)$class, absent)", "d <- read.csv('absent.csv'); MASS::qda(y ~ ., d)",
     "MASS::qda(Species ~ ., iris))", "other <- mda::fda(Species ~ ., absent)", "rrcov::Linda(absent)"],
)  # fmt: skip
def test_an_error_in_the_analysis_is_no_success(tmp_path, code):
    found = verified(tmp_path, FIT + code)
    assert found.exit_status == 2
    assert "the analysis failed in R at line 2" in found.problem


def test_a_call_without_a_twin_is_listed(tmp_path):
    setup = FIT + "attach(list(MclustDA = function(...) 1, partimat = function(...) 1))\n"
    found = verified(tmp_path, setup + "other <- MclustDA(iris[1:4], iris$Species)")
    last = found.as_json()["calls"][-1]
    assert (last["function"], last["status"], found.exit_status) == ("MclustDA", "unsupported", 2)
    found = verified(tmp_path, setup + "plot(MclustDA(iris[1:4], iris$Species))")
    assert found.exit_status == 0
    assert "line 3: unsupported, outside the analysis" in str(found)


def test_another_machine_s_paths(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "a.csv").write_text("x\n1\n")
    (tmp_path / "data" / "b.csv").write_text("x\n2\n")
    code = r"""setwd("C:/Users/me"); a <- read.csv("a.csv")$x
        b <- read.csv("D:\\study\\Data\\B.csv")$x"""
    found = ran(tmp_path, code)
    assert variables(found) == {"a": 1, "b": 2}
    assert found.inputs == [tmp_path / "a.csv", tmp_path / "data" / "b.csv"]
    assert [change.split()[0] for change in changes(found)] == ["stayed", "read"]


def test_the_clipboard_and_a_chosen_file(tmp_path):
    for name, value in (("one.txt", 3), ("two.txt", 4)):
        (tmp_path / name).write_text(f"{value}\n")
    code = "a <- read.table('clipboard')$V1; b <- scan(file.choose()); mahalanobis(c(a, b), 0:1, diag(2))"
    assert "give it with --input" in ran(tmp_path, code).statements[0].error
    inputs = ["--input", tmp_path / "one.txt", "--input", tmp_path / "two.txt"]
    assert [
        each["change"] for each in run_json("verify", tmp_path / "script.R", *inputs)["changes"]
    ] == [
        "read one.txt in place of the clipboard",
        "read two.txt in place of a chosen file",
    ]


def test_data_that_did_not_attach_are_named_as_the_cause(tmp_path):
    found = verified(tmp_path, "d <- read.table('clipboard')\nattach(d)\nMASS::lda(G ~ x)")
    assert "at line 1: the script reads the clipboard" in found.problem


def test_calls_for_a_person_are_skipped(tmp_path):
    calls = ["View(iris)", "fix(iris)", "help(lda)", "windows()", "install.packages(character())"]
    found = ran(tmp_path, "\n".join(calls))
    assert errors(found) == []
    assert changes(found) == [f"skipped {call.partition('(')[0]}()" for call in calls]


def test_the_user_s_files_stay_as_they_are(tmp_path):
    project = tmp_path / "project"
    (project / "out").mkdir(parents=True)
    for name in ("a.csv", "b.csv", "out/c.csv", "../above.csv"):
        (project / name).write_text("x\n1\n")
    code = f"""write.csv(data.frame(x = 2), "a.csv"); again <- read.csv("a.csv")$x
        write.csv(iris, "{project.as_posix()}/b.csv"); cat("more", file = "../above.csv", append = TRUE)
        file.rename("out/c.csv", "d.csv"); saveRDS(1, "b.csv"); pdf("b.csv"); dev.off()
        setwd("D:/out"); unlink("*"); unlink("out", recursive = TRUE); file.remove(list.files())
        setwd("{tmp_path.as_posix()}"); unlink("*", recursive = TRUE)"""
    (project / "script.R").write_text(code)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    found = run_script(project / "script.R", Settings(60))
    assert (errors(found), variables(found)) == ([], {"again": 2})
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_gbk_code_and_data(tmp_path):
    rows = "".join(f"{x},{'甲乙'[x > 4]}\n" for x in (1, 2, 4, 5, 7, 9))
    (tmp_path / "数据.csv").write_bytes(f"长度,类别\n{rows}".encode("gbk"))
    code = 'd <- read.csv("数据.csv")\nMASS::lda(类别 ~ 长度, d)'
    (tmp_path / "script.R").write_bytes(code.encode("gbk"))
    printed = run("verify", tmp_path / "script.R", "--encoding", "gbk", "--all").stdout
    assert printed.startswith("rdiscrim against script.R: verified")
    assert 'Python  rd.lda("类别 ~ 长度", data=d)' in printed
    assert sorted(os.listdir(tmp_path)) == ["script.R", "数据.csv"]


def test_an_unseeded_script_starts_from_the_first_seed(tmp_path):
    assert variables(ran(tmp_path, "u <- runif(1)"))["u"] == pytest.approx(0.2655087)


def test_which_statements_are_the_analysis(tmp_path):
    code = """set.seed(2)
        unrelated <- 1:3
        keep <- sample(150, 90)
        fit <- MASS::lda(Species ~ ., iris[keep, ])
        plot(fit)
        other <- lm(Petal.Width ~ ., iris[keep, ])
        table(predict(fit)$class)"""
    assert [each.line for each in ran(tmp_path, code).statements if each.analysis] == [1, 3, 4, 7]


def test_progress_goes_to_standard_error(tmp_path, monkeypatch):
    monkeypatch.setattr(script_options, "_PATIENCE", 0)
    (tmp_path / "script.R").write_text(FIT + "Sys.sleep(1)")
    done = CliRunner().invoke(verify_command.verify, [str(tmp_path / "script.R"), "--json"])
    assert "R is at script.R, line 2" in done.stderr
    assert json.loads(done.stdout)["counts"]["match"] == 1


def test_indexed_formulas_and_a_tolerance(tmp_path):
    code = """library(MASS); Z <- iris; fit <- lda(Z[, 5] ~ Z[, 1] + Z[, 2])
        predict(fit)
        predict(fit, Z)
        predict(qda(Z[, 5] ~ Petal.Width, Z), Z[1:9, ])
        mahalanobis(1:2, 0:1, diag(c(1, 1e-18)), tol = 1e-20)"""
    report = verified(tmp_path, code).as_json()
    assert [call["status"] for call in report["calls"]] == ["match"] * 6
    assert "R ignored newdata" in report["calls"][2]["notes"][0]
    assert report["calls"][-1]["python"].endswith(", tol=1e-20)")


def test_a_script_that_is_not_utf8_asks_for_its_encoding(tmp_path):
    (tmp_path / "script.R").write_bytes("长度 <- 1".encode("gbk"))
    done = run("verify", tmp_path / "script.R")
    assert (done.returncode, "--encoding" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["plot_accuracy", "grid", "ggscore", "knn"])
def test_the_script_s_own_function_is_judged_by_what_it_does(tmp_path, name):
    code = f"""{FIT}{name} <- function(f) f$N / absent
        share <- {name}(fit)
        plot_it <- function(f) plot(f, col = absent)
        picture <- plot_it(fit)"""
    found = ran(tmp_path, code)
    assert [(s.line, s.analysis) for s in found.statements if s.error] == [(3, True), (5, False)]


def test_a_discriminant_function_that_another_is_to_call(tmp_path):
    code = f"""{FIT}do.call("fda", list(Species ~ ., iris))
        lapply(list(iris), rrcov::Linda)
        sapply(FUN = MclustDA, list(iris))
        rda <- 1:2; lapply(rda, sqrt)
        lapply(absent, MASS::qda)"""
    report = verified(tmp_path, code).as_json()
    unsupported = [call["function"] for call in report["calls"] if call["status"] == "unsupported"]
    assert unsupported == ["fda", "Linda", "MclustDA"]
    assert report["failed"][-1]["analysis"]


def test_the_user_s_files_stay_as_they_are_by_an_absolute_path_too(tmp_path):
    (tmp_path / "plots").mkdir()
    for name in "abcdefghij":
        (tmp_path / name).write_text("mine\n")
    code = f"""at <- function(name) file.path("{tmp_path.as_posix()}", name)
        con <- file(at("a")); writeLines("new", con); close(con); again <- readLines(at("a"))
        con <- file(at("b"), "r+"); writeLines("new", con); close(con)
        con <- gzfile(at("new.gz")); open(con, "wb"); close(con)
        pdf(at("c")); plot(1); dev.off(); grDevices::postscript(file = at("d")); dev.off()
        pdf("plots/one.pdf"); dev.off(); pdf(); dev.off()
        unlink(at("e")); done <- c(file.remove(at("f")), file.create(at("g")), file.rename(at("h"), at("i")))
        file.copy("a", at("j"), overwrite = TRUE); file.append(at("j"), "a")"""
    (tmp_path / "script.R").write_text(code)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    found = run_script(tmp_path / "script.R", Settings(60))
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before
    assert (errors(found), variables(found)["again"]) == ([], "new")
    assert variables(found)["done"].all()


def test_files_that_are_read_by_an_absolute_path_are_inputs(tmp_path):
    for name in "abc":
        (tmp_path / name).write_text("x\n1\n")
    code = f"""at <- function(name) file.path("{tmp_path.as_posix()}", name)
        read.csv(file(at("a"))); lapply(at(c("b", "c")), read.csv); Sys.timezone(); sessionInfo()"""
    assert ran(tmp_path, code).inputs == [tmp_path / name for name in "abc"]


def test_every_written_file_is_recorded_with_its_real_path(tmp_path):
    (tmp_path / "in.txt").write_text("old\n")
    code = """dir.create("a"); dir.create("b"); text <- readLines("in.txt")
        for (folder in c("a", "b")) writeLines(folder, file.path(folder, "r.csv"))
        con <- file("late.txt"); open(con, "w"); writeLines("late", con)
        sink("sunk.txt"); print(1); sink()
        saveRDS(1, "one.rds"); writeLines("x", tempfile()); writeLines("x", "gone"); unlink("gone")
        pdf("figure.pdf"); plot(1)"""
    found = ran(tmp_path, code)
    looped = [(each.asked, each.path, each.content) for each in found.statements[3].outputs]
    assert looped == [(f"{x}/r.csv", tmp_path / x / "r.csv", f"{x}\n".encode()) for x in "ab"]
    left = {str(path.relative_to(tmp_path)): each.content for path, each in found.outputs.items()}
    assert list(left) == ["a/r.csv", "b/r.csv", "late.txt", "sunk.txt", "one.rds", "figure.pdf"]
    assert (left["late.txt"], left["sunk.txt"]) == (b"late\n", b"[1] 1\n")
    assert left["figure.pdf"].endswith(b"%%EOF\n")


def test_which_statements_read_the_environment(tmp_path):
    code = """f <- function() base::Sys.getenv("KEY"); library(MASS)
        f(); sapply(c("A", "B"), Sys.getenv); Sys.time()"""
    found = [each.environment for each in ran(tmp_path, code).statements]
    assert found == [[], [], ["KEY"], ["A", "B"], []]


def test_the_package_and_parameters_of_each_function(tmp_path):
    code = """try(lda); library(MASS); cut <- function(x) x; pick <- stats::sd; c <- 1
        print(c(cut(1), grepl("a", "b"), sapply(1, sum), nchar(tools::file_ext("a")), is.null(lda)))"""
    found = ran(tmp_path, code)
    assert found.statements[0].packages == {"try": "base"}
    packages = found.statements[-1].packages
    assert [packages[name] for name in ("cut", "lda", "c", "sum", "print")] == [
        "", "MASS", "base", "base", "base",
    ]  # fmt: skip
    assert found.formals["base::grepl"][:4] == ("pattern", "x", "ignore.case", "perl")
    assert found.formals["base::sum"] == ("...", "na.rm")
    assert found.formals["tools::file_ext"] == ("x",)


def test_what_each_statement_printed_and_what_a_value_leaves_out(tmp_path):
    code = "1 + 1\nx <- scale(1:2)\nwriteLines('甲', '/dev/stdout'); g <- dplyr::group_by(iris, Species)"
    found = ran(tmp_path, code).statements
    assert [each.output for each in found] == ["[1] 2\n", "", "甲\n", ""]
    assert found[1].assigned["x"]["attributes"] == ["scaled:center", "scaled:scale"]
    assert found[3].assigned["g"]["groups"] == ["Species"]


@pytest.mark.parametrize(
    ("collation", "order"), [("zh_CN", "破 正 a B"), ("en_US", "a B 正 破"), ("C", "B a 正 破")]
)
def test_the_chosen_collation_is_r_s_and_is_recorded(tmp_path, collation, order):
    code = "x <- sort(c('正', 'a', '破', 'B')); Sys.setlocale('LC_COLLATE', 'C'); 1"
    found = ran(tmp_path, code, collation=collation)
    assert (variables(found)["x"], found.collation) == (order.split(), collation)
    changed = None if collation == "C" else "C"
    assert [each.collation for each in found.statements] == [None, changed, None]


def test_r_s_own_collation_is_recorded(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("R_ICU_LOCALE", "zh_CN")
    assert ran(tmp_path, "1").collation == "zh_CN"
    monkeypatch.setenv("LC_ALL", "C")
    assert ran(tmp_path, "1").collation == "C"
    assert ran(tmp_path, "1", collation="zh_CN").collation == "zh_CN"


def test_a_run_on_other_data_and_another_seed(tmp_path):
    (tmp_path / "a.csv").write_text("x\n1\n")
    (tmp_path / "other.csv").write_text("x\n2\n")
    code = f"""paths <- c("a.csv", "{tmp_path.as_posix()}/a.csv", "D:/gone/a.csv")
        x <- sapply(paths, function(path) read.csv(path)$x); u <- runif(1)
        base::set.seed(0); v <- runif(1); set.seed(-1); w <- runif(1)"""
    found = ran(
        tmp_path, code, replaced={tmp_path / "a.csv": tmp_path / "other.csv"}, seed_offset=2
    )
    values = variables(found)
    assert (list(values["x"]), found.inputs, found.outputs) == ([2] * 3, [tmp_path / "a.csv"], {})
    as_after_seeds_3_2_1 = [0.1680415, 0.1848823, 0.2655087]
    assert [values[name] for name in "uvw"] == pytest.approx(as_after_seeds_3_2_1, abs=1e-7)


def test_a_formula_of_many_terms_and_text_that_is_invalid(tmp_path):
    terms = " + ".join(f"x{i}" for i in range(600))
    found = ran(tmp_path, f"f <- y ~ {terms}\ntext <- rawToChar(as.raw(c(97, 255)))")
    assert (errors(found), variables(found)["text"]) == ([], "a\\xff")


def test_a_statement_s_text_after_chinese_and_tabs(tmp_path):
    texts = ['x <- "数据"', "长度 <- c(1,\t2,\n\t3)", "y <- '甲'", "z"]
    found = ran(tmp_path, "\t{};\t{}; {} # 注\n{}".format(*texts))
    assert [each.text for each in found.statements] == texts


FOLDER_WORK = """here <- "{folder}"; writeLines("new", "data/new.csv")
list.files(); list.files("data", full.names = TRUE); dir(c("data", "data/"), "csv", full.names = TRUE)
list.files(file.path(here, "data"), recursive = TRUE, full.names = TRUE); list.dirs(); dir("absent")
Sys.glob(c("*/*.csv", "./data/*", "data/a.csv")); Sys.glob(file.path(here, "d*/*")); dir(character())
dir.create("out"); file.copy("data", "out", recursive = TRUE); file.rename(file.path(here, "data"), "old")
unlink("gone.txt"); list.files(recursive = TRUE); dir(here); Sys.glob("*"); dir("data")
file.exists(c("gone.txt", "data/sub/b.csv", file.path(here, "data/sub/b.csv"), "old/sub/b.csv"))"""


def test_folders_look_as_they_do_to_rscript(tmp_path):
    (tmp_path / "data" / "sub").mkdir(parents=True)
    for name in ("data/a.csv", "data/sub/b.csv", "gone.txt"):
        (tmp_path / name).touch()
    found = ran(tmp_path, FOLDER_WORK.format(folder=tmp_path.as_posix()))
    command = [r_home() / "bin" / "Rscript", "script.R"]
    alone = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "".join(each.output for each in found.statements) == alone.stdout
