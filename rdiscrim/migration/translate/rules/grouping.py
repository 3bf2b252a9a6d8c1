"""`group_by`, and the verbs that give a row for each group."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import functions, joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, Dots, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import COUNT, Frame, ListOf
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import (
    frames,
    pipelines,
    rewriting,
    selection,
    sequences,
    vectors,
    verbs,
    windows,
)
from rdiscrim.migration.translate.rules.across import Across
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call


def _with_keys(scope: Scope, x: Value, dots: Dots) -> tuple[Value, list[str]]:
    """The frame with a column for each key that is computed, and the keys' names."""
    keys: list[str] = []
    for name, code in dots:
        if isinstance(code, Call) and code.name in ("across", "pick") and len(code.arguments) == 1:
            keys += selection.names(scope, code.arguments, x.frame)
        elif isinstance(code, Name) and not name:
            keys.append(code.name)
        elif not name and deparse(code).startswith("!!"):
            raise Untranslatable("the name of its grouping column is computed")
        else:
            keys.append(name or deparse(code))
            x = verbs.with_column(scope, x, keys[-1], code, [])
    return x, keys


def _grouped(x: Value, keys: Sequence[str]) -> Value:
    return replace(x, type=replace(x.frame, groups=tuple(dict.fromkeys(keys))))


@rule("dplyr::group_by", ".data, ..., .add, .drop")
def group_by(call: Arguments) -> Value:
    """The groups are in the type, so no Python is written until a verb uses them."""
    x = pipelines.data(call)
    before = x.frame.groups if call.choice(".add", False, True) else ()
    x, keys = _with_keys(call.scope, x, call.dots)
    return _grouped(frames.as_tibble(x), [*before, *keys])


@rule("dplyr::group_split", ".tbl, ..., .keep")
def group_split(call: Arguments) -> Value:
    x = pipelines.data(call, ".tbl")
    x, keys = (x, list(x.frame.groups)) if x.frame.groups else _with_keys(call.scope, x, call.dots)
    part = replace(x.frame.with_rows(frames.fresh_rows()), flavour="tibble", groups=())
    type_ = ListOf(joins.forgetting(part), False)
    return Value(pipelines.piped(x, "group_split", keys), type_, fresh=True)


@rule("dplyr::ungroup", "x")
def ungroup(call: Arguments) -> Value:
    return _grouped(call["x"], ())


def _summarised(
    x: Value,
    keys: list[str],
    summaries: dict[str, Value],
    twin: str = "summarise",
    step: Any = None,
) -> Value:
    columns = [(name, x.frame.cells_of(name).picked()) for name in keys]
    for name, value in summaries.items():
        columns.append((name, replace(value.cells.picked(), within=None, length_of=None)))
    type_ = Frame(
        tuple(columns), frames.fresh_rows(None if keys else 1), True, flavour=x.frame.flavour
    )
    if step:
        node = pipelines.piped(x, twin, keys, step, **summaries)
        return Value(node, selection.unknown(type_), fresh=True)
    return Value(
        pipelines.piped(x, twin, *([keys] if keys else []), **summaries), type_, fresh=True
    )


def _summary(earlier: Dots, code: Code, scope: Scope) -> Value:
    """An earlier summary that it uses is computed again, as a variable."""
    read, inner = set(r_code.names_read(code)), scope
    for at, (name, source) in enumerate(earlier):
        if name in read:
            if not effects.is_repeatable(source, scope.variables):
                raise Untranslatable("a summary uses another that draws or prints")
            value = _summary(earlier[:at], source, scope)
            hint = name if tree.is_identifier(name) else "summary"
            inner = inner.with_values(**{name: scope.repeatable(value, hint)})
    return replace(to.values(inner, inner.translate(code)), constant=None, texts=())


@rule("dplyr::summarise summarize", ".data, ..., .by, .groups")
def summarise(call: Arguments) -> Value:
    scope, x = call.scope, pipelines.data(call)
    keys, seen, step = pipelines.keys(call, x.frame), x.frame, None
    scope, rows = replace(scope, in_groups=bool(keys)), x.frame.rows.picked(least=int(bool(keys)))
    group = replace(x, type=replace(x.frame, groups=()).with_rows(rows))
    done, summaries = Dots(), dict[str, Value]()
    for name, code in call.dots:
        new: Dots | None = [(name or deparse(code), code)]
        if step and not is_call(code, "n"):
            raise Untranslatable("only n() may follow an across() whose columns the data decide")
        if isinstance(code, Call) and code.name == "across" and not name:
            across = Across.of(scope, code, seen)
            new = across.written_out(seen, keys, always=bool(done))
            if new is None and done:
                raise Untranslatable("which columns across() takes depends on the data", "across")
            step = across.step(seen) if new is None else None
        for title, each in new or ():
            summaries[title] = functions.of_frame(scope, group, partial(_summary, list(done), each))
            seen = seen.with_column(title, summaries[title].cells)
            done.append((title, each))
    found = _summarised(x, keys, summaries, "summarise_by" if ".by" in call else "summarise", step)
    kept = {"drop_last": x.frame.groups[:-1], "drop": (), "keep": x.frame.groups}
    return _grouped(found, kept[call.choice(".groups", *kept)])


