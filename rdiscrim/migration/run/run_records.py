"""What a run of a script did."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rdiscrim.inputs.collation import Collation
from rdiscrim.rlang.r_code import Code
from rdiscrim.testing import wire

FIRST_SEED = 1  # every run starts as after set.seed(1), so that an unseeded script can be checked

Step = dict[str, Any]  # one step in drawing, as figures.R notes it. Its vectors are lists


@dataclass(frozen=True, eq=False)
class Capture:
    """One call as R made it. `values` and `result` are in wire form.

    `written` has the arguments as R code, and `statement` is the number of the statement.
    `workflow` marks a call that workflow.R took.
    """

    number: int
    name: str
    file: str
    line: int
    code: str
    statement: int = 0
    failed: bool = False
    result: wire.Wire = None
    values: Mapping[str, wire.Wire] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    formals: Sequence[str] = ()
    swallowed: Sequence[str] = ()
    constants: Sequence[str] = ()
    fit: int | None = None
    formula: str | None = None
    condition: str | None = None
    definitions: str | None = None
    seed: list[int] | None = None
    obstacle: str | None = None
    ignored_newdata: bool = False
    workflow: bool = False


@dataclass(frozen=True)
class Output:
    """A file that the script wrote: the path as it was `asked` for, and the user's absolute `path`.

    That file itself is untouched, as the script wrote `content` to a temporary copy.
    """

    asked: str
    path: Path
    content: bytes = field(repr=False)


@dataclass(eq=False)
class Statement:
    """One top-level statement, of the script or of a file that it sources at the top level.

    `code` is None if it does not parse. `assigned` has the variables whose values changed, and
    `package_data` the data sets that it is the first to name. `shown` has each value that it
    printed, or the text from `cat`. `seed` is `.Random.seed` afterwards, if that moved. `changes`
    says what the run skipped or redirected. `files` has the user's file for each path that it read,
    or None for a missing file or one of its own making, and `written` the text of each it wrote.

    `outputs` has every file that changed while it ran, as that file then was. `environment` names
    the environment variables that it read. `packages` gives, for each name in it that stood for a
    function when it began, the package that defines that function, or "" for the script's own.
    `collation` and the working `folder` are R's afterwards, if they changed, and `output` is the
    text that R printed, up to a million bytes. `drawn` has the steps by which it drew, and
    `libraries` the packages that it attached. The run made the `missing_folders`, to write in.
    `clock` has the seconds since 1970 of each `Sys.time()`.
    """

    number: int
    file: str
    line: int
    last_line: int
    text: str
    code: Code | None
    package_data: Mapping[str, wire.Wire] = field(default_factory=dict)
    error: str | None = "R ended before this statement did."
    assigned: Mapping[str, wire.Wire] = field(default_factory=dict)
    removed: Sequence[str] = ()
    attached: Sequence[str] = ()
    shown: Sequence[wire.Wire | str] = ()
    seed: list[int] | None = None
    changes: Sequence[str] = ()
    files: Sequence[tuple[str, Path | None]] = ()
    written: dict[str, str | None] = field(default_factory=dict)
    analysis: bool = False
    outputs: Sequence[Output] = ()
    environment: Sequence[str] = ()
    packages: Mapping[str, str] = field(default_factory=dict)
    collation: Collation | None = None
    folder: Path | None = None
    missing_folders: Sequence[str] = ()
    output: str = ""
    drawn: Sequence[Step] = ()
    libraries: Sequence[str] = ()
    clock: Sequence[float] = ()


@dataclass
class Run:
    """`error` says why the script stopped early, if it did. `comments` go by file and line.

    `calls` make the analysis. `other_calls` have twins too, as `prcomp` has, but do not.
    `outputs` has the written files as the script left them. `formals` has the parameters of the
    packages' functions that the script names, under keys such as "base::grepl". `collation` is the
    order in which R sorted text at the start. A script with no classifier `is_all_analysis`.
    `handed_on` are the files that it took from the scripts before it in a project.
    """

    script: Path
    statements: list[Statement] = field(default_factory=list)
    calls: list[Capture] = field(default_factory=list)
    other_calls: list[Capture] = field(default_factory=list)
    comments: dict[str, dict[int, str]] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    error: str | None = None
    outputs: dict[Path, Output] = field(default_factory=dict)
    formals: dict[str, tuple[str, ...]] = field(default_factory=dict)
    collation: Collation = "en_US"
    is_all_analysis: bool = False
    handed_on: Collection[Path] = ()

    @property
    def inputs(self) -> list[Path]:
        """The user's files that the script read or sourced."""
        paths = (path for statement in self.statements for _, path in statement.files if path)
        return [path for path in dict.fromkeys(paths) if path not in self.handed_on]

    @property
    def pads_decimals(self) -> bool:
        """Whether it gives `format` an `nsmall`, which R heeds for doubles and not for integers."""
        return any("nsmall" in statement.text for statement in self.statements)

    def place(self, file: str, line: int) -> str:
        if Path(file).is_absolute():  # as `here` gives it, which no written file should quote
            return f"{Path(file).name}, line {line}"
        return f"line {line}" if file == self.script.name else f"{file}, line {line}"
