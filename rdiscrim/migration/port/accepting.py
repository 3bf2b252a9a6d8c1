"""Taking what a port now gives as the values that its tests expect. This needs no R."""

from __future__ import annotations

import datetime
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from rdiscrim.comparison.forms import Form, Items, Opaque
from rdiscrim.comparison.walk import faults
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.migration.port.environment import is_quoted_in, values_named_by
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.new_printing import new_printing
from rdiscrim.migration.port.port_run import PortRun
from rdiscrim.migration.port.recording import Recorder, without_secrets
from rdiscrim.migration.port.recording_file import Recording
from rdiscrim.migration.port.variable_checks import VariableCheck, policy_for
from rdiscrim.migration.port.written_tests import WrittenTests
from rdiscrim.testing.recordings import file_digest, is_code, relative_path


@dataclass
class Acceptance:
    """What became of one test file.

    Attributes
    ----------
    data_change : why every value was recorded anew, if the data changed.
    accepted : each label whose value is now the port's, with the difference if one showed.
    lacking : the tested labels for which the port has nothing to take. Their tests still fail.
    """

    tests: WrittenTests
    data_change: str | None = None
    accepted: dict[str, str | None] = field(default_factory=dict)
    lacking: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {
            "tests": str(self.tests.path),
            "data_change": self.data_change,
            "accepted": [{"name": name, "change": how} for name, how in self.accepted.items()],
            "lacking": [{"name": name, "reason": why} for name, why in self.lacking.items()],
        }

    def _lines(self) -> Iterator[str]:
        count, total = len(self.accepted), len(self.tests.labels)
        done = f"accepted {count} of {total} values, which are no longer R's"
        yield f"{self.tests.path}: {done if count else 'nothing to accept'}"
        if self.data_change:
            yield f"  The data are new: {self.data_change}."
        for label, change in self.accepted.items():
            yield from [f"  {label}", textwrap.indent(change, "    ")] if change else ()
        if unseen := [label for label, change in self.accepted.items() if not change]:
            yield f"  {listing(unseen)} may have changed: only the old data can open their digests."
        for label, reason in self.lacking.items():
            yield f"  {label} still fails: {reason}. Restore it, or delete its test."

    def __str__(self) -> str:
        return "\n".join(self._lines())


def _comparable(value: Form) -> Form:
    """A result without its fields that are empty or have no cells."""
    if not isinstance(value, Items):
        return value
    if value.kind == "list" or not isinstance(value.names, list):
        return replace(value, values=[_comparable(part) for part in value.values])
    unusable = Opaque | None if value.kind == "result" else type(None)
    kept = {name: part for name, part in value.by_name().items() if not isinstance(part, unusable)}
    return Items([_comparable(part) for part in kept.values()], [*kept], value.kind)


def _passes(check: VariableCheck) -> bool:
    return check.passed or (check.unchecked and bool(check.expected.shows))


def _finished_run(recording: Recording, tests: WrittenTests) -> PortRun:
    run = recording.run(tests.port, tests.timeout)
    if run.error:
        raise RDiscrimError(run.error)
    return run


def _on_new_data(old: Recording, run: PortRun, secrets: list[str]) -> Recording:
    """With the digests of the data files that are left, and of those that the port reads now."""
    folder = old.path.parent
    own = (
        path
        for path in run.inputs
        if path not in run.outputs and path.suffix != ".py" and not is_code(path)
    )
    names = [*old.digests(of_code=False), *(relative_path(path, folder) for path in own)]
    data = {
        name: file_digest(folder / name)
        for name in names
        if (folder / name).is_file()
        and (name in old.document["files"] or not is_quoted_in(name, secrets))
    }
    return replace(old, document={**old.document, "files": old.digests(of_code=True) | data})


def _as_accepted(old: Expected, value: Form, secrets: list[str]) -> Expected:
    return replace(
        old,
        value=_comparable(value),
        accepted=datetime.date.today().isoformat(),
        secret=old.secret or is_quoted_in(value, secrets),
        known=[],
        next_draw=None,
        shows=[],
    )


def _change(check: VariableCheck, new: Expected, tolerance: float) -> str | None:
    """How the new value differs from the old, without what an environment variable put in it."""
    old = check.expected
    found = (
        faults(new.value, old.value, policy_for(old, tolerance)) if old.kind == "printed" else []
    )
    if check.passed:
        return None
    reason = "\n".join(map(str, found)) or check.reason
    if new.secret and not old.secret:
        return "it now quotes an environment variable, and that text is neither shown nor tested"
    return VariableCheck(old, "mismatch", reason).explanation


def _confirm(new: Recording, again: PortRun, labels: set[str], tolerance: float) -> None:
    """A second run must pass what was taken from the first."""
    checks = new.checks(again, tolerance, new.key)
    if failing := [
        c.expected.label for c in checks if c.expected.label in labels and not _passes(c)
    ]:
        raise RDiscrimError(
            f"a second run of the port did not repeat {listing(failing)}. Set a seed, or delete "
            "the test of a value that changes from run to run."
        )


def accept(tests: WrittenTests) -> Acceptance:
    """The data file is replaced in one step, once a second run has passed the new values."""
    old, tolerance = Recording.read(tests.recording), tests.tolerance
    old.require_same_code()
    found = Acceptance(tests, old.why_data_are_stale())
    run = _finished_run(old, tests)
    checks = old.checks(run, tolerance, None if found.data_change else old.key)
    failing = [check for check in checks if not _passes(check)]
    if not found.data_change and tests.labels.isdisjoint(c.expected.label for c in failing):
        return found
    changed = [c for c in checks if not _passes(c) or (found.data_change and c.passed)]
    again, secrets = _finished_run(old, tests), values_named_by(tests.port)
    printing = new_printing(checks, {check.expected for check in changed}, (run, again), tolerance)

    taken = dict[str, Expected]()
    for check in changed:
        each = check.expected
        value = printing.get(each) if each.kind == "printed" else check.ours
        is_there = each in printing or (each.kind != "printed" and not check.unchecked)
        if is_there and (new := without_secrets(_as_accepted(each, value, secrets))):
            taken[each.label] = new
            if each.label in tests.labels:
                found.accepted[each.label] = _change(check, new, tolerance)
        elif each.label in tests.labels:
            reason = "it now depends on an environment variable" if is_there else check.reason
            found.lacking[each.label] = reason.partition(". If")[0] or "the port does not print it"
    if not found.accepted:
        return found

    recording = _on_new_data(old, run, secrets) if found.data_change else old
    files = [*recording.data_files, *(path for path in run.inputs if path not in run.outputs)]
    recorder = Recorder.without_r(
        [check.expected for check in checks],
        [taken.get(c.expected.label) or replace(c.expected, value=c.ours) for c in checks],
        [path for path in files if path.suffix != ".py" and not is_code(path)],
        old.document.get("encoding"),
        secrets,
        recording.key,
    )
    variables = [
        recorder.stored(replace(taken[fields["label"]], is_index=False))
        if fields["label"] in taken
        else fields
        for fields in old.document["variables"]
    ]
    recording = replace(recording, document={**recording.document, "variables": variables})
    _confirm(recording, again, {*tests.labels} - found.lacking.keys(), tolerance)
    recording.write()
    return found
