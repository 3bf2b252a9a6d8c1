"""What has no rule runs in R, and the program still does its script's job on other data."""

import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from rdiscrim import base
from rdiscrim.migration.migrate.printing import Printed
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.migration.translate.rules import clock
from rdiscrim.rlang import r_code
from rdiscrim.stats.pre_process import PreProcess
from tests.migrate import loans, recorded
from tests.migrate.migrations import READING, lines_in_r, migrated, python, rscript, statuses
from tests.migrate.translations import translated

pytestmark = pytest.mark.needs_r

SAMPLE = """d$ratio <- d$debt / d$income
set.seed(4)
keep <- sample(nrow(d), 60)
spread <- sd(d$ratio)
band <- cut(d$age, c(0, 40, 99))
fit <- lda(status ~ income + ratio, d[keep, ])
guess <- predict(fit, d[-keep, ])$class
counts <- table(guess, d$status[-keep])
right <- sum(diag(counts)) / length(guess)
inverse <- solve(cov(d[2:3]))
label <- paste(levels(band)[1], round(right * spread, 2), inverse[1, 1] > 0)
for (j in 1:2) print(mean(d$age[keep]) * j)
"""


@pytest.mark.parametrize(
    "style",
    [
        pytest.param(each, marks=[] if each.stem in ("folds", "verbs") else pytest.mark.sweep)
        for each in recorded.STYLES
    ],
    ids=lambda path: path.stem,
)
def test_with_every_rule_switched_off_the_program_still_agrees(tmp_path, monkeypatch, style):
    for name in list(RULES):
        monkeypatch.delitem(RULES, name)
    migration = migrated(recorded.with_data(tmp_path), style.read_text("utf-8"), altered=1)
    assert (migration.problem, migration.exit_status) == (None, 1)


def test_with_one_rule_switched_off_only_its_statements_are_left_in_r(folder, monkeypatch):
    (folder / "a.R").write_text(READING + SAMPLE)
    run = run_script(folder / "a.R", Settings())
    for name in ("sd", "cut", "sample", "table", "diag", "solve", "paste", "mean", "round", "read.csv", "set.seed"):  # fmt: skip
        with monkeypatch.context() as patch:
            patch.delitem(RULES, name)
            migration = translated(run)
        users = [s.line for s in run.statements if any(r_code.is_call(each, name) for each in r_code.walk(s.code))]  # fmt: skip
        assert (lines_in_r(migration), migration.problem) == (users, None), name


def test_the_program_follows_new_data_through_r(folder):
    code = """set.seed(4)
        d$cluster <- kmeans(d[2:3], 2)$cluster
        d$day <- as.POSIXct("2024-01-01", tz = "UTC") + d$age * 86400
        rows <- sample(nrow(d), 60)
        fit <- lda(status ~ income + cluster, d[rows, ])
        model <- nls(debt ~ a * income, d, list(a = 1))
        d <- d[d$age > 30, ]
        cat(sum(predict(fit, d)$class == d$status), round(coef(update(model)), 6), "\\n")
        png("ages.png"); hist(d$age); rug(d$age); invisible(dev.off())"""
    migration = migrated(folder, READING + code)
    assert (migration.problem, [statuses(migration)[line] for line in (6, 7)]) == (
        None,
        ["ported"] * 2,
    )
    loans.loans(5, 120).to_csv(folder / "loans.csv", index=False)
    ours = python("out/analysis.py", folder=folder, with_r=True)
    assert (folder / "ages.png").read_bytes().startswith(b"\x89PNG")
    assert ours.stdout.split() == rscript("analysis.R", folder=folder).stdout.split()


def test_without_r_a_figure_is_skipped_and_a_computation_stops(folder):
    code = "stripchart(d$age)\nnrow(d)\nsmooth <- supsmu(d$age, d$debt)$y"
    assert lines_in_r(migrated(folder, READING + code)) == [3, 5]
    done = python("out/analysis.py", folder=folder)
    assert (done.stdout, done.returncode) == ("90\n", 1)
    assert "skipping what R was to print or draw" in done.stderr
    assert "MissingDependencyError" in done.stderr.splitlines()[-1]


def test_a_transcript_s_first_line_attaches_its_package_for_the_calls_in_r(folder):
    code = "> library(MASS)\n> fit <- lda(Species ~ ., iris)\n> bitwAnd(fit$N, 7L)\n[1] 6"
    migration = migrated(folder, code)
    assert (lines_in_r(migration), migration.problem) == ([3], None)


