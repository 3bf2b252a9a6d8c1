"""Running one statement's Python after the earlier ones', and comparing what it did with R."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from rdiscrim.migration.migrate.same_as_r import disagreement, is_same_csv, printing_disagreement
from rdiscrim.migration.migrate.translation.r_scope import Scope, is_function
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.random import stream
from rdiscrim.testing import wire


def _variable_faults(
    scope: Scope, changed: Mapping[str, Value], theirs: Mapping[str, wire.Wire]
) -> Iterator[str]:
    for name, wanted in theirs.items():
        variable = changed.get(name)
        if variable and is_function(variable):
            continue
        if variable and wanted is None and variable.code not in scope.namespace:
            continue  # a loop of no rounds leaves its variable NULL in R, and unset in Python
        if variable is None or variable.code not in scope.namespace:
            yield f"the Python does not assign {name}"
        elif fault := disagreement(scope.namespace[variable.code], wanted):
            yield f"{name} differs from R's: {fault}"
        elif (
            wanted
            and "dim" not in wanted
            and "nrow" in wanted
            and not variable.frame
            or wanted
            and "dim" in wanted
            and variable.has("frame")
        ):
            yield f"only one of the Python and R takes {name} for a data frame"


def _file_faults(statement: Statement, folder: Path) -> Iterator[str]:
    for asked, text in statement.written.items():
        path = folder / PureWindowsPath(asked).name
        if text is None or not path.is_file() or not is_same_csv(path.read_text("utf-8"), text):
            yield f"the Python does not write {asked} as R does"


def run_and_compare(
    scope: Scope,
    source: str,
    changed: Mapping[str, Value],
    theirs: Mapping[str, wire.Wire],
    stream_after: stream.Stream | None,
) -> None:
    """Raise Untranslatable unless the variables, the printing, the files and the stream are R's."""
    printed: list[Any] = []

    def record(value: Any = "", end: str = "\n") -> None:
        value = np.array(value) if isinstance(value, tuple) else value
        printed.append(
            value + end
            if isinstance(value, str)
            else (value.copy() if hasattr(value, "copy") else value,)
        )

    statement, silent = scope.script.statement, scope.namespace["print"]
    scope.namespace["print"] = record
    try:
        scope.run(source)
    finally:
        scope.namespace["print"] = silent
    ours = stream.seeded()
    faults = [
        *_variable_faults(scope, changed, theirs),
        *_file_faults(statement, scope.namespace["HERE"]),
    ]
    if fault := printing_disagreement(printed, statement.shown):
        faults.append(f"what it prints differs from R's: {fault}")
    if (ours and ours.state()) != (stream_after and stream_after.state()):
        faults.append("it leaves the random stream elsewhere than R does")
    if faults:
        raise Untranslatable(faults[0])
