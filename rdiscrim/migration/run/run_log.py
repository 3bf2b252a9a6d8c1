"""Reading back what log.R wrote."""

from __future__ import annotations

import os
import struct
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.run.log_values import read_event, read_value
from rdiscrim.migration.run.run_records import Capture, Output, Run, Statement, Step
from rdiscrim.rlang.plotmath import plain_text
from rdiscrim.rlang.r_code import from_tree
from rdiscrim.testing import wire

MOST_PRINTED = 10**6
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


def _begun(event: dict[str, Any], values: _Values) -> Statement:
    first, last = map(int, event["lines"])
    code = event["code"] and from_tree(event["code"])
    data = _Named(event["package_data"], values)
    number, packages = int(event["number"]), event["packages"] or {}
    return Statement(
        number, event["file"], first, last, event["text"], code, data, packages=packages
    )


def _output(file: dict[str, str], source: str) -> Output:
    return Output(file["asked"], Path(file["path"]), Path(file[source]).read_bytes())


def _path(text: str | None) -> Path | None:
    return Path(os.path.normpath(text)) if text else None


def _label(tree: dict[str, Any]) -> str:
    try:
        return plain_text(from_tree(tree))
    except RDiscrimError:
        return "<a mathematical label>"


def _plain(value: wire.Wire, in_code: bool = False) -> Any:
    """Lists as dicts or lists, and vectors as lists. `in_code`, one of length 1 is its value."""
    if value is None or value["type"] != "list":
        cells = value and value["values"]
        return cells[0] if in_code and cells and len(cells) == 1 else cells
    if value.get("names") == ["mathematics"]:
        return list(map(_label, _plain(value["values"][0], in_code=True)))
    items = [_plain(item, in_code) for item in value["values"]]
    return dict(zip(value["names"], items, strict=True)) if "names" in value else items


def _step(step: Step) -> Step:
    return {**step.get("parts", {}), "kind": step["kind"][0], "device": step["device"][0]}


def _end(statement: Statement, event: dict[str, Any], values: _Values) -> None:
    statement.error, statement.seed = event["error"], event["seed"]
    statement.assigned = _Named(event["assigned"], values)
    statement.removed, statement.attached = event["removed"], event["attached"] or ()
    statement.changes, statement.libraries = event["changes"], event["libraries"]
    statement.drawn = list(map(_step, _plain(values[event["drawn"]]))) if event["drawn"] else ()
    statement.shown = [
        entry["text"] if "text" in entry else values[entry["value"]]
        for entry in event["shown"] or ()
    ]
    statement.files = [(f["asked"], _path(f["path"])) for f in event["files"] or ()]
    statement.written = {file["asked"]: file["text"] for file in event["written"]}
    statement.outputs = [_output(file, "copy") for file in event["outputs"]]
    statement.environment, statement.collation = event["environment"], event["collation"]
    statement.clock = event["clock"]
    statement.folder, statement.missing_folders = _path(event["folder"]), event["made"]


def _printed(file: Path, start: float, end: float) -> str:
    with file.open("rb") as printed:
        printed.seek(int(start))
        content = printed.read(int(min(max(end - start, 0), MOST_PRINTED)))
    return content.decode("utf-8", "replace").replace(os.linesep, "\n")


def _capture(event: dict[str, Any], values: _Values) -> Capture:
    fields = {name: value for name, value in event.items() if value not in (None, [])}
    for name in fields.keys() & {"number", "statement", "line", "fit"}:
        fields[name] = int(fields[name])
    if "result" in fields:
        fields["result"] = values[fields["result"]]
    return Capture(**{**fields, "values": _Named(fields.get("values"), values)})


class LogReader:
    """Builds `run` from the logs in `scratch`, while R is still writing them."""

    def __init__(self, script: Path, scratch: Path) -> None:
        self.run, self._main = Run(script), scratch / "log" / "main"
        self._printed = scratch / "printed"
        self._values, self._statements = _Values(), dict[float, Statement]()
        self._read_up_to = Counter[Path]()
        self._outputs: dict[str, dict[str, str]] = {}

    def _events(self, log: Path) -> Iterator[dict[str, Any]]:
        """The new events that are whole. R may be writing the last, or have been stopped in it."""
        with log.open("rb") as file:
            file.seek(self._read_up_to[log])
            while len(header := file.read(_HEADER.size)) == _HEADER.size:
                number, size = _HEADER.unpack(header)
                content = file.read(int(size))
                if len(content) < size:
                    return
                self._read_up_to[log] = file.tell()
                if number:
                    self._values.unread[number] = content
                else:
                    yield read_event(content)

    def _take(self, event: dict[str, Any]) -> Capture | None:
        run, kind = self.run, event.pop("kind")
        if kind == "versions":
            run.versions = wire.parse(event["versions"])
        elif kind == "comments":
            comments = zip(event["lines"], event["texts"], strict=True)
            run.comments.setdefault(event["file"], {}).update(comments)
        elif kind == "collation":
            run.collation = event["name"]
        elif kind == "begun":
            run.statements.append(_begun(event, self._values))
            self._statements[event["number"]] = run.statements[-1]
        elif kind == "ended":
            statement = self._statements[event["number"]]
            _end(statement, event, self._values)
            statement.output = _printed(self._printed, *event["printed"])
            self._outputs |= {file["mirrored"]: file for file in event["outputs"]}
        elif kind == "formals":
            run.formals[event["name"]] = tuple(event["formals"])
        elif kind == "stopped":
            last = self._statements[event["number"]]
            run.error = f"R stopped at {last.file}, line {last.line}: {last.error}"
        else:
            run.calls.append(_capture(event, self._values))
            return run.calls[-1]
        return None

    def new_calls(self) -> Iterator[Capture]:
        """Read on in the main process's log, for as long as the calls are asked for."""
        if self._main.exists():
            yield from filter(None, map(self._take, self._events(self._main)))

    def finish(self) -> Run:
        """What the main process did, and then the calls of any workers that it forked."""
        for log in sorted(self._main.parent.iterdir(), key=lambda log: (log != self._main, log)):
            for event in self._events(log):
                self._take(event)
        for place, file in self._outputs.items():  # R closes connections and devices as it ends
            if Path(place).is_file():
                self.run.outputs[Path(file["path"])] = _output(file, "mirrored")
        return self.run
