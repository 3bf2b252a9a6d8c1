"""Recording R's answers, and replaying them where there is no R."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.documents import read_document, write_document
from rdiscrim.testing import wire
from rdiscrim.testing.evaluator import Evaluator
from rdiscrim.testing.r_tokens import DOCUMENTS, document_tokens, script_tokens

_FORMAT, _VERSION = "rdiscrim recording", 2  # one that names no R file is of version 1

CODE = "code:"  # begins the digest of an R file


class RecordingError(AssertionError):
    """A recording is missing, damaged or stale. It is no RError, which a test may expect."""


def recording_path(test_file: Path, test: str) -> Path:
    """recordings/<file>/<test>.json beside the test file; a hash keeps altered names apart."""
    name = re.sub(r"[^\w.-]+", "-", test)[:100].strip("-").lower()
    if name != test:
        name += "-" + hashlib.sha256(test.encode()).hexdigest()[:8]
    return test_file.parent / "recordings" / test_file.stem / f"{name}.json"


def request(code: str, inputs: dict[str, wire.Wire]) -> dict[str, Any]:
    """What identifies a call: its code, and a hash of each input's exact value."""
    texts = {name: json.dumps(value, sort_keys=True) for name, value in inputs.items()}
    digests = {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}
    return {"code": code, "inputs": digests}


def file_digest(path: str | os.PathLike[str], prefix: bytes = b"") -> str:
    """A hash of a file, whichever line endings a checkout gave it."""
    digest = hashlib.sha256(prefix)
    try:
        with open(path, "rb") as file:
            for line in file:
                digest.update(line.replace(b"\r\n", b"\n"))
    except OSError as error:
        raise RDiscrimError(f"cannot open file {path}: {error.strerror}.") from None
    return digest.hexdigest()


def is_code(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in (".r", *DOCUMENTS)


def code_digest(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """A hash of an R file that no comment, layout or prose changes."""
    try:
        text = Path(path).read_text(encoding or "utf-8", "surrogateescape").removeprefix("\ufeff")
    except OSError as error:
        raise RDiscrimError(f"cannot open file {path}: {error.strerror}.") from None
    is_document = Path(path).suffix.lower() in DOCUMENTS
    tokens = list(document_tokens(text)) if is_document else [script_tokens(text)]
    return CODE + hashlib.sha256(json.dumps(tokens).encode()).hexdigest()


def key_of(files: Iterable[Path]) -> str:
    """A text that only those who have the files can know: their stored digests do not give it."""
    return "".join(file_digest(file, b"key") for file in files)


def relative_path(path: str | os.PathLike[str], folder: Path) -> str:
    return Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()


def why_stale(digests: dict[str, str], folder: Path, encoding: str | None = None) -> str | None:
    """What has become of the files that had these digests, by their paths from `folder`.

    An R file may be gone, since R's answers are recorded so that it can be.
    """
    for name, digest in digests.items():
        path = (folder / name).resolve()
        if digest.startswith(CODE):
            if path.is_file() and code_digest(path, encoding) != digest:
                return f"{path} has changed"
        elif not path.is_file():
            return f"{path} is gone"
        elif file_digest(path) != digest:
            return f"{path} has changed"
    return None


def write_recording(
    path: Path,
    versions: dict[str, str],
    calls: list[dict[str, Any]],
    files: dict[str, str] | None = None,
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    body = {"versions": versions, **({"files": files} if files else {}), "calls": calls}
    has_code = any(digest.startswith(CODE) for digest in (files or {}).values())
    write_document(path, _FORMAT, _VERSION if has_code else 1, body)


class Recorder(Evaluator):
    """Live R that keeps each answer, to be written by `save`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from rdiscrim.testing.session import RSession

        self.path = Path(path)
        self._session = RSession()
        self._calls: list[dict[str, Any]] = []
        self._files: dict[str, str] = {}

    def depends_on(self, *files: str | os.PathLike[str]) -> None:
        """Name files that R reads, so that the recording goes stale when one of them changes."""
        for file in files:
            digest = code_digest(file) if is_code(file) else file_digest(file)
            self._files[relative_path(file, self.path.parent)] = digest

    def run(self, code: str, inputs: dict[str, wire.Wire]) -> dict[str, Any]:
        outcome = self._session.run(code, inputs)
        self._calls.append({**request(code, inputs), **outcome})
        return outcome

    def save(self) -> None:
        if self._calls:
            write_recording(self.path, self._session.versions(), self._calls, self._files)


class Replay(Evaluator):
    """Answers from a recording, in the recorded order. It needs neither R nor rpy2."""

    def __init__(self, path: str | os.PathLike[str], remedy: str = "Record it again.") -> None:
        self.path = Path(path)
        self._remedy = remedy
        self._calls: list[dict[str, Any]] | None = None
        self._asked = 0

    def _fail(self, problem: str) -> RecordingError:
        return RecordingError(f"{problem}\n{self._remedy}")

    def depends_on(self, *files: str | os.PathLike[str]) -> None:
        """Fail unless the recording was made with these files as they now are."""
        try:
            recorded = read_document(self.path, _FORMAT, _VERSION).get("files", {})
        except RDiscrimError as error:
            raise self._fail(str(error)) from None
        names = [relative_path(file, self.path.parent) for file in files]
        if reason := why_stale({name: recorded.get(name, "") for name in names}, self.path.parent):
            raise self._fail(f"the recording {self.path} is stale: {reason}.")

    def run(self, code: str, inputs: dict[str, wire.Wire]) -> dict[str, Any]:
        self._asked += 1
        stale = f"the recording {self.path} is stale: call {self._asked}"
        try:
            if self._calls is None:
                if not self.path.exists():
                    raise self._fail(f"the recording {self.path} is missing.")
                self._calls = list(read_document(self.path, _FORMAT, _VERSION)["calls"])
            if self._asked > len(self._calls):
                raise self._fail(f"{stale} was not recorded.")
            recorded, asked = self._calls[self._asked - 1], request(code, inputs)
            if recorded["code"] != code:
                raise self._fail(f"{stale} was recorded for other code: {recorded['code']!r:.200}")
            if changed := {
                name for name, _ in recorded["inputs"].items() ^ asked["inputs"].items()
            }:
                raise self._fail(
                    f"{stale} was recorded for other values of {listing(sorted(changed))}."
                )
            if "error" not in recorded:
                wire.decode(recorded["result"])
        except RDiscrimError as error:
            raise self._fail(str(error)) from None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise self._fail(f"the recording {self.path} is damaged ({error!r}).") from None
        return recorded
