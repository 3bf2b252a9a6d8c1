"""The verbs that choose rows by their place, their rank or chance."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import POSITION, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import indexing, pipelines, rewriting, selection
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Constant, Name


def _sliced(call: Arguments, x: Value, lower: Callable[[Scope], Value]) -> Value:
    """`lower` gives the numbers of a group's rows."""
    keys = list(x.frame.groups)
    numbers = to.bare(pipelines.of_rows(call.scope, x, keys, lower))
    node = pipelines.piped(x, "slice_rows", numbers, **({"by": keys} if keys else {}))
    return pipelines.some_rows(node, x.frame)


@rule("dplyr::slice", ".data, ...")
def slice_rows(call: Arguments) -> Value:
    numbers = rewriting.in_package("base::c", *pipelines.codes(call))
    return _sliced(
        call, pipelines.data(call), lambda scope: to.numbers(scope, scope.translate(numbers))
    )


def _size(call: Arguments, scope: Scope) -> ast.expr:
    """The number of rows that `n`, `prop` or `size` asks for in a group."""
    name = next((each for each in ("n", "prop", "size") if each in call), None)
    given = scope.translate(call.code(name)) if name else literal(1)
    size = to.scalar(scope, to.numbers(scope, given))
    if size.cells.high < 0:
        raise Untranslatable(f"{call.name}() is not translated for a negative number of rows")
    share = py("{} * len({})", size, scope.masks[-1])
    if call.name == "sample_frac":
        return py("round({})", share)
    return py("int({})", share) if name == "prop" else to.integer(scope, size).node


def _numbers(node: ast.expr) -> Value:
    return Value(node, vector(POSITION))


@rule("dplyr::slice_head slice_tail", ".data, ..., n, prop")
def slice_end(call: Arguments) -> Value:
    def numbers(scope: Scope) -> Value:
        every = py("range(1, len({}) + 1)", scope.masks[-1])
        return _numbers(tree.call(call.name.removeprefix("slice_"), every, _size(call, scope)))

    return _sliced(call, pipelines.data(call), numbers)


@rule("dplyr::slice_min slice_max", ".data, order_by, ..., n, prop, with_ties")
def slice_extreme(call: Arguments) -> Value:
    def numbers(scope: Scope) -> Value:
        key = to.vector(scope, scope.translate(call.code("order_by"))).node
        old = {"old_dplyr": True} if scope.script.version_of("dplyr") < (1, 1) else {}
        key = py("desc({})", key) if call.name == "slice_max" else key
        options = call.options("with_ties") | old
        return _numbers(tree.call("top_rows", key, _size(call, scope), **options))

    return _sliced(call, pipelines.data(call), numbers)


@rule("dplyr::top_n", "x, n, wt")
def top_n(call: Arguments) -> Value:
    n, key = call.constant("n"), call.code("wt")
    key = rewriting.in_package("dplyr::desc", key) if n > 0 else key
    test = r_code.call(
        "<=", rewriting.in_package("dplyr::min_rank", key), Constant("double", abs(n))
    )
    return rewriting.same_as(
        call.scope, rewriting.in_package("dplyr::filter", call.code("x"), test)
    )


@rule("dplyr::distinct", ".data, ..., .keep_all")
def distinct(call: Arguments) -> Value:
    x, codes, options = pipelines.data(call), pipelines.codes(call), {}
    if not all(isinstance(code, Name) for code in codes):
        raise Untranslatable("distinct() is translated for plain columns only")
    if call.choice(".keep_all", False, True) and codes:
        options["subset"] = [*x.frame.groups, *selection.names(call.scope, codes, x.frame)]
    elif codes:
        x = selection.selected(call.scope, x, codes)
    type_ = replace(x.frame, rows=x.frame.rows.picked())
    return indexing.renumbered(Value(tree.method(x, "drop_duplicates", **options), type_))


@rule("dplyr::sample_n sample_frac", "tbl, size, replace")
@rule("dplyr::slice_sample", ".data, ..., n, prop, replace")
def sample_rows(call: Arguments) -> Value:
    def numbers(scope: Scope) -> Value:
        rows, count = scope.masks[-1], _size(call, scope)
        if not call.choice("replace", False, True) and call.name == "slice_sample":
            count = py("min({}, len({}))", count, rows)
        every = py("range(1, len({}) + 1)", rows)
        return _numbers(tree.call("rd.sample", every, count, **call.options("replace")))

    return _sliced(call, pipelines.data(call, call.parameters[0]), numbers)


@rule("tidyr::drop_na", "data, ...")
def drop_na(call: Arguments) -> Value:
    x, codes = pipelines.data(call, "data"), pipelines.codes(call)
    names = selection.names(call.scope, codes, x.frame) if codes else x.frame.names
    columns = [(name, replace(c, na=c.na and name not in names)) for name, c in x.frame.columns]
    node = tree.method(x, "dropna", **({"subset": names} if codes else {}))
    type_ = replace(x.frame, columns=tuple(columns), rows=x.frame.rows.picked())
    return indexing.renumbered(Value(node, type_))
