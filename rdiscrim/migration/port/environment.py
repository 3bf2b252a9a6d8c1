"""What a script takes from environment variables, which no report or written test may hold."""

from __future__ import annotations

from pathlib import Path

from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.dataflow import flow_of
from rdiscrim.migration.run.run_records import Run, Statement

WITHHELD = "(not shown, as it may quote an environment variable; --echo shows the script's output)"


def secret_statements(run: Run) -> set[Statement]:
    """Those that read an environment variable, and those that use what such a one made."""
    found = set[Statement]()
    if any(statement.environment for statement in run.statements):
        for step in flow_of(run):
            if step.statement.environment or any(each.statement in found for each in step.needs):
                found.add(step.statement)
    return found


def is_secret_path(asked: str, statement: Statement, secret: set[Statement]) -> bool:
    """Whether an environment variable may have named a file, or the folder that it lies in."""
    moves = (each for each in secret if r_code.is_call(each.code, "setwd"))
    if any(each.number < statement.number for each in moves):
        return True
    parts = r_code.walk(statement.code) if statement.code else ()
    return statement in secret and r_code.Constant("character", asked) not in parts


def nameable_inputs(run: Run, secret: set[Statement]) -> list[Path]:
    """The files that the script read, but for those whose paths must not be stored."""
    paths = (
        path
        for statement in run.statements
        for asked, path in statement.files
        if path and not is_secret_path(asked, statement, secret)
    )
    return list(dict.fromkeys(paths))


def withhold_messages(run: Run) -> None:
    """Take out of the run the errors and notes that may quote an environment variable."""
    for statement in secret_statements(run):
        if statement.error:
            run.error = run.error and run.error.replace(statement.error, WITHHELD)
            statement.error = WITHHELD
        statement.changes = [WITHHELD] if statement.changes else []
