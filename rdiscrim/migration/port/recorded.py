"""R's recorded values, and what the written tests of a port call.

Released tests import `RecordedPort` by this path, so it must stay.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.comparison.storing import restored
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.output_checks import all_checks
from rdiscrim.migration.port.port_run import run_port
from rdiscrim.migration.port.variable_checks import Judge
from rdiscrim.migration.run.running import Settings
from rdiscrim.testing.recordings import RecordingError, key_of, why_stale

FORMAT, VERSION = "rdiscrim variables", 2

_REMEDY = (
    "Delete the tests and their data, and write them again with rdiscrim verify SCRIPT PORT "
    "--write-tests."
)


def restored_expectation(fields: dict[str, Any], key: str) -> Expected:
    known = [(reason, restored(value, key)) for reason, value in fields.get("known", ())]
    return Expected(**{**fields, "value": restored(fields["value"], key), "known": known})


class RecordedPort:
    """One run of a port, beside the values that were recorded from its R script.

    Parameters
    ----------
    port : the Python program.
    recording : the data file that `rdiscrim verify --write-tests` or `rdiscrim migrate` wrote.
    tolerance : the largest relative error.
    timeout : the seconds that the port may take.

    Returns
    -------
    An object whose methods the written tests call.
    """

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
            files = [path.parent / name for name in document["files"]]  # the script is the first
            if stale := why_stale(document["files"], path.parent):
                raise RecordingError(f"R's recorded values are stale: {stale}. {_REMEDY}")
            key = key_of(files) if document["version"] > 1 else ""
            expected = [restored_expectation(fields, key) for fields in document["variables"]]
            folder = document["folder"] and path.parent / document["folder"]
            folders = [folder or each.parent for each in (self._port, files[0])]
            judge = Judge(tolerance, document["divisors"])
        except RecordingError as error:
            raise RDiscrimError(str(error)) from None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise RDiscrimError(f"{path} is damaged ({error!r}). {_REMEDY}") from None
        wanted = {name for each in expected if each.kind == "variable" for name in each.spellings}
        run = run_port(self._port, wanted, Settings(timeout, folder, files))
        self._error = run.error
        checks = all_checks(expected, run, judge, folders)
        self._checks = {check.expected.label: check for check in checks}

    def assert_finished(self) -> None:
        """Fail unless the port ran to its end."""
        __tracebackhide__ = True
        if self._obstacle:
            raise RecordingError(self._obstacle)
        if self._error:
            raise AssertionError(self._error)

    def assert_matches(self, label: str) -> None:
        """Fail unless the port has R's value of this variable, `name:line`, printing or file."""
        __tracebackhide__ = True
        if self._obstacle or label not in self._checks:
            raise RecordingError(self._obstacle or f"'{label}' was not recorded. {_REMEDY}")
        check = self._checks[label]
        if not check.passed and not (check.excused and check.expected.required):
            raise AssertionError("\n".join(check.lines(self._port.name)))