def test_a_translation_that_is_given_up_leaves_nothing_in_a_file(folder):
    code = """library(dplyr)
        cat("tests") %>% capture.output(file = "log.txt", append = TRUE)
        cat("more") %>% capture.output(file = "log.txt", append = TRUE)"""
    assert lines_in_r(migrated(folder, READING + code)) == [4, 5]


def test_a_computed_column_of_whole_numbers_reaches_r_as_doubles(folder):
    code = 'd <- read.csv("loans.csv")\nd$twice <- d$age * 2\nls.str(d)\nnrow(d)'
    assert lines_in_r(migrated(folder, code)) == [3]


def test_a_saved_workspace_costs_only_its_own_statement(folder):
    code = """spread <- aov(income ~ status, d)
        both <- lm(cbind(income, debt) ~ age, d)
        save.image("work.RData")"""
    migration = migrated(folder, READING + code)
    assert (lines_in_r(migration), migration.problem) == ([4, 5], None)


def test_setting_the_locale_and_the_language_needs_no_r(folder):
    code = 'Sys.setenv(LANGUAGE = "en")\nSys.setlocale("LC_ALL", "C")\ncat(sort(c("a", "B")))'
    migration = migrated(folder, code)
    assert (lines_in_r(migration), migration.problem) == ([], None)
    assert python("out/analysis.py", folder=folder).stdout == "B a"


def test_tidying_the_session_and_finding_packages_need_no_r(folder):
    code = """if (!is.null(dev.list())) dev.off()
        attach_all <- function(wanted) {
          absent <- wanted[!(wanted %in% installed.packages()[, "Package"])]
          if (length(absent)) stop("install ", absent)
          sapply(wanted, require, character.only = TRUE)
        }
        attach_all(c("splines", "stats4"))
        fit <- lda(status ~ income, d)
        rm(list = setdiff(ls(), "fit"))
        cat(fit$N)"""
    migration = migrated(folder, READING + code)
    assert (statuses(migration), migration.exit_status) == (dict.fromkeys([2, 10, 12], "ported"), 0)


def test_a_function_of_the_script_is_not_taken_for_one_of_the_console(folder):
    assert migrated(folder, "fix <- function(k) cat(k + 1)\nfix(2)").exit_status == 0
    assert python("out/analysis.py", folder=folder).stdout == "3"


def test_what_is_found_out_about_packages_stays_if_the_analysis_uses_it(folder):
    code = 'has <- requireNamespace("splines", quietly = TRUE)\nif (has) print(nrow(d))'
    assert lines_in_r(migrated(folder, READING + code)) == [3]


@pytest.mark.parametrize("seed", ["NULL", "as.integer(Sys.time())"])
def test_a_seed_from_the_clock_gives_a_checked_program(folder, seed):
    code = f"set.seed({seed})\ncat(sample(1000, 1), '')\n" * 2
    assert migrated(folder, code).exit_status == 0
    assert len(set(python("out/analysis.py", folder=folder).stdout.split())) == 2


def test_r_draws_from_a_generator_that_python_lacks(folder):
    code = """RNGkind("L'Ecuyer-CMRG")\nset.seed(2)\nrows <- sample(90, 5)\ncat(d$age[rows])"""
    migration = migrated(folder, READING + code)
    assert (lines_in_r(migration), migration.problem) == ([3, 4, 5], None)
    ours = python("out/analysis.py", folder=folder, with_r=True)
    assert ours.stdout == rscript("analysis.R", folder=folder).stdout


def test_a_loop_that_fails_before_its_first_round_costs_no_other_statement(folder):
    code = """for (each in list(1, d)) n <- 1
        { half <- 2; for (each in log(d$region)) half <- 3 }
        lda(status ~ age, d)$N / half"""
    migration = migrated(folder, READING + code)
    assert (statuses(migration)[2], migration.problem) == ("ported", None)


def test_a_rule_that_crashes_costs_only_its_statement(folder, monkeypatch):
    monkeypatch.setitem(RULES, "sd", [replace(RULES["sd"][0], lower=lambda call: {}[call.name])])
    migration = migrated(folder, READING + "s <- sd(d$age)\nmean(d$age) / s")
    assert (lines_in_r(migration), migration.problem) == ([3], None)


