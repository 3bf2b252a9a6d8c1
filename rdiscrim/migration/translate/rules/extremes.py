"""`which.max` and `which.min`, and the ways in which scripts ask for the name of that place."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import POSITION, TEXT, Axis, vector
from rdiscrim.migration.translate.core.value import Value, scalar
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

_NAMES_OF = {"which.max": "name_of_max", "which.min": "name_of_min"}


@rule("which.max which.min", "x")
def which_extreme(call: Arguments) -> Value:
    x = call["x"]
    x = to.vector(call.scope, to.table(call.scope, x))
    cells, function = replace(POSITION, within=x.array.rows.length), call.name.replace(".", "_")
    if x.array.rows.names == "index" and (call.scope.general or call.shows_names_from(x)):
        return Value(py("named_position({}, {})", x, py(function)), vector(cells, Axis.named(1)))
    return scalar(tree.call(function, x), cells)


def _searched(scope: Scope, place: Code) -> tuple[str, Value] | None:
    """The twin and its argument, for `which.max(x)` or `apply(x, 1, which.max)`."""
    match place:
        case Call(Name(name), (code,)):
            axes, functions = 1, {name}
        case Call(Name("apply"), (code, Constant(_, 1), Name(name))) if not any(place.names):
            axes, functions = 2, {name, "apply"}
        case _:
            return None
    is_masked = any(
        each in scope.variables or scope.script.packages.get(each, "base") != "base"
        for each in functions
    )
    if name not in _NAMES_OF or is_masked or scope.general:
        return None
    inner = scope.fork()
    x = inner.translate(code)
    is_plain = x.ndim == axes and x.is_in("pandas") and x.is_kind("number") and not inner.body
    return (_NAMES_OF[name], x) if is_plain and x.array.axes[-1].names == "index" else None


def _name(function: str, x: Value) -> Value:
    if x.ndim == 1:
        return scalar(tree.call(function, x), TEXT)
    return Value(tree.call(function, x), vector(TEXT, x.array.rows.renumbered()), fresh=True)


def own_name(scope: Scope, place: Code) -> Value | None:
    """`names(which.max(x))`."""
    searched = _searched(scope, place)
    return _name(*searched) if searched and searched[1].ndim == 1 else None


def chosen_name(scope: Scope, names: Code, place: Code) -> Value | None:
    """`names(x)[which.max(y)]` and its kin, where y has the names of x."""
    is_names = is_call(names, "names", "colnames", "rownames")
    searched = _searched(scope, place) if is_names else None
    if not searched or not isinstance(names, Call) or names.name in scope.variables:
        return None
    x, along = scope.fork().translate(names.arguments[0]), searched[1].array.axes[-1]
    axes = (x.frame.rows, x.frame.across) if x.is_frame else x.array.axes if x.ndim else ()
    own = dict(zip(["names"] if x.ndim == 1 else ["rownames", "colnames"], axes, strict=False))
    axis = own.get("colnames" if x.is_frame and names.name == "names" else names.name)
    are_the_same = axis and axis.names == "index" and axis.index and axis.index == along.index
    return _name(*searched) if are_the_same else None
