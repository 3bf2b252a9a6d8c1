"""The data that a model's formula refers to, wherever R would find its variables."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeGuard

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.types import ANY, Axis, Cells, Frame
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import frames, replacement
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Name, is_call

_NO_VARIABLES = ("", ".", "T", "F", "pi")


def _references(code: Code) -> list[Code]:
    """A formula's variables: names, and parts of a table such as `d$x` and `d[, 1]`."""
    if isinstance(code, Name):
        return [] if code.name in _NO_VARIABLES else [code]
    if is_call(code, "$", "[", "[["):
        return [code]
    parts = code.arguments if isinstance(code, Call) else ()
    return list(dict.fromkeys(each for part in parts for each in _references(part)))


def _is_column(code: Code) -> TypeGuard[Call]:
    """Whether it is a plain `d$x`."""
    return isinstance(code, Call) and code.name == "$" and isinstance(code.arguments[0], Name)


def _column_name(reference: Code) -> str:
    """The column that rdiscrim's formulas take it for."""
    named = reference.arguments[1] if _is_column(reference) else reference
    return r_code.text_of(named) or deparse(named)


def text_of(formula: Call) -> str:
    """rdiscrim's formulas name one frame at most, so a response from another goes by its column."""
    response, *rest = formula.arguments
    owners = {each.arguments[0] for each in _references(formula) if _is_column(each)}
    if len(owners) > 1 and rest and _is_column(response):
        formula = replace(formula, arguments=(Name(_column_name(response)), *rest))
    return deparse(formula)


def _with_columns(scope: Scope, data: Value, columns: dict[str, Value]) -> Value:
    type_, added = data.frame, {}
    for name, value in columns.items():
        if value.ndim != 1:
            raise Untranslatable(f"{name} in its formula is neither a column nor a vector")
        added[name] = replacement.as_column(scope, data, value)
        type_ = type_.with_column(name, value.cells)
    return Value(tree.method(data, "assign", **added), type_) if added else data


def _gathered(scope: Scope, references: list[Code], data: Value | None) -> Value:
    """A table of the formula's variables, each found where R would look for it."""
    inner = scope.masked_by(scope.repeatable(data, "rows")) if data else scope
    values = {_column_name(each): to.table(scope, inner.translate(each)) for each in references}
    if len(values) < len(references):
        raise Untranslatable("its formula takes columns of one name from several frames")
    if not values or any(value.ndim == 0 for value in values.values()):
        raise Untranslatable("its formula has no data, and a variable that is a single value")
    columns = {
        name: to.unlabelled(value) if value.ndim == 1 else value for name, value in values.items()
    }
    rows = replace(next(iter(values.values())).array.rows.renumbered(), names="index")
    if any(value.ndim == 2 or "[" in name for name, value in values.items()):
        cells = tuple((name, value.cells) for name, value in values.items())
        return Value(tree.as_node(columns), Frame(cells, Axis.named()))
    found = frames.assembled(list(columns.items()), check_names=False)
    return replace(found, type=replace(found.frame, rows=rows))


def _sole_owner(scope: Scope, references: list[Code], data: Value | None) -> Value | None:
    """The frame of a formula such as `d$y ~ d$x`, whose `d$` the twin passes over."""
    parts = [each for each in references if not isinstance(each, Name)]
    owners = {each.arguments[0] if _is_column(each) else None for each in parts}
    if len(owners) != 1 or not (name := owners.pop()):
        return None
    owner = scope.translate(name)
    is_same = getattr(data.node, "id", 0) == getattr(owner.node, "id", 1) if data else False
    return owner if owner.is_frame and (is_same or (not data and parts == references)) else None


def _with_outside_variables(scope: Scope, code: Call, data: Value) -> Value:
    """The data, with a column for each of the formula's variables that they lack."""
    visible = {*scope.variables, *(name for mask in scope.masks for name in mask.frame.names)}
    outside = {}
    for each in _references(code):
        name = _column_name(each)
        if _is_column(each) and not data.frame.lacks(name):
            raise Untranslatable("its formula takes a column from outside data that have it")
        may_be_outside = name in visible and (data.frame.columns or not scope.has_usual_shape(each))
        if isinstance(each, Name) and not (may_be_outside and data.frame.lacks(name)):
            continue
        if _has_dot(code) and each not in _references(code.arguments[0]):
            raise Untranslatable("its formula has both a dot and predictors from outside its data")
        outside[name] = scope.translate(each)
    return _with_columns(scope, data, outside)


def _has_dot(code: Code) -> bool:
    return Name(".") in r_code.walk(code)


def _may_be_added(scope: Scope, reference: Code, data: Frame) -> bool:
    """Whether a variable is a column of the data, or would make one with a plain name."""
    name = _column_name(reference)
    if not isinstance(reference, Name):
        is_new = _is_column(reference) and bool(data.columns) and name not in data.names
        return is_new and scope.fork().translate(reference).ndim != 2
    if not data.columns:
        return True
    type_ = getattr(scope.variables.get(name), "type", None)
    return name in data.names or not (
        isinstance(type_, Frame) or len(getattr(type_, "axes", ())) > 1
    )


def _with_variables(scope: Scope, code: Call, data: Value | None) -> Value:
    references = _references(code)
    if owner := _sole_owner(scope, references, data):
        return owner
    if data and (_has_dot(code) or all(_may_be_added(scope, r, data.frame) for r in references)):
        return _with_outside_variables(scope, code, data)
    return _gathered(scope, references, data)


def _response(code: Call, frame: Frame) -> Cells:
    response = code.arguments[0]
    return frame.cells_of(_column_name(response)) if _references(response) == [response] else ANY


def _note_predictors(code: Code, frame: Frame) -> None:
    """R would model text that has turned to numbers as amounts, so its read must refuse that."""
    taken = set(frame.names)
    if isinstance(code, Call) and code.name == "~":
        *response, terms = (set(map(_column_name, _references(side))) for side in code.arguments)
        taken = taken.difference(*response) if _has_dot(code) else terms
    for contract, title in (c.source for name, c in frame.columns if name in taken and c.source):
        contract.predictors.add(title)


def data_for(
    scope: Scope, code: Code, data: Value | None, is_needed_twice: bool
) -> tuple[Value, Cells]:
    """A frame with the formula's variables, and the cells of its response."""
    if data:
        data = replace(data, type=data.frame)
    if isinstance(code, Call) and code.name == "~":
        data = _with_variables(scope, code, data)
        for name in set(map(_column_name, _references(code))) & set(data.frame.names):
            data.frame.cells_of(name)  # or one that turned to text would silently become a factor
    if data is None:
        raise Untranslatable("its formula is computed, and it has no data")
    _note_predictors(code, data.frame)
    labels = _response(code, data.frame) if isinstance(code, Call) and code.name == "~" else ANY
    return scope.repeatable(data, "rows") if is_needed_twice else data, labels
