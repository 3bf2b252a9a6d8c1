"""`rdiscrim verify` on whole scripts."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rdiscrim.testing.installation import r_home
from tests.commands import RDISCRIM, ROOT, run, run_json, start

pytestmark = pytest.mark.needs_r

SCRIPTS = Path(__file__).with_name("scripts")
WORKED = ROOT / "r_reference" / "worked_examples.R"

# The line and function of every call site, in the order of their first calls.
SITES = {
    "awkward": "3 lda, 4 predict, 5 qda, 6 predict, 8 predict, 12 lda, 14 lda, 14 predict",
    "attached": "6 lda, 8 predict, 9 qda, 10 predict",
    "dollars": "2 lda, 3 predict, 5 qda, 5 predict",
    "loops": "4 lda, 5 predict, 4 qda, 5 predict",
    "inline_draws": "5 lda, 6 mahalanobis, 7 qda, 8 predict, 9 lda, 9 predict",
    "matrices": "3 lda, 5 predict, 6 lda, 7 qda, 8 predict, 9 predict, 9 mahalanobis, 10 lda, 11 qda",
    "own_rules": "9 discriminiant.fisher, 11 discriminiant.fisher",
    "sourced": "7 discriminiant.bayes, 8 distinguish.bayes, 9 lda",
    "piped": "3 lda, 5 predict, 6 lda, 7 qda, 10 lda",
}


def verify(folder, code, *options, status=0):
    (folder / "script.R").write_text(f"library(MASS)\n{code}", encoding="utf-8")
    return run_json("verify", folder / "script.R", *options, status=status)


def assert_written_tests_pass(folder, count, failed=""):
    for mode in ("replay", "live"):
        command = [sys.executable, "-m", "pytest", f"--r-mode={mode}"]
        written = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert f"= {failed}{count} passed" in written.stdout, written.stdout


@pytest.mark.parametrize("name", SITES)
def test_every_call_matches_and_the_script_is_undisturbed(name, tmp_path):
    script = SCRIPTS / f"{name}.R"
    done = run("verify", script, "--json", "--echo", "--write-tests", tmp_path)
    calls = json.loads(done.stdout)["calls"]
    assert [call for call in calls if call["status"] != "match"] == []
    assert ", ".join(f"{call['line']} {call['function']}" for call in calls) == SITES[name]
    assert done.returncode == 0
    plain = [
        r_home() / "bin" / "Rscript",
        "-e",
        "pdf(NULL)",
        "-e",
        f"source('{script.name}', print.eval = TRUE)",
    ]
    alone = subprocess.run(plain, cwd=SCRIPTS, capture_output=True, encoding="utf-8", check=True)
    assert alone.stdout in re.sub(r"\[\d+ s\] .*\n", "", done.stderr)  # a slow run reports progress
    assert_written_tests_pass(tmp_path, len(calls))


def test_worked_examples():
    report = run_json("verify", WORKED)
    assert report["counts"] == {"match": 20, "known difference": 0, "unsupported": 0, "mismatch": 0}
    assert "MASS" in report["versions"]
    python = {call["python"] for call in report["calls"]}
    assert 'rd.lda("Direction ~ Lag1 + Lag2", data=Smarket, subset="Year < 2005")' in python
    assert "rd.discriminiant.bayes(X1, X2, rate=21/17, TstX=unknown, var_equal=True)" in python


def test_a_reversed_comparison_is_a_mismatch(tmp_path):
    code = (SCRIPTS / "own_rules.R").read_text().replace("y <= 0", "y > 0")
    calls = verify(tmp_path, code, status=1)["calls"]
    assert [call["status"] for call in calls] == ["mismatch"] * 2
    assert "90 of 90 differ" in calls[0]["reason"]


def test_one_bad_call_in_a_loop_is_not_hidden(tmp_path):
    code = """discriminiant.fisher <- function(TrnX1, TrnX2, TstX) 1
        for (x in c(0, 9, 1)) discriminiant.fisher(c(-1, 0, 1), c(3, 4, 5), x)"""
    (call,) = verify(tmp_path, code, status=1)["calls"]
    assert (call["status"], call["times"], call["times_matched"]) == ("mismatch", 3, 2)


def test_known_differences_and_silent_mistakes(tmp_path):
    code = """x <- iris[1:4]; y <- iris$Species; d <- iris
        fit <- lda(x, y, priors = c(.2, .3, .5))
        predict(fit, data = x[1:5, ])
        predict(fit, x[4:1])
        lda(x, y, c(virginica = .5, setosa = .25, versicolor = .25))
        lda(x, y, rep(0.333333, 3))
        dollar <- lda(d$Species ~ d$Petal.Width)
        predict(dollar, d[1:5, ])
        x <- x * 2; predict(fit)
        mahalanobis(c(3, 4), 1, diag(2))
        lda(cbind(c(-1, 0, 1, 4, 5, 100)), gl(2, 3), CV = TRUE)
        distinguish.bayes <- function(TrnX, TrnG) apply(sapply(split(TrnX, TrnG), function(g)
            mahalanobis(TrnX, colMeans(g), cov(g)) - log(det(cov(g)))), 1, which.min)
        distinguish.bayes(x, y)"""
    calls = {call["line"]: call for call in verify(tmp_path, code)["calls"]}
    assert "did you mean prior" in calls[3]["notes"][0]
    assert "The argument is newdata=" in calls[4]["notes"][0]
    assert "R ignored newdata" in calls[9]["notes"][0]
    reasons = {5: "by position", 6: "names on a prior", 7: "sum to exactly 1", 9: "ignored newdata", 10: "had changed",
               11: "short center", 12: "NaN", 15: "subtracts the log-determinant"}  # fmt: skip
    assert {
        line for line, call in calls.items() if call["status"] == "known difference"
    } == reasons.keys()
    assert [line for line, words in reasons.items() if words not in calls[line]["reason"]] == []


def test_unsupported_calls_are_not_matches(tmp_path):
    code = "fit <- lda(Species ~ rank(Petal.Width), iris)\npredict(fit)"
    report = verify(tmp_path, code, status=2)
    assert [call["status"] for call in report["calls"]] == ["unsupported"] * 2
    assert 'could not find function "rank"' in report["calls"][0]["reason"]


@pytest.mark.parametrize(
    ("code", "calls", "error"),
    [("lda(Species ~ ., iris)\nstop('坏了')\nqda(Species ~ ., iris)", 1, "line 3: 坏了"),
     ("lda(Species ~ ., iris)\nrepeat {}", 1, "time limit"), ("lda(Species ~ ., iris)\nq(status = 3)", 1, "status 3"),
     ("x <- 1", 0, "nothing was verified"), ("lda(", 0, "unexpected end of input")],
)  # fmt: skip
def test_a_script_that_stops_or_has_no_call_is_no_success(tmp_path, code, calls, error):
    report = verify(tmp_path, code, "--timeout", 8, status=2)
    assert [call["status"] for call in report["calls"]] == ["match"] * calls
    assert error in report["error"]


def test_a_gbk_script_and_hostile_text(tmp_path):
    code = 'd <- setNames(iris, c("花萼长度", "b\\"\\"\\"", "c\'", "d\\\\", "类别"))\nMASS::lda(类别 ~ 花萼长度 + `b"""` + `c\'`, d)'
    (tmp_path / "脚本 1.R").write_bytes(code.encode("gbk"))
    words = [
        "verify",
        tmp_path / "脚本 1.R",
        "--encoding",
        "gbk",
        "--write-tests",
        tmp_path / "out",
    ]
    assert run(*words).returncode == 0
    assert (
        subprocess.run(
            [sys.executable, "-m", "pytest"], cwd=tmp_path / "out", capture_output=True
        ).returncode
        == 0
    )
    assert "already exists" in run(*words).stderr


