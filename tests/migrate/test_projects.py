"""A folder of scripts becomes one Python project, and the team deletes R."""

import json
import shutil
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest

from rdiscrim.migration.migrate.migrating import migrate_project
from rdiscrim.migration.run.project_runs import scripts_in
from rdiscrim.migration.run.running import Settings
from tests.commands import ROOT, run, run_json
from tests.migrate.migrations import READING, migrated, python, rscript

pytestmark = pytest.mark.needs_r

CRATE = "../data/crate.csv"


def apples(seed, rows):
    random, kind = np.random.default_rng(seed), np.arange(rows) % 3
    return pd.DataFrame(
        {
            "variety": np.array(["gala", "fuji", "cox"])[kind],
            "mass": random.normal(150 + 15 * kind, 12).round(),
            "sugar": random.normal(12 + kind, 1).round(1),
            "firmness": random.normal(7, 1 + kind / 2).round(2),
        }
    )


@pytest.fixture(scope="module")
def migrated_orchard(tmp_path_factory):
    root = tmp_path_factory.mktemp("projects") / "orchard"
    shutil.copytree(Path(__file__).with_name("orchard"), root)
    (root / "data").mkdir()
    apples(1, 90).to_csv(root / "data" / "harvest.csv", index=False)
    apples(2, 20).to_csv(root / "data" / "crate.csv", index=False)
    return root, run_json("migrate", root, "-o", root / "out", "--args", CRATE, "--altered", 1)


@pytest.fixture
def orchard(migrated_orchard, tmp_path):
    return shutil.copytree(migrated_orchard[0], tmp_path / "orchard")


def delete_r(root):
    for pattern in ("*.R", "*.qmd"):
        for path in root.rglob(pattern):
            path.unlink()


def run_programs(root):
    for program in ("wash.py", "model.py"):
        assert python(program, folder=root / "out").returncode == 0
    return python("grade.py", CRATE, folder=root / "out").stdout


def test_the_order_the_module_and_the_report(migrated_orchard):
    root, report = migrated_orchard
    order = [each["script"] for each in report["scripts"]]
    assert order[:4] == ["code/wash.R", "code/model.R", "code/grade.R", "notes.qmd"]
    assert [len(each["altered"]) for each in report["scripts"][:4]] == [1] * 4
    assert {each["status"] for each in report["statements"]} == {"ported", "not needed"}
    module = (root / "out" / "fruit.py").read_text()
    assert module.count("def ") == 4
    assert '"""Centre and scale.\n\n    x : numbers' in module
    assert "# Unchecked: nothing calls this function.\ndef spread(x):" in module
    assert "def " not in (root / "out" / "grade.py").read_text()
    assert not (root / "results").exists()
    assert run("migrate", root, "-o", root / "out").returncode == 2


def test_without_r_the_programs_and_the_notebook_do_the_job(orchard, monkeypatch):
    later = apples(3, 31).assign(sugar=lambda d: d.sugar.mask(d.index == 4), picker="Li")
    later.to_csv(orchard / "data" / "crate.csv", index=False)
    for script in ("wash.R", "model.R"):
        assert rscript(script, folder=orchard / "code").returncode == 0
    theirs = rscript("grade.R", CRATE, folder=orchard / "code").stdout
    shutil.rmtree(orchard / "results")
    delete_r(orchard)
    assert run_programs(orchard) == theirs

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("R_HOME", str(orchard))
    notebook = nbformat.read(orchard / "out" / "notes.ipynb", as_version=4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=orchard / "out")
    shown = [
        each["data"]["text/markdown"] for cell in notebook.cells for each in cell.get("outputs", ())
    ]
    assert shown[0].startswith("We weighed 90 apples, and ")
    assert shown[0].endswith(" were {very} sweet.")
    assert shown[1].startswith("|variety | mass|\n|:-------|----:|\n|cox ")
    assert [cell.metadata.get("tags") for cell in notebook.cells].count(["parameters"]) == 1


def test_r_reads_the_model_that_python_saved(orchard):
    ours = run_programs(orchard)
    assert rscript("grade.R", CRATE, folder=orchard / "code").stdout == ours


