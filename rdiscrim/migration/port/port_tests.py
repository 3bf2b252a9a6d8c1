"""`--write-tests` with a port: a test for each variable and output, against R's recorded values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rdiscrim.migration.new_files import new_folder, write_new
from rdiscrim.migration.port.environment import nameable_inputs, secret_statements
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.output_checks import all_checks
from rdiscrim.migration.port.port_report import PortReport
from rdiscrim.migration.port.recording import Recorder, without_secrets
from rdiscrim.migration.port.recording_file import Recording, restored_expectation
from rdiscrim.migration.port.variable_checks import VariableCheck
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.verify.twin_calls import python_text
from rdiscrim.migration.verify.writing import data_folder, failing_test, size_of
from rdiscrim.testing.recordings import code_digest, file_digest, is_code, key_of, relative_path

_HEADER = '''"""The port gives what its R script gave. Written by rdiscrim.

The tests run the port and compare what it computes, prints and writes with R's recorded values, so
they need neither R nor the script. After an intended change, run `rdiscrim accept` on this file.
"""

from pathlib import Path

import pytest
from rdiscrim.testing import RecordedPort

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


def _functions(tested: list[Expected]) -> Iterator[str]:
    names = {"the_port_runs_to_its_end", "the_script_was_verified"}
    for number, each in enumerate(tested):
        name = re.sub(r"\W", "_", each.label.replace(":", "_line_"))
        if name in names or not f"test_{name}".isidentifier():
            name = f"variable_{number + 1}"
        names.add(name)
        where = python_text(f"{Path(each.file).name}, line {each.line}")
        check = f"port.assert_matches({python_text(each.label)})"
        yield f"\n\ndef test_{name}(port):\n    {where}\n    {check}\n"


def worth_testing(report: PortReport) -> list[VariableCheck]:
    """What was compared, and any result that the port has yet to give."""
    return [each for each in report.checks if each.passed or each.differs or each.required]


def _as_tested(check: VariableCheck) -> Expected:
    """Printing that the port has already must stay, even if its variables match."""
    return replace(check.expected, shows=[]) if check.passed else check.expected


def write_tests_of(
    report: PortReport,
    run: Run,
    path: Path,
    checks: list[VariableCheck],
    problem: str | None = None,
    earlier: Sequence[Run] = (),
) -> str:
    """Write a test for each of the report's `checks`, and say what was stored.

    With a `problem` that no change to the port can mend, one more test fails with it. The
    `earlier` runs are those of the scripts whose files this one reads.
    """
    tested = list(filter(None, (without_secrets(_as_tested(check)) for check in checks)))
    if not tested:
        return "Wrote no tests."
    settings, folder = report.settings, data_folder(path)
    runs = (run, *earlier)
    read = ([each.script, *nameable_inputs(each, secret_statements(each))] for each in runs)
    files = list(dict.fromkeys(file for found in read for file in found))
    sourced = {Path(statement.file).name for each in runs for statement in each.statements}
    data = [file for file in files[1:] if not is_code(file) and file.name not in sourced]
    key, expected = key_of(data), [check.expected for check in report.checks]
    recorder, by_label = Recorder.of_run(expected, run, key), {each.label: each for each in tested}
    # A variable's other values decide which of the port's is whose.
    names = {each.name for each in tested} | {name for each in tested for name in each.shows}
    others = (each for each in expected if names & {each.name, each.label})
    kept = (by_label.get(each.label) or without_secrets(each) for each in others)
    stored = [recorder.stored(each) for each in kept if each]
    if not problem and any(not check.passed for check in checks):
        recorded = [restored_expectation(each, key) for each in stored]
        folders = [settings.folder or each.parent for each in (report.path, run.script)]
        again = all_checks(recorded, report.ran, report.judge, folders)
        if all(check.passed for check in again if check.expected.label in by_label):
            problem = "the port differed from R in a value that may not be recorded."
    recording = {
        "versions": run.versions,
        "script": relative_path(run.script, folder),
        "encoding": settings.encoding,
        "files": {
            relative_path(file, folder): (
                file_digest(file) if file in data else code_digest(file, settings.encoding)
            )
            for file in files
        },
        "folder": settings.folder and relative_path(settings.folder, folder),
        "arguments": list(settings.arguments),
        "earlier": [relative_path(program, folder) for program in settings.earlier],
        "divisors": list(map(list, report.judge.divisors)),
        "variables": stored,
    }
    header = _HEADER.format(
        port=python_text(relative_path(report.path, path.parent)),
        data=python_text(relative_path(folder / "variables.json", path.parent)),
        tolerance=report.judge.tolerance,
        timeout=settings.timeout,
    )
    new_folder(folder)
    Recording(folder / "variables.json", recording).write()
    write_new(path, header + "".join(_functions(tested)) + failing_test(problem))
    withheld = len(checks) - len(tested) or any(each.secret for each in tested)
    return (
        f"Wrote tests of {len(tested)} variables and outputs to {path}.\n"
        f"Stored in {folder} ({size_of(folder)}): {recorder.numbers_kept} numbers of the results, "
        "names of columns and groups, and digests and checksums of the rest. No cell of the data "
        f"is stored{', nor text that depends on an environment variable' if withheld else ''}."
    )