def test_what_else_ignores_newdata_or_cannot_be_repeated(tmp_path):
    code = """G <- iris$Species; a <- iris[[1]]; fit <- lda(G ~ a)
        predict(fit, data.frame(z = 5))
        predict(lda(iris[, 5] ~ iris[, 1]), iris[1])
        options(contrasts = c("contr.sum", "contr.poly"))
        if (sys.nframe() == 0L) lda(am ~ factor(cyl), mtcars)"""
    calls = verify(tmp_path, code, status=2)["calls"]
    assert [call["status"] for call in calls] == [
        "match",
        "known difference",
        "match",
        "match",
        "unsupported",
    ]
    assert all("R ignored newdata" in calls[i]["notes"][0] for i in (1, 3))
    assert "contrasts" in calls[4]["reason"]


def test_the_printed_call_is_one_that_ran(tmp_path):
    printed = {
        "lda(log(x), g)": "rd.lda(<R: log(x)>, g)",
        "lda(crabs$sex ~ ., lcrabs)": 'rd.lda("crabs$sex ~ .", data=<R: data.frame(lcrabs, sex = crabs$sex)>)',
        "lda(crabs$sex ~ crabs$FL)": 'rd.lda("crabs$sex ~ crabs$FL", data=crabs)',
        "mahalanobis(x, colMeans(x), my.cov)": "rd.mahalanobis(x, <R: colMeans(x)>, my_cov)",
        "qda(x, g, c(0.2, 0.3, 0.5), nu = k + 1)": "rd.qda(x, g, prior=[0.2, 0.3, 0.5], nu=<R: k + 1>)",
        "lda(x, g, subset = rows)": "rd.lda(x, g, subset=<positions, from 0, of the rows in R: rows>)",
        "lda(iris$Spec ~ iris$Petal.W)": 'rd.lda("iris$Spec ~ iris$Petal.W", data=<R: data.frame(Spec = I(iris$Spec), Petal.W = I(iris$Petal.W))>)',
        "lda(a.b, iris$Spec)": "rd.lda(<R: (a.b)>, <R: (iris$Spec)>)",
        "lda(Species ~ I(m^2 * Petal.Width) + cut(Sepal.Width, br), iris)": 'rd.lda("Species ~ I((-2)^2 * Petal.Width) + cut(Sepal.Width, c(0, 3, Inf))", data=iris)',
        "lda(Species ~ poly(Petal.Width, k), iris)": 'rd.lda("Species ~ poly(Petal.Width, 2)", data=iris)',
    }
    setup = "x <- iris[1:4]; g <- iris$Species; lcrabs <- log(crabs[4:8]); my.cov <- cov(x); k <- 2L; rows <- -1"
    setup += "; m <- -2; br <- c(0, 3, Inf); a.b <- x; a_b <- log(x)"
    calls = verify(tmp_path, "\n".join([setup, *printed]))["calls"]
    assert [call["python"] for call in calls] == list(printed.values())
    assert "'k' is written out" in calls[-1]["notes"][0]


