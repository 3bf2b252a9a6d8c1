"""`rdiscrim verify SCRIPT PORT`, and the tests that it writes."""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.port.port_report import compare_port
from rdiscrim.migration.port.port_tests import worth_testing, write_tests_of
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.checking import check
from rdiscrim.migration.verify.verification import Verification
from rdiscrim.testing import RecordedPort, RecordingError
from tests.commands import ROOT, run, run_json

pytestmark = pytest.mark.needs_r

PORTS = Path(__file__).with_name("ports")
VARIABLES = {
    "holdout": "loans keep train test loans.lda pred flagged tab accuracy",
    "distances": "limit x center S d2 max farthest outlier beyond",
    "models": "cars size fit:5 class:6 fit class cv scores",
    "folds": "fold fit errors spread",
    "simulated": "Z first fit scores one",
}

# The port, a change to it, the variable that is first to differ, and the cause that is named.
MISTAKES = [
    ("holdout", "> 0.3", "> 0.5", "flagged", None),
    ("holdout", "/ 1000", "/ 100", "loans", None),
    ("holdout", "set_seed(4)", "set_seed(5)", "keep", "another random stream"),
    ("holdout", "rd.lda(", "rd.qda(", "loans.lda", None),
    ("holdout", 'debt", train', 'debt", train, method="mle"', "loans.lda", "divisor n"),
    ("holdout", "iloc[keep]", "iloc[(keep + 1) % 60]", "train", "off by one"),
    ("distances", ', order="F"', "", "x", "filled by row"),
    ("distances", "ddof=1", "ddof=0", "S", "divisor n"),
    ("distances", "limit).sum()", "limit).sum() - 1", "beyond", "off by one"),
    ("models", "range(4)], levels", "range(4)]", "size", "another level order"),
    ("models", ", prior=[0.5, 0.3, 0.2]", "", "fit:5", None),
    ("folds", ", ddof=1", "", "spread", "divisor n"),
    ("simulated", "iloc[0:24]", "iloc[1:24]", "first", "off by one"),
]


def verification(ran, port, pairs=None, timeout=60):
    calls = check(ran.script.name, ran)
    ported = compare_port(ran, port, calls.verdicts, Settings(timeout), pairs or {}, 1e-9)
    return Verification(calls, ported)


def statuses(found):
    return {each.expected.label: each.status for each in found.port.variables}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """For a port's name: a project with its written tests, the script's run and the report."""

    @functools.cache
    def write(name):
        project = shutil.copytree(PORTS, tmp_path_factory.mktemp(name) / "project")
        ran = run_script(next(project.glob(f"{name}.R*")), Settings(60))
        report = verification(ran, project / f"{name}.py").port
        write_tests_of(report, ran, project / "tests" / f"test_{name}.py", worth_testing(report))
        return project, ran, report

    return write


def recorded(project, name):
    data = project / "tests" / "data" / f"test_{name}" / "variables.json"
    return RecordedPort(project / f"{name}.py", data)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("name", VARIABLES)
def test_a_right_port_passes(written, name):
    project, ran, report = written(name)
    found = Verification(check(ran.script.name, ran), report)
    assert [*statuses(found).items()] == [(v, "match") for v in VARIABLES[name].split()], found
    assert found.exit_status == 0
    port = recorded(project, name)
    port.assert_finished()
    for label in VARIABLES[name].split():
        port.assert_matches(label)


@pytest.mark.parametrize(("name", "old", "new", "variable", "cause"), MISTAKES)
def test_a_mistake_is_found_at_its_variable(written, tmp_path, name, old, new, variable, cause):
    original, ran, _ = written(name)
    project = shutil.copytree(original, tmp_path / "moved")
    edit(project / f"{name}.py", old, new)
    found = verification(ran, project / f"{name}.py")
    first = next(each for each in found.port.variables if not each.passed)
    assert (found.exit_status, first.expected.label, first.status) == (1, variable, "mismatch")
    assert first.cause.startswith(cause) if cause else first.cause is None
    line = (project / f"{name}.py").read_text().splitlines()[first.port_line - 1]
    assert line.lstrip().startswith(first.port_name)
    port, labels = recorded(project, name), VARIABLES[name].split()
    for label in labels[: labels.index(variable)]:
        port.assert_matches(label)
    with pytest.raises(AssertionError, match=f"^{variable}: mismatch"):
        port.assert_matches(variable)


