"""Columns that the script itself tests or converts, and on which its reader must not insist."""

from __future__ import annotations

from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.types import Frame
from rdiscrim.migration.translate.core.value import Value
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, text_of


def _frame(scope: Scope, owner: Name) -> Frame | None:
    found = scope.values.get(owner.name) or scope.variables.get(owner.name)
    return found.type if found and isinstance(found.type, Frame) else None


def _columns_named(scope: Scope, code: Code) -> tuple[Frame | None, tuple[str, ...]]:
    match code:
        case Name(name) if scope.masks:
            return scope.masks[-1].frame, (name,)
        case Call(Name("$"), (Name() as owner, column)):
            return _frame(scope, owner), (text_of(column) or "",)
        case Call(Name("[[" | "["), (Name() as owner, *_, Constant("character", name))):
            return _frame(scope, owner), (name,)
        case Call(Name("[[" | "["), (Name() as owner, *_, Name(name))) if name in scope.variables:
            return _frame(scope, owner), scope.variables[name].texts
    return None, ()


def allow_other_kinds(scope: Scope, column: Code) -> None:
    """For `as.numeric(d$x)`, which is there for the day when the file has text in it."""
    frame, names = _columns_named(scope, column)
    if frame:
        frame.waive([n for n, cells in frame.columns if n in names and cells.kind == "number"])


def allow_absence(scope: Scope, wanted: Value, among: Code) -> None:
    """For `"x" %in% names(d)`."""
    match among:
        case Call(Name("names" | "colnames"), (Name() as owner,)) if frame := _frame(scope, owner):
            frame.waive(wanted.known_texts)
