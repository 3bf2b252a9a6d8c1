"""`rdiscrim migrate` as a user runs it."""

import dataclasses
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rdiscrim.migration.migrate.migrating import migrate
from rdiscrim.migration.migrate.translation.rule_table import rules
from rdiscrim.migration.run.running import Settings
from tests.commands import run, run_json
from tests.migrate import loans

pytestmark = pytest.mark.needs_r

STYLES = Path(__file__).with_name("styles")
READING = 'library(MASS)\nd <- read.csv("loans.csv")\n'


@pytest.fixture
def folder(tmp_path):
    loans.loans().to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path


def migrated(folder, code, name="analysis.R"):
    (folder / name).write_text(code, encoding="utf-8")
    return migrate(folder / name, folder / "out", Settings())


def statuses(migration):
    return {
        outcome.statement.line: outcome.status
        for outcome in migration.outcomes
        if not outcome.quiet
    }


def python(*words, folder):
    """Python in another folder than the program's, and with no R to be found."""
    return subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        env={
            "PATH": "",
            "MPLBACKEND": "agg",
            "PYTHONUTF8": "1",
            "PYTHONPATH": str(Path(__file__).parents[2]),
        },
    )


def assert_passes_ruff(folder):
    linted = python("-m", "ruff", "check", "--isolated", "--no-cache", "out", folder=folder)
    assert linted.returncode == 0, linted.stdout
    assert [
        path for path in (folder / "out").glob("*.py") if "noqa" in path.read_text("utf-8")
    ] == []


def test_the_program_its_test_and_its_report(folder):
    script = Path(shutil.copy(STYLES / "holdout.R", folder))
    report = run_json("migrate", script, "-o", folder / "out")
    assert report["counts"] == {"ported": 6, "left in R": 0, "not ported": 0, "failed in R": 0}
    program = folder / "out" / "holdout.py"
    text = program.read_text()
    assert "keep = rd.sample(range(1, len(loans) + 1), 0.7 * len(loans))  # training rows" in text
    assert "6 ported" in (folder / "out" / "holdout_report.txt").read_text()
    assert_passes_ruff(folder)
    assert 0.4 < float(python(program, folder=folder.parent).stdout) < 1
    assert "6 passed" in python("-m", "pytest", "out", folder=folder).stdout
    program.write_text(text.replace("0.7", "0.6"))
    assert "4 failed" in python("-m", "pytest", "out", folder=folder).stdout

    again = run("migrate", script, "-o", folder / "out")
    assert (again.returncode, "already exists" in again.stderr) == (2, True)
    assert "0.6" in program.read_text()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x <- 1", "no discriminant analysis"),
        ("", "no discriminant analysis"),
        ("stop('early')", "early"),
    ],
)
def test_no_analysis_is_bad_input_and_writes_nothing(folder, code, words):
    (folder / "a.R").write_text(code)
    done = run("migrate", folder / "a.R", "-o", folder / "out")
    assert (done.returncode, words in done.stderr, (folder / "out").exists()) == (2, True, False)


def test_a_planted_wrong_rule_leaves_its_statement_in_r(folder, monkeypatch):
    code = READING + "d$spread <- d$income / sd(d$income)\nfit <- lda(status ~ spread, d)"
    wrong = dataclasses.replace(rules()["sd"], forms=["{x:array}.std()"])
    monkeypatch.setitem(rules(), "sd", wrong)
    migration = migrated(folder, code)
    assert statuses(migration) == {2: "ported", 3: "left in R", 4: "ported"}
    assert '"spread"] the Python' in migration.outcomes[2].reason
    assert (migration.exit_status, migration.problem) == (1, None)


def test_each_status_and_a_value_from_r_that_goes_stale(folder):
    code = """d$smooth <- lowess(d$income, d$debt)$y
        model <- glm(grade ~ income, data = d)
        plot(d$income, d$debt)
        no_such_function(d)
        fit <- lda(status ~ smooth + income, d)
        right <- mean(predict(fit)$class == d$status)"""
    migration = migrated(folder, READING + code)
    assert list(statuses(migration).values()) == [
        "ported",
        "left in R",
        "not ported",
        "not ported",
        "failed in R",
        "ported",
        "ported",
    ]
    program = folder / "out" / "analysis.py"
    assert "#   d$smooth <- lowess(d$income, d$debt)$y\nd = from_r(" in program.read_text()
    assert python(program, folder=folder).returncode == 0
    loans.loans().replace({"debt": {loans.loans().debt[9]: 1.5}}).to_csv(
        folder / "loans.csv", index=False
    )
    assert "is stale, because d changed" in python(program, folder=folder).stderr


@pytest.mark.parametrize(("old", "new"), [("k = 3", "k = 4"), ("seed(4)", "seed(5)")])
def test_draws_stay_in_step_after_one_that_is_left_in_r(folder, old, new):
    code = """k <- 3
        set.seed(4)
        clusters <- kmeans(d[2:3], k)
        sizes <- clusters$size
        rows <- sample(nrow(d), 60)
        fit <- lda(status ~ income, d[rows, ])"""
    migration = migrated(folder, READING + code)
    assert [statuses(migration)[line] for line in (5, 6, 7, 8)] == [
        "left in R",
        "not ported",
        "ported",
        "ported",
    ]
    assert migration.problem is None
    program = folder / "out" / "analysis.py"
    program.write_text(program.read_text().replace(old, new))
    assert "is stale" in python(program, folder=folder).stderr


