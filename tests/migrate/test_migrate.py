"""`rdiscrim migrate` as a user runs it."""

import shutil
import signal
from pathlib import Path

import pytest

from rdiscrim.migration.migrate.printing import _is_same_text
from tests.commands import run, run_json
from tests.migrate import loans
from tests.migrate.migrations import (
    READING,
    assert_passes_ruff,
    lines_in_r,
    migrated,
    python,
    statuses,
)

pytestmark = pytest.mark.needs_r

STYLES = Path(__file__).with_name("styles")


def test_the_program_its_test_and_its_report(folder):
    script = Path(shutil.copy(STYLES / "holdout.R", folder))
    report = run_json("migrate", script, "-o", folder / "out")
    assert report["counts"] == {"ported": 6, "left in R": 0, "not needed": 1, "failed in R": 0}
    assert [each["ended"] for each in report["altered"]] == [None] * 6
    program = folder / "out" / "holdout.py"
    text = program.read_text()
    assert "keep = rd.sample(range(1, len(loans) + 1), 0.7 * len(loans))  # training rows" in text
    assert "6 ported" in (folder / "out" / "holdout_report.txt").read_text()
    assert_passes_ruff(folder)
    assert 0.4 < float(python(program, folder=folder.parent).stdout) < 1
    assert python("-m", "pytest", "out", folder=folder).returncode == 0
    program.write_text(text.replace("0.7", "0.6"))
    assert "4 failed" in python("-m", "pytest", "out", folder=folder).stdout

    again = run("migrate", script, "-o", folder / "out")
    assert (again.returncode, "already exists" in again.stderr) == (2, True)
    assert "0.6" in program.read_text()


@pytest.mark.parametrize(("code", "words"), [("", "no R code"), ("stop('early')", "early")])
def test_a_script_that_does_nothing_gives_no_checked_program(folder, code, words):
    (folder / "a.R").write_text(code)
    done = run("migrate", folder / "a.R", "-o", folder / "out")
    assert (done.returncode, words in done.stderr + done.stdout) == (2, True)


def test_a_script_needs_no_discriminant_call(folder):
    code = 'd <- read.csv("loans.csv")\nwrite.csv(d[d$age > 60, ], "old.csv")'
    assert migrated(folder, code).exit_status == 0
    assert python("-m", "pytest", "out", folder=folder).returncode == 0
    program = folder / "out" / "analysis.py"
    program.write_text(program.read_text().replace("60", "50"))
    assert python("-m", "pytest", "out", folder=folder).returncode == 1


def test_each_status_and_what_is_still_needed(folder):
    code = """d$smooth <- fitted(loess(d$debt ~ d$income))
        no_such_function(d)
        fit <- lda(status ~ smooth + income, d)
        for (k in 2:3) print(max(runmed(d$age, 2 * k + 1)) + loess(d$age ~ d$debt)$s)
        if (nrow(d) > 1000) d <- d[1:1000, ]"""
    migration = migrated(folder, READING + code)
    found = list(statuses(migration).values())
    assert found == ["ported", "left in R", "failed in R", "ported", "left in R", "ported"]
    needs = {each["function"]: each["places"] for each in migration.needs()}
    assert needs == {"loess": ["line 3", "line 6"], "runmed": ["line 6"]}
    assert migration.untaken == [("line 7", "where `len(d) > 1000` is true")]
    assert (migration.exit_status, "statsmodels" in str(migration)) == (1, True)
    assert "for k in range(2, 4):" in (folder / "out" / "analysis.py").read_text()


def test_a_console_transcript_is_a_script(folder):
    transcript = """We read the data, and fit the model (as in chapter 8).
> library(MASS)
> d <- read.csv("loans.csv")
> fit <- lda(status ~ income +
+   debt, d)
> fit$prior
      bad      good      late
0.3333333 0.3333333 0.3333333
n= 90
+ a list item in the prose
>fit$N
[1] 90
"""
    migration = migrated(folder, transcript, "session.txt")
    assert statuses(migration) == dict.fromkeys([3, 4, 6, 11], "ported")
    assert "console transcript" in str(migration)
    assert python("out/session.py", folder=folder).stdout.split()[-1] == "90"


@pytest.mark.parametrize(
    "reading",
    [
        'd <- read.csv("https://example.invalid/2026/loans.csv?raw=true")',
        'address <- "https://example.invalid/latest"; d <- read.csv(url(address))',
        "d <- read.csv(file.choose())",
        'd <- read.csv("clipboard")',
    ],
)
def test_an_input_stands_in_for_what_is_no_file(folder, reading):
    migration = migrated(folder, f"{reading}\nnrow(d)", inputs=[folder / "loans.csv"])
    assert migration.exit_status == 0
    assert python("out/analysis.py", folder=folder).stdout == "90\n"


