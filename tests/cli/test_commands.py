"""The command line, from a user's file to classified rows."""

import csv
import os
import pty
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.commands import RDISCRIM, ROOT, run, run_json, start
from tests.files.test_readers import CLEAN, EUROPEAN, FIRMS

pytestmark = pytest.mark.usefixtures("scratch")

IRIS = ROOT / "data" / "iris.csv"


@pytest.fixture
def model(scratch):
    Path("firms.csv").write_bytes(CLEAN.replace(",\n", ",待判\n").encode())
    fit = rd.lda("类别 ~ .", FIRMS)
    fit.save("model.json")
    return fit


@pytest.mark.parametrize("command", ["", "demo", "fit", "predict", "lookup", "verify", "accept"])
def test_help_and_version(command):
    assert "Example:\n    rdiscrim" in run(*command.split(), "--help").stdout
    assert rd.__version__ in run(*command.split(), "--version").stdout


@pytest.mark.parametrize(
    "env", [{}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_fit_classifies_the_unknown_rows(R, model, env):
    found = run_json(
        "fit", "firms.csv", "类别 ~ .", "--unknown", "待判", "--cv", "--summary", env=env
    )
    assert (found["N"], found["lev"], found["accuracy"]) == (38, [1, 2], 33 / 38)
    assert [(row["row"], row["class"]) for row in found["classified"]] == list(
        zip(range(39, 47), [1] * 4 + [2] * 4, strict=True)
    )
    theirs = R.eval("mean(lda(类别 ~ ., d, CV = TRUE)$class == na.omit(d)$类别)", d=FIRMS)
    assert_matches(found["leave_one_out"]["accuracy"], theirs)
    assert "structure" in found["summary"]


def test_fit_accounts_for_every_row():
    Path("f.csv").write_text(
        CLEAN.replace("\n0.06,", "\n,").replace("\n0.54,", "\nNA,"), encoding="utf-8"
    )
    printed = run(
        "fit",
        "f.csv",
        "类别 ~ .",
        "--subset",
        "短期支付能力 < 5",
        "--plot",
        "p.png",
        "--save",
        "m.json",
    ).stdout
    account = "46 rows; 36 used, 1 dropped for missing values, 7 classified, 1 outside the subset, 1 of unknown class"
    assert account in printed
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert rd.load("m.json").N == 36


def test_holdout_is_rs_split(R):
    found = run_json(
        "fit",
        IRIS,
        "species ~ .",
        "--model",
        "qda",
        "--holdout",
        0.4,
        "--seed",
        7,
        "--prior",
        "virginica=1/2,setosa=.25,versicolor=.25",
    )
    code = """set.seed(7); train <- sample(150, 90); fit <- qda(Species ~ ., iris[train, ], prior = c(1, 1, 2) / 4)
        list(unname(unclass(table(iris$Species[-train], predict(fit, iris[-train, ])$class))), fit$ldet)"""
    assert_matches(
        [np.array(found["holdout"]["table"]), list(found["ldet"].values())], R.eval(code)
    )


@pytest.mark.parametrize(
    ("options", "wrong"),
    [
        ("distance", 3),
        ("distance --var-equal", 7),
        ("bayes --prior 17/38,21/38", 6),
        ("fisher --cv", 7),
    ],
)
def test_textbook_rules(model, options, wrong):
    found = run_json(
        "fit", "firms.csv", "类别 ~ .", "--unknown", "待判", "--model", *options.split()
    )
    assert (found["accuracy"], found["rows"]["classified"]) == ((38 - wrong) / 38, 8)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ["fit", "firms.csv", "类别 ~ ."],
            "line 40, column '类别': '待判' stands among numeric labels. Pass --unknown 待判",
        ),
        (
            ["fit", "firms.csv", "类别 ~ .", "--unknown", "待定"],
            "no row of firms.csv has the label '待定'",
        ),
        (["fit", "absent.csv", "y ~ ."], "cannot open file 'absent.csv'"),
        (["fit", ".", "y ~ ."], "Is a directory"),
        (["fit", IRIS, "Specie ~ ."], "did you mean Species"),
        (["fit", IRIS, "Species ~ .", "--prior", "a"], "invalid 'prior'"),
        (["fit", IRIS, "Species ~ .", "--model", "fisher"], "for two groups"),
        (
            ["fit", IRIS, "Species ~ .", "--model", "bayes", "--save", "m"],
            "--save needs --model lda, lda2, qda",
        ),
        (["fit", "firms.csv", "类别 ~ .", "--save", "./firms.csv"], "would overwrite the input"),
        (["predict", "model.json", "firms.csv", "-o", "model.json"], "would overwrite the input"),
        (["predict", "model.json", "firms.csv", "-o", "no/such.csv"], "cannot write"),
        (["predict", "model.json", IRIS], "has no column '总负债率'"),
        (["predict", "firms.csv", "firms.csv"], "not an rdiscrim model"),
        (["fit", IRIS, "Species ~ .", "--holdout", "nan"], "nan is not a number"),
        (["lookup", "noSuchFunction"], "no Python twin"),
        (["verify", "absent.R"], "cannot open file"),
    ],
)
def test_bad_input_exits_2(model, words, message):
    done = run(*words)
    assert done.returncode == 2
    assert message in done.stderr