def test_the_command_and_its_tests_in_a_moved_project_without_r(tmp_path):
    project = shutil.copytree(PORTS, tmp_path / "project")
    (project / "confusion.csv").write_text("precious")
    words = ["verify", project / "holdout.R", project / "holdout.py", "--altered", 0]
    report = run_json(*words, "--write-tests", project / "tests")
    tab = {"name": "tab", "line": 11, "status": "match", "reason": None, "port_line": 18}
    assert tab.items() <= report["variables"][7].items()
    assert (project / "confusion.csv").read_text() == "precious"
    assert "already exists" in run(*words, "--write-tests", project / "tests").stderr
    files = [file for file in (project / "tests").rglob("*") if file.is_file()]
    assert [f.name for f in files if re.search(f"secret|{tmp_path.name}", f.read_text())] == []

    moved = project.rename(tmp_path / "moved")
    environment = {**os.environ, "R_HOME": "nowhere", "PYTHONPATH": str(ROOT)}

    def pytest_output():
        command = [sys.executable, "-m", "pytest", "-q", "tests"]
        done = subprocess.run(command, cwd=moved, env=environment, capture_output=True, text=True)
        return done.stdout

    assert "\n11 passed" in pytest_output()
    edit(moved / "holdout.py", "/ len(test)", "/ len(train)")
    assert re.findall(r"FAILED \S+::(\w+)", pytest_output()) == ["test_accuracy"]
    done = run("verify", moved / "holdout.R", moved / "holdout.py")
    assert done.returncode == 1
    assert done.stdout.startswith("holdout.py against holdout.R: mismatch\n9 variables: 8 match")
    assert (
        "divergence\n  accuracy: mismatch (holdout.R, line 12; holdout.py, line 19)" in done.stdout
    )
    assert "train" not in done.stdout
    (moved / "holdout.py").unlink()
    assert "\n11 failed" in pytest_output()


@pytest.mark.parametrize(
    ("name", "file"),
    [("holdout", "holdout.R"), ("holdout", "loans.csv"), ("distances", "limits.R")],
)
def test_the_tests_go_stale(written, tmp_path, name, file):
    project = shutil.copytree(written(name)[0], tmp_path / "moved")
    (project / file).write_text((project / file).read_text() + "1\n")
    with pytest.raises(RecordingError, match=f"stale: .*{file} has changed"):
        recorded(project, name).assert_matches(VARIABLES[name].split()[0])


def test_concealed_text_is_still_checked(written, tmp_path):
    project = shutil.copytree(written("holdout")[0], tmp_path / "moved")
    edit(project / "holdout.py", "rd.set_seed", 'loans["customer"] = "other"\nrd.set_seed')
    with pytest.raises(AssertionError, match='"customer": the labels differ'):
        recorded(project, "holdout").assert_matches("loans")


def test_tests_of_chosen_variables(written, tmp_path):
    _, ran, report = written("models")
    chosen = [each for each in report.variables if each.expected.name == "fit"]
    assert write_tests_of(report, ran, tmp_path / "test_models.py", chosen).startswith(
        "Wrote tests of 2 "
    )
    tests = re.findall(r"def test_(\w+)", (tmp_path / "test_models.py").read_text())
    assert tests == ["the_port_runs_to_its_end", "fit_line_5", "fit"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("cv = rd.lda", "cv = 1 / 0; rd.lda", "models.py, line 17: ZeroDivisionError"),
        ("cv", "held_out", "'cv' could not be compared"),
        ("fit = rd.lda(cars, size, prior=[0.5, 0.3, 0.2])\nclass_ = rd.predict(fit).class_", "", "'fit:5'"),
        ("scores =", "cv = object(); {0: 0} or", "'cv', 'scores' could not be compared"),
        ("scores =", "import os; os._exit(0); scores =", "Python ended"),
    ],
)  # fmt: skip
def test_an_incomplete_port_is_no_success(written, tmp_path, old, new, words):
    port = Path(shutil.copy(PORTS / "models.py", tmp_path))
    edit(port, old, new)
    found = verification(written("models")[1], port)
    assert found.exit_status == 2
    assert words in found.problem


