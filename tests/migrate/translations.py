"""What the translator makes of the styles, the forms and the examples."""

import ast
import re
import tempfile
from pathlib import Path

from rdiscrim.migration.entries import SETUP, examples
from rdiscrim.migration.migrate.program import Program
from rdiscrim.migration.migrate.translating import translate
from rdiscrim.migration.migrate.trial import source_of
from rdiscrim.migration.run.altered_runs import altered_jobs
from rdiscrim.migration.run.project_runs import Job
from rdiscrim.migration.run.running import Settings


def translated(run, altered=0):
    job = Job(run, Settings())
    with tempfile.TemporaryDirectory() as scratch:
        return translate([job], altered_jobs([job], altered, Path(scratch), 0))[0]


def not_ported(migration):
    assert migration.problem is None, [migration.problem]
    return [
        (outcome.statement.text, outcome.reason, outcome.detail)
        for outcome in migration.outcomes
        if outcome.status not in ("ported", "not needed")
    ]


def program_of(run):
    migration = translated(run)
    assert not_ported(migration) == [], not_ported(migration)
    folder = run.script.parent
    return Program(migration.script, migration.outcomes, folder / "program.py", folder).text()


def examples_script(rows):
    """Each example is followed by a comment with its name."""
    parts = (f"{row.r}\n# {row.name}" for row in rows)
    return "\n".join(["library(dplyr)", SETUP["r"], "# setup", *parts])


def python_of_examples(run):
    """As `lookup` shows it: ending in the value, rather than in its printing."""
    migration = translated(run)
    assert not_ported(migration) == [], not_ported(migration)
    ends, found = sorted(run.comments[run.script.name].items()), {}
    for outcome in migration.outcomes:
        name = next(text[2:] for line, text in ends if line > outcome.statement.line)
        found.setdefault(name, []).append(source_of(outcome.translation, migration.script))
    known = {row.name for row in examples()}
    return {name: _as_shown(name, parts) for name, parts in found.items() if name in known}


def _as_shown(name, parts):
    if name not in ("print", "cat"):
        for call in ("print", "itemized"):
            parts[-1] = re.sub(rf"^{call}\((.*)\)\Z", r"\1", parts[-1], flags=re.MULTILINE)
    return ast.unparse(ast.parse("\n".join(parts)))
