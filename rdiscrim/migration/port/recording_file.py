"""The data file of a port's tests: the recorded values, and the files that they depend on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rdiscrim.comparison.storing import restored
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document, write_document
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.output_checks import all_checks
from rdiscrim.migration.port.port_run import PortRun, run_port
from rdiscrim.migration.port.variable_checks import Judge, VariableCheck
from rdiscrim.migration.run.running import Settings
from rdiscrim.testing.recordings import CODE, code_digest, file_digest, is_code, key_of, why_stale

FORMAT, VERSION = "rdiscrim variables", 3

WRITE_AGAIN = (
    "Delete the tests and their data, and write them again with rdiscrim verify SCRIPT PORT "
    "--write-tests."
)


def restored_expectation(fields: dict[str, Any], key: str | None) -> Expected:
    """Without the `key`, any cells agree with a digest or checksum."""
    fields = dict(fields)
    key = "" if fields.pop("unkeyed", False) else key
    known = [(reason, restored(value, key)) for reason, value in fields.get("known", ())]
    return Expected(**{**fields, "value": restored(fields["value"], key), "known": known})


@contextmanager
def _unless_damaged(path: Path) -> Iterator[None]:
    try:
        yield
    except RDiscrimError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise RDiscrimError(f"{path} is damaged ({error!r}). {WRITE_AGAIN}") from None


def _upgrade_first_version(document: dict[str, Any], folder: Path) -> None:
    """Its digests have no key, and those of R files are of their bytes."""
    document["variables"] = [{**fields, "unkeyed": True} for fields in document["variables"]]
    for name, digest in document["files"].items():
        path = folder / name
        if name == document["script"] or is_code(path):
            is_same = path.is_file() and file_digest(path) == digest
            document["files"][name] = code_digest(path) if is_same else CODE


@dataclass(frozen=True)
class Recording:
    """`document["files"]` has a digest for each file, by its path from the recording's folder.

    Those of data files key the values' digests. R files do not, so that they can be deleted.
    """

    path: Path
    document: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Recording:
        document = read_document(path, FORMAT, VERSION)
        with _unless_damaged(path):
            document.setdefault("script", [*document["files"]][0])
            if document["version"] == 1:
                _upgrade_first_version(document, path.parent)
        return cls(path, {k: v for k, v in document.items() if k not in ("format", "version")})

    def write(self) -> None:
        write_document(self.path, FORMAT, VERSION, self.document)

    def digests(self, of_code: bool) -> dict[str, str]:
        with _unless_damaged(self.path):
            files = self.document["files"].items()
            return {name: digest for name, digest in files if digest.startswith(CODE) == of_code}

    @property
    def data_files(self) -> list[Path]:
        return [self.path.parent / name for name in self.digests(of_code=False)]

    @property
    def key(self) -> str:
        return key_of(self.data_files)

    def why_data_are_stale(self) -> str | None:
        return why_stale(self.digests(of_code=False), self.path.parent)

    def require_same_code(self) -> None:
        encoding = self.document.get("encoding")
        if stale := why_stale(self.digests(of_code=True), self.path.parent, encoding):
            raise RDiscrimError(
                f"R's recorded values are stale: {stale}. {WRITE_AGAIN} If the R file is no longer "
                "in use, delete it instead."
            )

    def expected(self, key: str | None) -> list[Expected]:
        with _unless_damaged(self.path):
            return [restored_expectation(fields, key) for fields in self.document["variables"]]

    @property
    def _folder(self) -> Path | None:
        with _unless_damaged(self.path):
            return self.path.parent / self.document["folder"] if self.document["folder"] else None

    def run(self, port: Path, timeout: float) -> PortRun:
        variables = (each for each in self.expected(None) if each.kind == "variable")
        wanted = {name for each in variables for name in each.spellings}
        files = [self.path.parent / name for name in self.document["files"]]
        earlier = [self.path.parent / name for name in self.document.get("earlier", ())]
        arguments = self.document.get("arguments", ())
        settings = Settings(timeout, self._folder, files, arguments=arguments, earlier=earlier)
        return run_port(port, wanted, settings)

    def checks(self, run: PortRun, tolerance: float, key: str | None) -> list[VariableCheck]:
        with _unless_damaged(self.path):
            judge = Judge(tolerance, self.document["divisors"])
            script = self.path.parent / self.document["script"]
        folders = [self._folder or each.parent for each in (run.path, script)]
        return all_checks(self.expected(key), run, judge, folders)