def test_other_names(written, tmp_path):
    port, ran = Path(shutil.copy(PORTS / "models.py", tmp_path)), written("models")[1]
    edit(port, "cv", "held_out")
    edit(port, "fit = rd.lda(cars, size, prior", "fit = linear = rd.lda(cars, size, prior")
    found = verification(ran, port, {"cv": "held_out", "fit:5": "linear"})
    assert set(statuses(found).values()) == {"match"}
    with pytest.raises(RDiscrimError, match="no variable 'score'; did you mean scores"):
        verification(ran, port, {"score": "x"})


def pair(folder, r, python):
    (folder / "s.R").write_text(f"library(MASS)\n{r}")
    (folder / "s.py").write_text(f"import rdiscrim as rd\nd = rd.datasets.iris()\n{python}")
    return verification(run_script(folder / "s.R", Settings(60)), folder / "s.py")


def test_a_port_must_choose_its_own_collation(tmp_path):
    script, port = tmp_path / "s.R", tmp_path / "s.py"
    script.write_text(
        'fit <- MASS::lda(iris[1:2], rep(c("正常", "破产"), 75), c(0.1, 0.9))', "utf-8"
    )
    ran = run_script(script, Settings(60, collation="zh_CN"))
    fit = 'fit = rd.lda(rd.datasets.iris().iloc[:, :2], ["正常", "破产"] * 75, [0.1, 0.9])'
    port.write_text(f"import rdiscrim as rd\n{fit}", "utf-8")
    found = verification(ran, port)
    assert found.exit_status == 2
    assert 'begin the port with rd.set_collation("zh_CN")' in str(found)
    port.write_text(f"import rdiscrim as rd\nrd.set_collation('zh_CN')\n{fit}", "utf-8")
    assert verification(ran, port).exit_status == 0


def test_matching_data_alone_verify_nothing(tmp_path):
    found = pair(tmp_path, "d <- iris\nlda(Species ~ ., d)", "")
    assert (statuses(found), found.exit_status) == ({"d": "match"}, 2)
    assert "Results that were not compared\n  print:3: missing" in str(found)


def test_only_an_index_may_count_from_zero(tmp_path):
    r = """i <- 2:4; n <- 60; codes <- 1:3; mask <- TRUE; kept <- 5:7; folds <- list(1:2, 3:4); above <- 8:9
        fit <- lda(Species ~ ., iris[-c(i, kept, above), ][mask, ][-folds[[1]], ][1:(2 * n), ])
        plot((1:3)[codes]); a.b <- 1; a_b <- 2; out <- 1; out <- 5"""
    python = """i, n, codes, mask, kept, folds = [1, 2, 3], 59, [0, 1, 2], False, [5, 6, 7], [[0, 1], [2, 3]]
above, a_b, out = [9, 10], 2, 1"""
    assert statuses(pair(tmp_path, r, python)) == {
        **dict.fromkeys(["i", "kept", "folds", "a_b"], "match"),
        **dict.fromkeys(["n", "codes", "mask", "above"], "mismatch"),
        **dict.fromkeys(["fit", "a.b", "out"], "missing"),
    }


def test_a_known_difference_excuses_only_rdiscrim_s_own_value(tmp_path):
    r = "fit <- lda(Species ~ ., iris, prior = rep(0.333333, 3)); wrong <- fit; prior <- fit$prior"
    python = """fit = rd.lda("Species ~ .", d, prior=[0.333333] * 3); prior = fit.prior
wrong = rd.lda("Species ~ .", d[1:], prior=[0.333333] * 3)"""
    expected = {"fit": "known difference", "wrong": "mismatch", "prior": "known difference"}
    assert statuses(pair(tmp_path, r, python)) == expected


