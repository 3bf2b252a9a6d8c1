"""What the written tests of a port call. They import it by this path, so it must stay."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document
from rdiscrim.migration.port.concealing import restored
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.port_run import run_port
from rdiscrim.migration.port.variable_checks import Judge
from rdiscrim.migration.run.running import Settings
from rdiscrim.testing.comparison import TOLERANCE
from rdiscrim.testing.recordings import RecordingError, why_stale

FORMAT, VERSION = "rdiscrim variables", 1

_REMEDY = "Delete the tests, and write them again with rdiscrim verify SCRIPT PORT --write-tests."


def _expected(fields: dict[str, Any]) -> Expected:
    known = [(reason, restored(value)) for reason, value in fields["known"]]
    return Expected(**{**fields, "value": restored(fields["value"]), "known": known})


class RecordedPort:
    """One run of a port, beside the values that were recorded from its R script."""

    def __init__(
        self,
        port: str | os.PathLike[str],
        recording: str | os.PathLike[str],
        tolerance: float = TOLERANCE,
        timeout: float = 300,
    ) -> None:
        self._port, self._obstacle = Path(port), ""
        try:
            self._compare(Path(recording), tolerance, timeout)
        except RDiscrimError as error:
            self._obstacle = str(error)

    def _compare(self, path: Path, tolerance: float, timeout: float) -> None:
        document = read_document(path, FORMAT, VERSION)
        try:
            stale = why_stale(document["files"], path.parent)
            expected = [_expected(fields) for fields in document["variables"]]
            folder = document["folder"] and path.parent / document["folder"]
            judge = Judge(tolerance, document["divisors"])
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise RDiscrimError(f"{path} is damaged ({error!r}). {_REMEDY}") from None
        if stale:
            raise RDiscrimError(f"R's recorded values are stale: {stale}. {_REMEDY}")
        settings = Settings(timeout, folder, [path.parent / name for name in document["files"]])
        run = run_port(self._port, {n for each in expected for n in each.spellings}, settings)
        self._error = run.error
        self._checks = {check.expected.label: check for check in judge.checks(expected, run)}

    def assert_finished(self) -> None:
        __tracebackhide__ = True
        if self._obstacle:
            raise RecordingError(self._obstacle)
        if self._error:
            raise AssertionError(self._error)

    def assert_matches(self, label: str) -> None:
        """Fail unless the port has R's value of this variable, or of `name:line`."""
        __tracebackhide__ = True
        if self._obstacle or label not in self._checks:
            raise RecordingError(self._obstacle or f"'{label}' was not recorded. {_REMEDY}")
        check = self._checks[label]
        if not check.passed:
            raise AssertionError("\n".join(check.lines(self._port.name)))