def test_lookalike_labels_stop_the_command():
    Path("f.csv").write_text(IRIS.read_text().replace("setosa", "Setosa", 1))
    assert (
        "line 2, column 'Species': 'Setosa' differs from 'setosa'"
        in run("fit", "f.csv", "Species ~ .").stderr
    )
    assert len(run_json("fit", "f.csv", "factor(Species) ~ .")["lev"]) == 4


def test_predict_keeps_the_input_and_adds_to_it(model):
    notes = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", " =1", "-0.5", 'a, "b"\nc', "007", "中文"]
    data = FIRMS[::-1].assign(**{"=备注": np.resize(notes, 46)})
    data.iloc[3, 0] = np.nan
    data.to_csv("new.csv", index=False, encoding="gbk")
    assert (
        "Classified 45 of 46 rows"
        in run("predict", "model.json", "new.csv", "-o", "out.csv", "--encoding", "gbk").stderr
    )
    assert Path("out.csv").read_bytes().startswith("\ufeff总负债率".encode())
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[5:] == ["'=备注", "class", "posterior.1", "posterior.2"]
    assert [row[5] for row in rows[:9]] == [
        "'=1+1",
        "'+cmd|x",
        "'-2+3",
        "'@SUM(A1)",
        "'=1",
        *notes[5:],
    ]
    found, expected = rd.read_csv("out.csv"), model.predict(data)
    assert_matches(
        found.iloc[:, [0, 1, 2, 3, 7, 8]].to_numpy(),
        np.hstack([data.iloc[:, :4], expected.posterior]),
    )
    assert_matches(found["class"].array, expected.class_.array)


def test_predict_answers_a_european_file_in_kind(model):
    Path("new.csv").write_text(EUROPEAN, encoding="utf-8")
    assert (
        run("predict", "model.json", "new.csv")
        .stdout.splitlines()[1]
        .startswith("-0,45;-0,41;1,09;0,45;1;1;0,9")
    )


def test_chunks_join_up_and_a_late_failure_leaves_the_output(model):
    header, body = CLEAN.split("\n", 1)
    Path("new.csv").write_text(f"{header}\n{body * 2500}", encoding="utf-8")
    run("predict", "model.json", "new.csv", "-o", "out.csv", check=True)
    assert pd.read_csv("out.csv")["class"].tolist() == model.predict(FIRMS).class_.tolist() * 2500
    before = Path("out.csv").read_bytes(), sorted(os.listdir())
    Path("new.csv").write_text(f"{header}\n{body * 2500}1,2,x,4,\n", encoding="utf-8")
    assert (
        "line 115002, column '短期支付能力': 'x'"
        in run("predict", "model.json", "new.csv", "-o", "out.csv").stderr
    )
    assert (Path("out.csv").read_bytes(), sorted(os.listdir())) == before


def test_the_input_is_safe_under_any_name(model):
    os.link("firms.csv", "alias.csv")
    assert run("predict", "model.json", "firms.csv", "-o", "alias.csv").returncode == 2
    with open("firms.csv", "ab") as same:
        assert (
            subprocess.run(
                [*RDISCRIM, "predict", "model.json", "firms.csv"], stdout=same
            ).returncode
            == 2
        )


