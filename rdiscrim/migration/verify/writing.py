"""`--write-tests`: a pytest file, with data and recordings, for the calls that matched."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from typing import Any

from rdiscrim.comparison.forms import grids_in
from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.files.documents import write_document
from rdiscrim.inputs.collation import collating
from rdiscrim.migration.new_files import new_folder, require_new, write_new
from rdiscrim.migration.port.environment import secret_statements
from rdiscrim.migration.verify.call_data import CallData, NotStorable
from rdiscrim.migration.verify.checking import Report, Verdict
from rdiscrim.migration.verify.privacy import needed_only, without_row_names
from rdiscrim.migration.verify.twin_calls import TwinCall, is_literal, python_literal, python_text
from rdiscrim.testing import stored, wire
from rdiscrim.testing.recordings import recording_path, request, write_recording

_HEADER = '''"""rdiscrim gives what R gave. Written by `rdiscrim verify`.

These tests check rdiscrim alone. To test your own code, run: rdiscrim verify SCRIPT PORT.py
The tests replay R's recorded answers, so they need no R. To ask R again: pytest --r-mode=live
"""

from pathlib import Path

import pytest

import rdiscrim as rd
from rdiscrim.testing import {imports}

DATA = Path(__file__).parent / "data" / Path(__file__).stem

pytestmark = [
    pytest.mark.r_mode("replay"),
    pytest.mark.filterwarnings("ignore::rdiscrim.RDiscrimWarning"),
]
'''


def data_folder(tests: Path) -> Path:
    return tests.parent / "data" / tests.stem


def tests_path(folder: Path, script: str) -> Path:
    """Where the script's tests go. An existing file may hold edits, so it is never replaced."""
    path = folder / ("test_" + re.sub(r"\W", "_", Path(script).stem) + ".py")
    require_new(path, data_folder(path), recording_path(path, "").parent)
    return path


def size_of(*folders: Path) -> str:
    files = (file for folder in folders for file in folder.glob("*"))
    return f"{sum(file.stat().st_size for file in files) / 1000:,.0f} kB"


def failing_test(problem: str | None) -> str:
    """Tests that are written after "not verified" must not pass."""
    if not problem:
        return ""
    message = python_text(f"When these tests were written, {problem}")
    return f"\n\ndef test_the_script_was_verified():\n    pytest.fail({message})\n"


class _Test:
    """One call's inputs, and its statements in both languages."""

    def __init__(self, twin: TwinCall) -> None:
        self.inputs: dict[str, Any] = {}
        self.python: list[str] = []
        self.r: list[str] = []
        if twin.capture.definitions:
            self.inputs["definitions"] = twin.capture.definitions
            self.r.append("eval(parse(text = definitions))")
        if twin.fit:
            self._add(twin.fit, "fit")
        self._add(twin, "ours")

    def _add(self, twin: TwinCall, target: str) -> None:
        def keep(name: str, value: Any) -> str:
            name = name if self.inputs.get(name, value) is value else f"{name}_{target}"
            self.inputs[name] = value
            return name

        def spell(name: str, value: Any) -> str:
            return python_literal(value) if is_literal(value) else f'inputs["{keep(name, value)}"]'

        code = " ".join(
            v for name in ("formula", "subset") if isinstance(v := twin.arguments.get(name), str)
        )
        for frame in dict.fromkeys(re.findall(r"([^\W\d][\w.]*)\$", code)):
            self.r.append(f"{frame} <- {keep('data', twin.arguments['data'])}")
        seed = keep("seed", twin.capture.seed) if twin.seeded and twin.capture.seed else None
        if seed:
            self.python.append(f'resume_stream(inputs["{seed}"])')
            self.r.append(f'assign(".Random.seed", {seed}, globalenv())')
        self.python.append(f"{target} = {twin.python(spell)}")
        if seed:
            self.python.append("rd.set_seed(None)")
        call = twin.r(lambda name: keep(name, twin.arguments[name]))
        self.r.append(f"fit <- {call}" if target == "fit" else call)


