"""Reading back what log.R wrote."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rdiscrim.migration.run.r_code import from_tree
from rdiscrim.migration.run.records import Capture, Run, Statement
from rdiscrim.migration.run.serialized import read_event, read_value
from rdiscrim.testing import wire

_HEADER = struct.Struct("=dd")  # a value's number, or 0 for an event, and the size in bytes


class _Values:
    """R's values by number. Most are never looked at, so each is read when it is first needed."""

    def __init__(self) -> None:
        self.unread: dict[float, bytes] = {}
        self.read: dict[float, wire.Wire] = {}

    def __getitem__(self, number: float) -> wire.Wire:
        if number in self.unread:
            self.read[number] = read_value(self.unread.pop(number))
        return self.read[number]


class _Named(Mapping[str, wire.Wire]):
    def __init__(self, numbers: dict[str, float] | None, values: _Values) -> None:
        self._numbers, self._values = numbers or {}, values

    def __getitem__(self, name: str) -> wire.Wire:
        return self._values[self._numbers[name]]

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)


def _events(log: Path, values: _Values) -> Iterator[dict[str, Any]]:
    """The whole events of a log. R may have been stopped while writing the last."""
    with log.open("rb") as file:
        while len(header := file.read(_HEADER.size)) == _HEADER.size:
            number, size = _HEADER.unpack(header)
            content = file.read(int(size))
            if len(content) < size:
                return
            if number:
                values.unread[number] = content
            else:
                yield read_event(content)


def _begun(event: dict[str, Any], values: _Values) -> Statement:
    first, last = map(int, event["lines"])
    code = event["code"] and from_tree(event["code"])
    data = _Named(event["package_data"], values)
    return Statement(int(event["number"]), event["file"], first, last, event["text"], code, data)


def _end(statement: Statement, event: dict[str, Any], values: _Values) -> None:
    statement.error, statement.seed = event["error"], event["seed"]
    statement.assigned = _Named(event["assigned"], values)
    statement.removed, statement.attached = event["removed"], event["attached"] or ()
    statement.changes = event["changes"]
    statement.shown = [
        entry["text"] if "text" in entry else values[entry["value"]]
        for entry in event["shown"] or ()
    ]
    statement.files = [(f["asked"], f["path"] and Path(f["path"])) for f in event["files"] or ()]
    statement.written = {file["asked"]: file["text"] for file in event["written"]}


def _capture(event: dict[str, Any], values: _Values) -> Capture:
    fields = {name: value for name, value in event.items() if value not in (None, [])}
    for name in fields.keys() & {"number", "statement", "line", "fit"}:
        fields[name] = int(fields[name])
    if "result" in fields:
        fields["result"] = values[fields["result"]]
    return Capture(**{**fields, "values": _Named(fields.get("values"), values)})


def read_logs(script: Path, folder: Path, main: int) -> Run:
    """What the main process did, and then the calls of any workers that it forked."""
    run, values, statements = Run(script), _Values(), dict[float, Statement]()
    for log in sorted(folder.iterdir(), key=lambda log: (int(log.name) != main, log.name)):
        for event in _events(log, values):
            kind = event.pop("kind")
            if kind == "versions":
                run.versions = wire.parse(event["versions"])
            elif kind == "comments":
                run.comments[event["file"]] = dict(zip(event["lines"], event["texts"], strict=True))
            elif kind == "begun":
                statements[event["number"]] = _begun(event, values)
            elif kind == "ended":
                _end(statements[event["number"]], event, values)
            elif kind == "stopped":
                last = statements[event["number"]]
                run.error = f"R stopped at {last.file}, line {last.line}: {last.error}"
            else:
                run.calls.append(_capture(event, values))
    run.statements = list(statements.values())
    return run
