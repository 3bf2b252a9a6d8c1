"""Every row of the table ports its own example, and shows the Python that it really writes."""

import ast
import re

import pytest

import rdiscrim as rd
from rdiscrim.migration.migrate import porting
from rdiscrim.migration.migrate.migrating import translate
from rdiscrim.migration.migrate.translation.rule_table import drawing_calls, rules
from rdiscrim.migration.run.dataflow import _WORDS
from rdiscrim.migration.run.running import Settings, run_script

pytestmark = pytest.mark.needs_r

ROWS = list({rule.name: rule for rule in rules().values()}.values())
INSTALLED = ("", "dplyr", "caret", "e1071", "pROC")
SETUP = "library(MASS); library(dplyr)\nrm(list = ls()); x <- iris[1:4]; y <- iris$Species"


def examples(folder, rows, with_r_s_answers=True):
    """The outcomes of each row's example, all from one run of R."""
    rd.datasets.iris().to_excel(folder / "iris.xlsx", index=False)
    rd.save_rds(rd.datasets.iris(), folder / "iris.rds")
    lines, spans = SETUP.split("\n"), {}
    lines += [f"library({name})" for name in INSTALLED[2:] if name in {row.needs for row in rows}]
    for row in rows:
        first = len(lines) + 1
        lines += row.r.split("\n")
        spans[row.name] = range(first, len(lines) + 1)
    (folder / "examples.R").write_text("\n".join(lines))
    run = run_script(folder / "examples.R", Settings())
    for statement in run.statements:
        statement.analysis = True
        if not with_r_s_answers:
            statement.error = None
            statement.files = [
                (name, folder / name if "iris" in name else None) for name in ("iris.xlsx", "x.csv")
            ]
    outcomes = translate(run, Settings()).outcomes
    return {name: [o for o in outcomes if o.statement.line in span] for name, span in spans.items()}


def python_of(outcomes):
    """As lookup shows it: with plain file names, and ending in the value rather than its printing."""
    lines = [
        line
        for o in outcomes
        for line in (*o.lines, *(s.line for s in o.offers if s.taken and s.line))
    ]
    lines[-1] = re.sub(r"^print\((.*)\)$", r"\1", lines[-1])
    return ast.unparse(ast.parse(re.sub("(HERE|INPUT) / ", "", "\n".join(lines))))


@pytest.mark.parametrize("packages", [("", "dplyr"), ("caret", "e1071", "pROC")], ids="+".join)
def test_each_example_is_ported_as_the_table_shows(tmp_path, packages):
    rows = [row for row in ROWS if row.needs in packages]
    found = examples(tmp_path, rows)
    assert [
        (o.statement.text, o.reason)
        for each in found.values()
        for o in each
        if o.status != "ported"
    ] == []
    assert {row.name: python_of(found[row.name]) for row in rows} == {
        row.name: ast.unparse(ast.parse(row.python)) for row in rows
    }


def test_the_examples_of_other_packages_are_translated_as_the_table_shows(tmp_path, monkeypatch):
    """These packages need not be installed. test_lookup.py checks the Python against their answers."""
    monkeypatch.setattr(porting, "run_and_compare", lambda scope, source, *_: scope.run(source))
    rows = [row for row in ROWS if row.needs not in INSTALLED]
    found = examples(tmp_path, rows, with_r_s_answers=False)
    assert {row.name: python_of(found[row.name]) for row in rows} == {
        row.name: ast.unparse(ast.parse(row.python)) for row in rows
    }


@pytest.mark.parametrize("name", sorted(rules()))
def test_lookup_answers_for_it(name):
    entry = rd.lookup(name)
    assert name in (entry.name, *entry.terms)


def test_a_row_that_draws_says_so():
    """Or else its statements could be repeated, or cut loose from the random stream."""
    drawing = [row for row in ROWS if row.name in _WORDS["draws"]]
    assert len(drawing) > 10
    assert [row.name for row in drawing if not drawing_calls().search(row.python)] == []
    assert [row.name for row in ROWS if row.draws and row not in drawing] == ["lda"]  # for mve
