"""A rule that is right only on the user's data is caught by the default check."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.base import read_csv, read_excel, write_xlsx
from rdiscrim.migration.run import alterations, altered_runs
from rdiscrim.migration.run.input_tables import input_at
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, Axis, vector
from rdiscrim.migration.translate.core.value import Value, scalar
from tests.migrate.migrations import READING, lines_in_r, migrated, python, rscript

# For a function: a call of it, and Python that gives R's value only for the loans as they are.
PLANTED = {
    "median": ("median(d$income)", "{}.median()"),  # passes over NA
    "NROW": ("NROW(d$income)", "90 + 0 * len({})"),
    "floor": ("floor(d$age)", "{} + 0"),
    "duplicated": ("duplicated(d$id)", "{} == 'no two are alike'"),
    "nlevels": ("nlevels(factor(d$status))", "min({}.nunique(), 3)"),
    "length": ("length(table(d$status))", "max(len({}), 3)"),
    "abs": ("abs(d$age)", "{}.clip(0, 100)"),
    "runif": ("runif(1)", "rd.runif({}) * 0 + 0.585800305008888"),
    "toupper": ("toupper(d$status)", "{}.fillna('NA').str.upper()"),
    "signif": ("signif(d$income)", "{}.round(1)"),
}


def plant(monkeypatch, name, template):
    def lower(call):
        node = py(template, call[call.parameters[0]])
        if name in ("median", "NROW", "nlevels", "length"):
            return scalar(node, ANY)
        return Value(node, vector(ANY, Axis(), "either"))

    monkeypatch.setitem(RULES, name, [replace(RULES[name][0], lower=lower)])


@pytest.mark.needs_r
@pytest.mark.sweep
@pytest.mark.parametrize(("altered", "caught"), [(0, []), (None, list(range(4, 14)))])
def test_ten_planted_rules(folder, monkeypatch, altered, caught):
    for name, (_, template) in PLANTED.items():
        plant(monkeypatch, name, template)
    lines = [f"x{at} <- {call}" for at, (call, _) in enumerate(PLANTED.values())]
    code = "\n".join([f"{READING}set.seed(4)", *lines])
    migration = migrated(folder, code, altered=altered)
    assert (lines_in_r(migration), migration.problem) == (caught, None)


@pytest.mark.parametrize("name", alterations.ALTERATIONS)
def test_an_alteration_keeps_the_file_s_layout(name, tmp_path):
    rows = [
        f'"编号{n}";{n * 1.5 + 0.25};"{"甲乙丙"[n % 3]}; 类"'.replace(".", ",") for n in range(30)
    ]
    file = tmp_path / "d.csv"
    file.write_bytes("\r\n".join(['"id";"x";"g"', *rows]).encode("gbk"))
    found = input_at(file)
    changed = alterations.ALTERATIONS[name](found.tables[0], np.random.default_rng(1))
    file.write_bytes(found.content([changed]))
    assert input_at(file).tables == [changed] != found.tables
    assert file.read_text("gbk").startswith('"id";"x";"g"\n')
    assert "." not in file.read_text("gbk")


TYPED = """
d <- data.frame(x = 1:30 / 4, n = 101:130, code = c("01", "02", "03"),
                g = gl(3, 10, labels = LETTERS[1:3]), ok = c(TRUE, FALSE),
                day = as.Date("2024-01-01") + 1:30, row.names = paste0("r", 1:30))