def failing_files(root):
    done = python("-m", "pytest", "-q", "--tb=no", folder=root / "out")
    assert "passed" in done.stdout, done.stdout
    return {line.split("::")[0].split("/")[-1] for line in done.stdout.splitlines() if "::" in line}


@pytest.mark.sweep
def test_the_tests_outlive_r_and_follow_a_helper_to_its_users(orchard):
    delete_r(orchard)
    assert failing_files(orchard) == set()
    module = orchard / "out" / "fruit.py"
    module.write_text(module.read_text().replace("100 *", "10 *"))
    expected = {"test_fruit.py", "test_model_against_r.py", "test_grade_against_r.py"}
    assert failing_files(orchard) == expected


def test_a_script_that_fails_costs_only_itself_and_a_tangled_file_is_pasted(folder):
    (folder / "older.R").write_text("older <- function() d[d$age > least, ]")
    (folder / "a.R").write_text(READING + 'source("older.R")\nleast <- 50\nnrow(older())')
    (folder / "b.R").write_text('x <- read.csv("gone.csv")\nnrow(x)')
    (folder / "c.R").write_bytes("# 判别".encode("gbk"))
    project = migrate_project(folder, folder / "out", Settings(), altered=0)
    assert [each.exit_status for each in project.migrations] == [0, 2, 2]
    assert "older.R is in each program" in str(project)
    assert json.dumps(project.as_json())
    assert python("a.py", folder=folder / "out").stdout == rscript("a.R", folder=folder).stdout[4:]


def test_the_order_comes_from_the_text_or_else_from_the_runs(folder):
    (folder / "a.R").write_text('name <- "second.rds"\ncat(readRDS(name))')
    (folder / "b.R").write_text('x <- readRDS("first.rds")\nsaveRDS(x + 1, "second.rds")')
    (folder / "c.R").write_text('saveRDS(1, file.path(".", "first.rds"))')
    assert [each.stem for each in scripts_in(folder)] == ["a", "c", "b"]
    project = migrate_project(folder, folder / "out", Settings(), altered=0)
    assert [each.job.script.stem for each in project.migrations] == ["c", "b", "a"]


def test_a_function_has_one_def_for_a_value_a_vector_and_a_column_of_text(folder):
    code = """double <- function(x, by = 2) as.numeric(x) * by
        a <- double(3); b <- double(d$age); c <- double(d$id == "L001", 5); e <- double("4")"""
    assert migrated(folder, READING + code).exit_status == 0
    assert (folder / "out" / "analysis.py").read_text().count("def ") == 1


def test_code_that_is_left_in_r_sees_the_program_s_arguments(folder):
    code = "cat(rev(strsplit(commandArgs(TRUE), '-')[[1]]), grepl('^--file=', commandArgs()[2]))"
    assert migrated(folder, code, arguments=["a-b"]).exit_status == 1
    assert python("out/analysis.py", "x-y", folder=folder, with_r=True).stdout == "y x TRUE"


def test_a_handler_runs_where_r_s_does_and_hides_no_other_error(folder):
    code = """first <- function(file) {
          d <- read.csv(file)
          if (nrow(d) > 500) stop("too many")
          mean(d$age)
        }
        age <- tryCatch(first("loans.csv"), error = function(e) -1)
        cat(age, "\\n")"""
    assert migrated(folder, code).exit_status == 0
    (folder / "loans.csv").write_text("age\n" + "30\n" * 501)
    assert python("out/analysis.py", folder=folder).stdout == "-1 \n"
    (folder / "loans.csv").unlink()
    assert python("out/analysis.py", folder=folder).stdout == "-1 \n"
    (folder / "loans.csv").write_text("years\n30\n")
    done = python("out/analysis.py", folder=folder)
    assert (done.stdout, "age" in done.stderr.splitlines()[-1]) == ("", True)


