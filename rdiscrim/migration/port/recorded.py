"""R's recorded values, and what the written tests of a port call.

Released tests import `RecordedPort` by this path, so it must stay.
"""

from __future__ import annotations

import os
from pathlib import Path

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.port.recording_file import WRITE_AGAIN, Recording
from rdiscrim.testing.recordings import RecordingError

_ACCEPT = "rdiscrim accept TEST_FILE takes an intended change as the new baseline."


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
        recording = Recording.read(path)
        recording.require_same_code()
        if stale := recording.why_data_are_stale():
            raise RDiscrimError(
                f"the recorded values are stale: {stale}. {WRITE_AGAIN} Without R, {_ACCEPT}"
            )
        run = recording.run(self._port, timeout)
        self._error = run.error
        checks = recording.checks(run, tolerance, recording.key)
        self._checks = {check.expected.label: check for check in checks}

    def assert_finished(self) -> None:
        """Fail unless the port ran to its end."""
        __tracebackhide__ = True
        if self._obstacle:
            raise RecordingError(self._obstacle)
        if self._error:
            raise AssertionError(self._error)

    def assert_matches(self, label: str) -> None:
        """Fail unless the port has the recorded variable, `name:line`, printing or file."""
        __tracebackhide__ = True
        if self._obstacle or label not in self._checks:
            raise RecordingError(self._obstacle or f"'{label}' was not recorded. {WRITE_AGAIN}")
        check = self._checks[label]
        if not check.passed and not (check.excused and check.expected.required):
            remedy = [] if self._error else [_ACCEPT]
            raise AssertionError("\n".join([*check.lines(self._port.name), *remedy]))
