"""A rule that is right only on the user's data is caught by the default check."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rdiscrim.migration.run import alterations
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, Axis, vector
from rdiscrim.migration.translate.core.value import Value, scalar
from tests.migrate.migrations import READING, lines_in_r, migrated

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
def test_an_alteration_keeps_the_file_s_layout(name):
    rows = [
        f'"编号{n}";{n * 1.5 + 0.25};"{"甲乙丙"[n % 3]}; 类"'.replace(".", ",") for n in range(30)
    ]
    content = "\r\n".join(['"id";"x";"g"', *rows]).encode("gbk")
    table = alterations.table_in(content)
    changed = alterations.ALTERATIONS[name](table, np.random.default_rng(1)).content()
    again = alterations.table_in(changed)
    assert (again.head, again.separator, len(again.columns)) == (table.head, ";", 3)
    assert again != table
    assert "." not in changed.decode("gbk")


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