def test_r_and_python_load_each_other_s_workspaces(folder):
    (folder / "a.R").write_text(
        READING + 'fit <- lda(status ~ age, d); save(d, fit, file = "w.rda")'
    )
    (folder / "b.R").write_text('library(MASS)\nload("w.rda")\ncat(table(predict(fit, d)$class))')
    assert migrate_project(folder, folder / "out", Settings(), altered=0).exit_status == 0
    rscript("a.R", folder=folder)
    theirs = rscript("b.R", folder=folder).stdout
    assert python("out/b.py", folder=folder).stdout == theirs != ""
    (folder / "w.rda").unlink()
    python("out/a.py", folder=folder)
    assert rscript("b.R", folder=folder).stdout == theirs


def test_only_the_call_that_fails_in_a_shared_helper_stays_in_r(folder):
    (folder / "help.R").write_text(
        "twice <- function(x) 2 * x\n"
        'days <- function(d, k) length(seq(d, by = "month", length.out = k)) * k'
    )
    (folder / "a.R").write_text('source("help.R")\ncat(days(as.Date("2025-01-01"), twice(2)))')
    (folder / "tests").mkdir()
    (folder / "tests" / "test-help.R").write_text(
        'library(testthat)\nsource("../help.R")\nd <- read.csv("../loans.csv")\n'
        'test_that("twice", expect_equal(twice(nrow(d)), 180))'
    )
    project = migrate_project(folder, folder / "out", Settings(), altered=0)
    assert [each["function"] for each in project.needs()] == ["seq"]
    assert "# Left in R" not in (folder / "out" / "tests" / "test_help.py").read_text()
    shutil.rmtree(folder / "tests")
    assert python("out/a.py", folder=folder, with_r=True).stdout == "16"
    assert python("-m", "pytest", "tests/test_help.py", folder=folder / "out").returncode == 0


def test_a_job_that_scores_with_python_s_stored_model_is_verified(folder):
    (folder / "a.R").write_text(READING + 'saveRDS(lda(status ~ age + region, d), "fit.rds")')
    (folder / "b.R").write_text(READING + 'fit <- readRDS("fit.rds")\np <- predict(fit, d)$class')
    migrate_project(folder, folder / "out", Settings(), altered=0)
    python("out/a.py", folder=folder)
    done = run("verify", folder / "b.R", folder / "out" / "b.py", "--altered", 0)
    assert done.returncode == 0, done.stdout


def test_a_script_that_fails_for_want_of_arguments_or_a_package_says_so(folder):
    code = "library(absent)\nd <- read.csv(commandArgs(TRUE)[1])\nnrow(d)"
    problem = migrated(folder, code).problem
    assert "missing package absent" in problem
    assert "--args" in problem
    assert "failed in R" in python("out/analysis.py", folder=folder).stderr


def test_a_document_s_figures_are_ported_and_knitr_s_devices_are_no_part_of_them(folder):
    chunks = ["par(mfrow = c(1, 2))\nhist(d$age)\nhist(d$debt)", "nrow(d)"]
    text = "\n`r 1 + 1`\n".join(f"```{{r}}\n{each}\n```" for each in (READING.strip(), *chunks))
    assert migrated(folder, text, "notes.Rmd").exit_status == 0


def test_a_file_of_functions_that_is_sourced_twice_is_one_module(folder):
    (folder / "first.R").write_text("a <- function(x) x + 1")
    (folder / "second.R").write_text('source("first.R")\nb <- function(x) a(x) * 2')
    (folder / "main.R").write_text('source("first.R")\nsource("second.R")\ncat(b(1) + a(2))')
    assert migrate_project(folder, folder / "out", Settings(), altered=0).exit_status == 0
    assert "def " not in (folder / "out" / "main.py").read_text()
    assert python("out/main.py", folder=folder).stdout == "7"


def test_a_file_that_is_sourced_by_a_path_from_getwd_is_one_module(folder):
    (folder / "helpers.R").write_text("half <- function(x) x / 2")
    for name in "ab":
        (folder / f"{name}.R").write_text('source(file.path(getwd(), "helpers.R"))\nhalf(3)')
    project = migrate_project(folder, folder / "out", Settings(), 0)
    assert [module.name for module in project.modules.values()] == ["helpers"]
