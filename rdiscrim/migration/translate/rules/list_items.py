"""Choosing items of a list."""

from __future__ import annotations

import ast

from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ListOf, Mixed, Record, Type
from rdiscrim.migration.translate.core.value import Untranslatable, Value


def _item_type(type_: Type) -> Type:
    if type_ == Mixed():
        raise Untranslatable("the list's items are of different kinds")
    return joins.identified(type_)


def by_name(x: Value, items: Record | ListOf, name: str, is_exact: bool) -> Value:
    if isinstance(items, ListOf):
        return Value(py("{}[{}]", x, name), _item_type(joins.forgetting(items.item)))
    types = dict(items.items)
    begun = [each for each in types if not is_exact and each.startswith(name)]
    if name not in types and len(begun) != 1:
        raise Untranslatable(f"${name} is NULL")
    name = name if name in types else begun[0]
    return Value(py("{}[{}]", x, name), _item_type(types[name]))


def one(x: Value, items: Record | ListOf, index: Value) -> Value:
    if isinstance(index.constant, str):
        return by_name(x, items, index.constant, is_exact=True)
    if isinstance(items, Record) and index.constant in range(1, len(items.items) + 1):
        name, type_ = items.items[index.constant - 1]
        return Value(py("{}[{}]", x, name or index.constant - 1), _item_type(type_))
    type_ = _item_type(joins.forgetting(joins.item_of(items)))
    if items.is_named and index.is_kind("text"):
        return Value(py("{}[{}]", x, index), type_)
    if items.is_named is False and index.cells.held_as == "int" and index.cells.low >= 1:
        return Value(py("{}[{}]", x, tree.shifted(index, -1)), type_)
    return Value(py("item({}, {})", x, index), type_)


def several(scope: Scope, x: Value, index: Value) -> Value:
    """Of a list whose items are known, those that are written out by name or position."""
    assert isinstance(x.type, Record)
    items, wanted = x.type.items, index.constants or []
    places = {key: at for at, (name, _) in enumerate(items) for key in (name, at + 1)}
    if not wanted or index.is_kind("logical") or len(places.keys() & wanted) < len(wanted):
        raise Untranslatable(
            "a list's items are chosen by other than their written names or places"
        )
    if isinstance(x.node, ast.Dict) and all(map(tree.is_simple, x.node.values)):
        nodes = x.node.values
    else:
        x = scope.repeatable(x, "items")
        nodes = [py("{}[{}]", x, name or at) for at, (name, _) in enumerate(items)]
    chosen = [places[each] for each in wanted]
    named = {items[at][0]: nodes[at] for at in chosen}
    node = tree.as_node(named if items[0][0] else [nodes[at] for at in chosen])
    return Value(node, Record(tuple(items[at] for at in chosen)))