def test_package_data_are_exported_with_their_levels(folder):
    code = "library(MASS)\ndata(fgl)\na <- lda(type ~ ., fgl)\nb <- qda(sex ~ FL + RW, MASS::crabs)\ncat(levels(predict(a)$class))"
    assert migrated(folder, code).exit_status == 0
    assert python("out/analysis.py", folder=folder).stdout.split()[:2] == ["WinF", "WinNF"]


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
        cat("{braces}", fit$lev[1], "100%\n")
        cat(shQuote(paste(fit$lev[1], '"""\\'), "cmd2") > "", "\n")'''
    migration = migrated(folder, code, 'a "quoted" name.R')
    assert (lines_in_r(migration), migration.problem) == ([9], None)
    printed = python("out/a__quoted__name.py", folder=folder, with_r=True).stdout
    assert printed == f"{{braces}} {label} 100%\nTRUE \n"


def test_a_program_hides_no_module_and_draws_a_fit(folder):
    code = READING + "fit <- lda(status ~ income + debt, d)\nplot(fit)"
    assert set(statuses(migrated(folder, code, "random.R")).values()) == {"ported"}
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


def test_an_accident_of_r_s_is_ported_and_explained(folder):
    code = """fit <- lda(status ~ income + debt, d)
        far <- predict(fit, data.frame(income = 1e5, debt = 1), method = "predictive")
        remote <- qda(status ~ income + debt, rbind(d, transform(d[1, ], income = 5000)), CV = TRUE)"""
    migration = migrated(folder, READING + code)
    assert (set(statuses(migration).values()), migration.exit_status) == ({"ported"}, 0)
    assert "it rightly differs from R" in str(migration)


def test_a_value_that_an_accident_overwrites_is_still_compared_as_it_was(folder):
    code = """fit <- lda(status ~ income, d, CV = TRUE)
        d$debt[1] <- 1e5
        fit <- lda(status ~ income + debt, d, CV = TRUE)"""
    migration = migrated(folder, READING + code)
    assert (migration.problem, "it rightly differs from R" in str(migration)) == (None, True)
    assert python("-m", "pytest", "out", folder=folder).returncode == 0


def test_a_pasted_number_may_round_to_a_whole_one_on_one_side_only():
    assert _is_same_text("Vw=0.999999999999999", "Vw=1")
    assert not _is_same_text("Vw=0.9999", "Vw=1")
    assert not _is_same_text("id=1234567890123456", "id=1234567890123457")


def test_the_report_lists_what_a_function_that_stays_in_r_lacks(folder):
    code = """turned <- function(rows, by) { on.exit(cat("done")); by(besselJ(rows$age, 0)) }
        turned(d, max)"""
    assert {each["function"] for each in migrated(folder, READING + code).needs()} == {
        "on.exit",
        "besselJ",
    }


def test_each_expression_is_evaluated_once_however_deep_the_loops(folder):
    loops = "".join(f"for (i{depth} in 1:2) " for depth in range(8))
    code = f"n <- 0\n{loops}n <- n + 1\nx <- predict(lda(status ~ income, d))$posterior[-1, ][, 1:2] %*% c(1, 2)"
    assert migrated(folder, READING + code).exit_status == 0
    assert (folder / "out" / "analysis.py").read_text().count("rd.lda(") == 1


def test_a_trained_model_s_final_model_is_compared_without_caret_s_additions(folder):
    code = """library(caret)
        tuned <- train(status ~ age + debt, d, method = "lda", trControl = trainControl("cv", 2))
        print(tuned$finalModel)"""
    assert migrated(folder, READING + code).exit_status == 0


def test_distances_pass_the_test_of_the_whole_program(folder):
    code = "gaps <- dist(d[2:3])\ntree <- hclust(gaps)\nset.seed(1)\nmeans <- kmeans(d[2:3], 2)"
    migration = migrated(folder, READING + code)
    assert (migration.problem, migration.exit_status) == (None, 0)
    assert python("-m", "pytest", "-q", "out", folder=folder).returncode == 0


def test_a_program_names_what_r_ignored_and_leaves_out_idle_columns(folder):
    code = """library(MASS)
d <- read.csv("loans.csv")
attach(d)
fit <- lda(status ~ income + debt, data = d)
attach(d[1:9, ])
cat(length(predict(fit, data = d[1:9, ])$class), mean(income))"""
    assert lines_in_r(migrated(folder, code)) == []
    program = (folder / "out" / "analysis.py").read_text("utf-8")
    assert "# R ignored data= and classified the training rows" in program
    assert ("\nincome = " in program, "\ndebt = " in program) == (True, False)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_statement_s_python_ends_the_command(folder, number):
    (folder / "analysis.R").write_text("x <- cumsum(1:3)")
    signalling = (
        "import signal, sys; from rdiscrim import base; from rdiscrim.cli.main import main\n"
        f"base.cumsum = lambda x: signal.raise_signal({int(number)})\n"
        "sys.argv[1:] = ['migrate', 'analysis.R', '-o', 'out']; main()"
    )
    assert python("-c", signalling, folder=folder, with_r=True).returncode == 128 + number
    assert not (folder / "out").exists()


def test_a_result_is_found_after_an_earlier_line_that_begins_alike(folder):
    code = """first <- lm(Sepal.Width ~ Petal.Width, iris)
    cat(names(coef(first)), round(coef(first), 3), "\\n")
    second <- glm(I(Species == "virginica") ~ Sepal.Length, binomial, iris)
    cat(names(coef(second)), round(predict(second, iris[1:2, ]), 3), "\\n")"""
    assert migrated(folder, code).problem is None
