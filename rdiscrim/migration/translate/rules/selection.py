"""dplyr's ways of choosing columns, and `across`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rdiscrim.migration.translate.core.arguments import Dots
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import Frame
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes import desugar
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

_BY_TEXT: dict[str, Callable[[str, str], bool]] = {
    "starts_with": str.startswith,
    "ends_with": str.endswith,
    "contains": str.__contains__,
}
_BY_KIND = {"is.numeric": "number", "is.factor": "factor", "is.character": "text"}


def _all_names(frame: Frame) -> list[str]:
    """Asking for them all puts their order into the contracts."""
    if not frame.closed and not (
        frame.contracts and frame.columns and all(each.takes_it for each in frame.contracts)
    ):
        raise Untranslatable("which columns it chooses depends on the data")
    for contract in frame.contracts:
        contract.fixes_order = True
    return frame.names


def _is_negative(code: Code) -> bool:
    return isinstance(code, Call) and code.name in ("-", "!") and len(code.arguments) == 1


def _by_call(scope: Scope, code: Call, frame: Frame) -> list[str]:
    parts, text = code.arguments, r_code.text_of(code.arguments[0]) if code.arguments else None
    if code.name in ("c", "(") and not any(code.names):
        return names(scope, list(parts), frame)
    if code.name == ":":
        first, last = (_all_names(frame).index(names(scope, [part], frame)[0]) for part in parts)
        return (
            frame.names[first : last + 1] if first <= last else frame.names[last : first + 1][::-1]
        )
    if code.name == "everything" and not parts:
        return _all_names(frame)
    if code.name in _BY_TEXT and len(parts) == 1 and isinstance(parts[0], Constant) and text:
        return [
            name for name in _all_names(frame) if _BY_TEXT[code.name](name.lower(), text.lower())
        ]
    if code.name == "where" and text in _BY_KIND:
        kinds = {name: frame.cells_of(name).kind for name in _all_names(frame)}
        if "any" not in kinds.values():
            return [name for name, kind in kinds.items() if kind == _BY_KIND[text]]
    if code.name == "all_of" and len(parts) == 1 and (found := scope.translate(parts[0]).constants):
        return found
    raise Untranslatable(f"choosing columns by {code.name}() is not translated here", code.name)


def _chosen(scope: Scope, code: Code, frame: Frame) -> list[str]:
    if isinstance(code, Call):
        return _by_call(scope, code, frame)
    if (
        isinstance(code, Constant)
        and isinstance(code.value, int | float)
        and 1 <= code.value <= len(frame.names)
    ):
        return [_all_names(frame)[int(code.value) - 1]]
    name = r_code.text_of(code)
    if not name or (isinstance(code, Name) and name not in frame.names and name in scope.variables):
        raise Untranslatable("the columns that it chooses are in a variable")
    return [name]


def names(scope: Scope, codes: list[Code], frame: Frame) -> list[str]:
    """The columns that these choose, in order."""
    found = _all_names(frame) if codes and _is_negative(codes[0]) else []
    for code in codes:
        if isinstance(code, Call) and _is_negative(code):
            dropped = _chosen(scope, code.arguments[0], frame)
            found = [name for name in found if name not in dropped]
        else:
            found = list(dict.fromkeys([*found, *_chosen(scope, code, frame)]))
    return found


def selected(scope: Scope, x: Value, codes: list[Code]) -> Value:
    """The frame with only these columns, and those that it is grouped by."""
    frame = x.frame
    if codes and all(isinstance(code, Call) and code.name == "-" for code in codes):
        parts = [code.arguments[0] for code in codes if isinstance(code, Call)]
        dropped = [name for name in names(scope, parts, frame) if name not in frame.groups]
        return Value(py("{}.drop(columns={})", x, dropped), frame.without(dropped), fresh=True)
    kept = names(scope, codes, frame)
    kept = [*(name for name in frame.groups if name not in kept), *kept]
    return Value(py("{}[{}]", x, kept), frame.only(kept))


def _applied(function: Code, column: str) -> Code:
    if isinstance(function, Call) and function.name == "~" and len(function.arguments) == 1:
        parameters, body = [".x", "."], function.arguments[0]
    elif isinstance(function, Call) and function.name == "function" and len(function.names) == 2:
        parameters, body = [function.names[0]], function.arguments[-1]
    else:
        return Call(function, (Name(column),))
    if r_code.names_assigned(body) or any(
        is_call(part, "function", "~", "%>%", "$") for part in r_code.walk(body)
    ):
        raise Untranslatable(
            "across() is translated for a function of one plain expression", "across"
        )

    def for_column(code: Code) -> Code:
        return Name(column) if isinstance(code, Name) and code.name in parameters else code

    return for_column(
        desugar.rewritten(
            body, lambda call: replace(call, arguments=tuple(map(for_column, call.arguments)))
        )
    )


def _across(scope: Scope, code: Call, frame: Frame, keys: list[str]) -> Dots:
    if len(code.arguments) != 2 or any(code.names):
        raise Untranslatable("across() is translated with columns and functions only", "across")
    chosen, function = code.arguments
    is_list = isinstance(function, Call) and function.name == "list"
    functions = function.items() if isinstance(function, Call) and is_list else [("", function)]
    columns = [name for name in names(scope, [chosen], frame) if name not in keys]
    found = [
        (f"{column}_{title or at}" if is_list else column, _applied(each, column))
        for column in columns
        for at, (title, each) in enumerate(functions, 1)
    ]
    if any(
        set(r_code.names_read(each)) & set(columns) - {name} for name, each in found if not is_list
    ):
        raise Untranslatable("a function in across() uses another of its columns", "across")
    return found


def named_expressions(scope: Scope, dots: Dots, frame: Frame, keys: list[str]) -> Dots:
    """A verb's new columns with their code, with one for each column of an `across`."""
    found: Dots = []
    for name, code in dots:
        if isinstance(code, Call) and code.name == "across" and not name:
            if found:
                raise Untranslatable("across() is translated as a verb's first step only", "across")
            found += _across(scope, code, frame, keys)
        else:
            found.append((name or deparse(code), code))
    return found
