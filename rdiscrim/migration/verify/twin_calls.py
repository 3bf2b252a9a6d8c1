"""A captured R call as its Python twin: something to run, to show, and to write as a test."""

from __future__ import annotations

import contextlib
import functools
import io
import operator
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, RDiscrimWarning, listing
from rdiscrim.formula.syntax import quote_text
from rdiscrim.migration.r_layouts import in_r_layout
from rdiscrim.migration.run.run_records import Capture
from rdiscrim.migration.textbook_copies import textbook_parameters, textbook_twin
from rdiscrim.models.families import FAMILIES
from rdiscrim.random.draws import set_seed
from rdiscrim.testing import wire
from rdiscrim.testing.stored import resume_stream
from rdiscrim.twins.registry import twin_of

_BY_POSITION = ("formula", "x", "grouping", "TrnX1", "TrnX2", "TrnX", "TrnG", "center", "cov")


class Unsupported(RDiscrimError):
    """The call cannot be repeated in Python."""


def _function(name: str) -> Callable[..., Any]:
    return operator.attrgetter(name)(import_module("rdiscrim"))


def is_literal(value: Any) -> bool:
    return value is None or (
        isinstance(value, str | bool | int | float)
        and value == value
        and value not in (np.inf, -np.inf)
    )


@dataclass(frozen=True, eq=False)
class TwinCall:
    """`arguments` have Python's names and values. `fit` is the model that `predict` is given.

    `after` alters the result, in a twin that imitates an accident of R's. `r_class` is that of R's.
    """

    function: str
    capture: Capture
    arguments: dict[str, Any]
    fit: TwinCall | None = None
    r_names: dict[str, str] = field(default_factory=dict)
    seeded: bool = False
    after: Callable[[Any], Any] | None = None
    r_class: str = ""

    def changed(self, **arguments: Any) -> TwinCall:
        return replace(self, arguments={**self.arguments, **arguments})

    @functools.cached_property
    def result(self) -> Any:
        """Our answer; if `seeded`, from R's random stream as it stood at the call.

        What a twin prints, as `stepclass` does, is no part of the report.
        """
        model = [self.fit.result] if self.fit else []
        try:
            if self.seeded and self.capture.seed:
                resume_stream(self.capture.seed)
            with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
                warnings.simplefilter("ignore", RDiscrimWarning)
                result = _function(self.function)(*model, **self.arguments)
                return self.after(result) if self.after else result
        finally:
            set_seed(None)

    @property
    def compared(self) -> Any:
        return in_r_layout(self.result, [self.r_class])

    @property
    def runs(self) -> bool:
        try:
            return self.result is not None
        except RDiscrimError:
            return False

    def python(self, spell: Callable[[str, Any], str], model: str = "fit") -> str:
        parts = [model] if self.fit else []
        for name, value in self.arguments.items():
            is_first = not parts and name != "mu"  # which R reads before n
            by_position = is_first if self.capture.workflow else name in _BY_POSITION
            parts.append(f"{'' if by_position else name + '='}{spell(name, value)}")
        return f"rd.{self.function}({', '.join(parts)})"

    def r(self, spell: Callable[[str], str]) -> str:
        """R code for the same call, on inputs that `spell` names."""
        parts = ["fit"] if self.fit else []
        for name, value in self.arguments.items():
            if name == "formula":
                parts.append(value)
            elif name == "data" and isinstance(value, dict):  # its matrices cross as frames
                matrices = "function(v) if (is.data.frame(v)) as.matrix(v) else v"
                parts.append(f"data = lapply({spell(name)}, {matrices})")
            elif name == "subset":
                parts.append(
                    f"subset = {value if isinstance(value, str) else spell(name) + ' + 1'}"
                )
            elif name != "as_printed":
                code = _r_literal(value) if is_literal(value) else spell(name)
                parts.append(f"{self.r_names.get(name, name)} = {code}")
        function = self.capture.name if self.capture.definitions else self.function
        if function in (*FAMILIES, "cov_rob"):
            function = f"{twin_of(self.capture.name).package}::{self.capture.name}"
        call = f"{function}({', '.join(parts)})"
        if self.function == "cov_rob":  # our positions count from 0
            return f'within({call}, if (exists("best", inherits = FALSE)) best <- best - 1L)'
        return call


