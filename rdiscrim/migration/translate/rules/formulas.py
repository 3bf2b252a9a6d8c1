"""The data that a model's formula refers to, wherever R would find its variables."""

from __future__ import annotations

from dataclasses import replace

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


def _variables(code: Code) -> list[str]:
    names = (
        part.name
        for each in r_code.walk(code)
        if isinstance(each, Call)
        for part in each.arguments
        if isinstance(part, Name)
    )
    return [name for name in dict.fromkeys(names) if name not in _NO_VARIABLES]


def _terms(code: Code) -> list[Code]:
    terms = []
    while isinstance(code, Call) and code.name == "+" and len(code.arguments) == 2:
        code, last = code.arguments
        terms.append(last)
    return [code, *terms[::-1]]


def indexes_a_table(code: Code) -> bool:
    return is_call(code, "~") and any(is_call(part, "[", "[[") for part in r_code.walk(code))


def as_predictors_and_grouping(scope: Scope, code: Code) -> tuple[Value, Value]:
    """`Z[, 5] ~ Z[, 1] + Z[, 2]`, whose terms name the predictors."""
    assert isinstance(code, Call)
    terms = _terms(code.arguments[-1])
    if not all(
        is_call(term, "[", "[[", "$") or (isinstance(term, Name) and term.name != ".")
        for term in terms
    ):
        raise Untranslatable("its formula both indexes a table and transforms its columns")
    columns = [
        (deparse(term), to.unlabelled(to.numbers(scope, to.vector(scope, scope.translate(term)))))
        for term in terms
    ]
    return frames.assembled(columns, check_names=False), to.vector(
        scope, scope.translate(code.arguments[0])
    )


def _with_columns(scope: Scope, data: Value, columns: dict[str, Value]) -> Value:
    type_, added = data.frame, {}
    for name, value in columns.items():
        if value.ndim != 1:
            raise Untranslatable(f"{name} in its formula is neither a column nor a vector")
        added[name] = replacement.as_column(scope, data, value)
        type_ = type_.with_column(name, value.cells)
    return Value(tree.method(data, "assign", **added), type_) if added else data


def _from_owners(scope: Scope, code: Call, owners: list[Code], data: Value | None) -> Value:
    """For a formula such as `d$y ~ d$x`, whose `d$` the twin passes over."""
    owner, response = scope.translate(owners[0]), code.arguments[0]
    plain = (
        set(_variables(code))
        - {
            part.arguments[1].name
            for part in r_code.walk(code)
            if isinstance(part, Call) and part.name == "$" and isinstance(part.arguments[1], Name)
        }
        - {deparse(owners[0])}
    )
    is_same = data is None or getattr(data.node, "id", 0) == getattr(owner.node, "id", 1)
    if len(set(owners)) == 1 and is_same and (data or not plain):
        return replace(owner, type=owner.frame)
    if len(owners) > 1 or data is None or not isinstance(response, Call) or response.name != "$":
        raise Untranslatable("its formula takes columns from several frames")
    name = deparse(response.arguments[1])
    if not data.frame.lacks(name):
        raise Untranslatable("its formula takes a column from outside data that has one so named")
    return _with_columns(scope, data, {name: scope.translate(response)})


def _gathered(scope: Scope, names: list[str]) -> Value:
    """The variables of a formula that has no data."""
    values = {name: to.values(scope, scope.translate(Name(name))) for name in names}
    if not values or any(value.ndim == 0 for value in values.values()):
        raise Untranslatable("its formula has no data, and a variable that is a single value")
    columns = {
        name: to.unlabelled(value) if value.ndim == 1 else value for name, value in values.items()
    }
    rows = replace(next(iter(values.values())).array.rows.renumbered(), names="index")
    if any(value.ndim == 2 for value in values.values()):
        return Value(
            tree.as_node(columns),
            Frame(tuple((name, v.cells) for name, v in values.items()), Axis.named()),
        )
    found = frames.assembled(list(columns.items()), check_names=False)
    return replace(found, type=replace(found.frame, rows=rows))


def _response(code: Call, frame: Frame) -> Cells:
    response = code.arguments[0]
    name = r_code.text_of(
        response.arguments[1] if isinstance(response, Call) and response.name == "$" else response
    )
    return frame.cells_of(name) if name else ANY


def data_for(
    scope: Scope, code: Code, data: Value | None, is_needed_twice: bool
) -> tuple[Value, Cells]:
    """A frame with the formula's variables, and the cells of its response."""
    if data:
        data = replace(data, type=data.frame)
    if isinstance(code, Call) and code.name == "~":
        owners = [
            part.arguments[0]
            for part in r_code.walk(code)
            if isinstance(part, Call) and part.name == "$"
        ]
        names = _variables(code)
        if owners:
            data = _from_owners(scope, code, owners, data)
        elif data is None:
            data = _gathered(scope, names)
        else:
            visible = {
                *scope.variables,
                *(name for mask in scope.masks for name in mask.frame.names),
            }
            outside = [
                name
                for name in names
                if name in visible and data.frame.columns and data.frame.lacks(name)
            ]
            if Name(".") in r_code.walk(code) and set(outside) - set(
                _variables(r_code.call("~", code.arguments[0]))
            ):
                raise Untranslatable(
                    "its formula has both a dot and predictors from outside its data"
                )
            data = _with_columns(
                scope, data, {name: scope.translate(Name(name)) for name in outside}
            )
        for name in set(names) & set(data.frame.names):
            data.frame.cells_of(
                name
            )  # a predictor that turned to text would silently become a factor
    if data is None:
        raise Untranslatable("its formula is computed, and it has no data")
    labels = _response(code, data.frame) if isinstance(code, Call) and code.name == "~" else ANY
    return scope.repeatable(data, "rows") if is_needed_twice else data, labels