def test_r_s_prediction_stays_where_ours_refuses_newdata_that_r_ignores(folder):
    code = """x <- as.matrix(d[2:3]); y <- d$status
        fit <- lda(y ~ x)
        p <- predict(fit, list(z = x))"""
    migration = migrated(folder, READING + code)
    assert (lines_in_r(migration)[-1], migration.problem) == (5, None)


def test_packages_attached_in_a_loop_and_options_from_a_variable_reach_r(folder):
    code = """wanted <- c("splines", "stats4")
        invisible(lapply(wanted, library, character.only = TRUE))
        mark <- ","
        options(OutDec = mark)
        cat(format(max(bs(d$age)) / 2))"""
    migration = migrated(folder, READING + code)
    assert (lines_in_r(migration), migration.problem) == ([6, 7], None)
    assert python("out/analysis.py", folder=folder, with_r=True).stdout == "0,5"


def test_computed_numbers_that_became_text_are_compared_as_numbers(folder):
    code = """p <- predict(lda(status ~ income + debt, d))
        both <- cbind(p$posterior, as.character(p$class))"""
    assert migrated(folder, READING + code).exit_status == 0


def test_python_follows_the_options_that_r_sets_and_restores(folder):
    code = "old <- options(scipen = 20)\ncat(nrow(d) * 1e9, '')\noptions(old)\ncat(nrow(d) * 1e9)"
    assert lines_in_r(migrated(folder, READING + code)) == [3, 5]
    assert python("out/analysis.py", folder=folder, with_r=True).stdout == "90000000000 9e+10"


@pytest.mark.parametrize(("rounds", "is_whole"), [(20, False), (1500, True)])
def test_a_long_loop_of_calls_to_r_runs_there_as_a_whole(folder, rounds, is_whole):
    code = f"total <- 0\nfor (i in 1:{rounds}) total <- total + besselJ(i, 0)\ncat(total)"
    migration = migrated(folder, code)
    assert (migration.problem, lines_in_r(migration)) == (None, [2])
    assert ("for (i in" in (folder / "out" / "analysis.py").read_text()) == is_whole


def test_a_held_value_that_differs_takes_only_its_own_sources_to_r(folder):
    code = """z <- scale(d$income)
        held <- structure(list(attributes(z)), class = "kept")
        print(names(held[[1]]))
        fit <- lda(status ~ income + debt, d)"""
    assert lines_in_r(migrated(folder, READING + code)) == [3, 4, 5]


@pytest.mark.parametrize(
    ("ours", "is_same"),
    [("Vw=0.123456789012346", True), ("Vw=0.123456799012345", False), ("Vb=0.123456789012345", False),
     ("Vw=-0.123456789012345", False), ("Vw=0.1234568", False)],
)  # fmt: skip
def test_a_printed_number_with_all_its_digits_may_end_in_others(ours, is_same):
    printed = Printed()
    printed.record(ours)
    in_r = SimpleNamespace(shown=["Vw=0.123456789012345\n"], output="", text="")
    assert (printed.disagreement(in_r) is None) == is_same


def test_a_variable_with_a_function_s_name_does_not_hold_back_earlier_statements(folder):
    code = """library(caret)
trainControl <- trainControl(method = "cv", number = 3)
fit <- train(Species ~ ., iris, method = "lda", trControl = trainControl)
trainControl <- trainControl(method = "cv", number = 2)
line <- train(Sepal.Length ~ ., iris, method = "lm", trControl = trainControl)"""
    migration = migrated(folder, code)
    assert (lines_in_r(migration), migration.problem) == ([5], None)


def test_a_prediction_from_r_may_be_overwritten_by_one_of_ours(folder):
    code = """library(MASS)
p <- predict(eval(quote(lda(Species ~ ., iris))), iris[1:9, ])
p <- predict(lda(Species ~ ., iris), iris[1:5, ])
p <- predict(lda(Species ~ ., iris), iris[1:3, ])"""
    migration = migrated(folder, code)
    assert (lines_in_r(migration), migration.problem) == ([2], None)


def test_a_file_that_is_written_under_a_sink_is_compared(folder, monkeypatch):
    monkeypatch.setattr(base, "write_lines", lambda text, file: Path(file).write_text("other\n"))
    code = 'sink("log.txt")\nprint(1:3)\nwriteLines("one", "note.txt")\nprint(4)\nsink()'
    migration = migrated(folder, code)
    assert (lines_in_r(migration), migration.problem) == ([3], None)


