"""The translator on recorded runs of R. Each script's whole program stands beside it, as .py.txt.

After a change to a rule, `python -m tests.migrate.remake --replay` writes them again.
"""

import ast
import shutil
import sys
from pathlib import Path

import pytest

import rdiscrim as rd
from rdiscrim import base
from rdiscrim.migration.entries import SETUP, examples, translated_entries
from rdiscrim.migration.migrate import migrating
from rdiscrim.migration.port.expectations import expectations
from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.running import Settings
from rdiscrim.migration.translate import rules
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.rlang import r_code
from tests.examples import run_python
from tests.migrate import recorded, translations

SCRIPTS = [*recorded.STYLES, *recorded.FORMS]
RULE_FILES = sorted(Path(rules.__file__).parent.glob("*.py"))


class Lines:
    """Notes each line of the rules that is run."""

    def __init__(self):
        self.reached, self._files = set(), set(map(str, RULE_FILES))

    def __call__(self, frame, event, argument):
        if frame.f_code.co_filename in self._files:
            self.reached.add((frame.f_code.co_filename, frame.f_lineno))
            return self


@pytest.fixture(scope="module")
def translated(tmp_path_factory):
    """Each script's program, the examples' Python, and the lines of the rules that wrote them."""
    folder, lines, before = (
        recorded.with_data(tmp_path_factory.mktemp("runs")),
        Lines(),
        sys.gettrace(),
    )
    sys.settrace(lines)
    try:
        programs = {
            each.stem: translations.program_of(recorded.replayed(each.stem, folder))
            for each in SCRIPTS
        }
        shown = translations.python_of_examples(recorded.replayed("examples", folder))
    finally:
        sys.settrace(before)
    return programs, shown, lines.reached


def code_of(text):
    """Without the layout, which is ruff's own."""
    return ast.unparse(ast.parse(text))


@pytest.mark.slow
def test_the_programs_the_examples_and_that_they_reach_every_form(translated):
    programs, shown, reached = translated
    for script in SCRIPTS:
        golden = script.with_suffix(".py.txt").read_text("utf-8")
        assert code_of(programs[script.stem]) == code_of(golden), script.name
    assert shown == {row.name: code_of(row.python) for row in examples()}
    forms = [
        (str(file), node.lineno)
        for file in RULE_FILES
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Return)
    ]
    missed = [f"{Path(file).name}:{line}" for file, line in forms if (file, line) not in reached]
    assert not missed, " ".join(missed)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_the_recorded_run_is_of_the_script_as_it_stands(script, tmp_path):
    text = script.read_text("utf-8")
    statements = recorded.replayed(script.stem, tmp_path).statements
    own = [each for each in statements if each.file == script.name]
    assert [each.text for each in own if each.text not in text] == []
    assert own[-1].last_line == len(text.splitlines())


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_program_imports_only_public_names(script):
    public = {"rdiscrim": ["base"], "rdiscrim.base": base.__all__, "rdiscrim.testing": ["from_r"]}
    for node in ast.walk(ast.parse(script.with_suffix(".py.txt").read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("rdiscrim"):
            assert {each.name for each in node.names} <= set(public[node.module])
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "rd":
            assert node.attr in rd.__all__


@pytest.mark.parametrize("entry", translated_entries(), ids=lambda entry: entry.name)
def test_the_python_that_lookup_shows_runs_as_it_stands(entry, scratch):
    recorded.with_data(scratch) if "iris." in entry.r else None
    namespace = {}
    run_python(SETUP["python"], namespace)
    value, printed = run_python(entry.python, namespace)
    assert (
        value is not None
        or printed
        or dataflow.is_plot(r_code.call(entry.name))
        or entry.needs == "ggplot2"
        or entry.name == "write_xlsx"
        or entry.name
        in ("write.csv", "message", "dir.create", "setwd", "warning", "test_that", "sink")
    )


@pytest.mark.parametrize("name", sorted(name for name in RULES if not name.startswith("<t")))
def test_lookup_answers_for_every_rule(name):
    entry = rd.lookup(name)
    assert name == entry.name or name in entry.terms


def test_a_port_s_mixture_is_compared_without_its_arbitrary_field(tmp_path):
    run = recorded.replayed("classifiers", recorded.with_data(tmp_path))
    fit = next(each for each in expectations(run) if each.name == "flexible").value
    assert ("percent.explained" in fit.names, "values" in fit.names) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["classifiers", "clusters", "reported"])
def test_each_kind_of_result_passes_the_test_of_the_whole_program(name, tmp_path, monkeypatch):
    folder = recorded.with_data(tmp_path)
    script = Path(shutil.copy(recorded.HERE / "forms" / f"{name}.R", folder))
    monkeypatch.setattr(migrating, "run_script", lambda *_: recorded.replayed(name, folder))
    migration = migrating.migrate(script, folder / "out", Settings(), altered=0)
    assert (migration.problem, migration.exit_status) == (None, 0)