def python_text(text: str) -> str:
    literal = repr(text)
    return f'"{literal[1:-1]}"' if '"' not in text and "'" not in text else literal


def python_literal(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return python_text(value) if isinstance(value, str) else repr(value)


def _r_literal(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
    return quote_text(value) if isinstance(value, str) else repr(value)


def positions(rows: Any, n: int) -> Any:
    """R's row index, of any kind, as positions from 0."""
    index = np.atleast_1d(np.asarray(rows))
    if index.dtype.kind not in "biuf" or pd.isna(index).any():
        raise Unsupported("its rows could not be told from their names. Select them by number.")
    if index.dtype.kind == "b":
        return np.flatnonzero(np.resize(index, n))
    index = index.astype(int)
    return np.setdiff1d(range(n), -index - 1) if (index < 0).any() else index[index > 0] - 1


def _textbook_names(capture: Capture, function: str) -> dict[str, str]:
    """Our parameter for each of the script's, by name where they agree and else by position."""
    _, mapping = textbook_parameters(function, capture.formals)
    if extra := [name for name in capture.values if not mapping[name]]:
        raise Unsupported(f"the script's {capture.name} has the further argument {listing(extra)}.")
    return {mapping[name]: name for name in capture.formals if name in capture.values}


def argument_values(capture: Capture) -> dict[str, Any]:
    given = [name for name in capture.values if not name.startswith("reread")]
    return {name: wire.decode(capture.values[name]) for name in given}


def twins_of(capture: Capture, fit: TwinCall | None) -> list[TwinCall]:
    """The ways to write the call in Python, the most readable first."""
    if capture.obstacle:
        raise Unsupported(capture.obstacle)
    values, function = argument_values(capture), capture.name
    if capture.definitions:
        function = textbook_twin(function)
        names = _textbook_names(capture, function)
        return [
            TwinCall(
                function,
                capture,
                {ours: values[theirs] for ours, theirs in names.items()},
                r_names=names,
            )
        ]
    if function == "mahalanobis":
        if capture.swallowed:
            raise Unsupported(f"it passes {listing(capture.swallowed)} on to solve().")
        return [
            TwinCall(
                function,
                capture,
                {name: values[name] for name in capture.formals if name in values},
            )
        ]
    if function == "cov.rob":
        names = {twin_of(function).in_python(name): name for name in values}
        renamed = {ours: values[theirs] for ours, theirs in names.items()}
        return [TwinCall("cov_rob", capture, renamed, r_names=names, seeded=True)]
    if function.startswith("predict"):
        if fit is None:
            raise Unsupported(
                "its model was not fitted by a supported call in this script, or was edited since."
            )
        return [TwinCall("predict", capture, values, fit)]

    seeded = str(values.get("method", "")).startswith("mv")
    known = twin_of(function).parameters.keys() - {*_BY_POSITION, "data", "subset"}
    options = {name: value for name, value in values.items() if name in known}
    if "x" in values:
        data = {"x": values["x"], "grouping": values.get("grouping")}
        rows = (
            {"subset": positions(values["subset"], len(values["x"]))} if "subset" in values else {}
        )
        return [TwinCall(function, capture, {**data, **options, **rows}, seeded=seeded)]
    return formula_twins(TwinCall(function, capture, options, seeded=seeded), values)


def formula_twins(
    options: TwinCall, values: dict[str, Any], first: str = "formula"
) -> list[TwinCall]:
    """The call with its formula and data, and each way of writing its subset."""
    capture = options.capture
    if "data" not in values:
        raise Unsupported("the variables of its formula could not be captured.")
    given = {first: capture.formula, "data": values["data"], **options.arguments}
    twin = replace(options, arguments=given)
    if "rows" not in values:
        return [twin]
    by_position = twin.changed(subset=positions(values["rows"], 0))
    return (
        [twin.changed(subset=capture.condition), by_position]
        if capture.condition
        else [by_position]
    )