def test_a_sum_of_named_values_from_r_keeps_the_first_name(folder):
    code = """p <- princomp(iris[1:4], covmat = NULL)
    total <- 0
    for (i in 1:4) total <- total + p$sdev[i]"""
    assert migrated(folder, code).problem is None


def test_a_package_that_a_function_attaches_is_there_for_r(folder):
    code = """older <- function(x) { if (!require(tools)) install.packages("tools"); sum(x > 40) }
        older(d$age)
        toTitleCase("a loan")
        curved <- function(x) { library(splines); print(bs(x, df = 4)[1, ]) }
        curved(d$age)"""
    migration = migrated(folder, READING + code)
    first = READING.count("\n") + 1
    assert migration.problem is None
    assert lines_in_r(migration) == [first + 2, first + 3, first + 4]


@pytest.mark.parametrize(
    ("call", "status"),
    [("f(d$age)", "ported"), ('f(d$age, "mean")', "ported"), ('f(d$age, "other")', "left in R"),
     ('f(d$age, if (nrow(d) > 5) "mean" else "other")', "left in R")],
)  # fmt: skip
def test_a_branch_in_r_is_dropped_only_if_no_data_can_reach_it(folder, call, status):
    code = 'f <- function(x, how = "mean") if (how == "mean") mean(x) else runmed(x, 3)[3]\n'
    migration = migrated(folder, READING + code + call)
    assert (migration.problem, migration.outcomes[-2].status) == (None, status)


@pytest.mark.parametrize(("shift", "left"), [(0, []), (0.1, [2])])
def test_box_cox_powers_are_compared_where_they_are_all_that_was_learnt(
    folder, monkeypatch, shift, left
):
    powers = PreProcess.bc.fget
    monkeypatch.setattr(PreProcess, "bc", property(lambda learnt: powers(learnt) + shift))
    migration = migrated(folder, 'library(caret)\np <- preProcess(iris[1:4], method = "BoxCox")')
    assert (lines_in_r(migration), migration.problem) == (left, None)


def test_the_version_of_a_package_that_never_ran_is_not_guessed(folder):
    migration = migrated(folder, READING + "if (nrow(d) > 999) d <- dplyr::slice_min(d, debt)")
    assert lines_in_r(migration) == [3]


def test_a_formatted_number_that_is_missing_or_infinite_prints_as_in_r(folder):
    code = (
        READING
        + """cat(sprintf("%8.2f|%-6.1f|\\n", mean(d$income), max(d$debt) / (nrow(d) %% 1)))
        cat(sprintf("%.1f\\n", sum(d$age > 200, na.rm = TRUE) / sum(d$age > 300, na.rm = TRUE)))"""
    )
    migration = migrated(folder, code)
    assert [each.reason for each in migration.outcomes if each.status != "not needed"] == [None] * 3
    table = folder / "loans.csv"
    table.write_text(table.read_text() + "L999,NA,1,30,west,bad,1\n")
    printed = python("out/analysis.py", folder=folder).stdout
    assert printed == rscript("analysis.R", folder=folder).stdout == "      NA|Inf   |\nNaN\n"


def test_the_report_names_a_statement_that_printed_na_for_nan(folder):
    migration = migrated(folder, READING + 'cat(d$debt[1] * 0 / 0, "\\n")')
    assert statuses(migration)[3] == "ported"
    assert "line 3: ported" in str(migration)
    assert "NA where R printed NaN" in str(migration)


def test_python_s_own_word_for_a_missing_number_is_not_taken_for_r_s():
    printed, statement = Printed(), SimpleNamespace(shown=["NA\n"], output="NA\n", text="")
    printed.write("nan\n")
    assert printed.disagreement(statement, nan_as="NA") == "it prints other text than R"


