"""`--write-tests`: a pytest file, with data and recordings, for the calls that matched."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import replacing
from rdiscrim.migration.verify.checking import Report
from rdiscrim.migration.verify.privacy import needed_only, without_row_names
from rdiscrim.migration.verify.twin_calls import TwinCall, is_literal, python_literal, python_text
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import TOLERANCE
from rdiscrim.testing.recordings import recording_path, request, write_recording
from rdiscrim.testing.stored import write_values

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


def tests_path(folder: Path, script: str) -> Path:
    """Where the script's tests go. An existing file may hold edits, so it is never replaced."""
    path = folder / ("test_" + re.sub(r"\W", "_", Path(script).stem) + ".py")
    if path.exists():
        raise RDiscrimError(
            f"{path} already exists. Delete it, or write the tests to another folder."
        )
    return path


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


def write_tests(report: Report, path: Path, tolerance: float) -> int:
    """Write a test for the first call at each site that matched, and return how many there are."""
    matched = [site.worst for site in report.sites if site.worst.status == "match"]
    matched = [verdict for verdict in matched if not verdict.capture.workflow]
    if not matched:
        return 0
    data = path.parent / "data" / path.stem
    data.mkdir(parents=True, exist_ok=True)
    functions: dict[str, str] = {}
    for verdict in matched:
        assert verdict.twin is not None
        capture, test = verdict.capture, _Test(needed_only(verdict.twin))
        name = f"line_{capture.line}_{verdict.twin.function.replace('.', '_')}"
        if name in functions:
            name += f"_{len(functions)}"
        stored = {key: wire.encode(value, {}) for key, value in test.inputs.items()}
        write_values(data / f"{name}.json", stored)
        code = "; ".join(test.r)
        asked = request(
            code, {key: wire.encode(wire.decode(value), {}) for key, value in stored.items()}
        )
        write_recording(
            recording_path(path, f"test_{name}"),
            report.run.versions,
            [{**asked, "result": without_row_names(capture.result, verdict.twin)}],
        )
        options = "" if tolerance == TOLERANCE else f", tolerance={tolerance!r}"
        body = [
            python_text(f"{capture.file}, line {capture.line}: {capture.name}"),
            f'inputs = read_values(DATA / "{name}.json")',
            *test.python,
            f"theirs = r.eval({python_text(code)}, **inputs)",
            f"assert_matches(ours, theirs{options})",
        ]
        functions[name] = f"\n\ndef test_{name}(r):\n" + "".join(f"    {line}\n" for line in body)
    text = "".join(functions.values())
    imports = "assert_matches, read_values"
    if "    resume_stream(" in text:
        imports += ", resume_stream"
    with replacing(path) as file:
        file.write((_HEADER.format(imports=imports) + text).encode())
    return len(functions)