def test_a_package_s_own_calls_are_not_the_user_s(tmp_path):
    code = """set.seed(1); robust <- cov.rob(stackloss)
        outliers <- as.function(alist(x = , mahalanobis(x, colMeans(x), cov(x))), asNamespace("MASS")); outliers(stackloss)
        fits <- sapply(list(iris[1:4]), lda, iris$Species)"""
    calls = verify(tmp_path, code, "--write-tests", tmp_path / "out", status=2)["calls"]
    assert [(call["line"], call["function"], call["status"]) for call in calls] == [
        (2, "cov.rob", "match"),
        (3, "outliers", "unsupported"),
        (4, "lda", "match"),
    ]
    assert (calls[1]["r"], calls[1]["python"]) == ("outliers(stackloss)", None)
    assert_written_tests_pass(tmp_path / "out", 2, "1 failed, ")


@pytest.mark.parametrize(
    "model",
    ["lda(Species ~ rank(Petal.Width), iris)", "lda(cbind(iris[1], c('a', 'b')), iris[[5]])"],
)
def test_a_model_that_python_refuses_is_no_success(tmp_path, model):
    report = verify(tmp_path, f"mahalanobis(1:2, 0:1, diag(2))\n{model}", status=2)
    assert report["calls"][1]["python"] is None
    assert "1 of 2 call sites could not be repeated" in report["error"]


def test_written_tests_hold_only_what_they_need(tmp_path):
    code = """d <- cbind(iris, id = paste0("secret", 1:150), row.names = paste0("secret_row", 1:150))
        d$id[3] <- NA
        a <- predict(lda(Species ~ Petal.Width, d), d)
        b <- predict(qda(Species ~ . - id, d, subset = Petal.Width > 0.1), d[-(1:9), ][d$Petal.Width[-(1:9)] > 0.1, ])
        m <- mahalanobis(d[1:4], colMeans(d[1:4]), cov(d[1:4]))
        cv <- do.call(lda, list(d[1:4], setNames(d$Species, rownames(d)), CV = TRUE))
        fit <- lda(Species ~ Petal.Width, d, subset = id != "secret1")
        robust <- cov.rob(setNames(stackloss$stack.loss + 1:21 / 97, rownames(d)[1:21]), method = "classical")"""
    verify(tmp_path, code, "--write-tests", tmp_path / "out")
    files = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert [file.name for file in files if "secret" in file.read_text(encoding="utf-8")] == []
    assert_written_tests_pass(tmp_path / "out", 8)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_nothing_behind(tmp_path, number):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "script.R").write_text(
        "MASS::lda(Species ~ ., iris); message(Sys.getpid()); repeat {}"
    )
    command = [*RDISCRIM, "verify", tmp_path / "script.R", "--echo"]
    with start(
        command, env={**os.environ, "TMPDIR": str(tmp_path / "tmp")}, stderr=subprocess.PIPE
    ) as child:
        r = int(next(line for line in child.stderr if line.strip().isdigit()))
        child.send_signal(number)
        assert child.wait(30) == 128 + number
    assert os.listdir(tmp_path / "tmp") == []
    with pytest.raises(ProcessLookupError):
        os.kill(r, 0)