def test_logs_and_timings_need_no_r_and_stay_out_of_the_written_tests(folder, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Shanghai")
    code = (
        READING
        + """began <- Sys.time()
        note <- function(...) message(Sys.time(), " ", ...)
        for (k in 1:2) { note("round ", k); middle <- mean(d$income) * k }
        twice <- 2 * middle
        cat(format(began, "%F %T"), paste(began), "\\n")
        seconds <- as.numeric(Sys.time() - began)
        later <- seconds + 1"""
    )
    (folder / "analysis.R").write_text(code)
    done = python("-m", "rdiscrim", "migrate", "analysis.R", "-o", "out", "--altered", 1, folder=folder, with_r=True)  # fmt: skip
    assert done.returncode == 0, done.stdout
    tests = (folder / "out" / "test_analysis.py").read_text()
    assert [name for name in ("twice", "seconds", "later") if f'"{name}"' in tests] == ["twice"]
    assert python("-m", "pytest", "-q", "out", folder=folder).returncode == 0


def test_a_wrong_use_of_the_clock_is_caught(folder, monkeypatch):
    monkeypatch.setitem(clock._SHORTHANDS, "%T", "%M:%S")
    migration = migrated(folder, 'cat(format(Sys.time(), "%T"), "\\n")')
    assert lines_in_r(migration) == [1]


REPORT = """fit <- lda(status ~ income + debt, d)
guess <- predict(fit, d)
counts <- table(truth = d$status, guess = guess$class)
sink("report.txt")
cat("Rows", nrow(d), "\\n")
fit
counts
table(d$region)
round(prop.table(counts, 1), 2)
head(guess$posterior)
unname(cov(d[2:4]))
guess$class
d$id[1:30]
d$income > 60
summary(d$income)
summary(d[2:4])
print(head(d), row.names = FALSE)
for (name in c("income", "debt")) print(sapply(split(d[[name]], d$status), mean))
besselJ(1:2, 0)
summary(d$income > 60)
transform(head(d), age = age * 100000L)[c("id", "age")]
d$id[d$debt %in% 1.25]
d$id[d$debt %in% -1]
table(d$id[d$debt %in% -1])
glue::glue("{d$id[1:2]} is first\\n")
sink()
cat("done\\n")
"""


def test_a_report_in_a_file_is_laid_out_as_in_r_on_later_data_too(folder):
    migration = migrated(folder, READING + REPORT)
    assert lines_in_r(migration) == [21]
    table, report = folder / "loans.csv", folder / "report.txt"
    table.write_text(table.read_text() + "L999,NA,1.25,30,中部,bad,1\n", "utf-8")
    assert python("out/analysis.py", folder=folder, with_r=True).stdout == "done\n"
    ours = report.read_text("utf-8")
    rscript("analysis.R", folder=folder)
    assert ours.split() == report.read_text("utf-8").split()


def test_a_sink_inside_a_function_stays_in_r_with_what_it_takes(folder):
    code = 'open_log <- function() sink("log.txt")\nopen_log()\nprint(1:3)\nsink()\nprint(4)'
    migration = migrated(folder, code)
    assert (lines_in_r(migration), migration.problem) == ([1, 2, 3, 4], None)


@pytest.mark.parametrize(
    "step", ["count(region, status, .drop = FALSE)", "mutate(one = 1, .keep = 'all')"]
)
def test_an_option_that_a_rule_lacks_is_not_taken_for_a_column(folder, step):
    migration = migrated(folder, f"{READING}library(dplyr)\nn <- d %>% {step} %>% nrow()")
    assert lines_in_r(migration) == [4]


def test_text_that_r_fills_in_finds_its_variables(folder):
    code = READING + 'middle <- mean(d$income)\ncat(stringr::str_glue("{middle}", .sep = " "))'
    migration = migrated(folder, code)
    assert (lines_in_r(migration), migration.problem) == ([4], None)


def test_eigenvectors_that_rounding_chooses_matter_only_where_they_are_used(folder):
    code = (
        READING
        + """x <- as.matrix(d[c("income", "debt", "age", "grade")])
        gap <- colMeans(x[d$status == "bad", ]) - colMeans(x)
        found <- eigen(solve(cov(x)) %*% (gap %o% gap))
        root <- Re(found$values[1])"""
    )
    migration = migrated(folder, code, altered=3)
    assert (migration.exit_status, "where rounding decides" in str(migration)) == (0, True)
    shutil.rmtree(folder / "out")
    migration = migrated(folder, code + "\nprint(Re(found$vectors[, 3]))", altered=3)
    assert 5 in lines_in_r(migration)


def test_a_time_in_a_report_keeps_that_file_out_of_the_tests(folder):
    code = 'sink("log.txt")\ncat(format(Sys.time(), "%Y %S"), paste(Sys.time()))\nprint(1)\nsink()'
    assert migrated(folder, code).exit_status == 0


def test_a_function_is_not_told_a_name_that_a_rule_made_up(folder):
    code = "title <- function(v) deparse(substitute(v))\nif (nrow(d) < 2) sapply(d[2:3], title)"
    assert lines_in_r(migrated(folder, READING + code)) == [3, 4]