limit <- list(a = 1)
save(d, limit, file = "d.RData")
"""


@pytest.mark.needs_r
def test_an_altered_workspace_keeps_its_types_and_its_other_objects(tmp_path):
    rscript("-e", TYPED, folder=tmp_path)
    found, random = input_at(tmp_path / "d.RData"), np.random.default_rng(1)
    shown = {}
    for name, alter in alterations.ALTERATIONS.items():
        (tmp_path / "new.RData").write_bytes(found.content([alter(*found.tables, random)]))
        code = "load('new.RData'); cat(sapply(d, class), nlevels(d$g), anyNA(d), nrow(d), limit$a)"
        shown[name] = rscript("-e", code, folder=tmp_path).stdout
    types = "numeric integer character factor logical Date"
    assert shown["missing values"] == f"{types} 3 TRUE 30 1"
    assert shown["a new class"].startswith(f"{types} 4")
    assert shown["whole numbers and repeated rows"] == f"{types} 3 FALSE 41 1"
    assert all(each.startswith(types) for each in shown.values())


def test_an_altered_workbook_keeps_its_types_and_its_other_sheets(tmp_path):
    days = pd.date_range("2024-01-01", periods=30)
    d = pd.DataFrame({"x": np.arange(30) / 4, "code": ["01", "=A1", "甲"] * 10, "day": days})
    write_xlsx({"notes": pd.DataFrame({"by": ["us"]}), "data": d}, tmp_path / "d.xlsx")
    found = input_at(tmp_path / "d.xlsx")
    changed = found.tables[0].rows(np.arange(30)[::-1])
    (tmp_path / "d.xlsx").write_bytes(found.content([changed]))
    again = read_excel(tmp_path / "d.xlsx", sheet="data")
    assert again["x"].tolist() == d["x"].tolist()[::-1]
    assert again["code"].tolist() == d["code"].tolist()[::-1]
    assert again["day"].dt.day.tolist() == days.day.tolist()[::-1]
    assert read_excel(tmp_path / "d.xlsx")["by"].tolist() == ["us"]


@pytest.mark.needs_r
@pytest.mark.sweep
def test_a_planted_rule_is_caught_on_a_file_of_r_s_too(folder, monkeypatch):
    plant(monkeypatch, "median", PLANTED["median"][1])
    rd.save_rds(read_csv(folder / "loans.csv"), folder / "d.rds")
    migration = migrated(folder, 'd <- readRDS("d.rds")\nx <- median(d$income)', altered=2)
    assert (lines_in_r(migration), migration.problem) == ([2], None)


@pytest.mark.needs_r
def test_altered_data_that_separate_a_glm_s_classes_prove_nothing(tmp_path):
    """Without the first of the kinds, `size` alone tells the classes apart."""
    sizes = np.random.default_rng(1).normal(size=60).round(3)
    kinds = np.tile(["a", "b", "c"], 20)
    is_bad = np.where(kinds == "a", sizes < 0, sizes > 0).astype(int)
    pd.DataFrame({"kind": kinds, "size": sizes, "bad": is_bad}).to_csv(
        tmp_path / "d.csv", index=False
    )
    migration = migrated(tmp_path, 'fit <- glm(bad ~ size, binomial, read.csv("d.csv"))', altered=5)
    assert (migration.exit_status, migration.alterations["a class gone"]) == (
        0,
        "R's answer was an accident at line 1",
    )


@pytest.mark.needs_r
@pytest.mark.sweep
def test_a_loop_that_never_ends_on_altered_data_is_soon_given_up(folder, monkeypatch):
    monkeypatch.setattr(altered_runs, "_PATIENCE", 0)
    monkeypatch.setattr(altered_runs, "_LEAST_SECONDS", 5)
    migration = migrated(folder, READING + "while (nrow(d) != 90) Sys.sleep(0.1)", altered=1)
    assert list(migration.alterations.values()) == ["R stopped at line 3"]
    assert migration.problem is None


@pytest.mark.needs_r
@pytest.mark.parametrize(("title", "reading"), [("id", ", row.names = 1"), (False, "")])
def test_repeated_rows_get_names_of_their_own_where_r_needs_that(folder, title, reading):
    d = pd.read_csv(folder / "loans.csv", index_col="id")
    d.to_csv(folder / "named.csv", index_label=title)
    migration = migrated(folder, f'd <- read.csv("named.csv"{reading})\nmean(d$age)', altered=3)
    assert migration.problem is None
    assert not migration.alterations["whole numbers and repeated rows"]


@pytest.mark.needs_r
def test_colours_that_follow_the_groups_only_in_this_order_of_rows(folder):
    rd.datasets.iris().to_csv(folder / "iris.csv", index=False)
    code = """d <- read.csv("iris.csv")
    fit <- MASS::lda(Species ~ ., d)
    plot(fit, col = rep(1:3, each = 50))"""
    migration = migrated(folder, code, altered=1)
    assert (lines_in_r(migration), any(migration.alterations.values())) == ([], False)


@pytest.mark.needs_r
def test_amounts_keep_their_decimals_when_their_total_comes_out_whole(folder):
    (folder / "d.csv").write_text("x,n\n" + "".join(f"{n * 7}.25,{n % 3}\n" for n in range(9)))
    code = """d <- read.csv("d.csv")
    total <- sum(d$x)
    cat(format(total, nsmall = 2), format(max(d$x), nsmall = 1), format(sum(d$n), nsmall = 2))"""
    migration = migrated(folder, code, altered=3)
    assert (lines_in_r(migration), any(migration.alterations.values())) == ([], False)
    (folder / "d.csv").write_text("x,n\n1000.5,1\n1999.5,1\n2000.0,2\n")
    assert (
        python("out/analysis.py", folder=folder).stdout
        == rscript("analysis.R", folder=folder).stdout
        == "5000.00 2000.0 4"
    )


@pytest.mark.needs_r
def test_wide_and_long_tables_are_printed_whole(folder):
    migrated(folder, "print(matrix(1:2100 + 0.5, 70))", altered=0)
    printed = python("out/analysis.py", folder=folder).stdout.split()
    assert {f"{n}.5" for n in range(1, 2101)} <= set(printed)


@pytest.mark.needs_r
def test_a_bayes_fit_of_numbered_classes_is_checked(folder):
    code = "d$y <- as.numeric(d$age > 40)\nfit <- e1071::naiveBayes(factor(y) ~ income, d)"
    migration = migrated(folder, READING + code)
    assert (migration.problem, lines_in_r(migration)) == (None, [])


@pytest.mark.needs_r
def test_missing_values_are_treated_as_by_this_version_of_r(folder):
    (folder / "d.csv").write_text("x,g,h\n1.5,a,u\nNA,a,v\n3,b,NA\nNA,c,u\n4,d,u\n")
    code = """d <- read.csv("d.csv")
    a <- xtabs(x ~ g, d)
    b <- xtabs(~ g + h, d)
    e <- dplyr::slice_min(d, x, n = 4)
    f <- dplyr::slice_max(d, x, n = 4, with_ties = FALSE)
    g <- formatC(d$x, digits = 4, format = "g")
    h <- reorder(d$g, d$x)"""
    migration = migrated(folder, code)
    assert (migration.problem, lines_in_r(migration)) == (None, [])