@pytest.mark.parametrize(
    "words",
    [
        ["demo"],
        ["lookup"],
        ["predict", "model.json", "firms.csv"],
        ["fit", IRIS, "Species ~ ."],
        ["--help"],
    ],
)
def test_a_closed_pipe(model, words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*RDISCRIM, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_terminal_gets_a_progress_bar(model):
    screen, terminal = pty.openpty()
    subprocess.run(
        [*RDISCRIM, "predict", "model.json", "firms.csv", "-o", "out.csv"],
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        check=True,
    )
    assert b"Classifying" in os.read(screen, 4096)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_removes_the_partial_output(model, number):
    os.mkfifo("pipe.csv")
    before = sorted(os.listdir())
    command = [*RDISCRIM, "predict", "model.json", "pipe.csv", "-o", "out.csv"]
    with start(command) as child, open("pipe.csv", "w"):  # opens once the command is reading
        assert len(os.listdir()) > len(before)
        child.send_signal(number)
        assert child.wait(30) == 128 + number
    assert sorted(os.listdir()) == before


def test_files_and_models_of_every_kind(iris):
    rd.save_rds(iris, "iris.rds")
    pyreadstat.write_sav(iris.assign(Species=iris.Species.cat.codes), "iris.sav", variable_value_labels={"Species": dict(enumerate(iris.Species.cat.categories))})  # fmt: skip
    assert run_json("fit", "iris.sav", "Species ~ .", "--save", "m.rds")["accuracy"] == 0.98
    run("predict", "m.rds", "iris.rds", "-o", "out.csv", check=True)
    found, expected = rd.read_csv("out.csv"), rd.lda("Species ~ .", iris).predict()
    assert_matches(found.iloc[:, :5], iris)
    assert_matches(found.iloc[:, 6:].to_numpy(), expected.posterior.to_numpy())


def test_a_workspace_as_data_and_as_model(R):
    R.eval("a <- iris; b <- iris[1:9, ]; m <- qda(Species ~ ., a); save(a, b, m, file = 'w.RData')")
    assert "several data frames: 'a', 'b'" in run("predict", "w.RData", "w.RData").stderr
    assert "9 of 9 rows" in run("predict", "w.RData", "w.RData", "--name", "b").stderr


def test_labels_that_look_missing_and_a_file_without_a_header():
    rows = "1.1 2 X\n1.4 1 X\n2.2 5 het\n2.6 3 het\n3.1 4 wt\n3.5 7 wt\n"
    Path("f.dat").write_text(rows.replace("X", "null"))
    assert run_json("fit", "f.dat", "V3 ~ .")["lev"] == ["het", "null", "wt"]
    Path("f.dat").write_text(rows.replace("X", "?"))
    assert "'?' could be a label or a gap" in run("fit", "f.dat", "V3 ~ .").stderr
    Path("f.dat").write_text("1 12 30\n1 14 33\n1 11 35\n2 20 41\n2 23 44\n2 25 40\n")
    assert run_json("fit", "f.dat", "V1 ~ .")["N"] == 6


def test_fit_sets_a_familys_own_options():
    words = "--method", "t", "--option", "nu=4", "--option", "tol = 1e-6", "--save", "model.json"
    assert run("fit", IRIS, "Species ~ .", *words).returncode == 0
    expected = rd.lda("Species ~ .", rd.datasets.iris(), method="t", nu=4, tol=1e-6)
    assert_matches(rd.load("model.json").scaling, expected.scaling)
    assert "nu = 4" in rd.load("model.json").call


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--model fisher", "not 3. Use --model lda."),
        ("--option nu", "takes NAME=VALUE"),
        ("--option nu=many", "--option nu must be a number"),
        ("--option prior=1", "Give it as --prior."),
        ("--option CV=TRUE", "lda has no option 'CV'"),
        ("--method t --option method=mle", "'method' is given twice"),
        ("--model bayes --option var.equal=no", "must be TRUE or FALSE"),
        ("--model bayes --option pooled=TRUE", "so it needs --var-equal"),
    ],
)
def test_fit_names_the_option_to_change(words, message):
    done = run("fit", IRIS, "Species ~ .", *words.split())
    assert done.returncode == 2
    assert message in done.stderr