def test_a_stale_input_is_noticed_through_a_value_that_only_r_has(folder):
    code = """pca <- princomp(d[2:4])
        d <- d["status"]
        d$pc <- pca$scores[, 1]
        fit <- lda(status ~ pc, d)"""
    assert migrated(folder, READING + code).problem is None
    loans.loans().assign(age=40).to_csv(folder / "loans.csv", index=False)
    assert "is stale" in python("out/analysis.py", folder=folder).stderr


def test_package_data_are_exported_with_their_levels(folder):
    code = "library(MASS)\ndata(fgl)\na <- lda(type ~ ., fgl)\nb <- qda(sex ~ FL + RW, MASS::crabs)\nlevels(predict(a)$class)"
    migration = migrated(folder, code)
    assert migration.exit_status == 0
    assert python("out/analysis.py", folder=folder).stdout.split()[:2] == ["['WinF'", "'WinNF'"]


def test_text_stays_text(folder):
    column, label = "a\"\"\" + __import__('os').getcwd() + '{x}\\", "''' \"\"\" {1 / 0} \\N"
    loans.loans().rename(columns={"debt": column}).replace({"bad": label}).to_csv(
        folder / "loans.csv", index=False
    )
    code = r'''library(MASS)  # """ \N{
        d <- read.csv("loans.csv", check.names = FALSE)
        `not a name` <- d[["a\"\"\" + __import__('os').getcwd() + '{x}\\"]]
        lambda <- class <- 2; np <- 3; a.b <- 4; a_b <- 5; l <- 6
        unknown("line one
raise SystemExit(7)")
        fit <- lda(cbind(d$income, `not a name` * lambda * class * np * a.b / a_b * l), d$status)
        cat("{braces}", fit$lev[1], "100%\n")'''
    migration = migrated(folder, code, 'a "quoted" name.R')
    assert (migration.exit_status, migration.problem) == (0, None)
    assert python("out/a__quoted__name.py", folder=folder).stdout == f"{{braces}} {label} 100%\n"
    assert_passes_ruff(folder)


def test_neither_the_check_nor_the_program_touches_the_user_s_output(folder):
    (folder / "result.csv").write_text("mine")
    code = f'write.csv(predict(lda(status ~ income, d))$posterior, "{folder}/result.csv")'
    assert migrated(folder, READING + code).exit_status == 0
    assert not (folder / "out" / "result.csv").exists()
    python("out/analysis.py", folder=folder)
    assert (folder / "result.csv").read_text() == "mine"
    assert (folder / "out" / "result.csv").read_text().startswith(",bad,good,late\n1,")


def test_a_program_hides_no_module_and_draws_a_fit(folder):
    migration = migrated(
        folder, READING + "fit <- lda(status ~ income + debt, d)\nplot(fit)", "random.R"
    )
    assert set(statuses(migration).values()) == {"ported"}
    assert python("out/random_analysis.py", folder=folder).returncode == 0


def test_loops_attach_and_formulas_reach_the_written_test(folder):
    code = """attach(d)
        for (i in 1:2) print(i)
        model <- as.formula(paste("status ~", "income"))
        fit <- lda(model, d, subset = age < 60)
        right <- mean(predict(fit, d)$class == status)"""
    migration = migrated(folder, READING + code)
    assert (set(statuses(migration).values()), migration.problem) == ({"ported"}, None)
    assert python("-m", "pytest", "out", folder=folder).returncode == 0


@pytest.mark.parametrize(
    "idle",
    [
        "if (any(d$debt < 0)) d <- unknown(d) else unknown <- lowess(1:3)",
        "for (j in which(d$debt < 0)) d$debt[j] <- unknown(j)",
    ],
)
def test_an_unported_statement_that_did_nothing_still_guards_its_variables(folder, idle):
    migration = migrated(folder, f"{READING}{idle}\nfit <- lda(status ~ debt, d)")
    assert statuses(migration)[3] == "left in R"
    loans.loans().assign(debt=lambda d: d.debt - 9).to_csv(folder / "loans.csv", index=False)
    assert "is stale" in python("out/analysis.py", folder=folder).stderr


def test_a_variable_named_like_a_random_function_is_no_draw(folder):
    code = """train <- d[1:60, ]
        model <- glm(grade ~ income, data = train)
        rows <- sample(60, 50)
        fit <- lda(status ~ income, train[rows, ])"""
    assert statuses(migrated(folder, READING + code))[4] == "not ported"


def test_what_would_differ_only_on_other_data_is_not_ported(folder):
    code = """library(caret)
        fit <- train(status ~ income + debt, d, method = "lda", na.action = na.omit, trControl = trainControl("none"))
        own <- predict(fit)
        padded <- glm(grade > 1 ~ income, binomial, d, na.action = na.exclude)
        area <- ModelMetrics::auc(d$grade > 1, d$income)
        lda(status ~ income, d)"""
    found = statuses(migrated(folder, READING + code))
    assert [found[line] == "ported" for line in (4, 5, 6, 7)] == [True, False, False, False]