def _with_empty_levels(scope: Scope, counts: Value, keys: list[str], name: str) -> Value:
    if len(keys) != 1 or counts.frame.cells_of(keys[0]).kind != "factor":
        raise Untranslatable("count() is translated with .drop = FALSE for one factor")
    zeros = "fill", r_code.call("list", **{name: Constant("integer", 0)})
    code = rewriting.in_package("tidyr::complete", Name(" rows"), Name(keys[0]), zeros)
    found = rewriting.same_as(scope.with_values(**{" rows": counts}), code)
    return replace(found, type=replace(found.frame, flavour=counts.frame.flavour))


@rule("dplyr::count", "x, ..., wt, sort, name, .drop")
@rule("dplyr::add_count", "x, ..., wt, sort, name")
@rule("dplyr::tally", "x, wt, sort, name")
def count(call: Arguments) -> Value:
    scope, groups = call.scope, pipelines.data(call, "x").frame.groups
    x, keys = _with_keys(scope, call["x"], call.dots)
    keys, name = list(dict.fromkeys([*groups, *keys])), call.constant("name", "n")
    if name in keys or (call.name == "add_count" and not x.frame.lacks(name)):
        raise Untranslatable(f"{call.name}() is not translated for a column named {name}")
    total = rewriting.in_package("dplyr::n")
    if "wt" in call:
        total = rewriting.in_package(
            "base::sum", call.code("wt"), ("na.rm", Constant("logical", True))
        )
    if call.name == "add_count":
        found = verbs.with_column(scope, x, name, total, keys)
        if keys and found.frame.rows.numbering != "automatic":  # grouping drops the row names
            rows = replace(found.frame.rows.renumbered(), names="index")
            found = Value(py("{}.reset_index(drop=True)", found), replace(found.frame, rows=rows))
    else:
        counted = pipelines.of_rows(scope, x, keys, partial(_summary, [], total))
        found = _grouped(
            _summarised(x, keys, {name: counted}), groups[:-1] if call.name == "tally" else groups
        )
    if not call.choice(".drop", True, False):
        found = _with_empty_levels(scope, found, keys, name)
    if not call.choice("sort", False, True):
        return found
    return verbs.arranged(scope, found, [rewriting.in_package("dplyr::desc", Name(name))])


@rule("dplyr::n", "")
@rule("dplyr::row_number", "x")
def row_count(call: Arguments) -> Value:
    if "x" in call:
        return windows.ranks(call)
    if not call.scope.masks:
        raise Untranslatable(f"{call.name}() stands outside a verb")
    rows = call.scope.masks[-1]
    size = vectors.size_of(py("len({})", rows), rows.frame.rows)
    return size if call.name == "n" else sequences.counting(literal(1), size)


@rule("dplyr::n_distinct", "..., na.rm")
def n_distinct(call: Arguments) -> Value:
    x, *others = call.unnamed_values()
    if others:
        raise Untranslatable("n_distinct() is translated for one vector")
    template = "n_distinct(na_omit({}))" if call.choice("na.rm", False, True) else "n_distinct({})"
    return scalar(py(template, to.vector(call.scope, x)), COUNT)


def _plyr_keys(call: Arguments) -> list[str]:
    """Written as text, as `.(a, b)` or as `~ a + b`."""
    code = call.code(".variables")
    if not is_call(code, ".", "~"):
        return call[".variables"].constants or []
    names = [part.name for part in r_code.walk(code) if isinstance(part, Name)]
    is_plain = all(
        each.name in (".", "~", "+") and not any(each.names) for each in effects.calls_in(code)
    )
    return [name for name in names if name not in (".", "~", "+")] if is_plain else []


def _by_own_function(call: Arguments, keys: list[str]) -> Value:
    x = frames.as_frame(call.scope, call[".data"])
    group = joins.forgetting(x.frame.with_rows(frames.fresh_rows()))
    function = rewriting.callback(call.scope, call.code(".fun"), {"group": group}, call.dots)
    found = function.frame.with_rows(frames.fresh_rows())
    first = [(name, x.frame.cells_of(name).picked()) for name in keys if name not in found.names]
    type_ = replace(found, columns=(*first, *found.columns), flavour="data.frame", groups=())
    return Value(py("ddply({}, {}, {})", x, keys, function), type_, fresh=True)


@rule("plyr::ddply", ".data, .variables, .fun, ...")
def ddply(call: Arguments) -> Value:
    """plyr sorts the groups by the collation, as `rank` does."""
    keys, function = list(map(Name, _plyr_keys(call))), deparse(call.code(".fun"))
    if not keys:
        raise Untranslatable("ddply() is translated for columns that it names")
    if function.rpartition("::")[2] not in ("summarise", "summarize"):
        return _by_own_function(call, [each.name for each in keys])
    if not all(name and not name.startswith(".") for name, _ in call.dots):
        raise Untranslatable("ddply() is translated for summaries that have names")
    x = call[".data"]
    x = x if x.frame.rows.least else replace(x, node=py("some_rows({})", x))
    scope = call.scope.with_values(**{" rows": x})
    groups = rewriting.in_package("dplyr::group_by", Name(" rows"), *keys)
    dropping = ".groups", Constant("character", "drop")
    rows = rewriting.in_package("dplyr::summarise", groups, *call.dots, dropping)
    ties = "ties.method", Constant("character", "min")
    ranks = (rewriting.in_package("base::rank", key, ties) for key in keys)
    rows = rewriting.in_package("dplyr::arrange", rows, *ranks)
    return rewriting.same_as(scope, rewriting.in_package("base::as.data.frame", rows))