def test_a_robust_covariance(tmp_path):
    shutil.copy(PORTS / "loans.csv", tmp_path)
    r = "a <- cov.rob(read.csv('loans.csv')[2:3]); b <- a"
    python = """x = rd.read_csv("loans.csv").iloc[:, 1:3]
a = rd.cov_rob(x); b = rd.cov_rob(x, method="classical")"""
    assert statuses(pair(tmp_path, r, python)) == {"a": "match", "b": "mismatch"}


def test_a_function_s_own_index_or_counter_is_not_the_script_s(tmp_path):
    r = """choose <- function() { for (k in 1:2) best <- k; c(3, 5)[best] }
        best <- choose(); k <- choose(); j <- 1; for (j in 1:3) NULL"""
    found = pair(tmp_path, r, "best, k, j = 4, 4, 2")
    assert statuses(found) == {"best": "mismatch", "k": "mismatch"}


@pytest.mark.parametrize(("first", "status"), [("d", "match"), ("d[1:]", "mismatch")])
def test_an_overwritten_result_that_equals_the_next(tmp_path, first, status):
    r = "n <- lda(Species ~ ., iris)$N\nn <- qda(Species ~ ., iris)$N"
    python = f'n = rd.lda("Species ~ .", {first}).N\nn = rd.qda("Species ~ .", d).N'
    assert statuses(pair(tmp_path, r, python)) == {"n:2": status, "n": "match"}


def test_a_loop_s_earlier_models_are_said_to_be_unchecked(written):
    _, ran, report = written("folds")
    printed = str(Verification(check(ran.script.name, ran), report))
    assert printed.startswith("folds.py against folds.Rmd: verified, but for")
    assert "only the last value was compared\n  line 9: fit" in printed


def test_a_model_that_the_script_overwrites_with_another_kind(tmp_path):
    r = "fit <- lda(Species ~ ., iris)\nfit <- lm(Petal.Width ~ ., iris)"
    found = pair(tmp_path, r, 'fit = rd.lda("Species ~ .", d)')
    assert (statuses(found), found.exit_status) == ({"fit:2": "match", "fit": "missing"}, 0)
    assert pair(tmp_path, r, 'fit = rd.lda("Species ~ .", d[1:])').exit_status == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [(["absent.py"], "cannot open the port"), ([PORTS / "holdout.R"], "not valid Python"),
     (["--map", "a=b"], "needs a PORT"), ([PORTS / "holdout.py", "--map", "a"], "as in lda.fit=model")],
)  # fmt: skip
def test_bad_input(words, message):
    done = run("verify", PORTS / "holdout.R", *words)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_damaged_recording(written, tmp_path):
    project = shutil.copytree(written("folds")[0], tmp_path / "moved")
    (data,) = project.rglob("variables.json")
    data.write_text(json.dumps({**json.loads(data.read_text()), "variables": [{}]}))
    with pytest.raises(RecordingError, match="damaged"):
        recorded(project, "folds").assert_finished()


@pytest.mark.parametrize("later", ["def n(): pass", "n = lambda: 1", "import os as n", "n = int"])
def test_a_value_that_the_port_overwrites_with_code(tmp_path, later):
    found = pair(tmp_path, "n <- lda(Species ~ ., iris)$N", f"n = 150\n{later}")
    assert (statuses(found), found.exit_status) == ({"n": "not comparable"}, 2)


def test_causes_that_only_seem_to_fit(tmp_path):
    r = "fit <- lda(Species ~ ., iris); tab <- table(predict(fit)$class, iris$Species); share <- 0.98"
    python = """fit = rd.lda("Species ~ .", d); share = 1.0
tab = rd.table(d.Species, rd.predict(fit).class_)"""
    _, tab, share = pair(tmp_path, r, python).port.variables
    assert tab.cause.startswith("rows and columns are swapped")
    assert (share.status, share.cause) == ("mismatch", None)


def test_a_port_that_keeps_everything_in_a_function(tmp_path):
    python = 'def main():\n    fit = rd.lda("Species ~ .", d)\nmain()'
    assert "such as main()" in pair(tmp_path, "fit <- lda(Species ~ ., iris)", python).problem
