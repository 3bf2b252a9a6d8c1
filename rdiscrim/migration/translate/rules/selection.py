"""dplyr's ways of choosing columns. The twins choose now if they can, or else at run time."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rdiscrim.base import selection as twins
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import match
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import Frame
from rdiscrim.migration.translate.core.value import Untranslatable, Value, checked
from rdiscrim.migration.translate.rules import rewriting
from rdiscrim.rlang.r_code import Call, Code, Name, is_call, text_of

KINDS = {
    "is.numeric": "number",
    "is.factor": "factor",
    "is.character": "text",
    "is.logical": "logical",
}


@dataclass(frozen=True)
class Choice:
    """
    Attributes
    ----------
    node, value : as the twins take it. The value is None if only the run can tell.
    needs : what it depends on: the "order" of all columns, their "kinds", or a "variable".
    """

    node: ast.expr
    value: Any
    needs: frozenset[str] = frozenset()

    def names_in(self, frame: Frame) -> list[str] | None:
        """The columns, if they are the same for any data. Asking may fix their order."""
        names = self.seen_in(frame)
        for contract in frame.contracts if names is not None and self.is_open(frame) else ():
            contract.fixes_order = True
        return names

    def is_open(self, frame: Frame) -> bool:
        """Whether it may choose otherwise in a table with other columns."""
        return not frame.closed and bool(self.needs & {"order", "kinds"})

    def seen_in(self, frame: Frame) -> list[str] | None:
        """The columns that it chooses in this run, if they can be told."""
        if self.value is None or (self.needs & {"order", "kinds"} and not are_all_known(frame)):
            return None
        if not self.needs & {"order", "kinds"}:
            return twins.among(dict.fromkeys(self.named(), "any"), self.value)
        kinds: dict[str, str] = {name: cells.kind for name, cells in frame.columns}
        if "kinds" in self.needs:
            if {"any", "missing"} & set(kinds.values()):
                return None
            kinds = {name: frame.cells_of(name).kind for name in kinds}
        found: list[str] = checked(twins.among, kinds, self.value)
        return found

    def named(self) -> list[str]:
        """The names in a choice that is nothing but names."""
        waiting, found = [self.value], list[str]()
        for each in waiting:  # it grows by the items of each list
            (waiting.extend if isinstance(each, list) else found.append)(each)
        return found

    def is_listed(self, frame: Frame) -> bool:
        """Whether the program can list the names, and need not follow the data or a variable."""
        is_fixed = "variable" not in self.needs and not self.is_open(frame)
        return is_fixed and self.seen_in(frame) is not None

    def written(self, frame: Frame) -> ast.expr:
        return tree.as_node(self.seen_in(frame)) if self.is_listed(frame) else self.node


def are_all_known(frame: Frame) -> bool:
    """Whether the columns are fixed, or the contracts can promise them."""
    can_promise = frame.contracts and all(each.takes_it for each in frame.contracts)
    return frame.closed or bool(frame.columns and can_promise)


def _made(function: Callable[..., Any], *parts: Choice, needs: str = "order") -> Choice:
    values = [each.value for each in parts]
    value = None if None in values else function(*values)
    needed = frozenset([needs]).union(*(each.needs for each in parts))
    return Choice(tree.call(function.__name__, *parts), value, needed)


def _computed(scope: Scope, code: Code) -> Choice:
    """Names or numbers from any other code. A variable's texts may be known."""
    found = to.values(scope, scope.translate(code))
    is_exact = len(found.texts) == found.array.size
    value = list(found.texts) if is_exact and found.texts else found.constant
    needs = set() if found.is_kind("text") else {"order"}
    needs |= {"variable"} if found.constant is None else set()
    return Choice(to.bare(found).node, value, frozenset(needs))


def _by_call(scope: Scope, code: Call, frame: Frame) -> Choice:
    name, parts = code.name, list(code.arguments)
    if name == "num_range":
        given = match(code, ("prefix", "range"))[0]
        if len(given) == 2:
            texts = rewriting.in_package("base::paste0", given["prefix"], given["range"])
            return _made(twins.any_of, _computed(scope, texts))
    if any(code.names):
        raise Untranslatable(f"{name}() is not translated with names, where it chooses columns")
    if name in ("c", "(", "vars"):
        return choice(scope, parts, frame)
    if name in ("-", "!") and len(parts) == 1:
        rest = _made(twins.but, choice(scope, parts, frame))
        return _listed([rest]) if name == "!" else rest
    if name == ":":
        return _made(twins.span, *(choice(scope, [part], frame) for part in parts))
    if name == "everything" and not parts:
        return Choice(py("everything"), twins.everything, frozenset(["order"]))
    if name in ("starts_with", "ends_with", "contains", "matches", "any_of") and len(parts) == 1:
        return _made(getattr(twins, name), _computed(scope, parts[0]))
    if name == "where" and (kind := KINDS.get(text_of(parts[0]) or "")):
        return _made(twins.where, Choice(tree.as_node(kind), kind), needs="kinds")
    return _computed(scope, parts[0] if name == "all_of" else code)


def _listed(parts: list[Choice]) -> Choice:
    values, needs = [each.value for each in parts], (each.needs for each in parts)
    return Choice(
        tree.as_node(parts), None if None in values else values, frozenset().union(*needs)
    )


def _one(scope: Scope, code: Code, frame: Frame) -> Choice:
    if isinstance(code, Call):
        return _by_call(scope, code, frame)
    is_variable = isinstance(code, Name) and code.name in (*scope.variables, *scope.values)
    if isinstance(code, Name) and not (is_variable and frame.columns and frame.lacks(code.name)):
        return Choice(tree.as_node(code.name), code.name)
    return _computed(scope, code)


def choice(scope: Scope, codes: Sequence[Code], frame: Frame) -> Choice:
    parts = [_one(scope, code, frame) for code in codes]
    return parts[0] if len(parts) == 1 and not is_call(codes[0], "c", "(") else _listed(parts)


def names(scope: Scope, codes: Sequence[Code], frame: Frame) -> list[str]:
    """The columns that these choose, for a rule that must know them."""
    found = choice(scope, codes, frame).names_in(frame)
    if found is None:
        raise Untranslatable("which columns it chooses depends on the data")
    return found


def unknown(frame: Frame) -> Frame:
    """With whichever columns the run gives."""
    return replace(frame, columns=(), closed=False, contracts=frozenset())


def selected(scope: Scope, x: Value, codes: Sequence[Code]) -> Value:
    """The frame with only these columns, and those that it is grouped by."""
    frame = x.frame
    if codes and all(is_call(code, "-") for code in codes):
        unwanted = choice(scope, [c.arguments[0] for c in codes if isinstance(c, Call)], frame)
        if unwanted.is_listed(frame):
            dropped = [name for name in unwanted.seen_in(frame) or () if name not in frame.groups]
            return Value(py("{}.drop(columns={})", x, dropped), frame.without(dropped), fresh=True)
    wanted = choice(scope, codes, frame)
    if frame.groups or wanted.is_listed(frame):
        kept = names(scope, codes, frame)
        kept = [*(name for name in frame.groups if name not in kept), *kept]
        return Value(py("{}[{}]", x, kept), frame.only(kept))
    seen = wanted.seen_in(frame)
    type_ = unknown(frame) if seen is None else frame.only(seen)
    if seen and wanted.is_open(frame):
        type_ = replace(frame, columns=type_.columns)
    elif wanted.is_open(frame):
        type_ = unknown(frame)
    return Value(py("{}.pipe(select, {})", x, wanted), type_)
