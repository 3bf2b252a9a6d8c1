"""What a script takes from environment variables, which no report or written test may hold."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rdiscrim.comparison.forms import Form, Grid, Items
from rdiscrim.comparison.text_files import tokens
from rdiscrim.migration.run.dataflow import flow_of
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.rlang import r_code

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
        if path and path not in run.handed_on and not is_secret_path(asked, statement, secret)
    )
    return list(dict.fromkeys(paths))


def withhold_messages(run: Run) -> None:
    """Take out of the run the errors and notes that may quote an environment variable."""
    for statement in secret_statements(run):
        if statement.error:
            run.error = run.error and run.error.replace(statement.error, WITHHELD)
            statement.error = WITHHELD
        statement.changes = [WITHHELD] if statement.changes else []


def values_named_by(port: Path) -> list[str]:
    """The values of the environment variables that the port, or a module beside it, names."""
    files = {port, *port.parent.glob("*.py"), *port.parent.glob("[!.]*/*.py")}
    names = {name for file in files for name in re.findall(rb"[\"'](\w+)[\"']", file.read_bytes())}
    return [value for name, value in os.environ.items() if name.encode() in names and tokens(value)]


def _texts(value: Form) -> Iterator[str | None]:
    """Its names, labels and text, and the numbers that stand alone."""
    if isinstance(value, Items):
        yield from value.names if isinstance(value.names, list) else ()
        for part in value.values:
            yield from _texts(part)
    elif isinstance(value, Grid):
        for labels in (*value.labels, *(column.levels for column in value.columns)):
            yield from labels if isinstance(labels, list) else ()
        for column in value.columns:
            if column.numbers is None or len(set(column.numbers.tolist())) == 1:
                yield from set(column.text)


def is_quoted_in(value: Form | str, secrets: list[str]) -> bool:
    """Whether the value has every word and number of one of the `secrets`, in either case."""
    if not secrets:
        return False
    text = value if isinstance(value, str) else " ".join(filter(None, _texts(value)))
    found = set(tokens(text.lower()))
    return any(set(tokens(secret.lower())) <= found for secret in secrets)
