"""`--write-tests` with a port: a test for each variable, against R's recorded values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdiscrim.files.documents import replacing, write_document
from rdiscrim.migration.port.concealing import stored
from rdiscrim.migration.port.expectations import Expected, divisors_of
from rdiscrim.migration.port.forms import Form, Grid, Items
from rdiscrim.migration.port.port_report import PortReport
from rdiscrim.migration.port.recorded import FORMAT, VERSION
from rdiscrim.migration.port.variable_checks import VariableCheck
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.verify.twin_calls import python_text
from rdiscrim.testing.recordings import file_digest, relative_path

_HEADER = '''"""The port gives what its R script gave. Written by rdiscrim.

The tests run the port and compare its variables with R's recorded values, so they need no R.
"""

from pathlib import Path

import pytest
from rdiscrim.migration.port.recorded import RecordedPort

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def port():
    return RecordedPort(
        HERE / {port},
        HERE / {data},
        tolerance={tolerance!r},
        timeout={timeout:g},
    )


def test_the_port_runs_to_its_end(port):
    port.assert_finished()
'''


def _public_text(value: Form) -> Iterator[str | None]:
    """What describes the data without being it: names of columns and fields, and the groups."""
    if isinstance(value, Grid) and value.kind == "frame":
        yield from value.labels[1] or ()
    elif isinstance(value, Items):
        for part in value.values:
            yield from _public_text(part)
            if value.is_discriminant and isinstance(part, Grid):
                axes = part.labels if value.kind == "model" else part.labels[1:]
                yield from (label for axis in axes for label in axis or ())
                yield from (level for column in part.columns for level in column.levels or ())
        if value.kind != "list":
            yield from value.names or ()


def _names_in(statement: Statement) -> Iterator[str]:
    """The names in the script's own code, such as those of a list's fields."""
    for part in r_code.walk(statement.code) if statement.code else ():
        if isinstance(part, r_code.Name):
            yield part.name
        elif isinstance(part, r_code.Call) and part.name == "list":
            yield from part.names


def _stored(expected: Expected, public: set[str | None]) -> dict[str, Any]:
    return {
        **vars(expected),
        "file": Path(expected.file).name,
        "value": stored(expected.value, public),
        "superseded": [],
        "known": [[reason, stored(value, public)] for reason, value in expected.known],
    }


def _functions(tested: list[Expected]) -> Iterator[str]:
    names = {"the_port_runs_to_its_end"}
    for number, each in enumerate(tested):
        name = re.sub(r"\W", "_", each.label.replace(":", "_line_"))
        if name in names or not f"test_{name}".isidentifier():
            name = f"variable_{number + 1}"
        names.add(name)
        where = python_text(f"{Path(each.file).name}, line {each.line}")
        check = f"port.assert_matches({python_text(each.label)})"
        yield f"\n\ndef test_{name}(port):\n    {where}\n    {check}\n"


def worth_testing(report: PortReport) -> list[VariableCheck]:
    """What was compared, and any model or prediction that the port has yet to make."""
    return [
        each
        for each in report.variables
        if each.passed or each.status == "mismatch" or each.expected.required
    ]


def write_tests_of(report: PortReport, run: Run, path: Path, checks: list[VariableCheck]) -> int:
    """Write a test for each of the report's `checks`, and return how many there are."""
    expected, settings = [check.expected for check in report.variables], report.settings
    tested = [check.expected for check in checks]
    if not tested:
        return 0
    variables = {each.name for each in tested}
    data = path.parent / "data" / path.stem / "variables.json"
    public = {None, "", *(text for each in expected for text in _public_text(each.value))}
    public |= {name for each in run.statements for name in _names_in(each)}
    recording = {
        "versions": run.versions,
        "files": {
            relative_path(file, data.parent): file_digest(file)
            for file in (run.script, *run.inputs)
        },
        "folder": settings.folder and relative_path(settings.folder, data.parent),
        "divisors": divisors_of(expected, run),
        "variables": [_stored(each, public) for each in expected if each.name in variables],
    }
    data.parent.mkdir(parents=True, exist_ok=True)
    write_document(data, FORMAT, VERSION, recording)
    header = _HEADER.format(
        port=python_text(relative_path(report.path, path.parent)),
        data=python_text(relative_path(data, path.parent)),
        tolerance=report.tolerance,
        timeout=settings.timeout,
    )
    with replacing(path) as file:
        file.write((header + "".join(_functions(tested))).encode())
    return len(tested)