def _has_text(value: Any) -> bool:
    """Whether an input has labels that the call has yet to sort."""
    columns = (column for grid in grids_in(from_python(value)) for column in grid.columns)
    return any(column.numbers is None and column.levels is None for column in columns)


def _body(
    verdict: Verdict, name: str, path: Path, data: CallData, tolerance: float
) -> tuple[list[str], dict[str, Any], dict[str, Any] | None]:
    """A test's lines, its data, and R's recorded answer unless that is too large to keep whole."""
    assert verdict.twin is not None
    with collating(verdict.collation):
        capture, test = verdict.capture, _Test(needed_only(verdict.twin))
    if any(map(_has_text, test.inputs.values())):
        chosen = f'rd.set_collation("{verdict.collation}")'
        test.python = [chosen, *test.python, "rd.set_collation(None)"]
    result = without_row_names(capture.result, verdict.twin)
    document, values = data.document(test.inputs, result, capture.statement, data_folder(path))
    options = "" if tolerance == TOLERANCE else f", tolerance={tolerance!r}"
    lines = [
        python_text(f"{capture.file}, line {capture.line}: {capture.name}"),
        f'inputs = read_values(DATA / "{name}.json")',
        *test.python,
    ]
    if "result" in document:
        return [*lines, f'assert_recorded(ours, DATA / "{name}.json"{options})'], document, None
    code = "; ".join(test.r)
    lines += [f"theirs = r.eval({python_text(code)}, **inputs)"]
    asked = request(code, {key: wire.encode(wire.decode(v), {}) for key, v in values.items()})
    return [*lines, f"assert_matches(ours, theirs{options})"], document, {**asked, "result": result}


def write_tests(report: Report, path: Path, tolerance: float, encoding: str | None = None) -> str:
    """Write a test for the first call at each site that matched, and say what was stored."""
    run, folder, recordings = report.run, data_folder(path), recording_path(path, "").parent
    secret = {statement.number for statement in secret_statements(run)}
    data, left_out = CallData(run, encoding), Counter[str]()
    tests = dict[str, tuple[list[str], dict[str, Any], dict[str, Any] | None]]()
    for verdict in (site.worst for site in report.sites):
        capture = verdict.capture
        if verdict.status != "match" or not verdict.twin:
            left_out["did not match"] += 1
        elif capture.workflow:
            left_out["can be tested only with a PORT"] += 1
        elif capture.statement in secret:
            left_out["may depend on an environment variable, so test them with a PORT"] += 1
        else:
            name = f"line_{capture.line}_{verdict.twin.function.replace('.', '_')}"
            name += f"_{len(tests)}" if name in tests else ""
            try:
                tests[name] = _body(verdict, name, path, data, tolerance)
            except NotStorable as reason:
                left_out[f"{reason}, so test them with a PORT"] += 1
    notes = [f"Of the call sites, {count} {reason}." for reason, count in left_out.items()]
    if not tests:
        return "\n".join(["Wrote no tests.", *notes])
    new_folder(folder)
    new_folder(recordings)
    text = ""
    for name, (lines, document, answer) in tests.items():
        write_document(folder / f"{name}.json", stored.FORMAT, stored.VERSION, document)
        if answer:
            write_recording(recording_path(path, f"test_{name}"), run.versions, [answer])
        text += f"\n\ndef test_{name}({'r' if answer else ''}):\n"
        text += "".join(f"    {line}\n" for line in lines)
    used = ("assert_matches", "assert_recorded", "read_values", "resume_stream")
    imports = ", ".join(name for name in used if f" {name}(" in text)
    write_new(path, _HEADER.format(imports=imports) + text + failing_test(report.lasting_problem()))
    stored_there = (
        f"Stored in {folder} and {recordings} ({size_of(folder, recordings)}): R's results, and "
        f"{data.cells_copied} cells that the script computed or took from a package. Columns of "
        "its data files are read from those."
    )
    return "\n".join(
        [f"Wrote {len(tests)} tests of rdiscrim alone to {path}.", stored_there, *notes]
    )
