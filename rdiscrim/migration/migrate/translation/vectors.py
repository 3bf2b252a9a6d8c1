"""Making vectors, factors and lists."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import indexing, python_code
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.operators import as_labels_of
from rdiscrim.migration.migrate.translation.python_code import dictionary, listed, shifted
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import (
    MANY,
    Rows,
    Untranslatable,
    Value,
    cells_of,
)
from rdiscrim.migration.migrate.translation.statements import elements
from rdiscrim.migration.migrate.translation.subscripts import Key

_RUN = re.compile(r"np\.full\(([\w()]+), ([\w.-]+|'[^']*')(?:, dtype=object)?\)")  # as rep() gives


def of_one_type(scope: Scope, values: list[Value]) -> list[Value]:
    """As R makes them when it joins them: text if any is, and a factor as its level numbers."""
    values = [to.codes(scope, value) for value in values]
    if not any(value.has("text") and np.size(value.live) for value in values):
        return values
    missing = scope.value("None", na=True)
    return [
        missing if v.code == "np.nan" else v if v.has("null") else to.text(scope, v) for v in values
    ]


def _has_names(value: Value) -> bool:
    return value.named and value.rows is None


def _named_cells(
    scope: Scope, names: list[str], values: list[Value], facts: dict[str, Any]
) -> Value:
    if all(value.has("scalar") for value in values) and len(set(names)) == len(names):
        return scope.value(
            f"pd.Series({dictionary(zip(names, values, strict=True))})", named=True, **facts
        )
    parts = []
    for name, value in zip(names, values, strict=True):
        if name and np.size(value.live) == 1:
            parts.append(f"pd.Series({{{name!r}: {to.scalar(scope, value)}}})")
        elif _has_names(value):
            parts.append(f"{value}.add_prefix({f'{name}.'!r})" if name else value.code)
        elif not value.has("null"):
            parts.append(f"pd.Series({to.flat(scope, value)}).rename(lambda _: '')")
    return scope.value(f"pd.concat([{listed(parts)}])", named=True, **facts)


def combine(scope: Scope, arguments: Arguments) -> Value:
    pairs = arguments.dot_values()
    names, values = [name for name, _ in pairs], [value for _, value in pairs]
    if not values:
        return scope.value("None")
    facts = {**cells_of(*values), "least": sum(value.least for value in values)}
    if all(value.has("factor") for value in values):
        arrays = listed(f"{value}.array" for value in values)
        return scope.value(f"pd.Series(pd.api.types.union_categoricals([{arrays}]))", **facts)
    values = of_one_type(scope, values)
    if any(names) or any(map(_has_names, values)):
        return _named_cells(scope, names, values, facts)
    if len(values) == 1:
        return values[0] if values[0].has("scalar", "null") else to.flat(scope, values[0])
    if all(value.has("scalar") or value.code == "None" and value.na for value in values):
        if any(value.code == "np.nan" for value in values) and not any(
            v.has("number") and v.code != "np.nan" for v in values
        ):
            return scope.value(f"pd.Series([{listed(values)}], dtype='boolean')", **facts)
        return scope.value(f"np.array([{listed(values)}])", **facts)
    parts = [v if v.has("scalar", "null") else to.flat(scope, v) for v in values]
    if any(v.code == "None" and v.na for v in parts):
        raise Untranslatable("there is no rule for joining NA to vectors of text")
    runs = [_RUN.fullmatch(value.code) for value in parts]
    if all(runs):
        sizes, cells = (listed(run[group] for run in runs if run) for group in (1, 2))
        return scope.value(f"np.repeat([{cells}], [{sizes}])", **facts)
    plain = all(v.has("vector") and len(v.live) and not v.code.isidentifier() for v in parts)
    return scope.value(
        f"np.concatenate([{listed(parts)}])" if plain else f"combine({listed(parts)})", **facts
    )


def _counting(scope: Scope, first: Value, last: Value) -> Value:
    """`first:last`. It is a range only if it surely counts upwards."""
    first, last = (to.scalar(scope, to.known(scope, to.number(scope, v))) for v in (first, last))
    if first.has("constant") and first.has("integer") and last.is_at_least(first.live):
        end = shifted(last.code if last.has("integer") else f"int({last})", 1)
        least = int((last.low or 0) - first.live) + 1
        return scope.value(f"np.arange({first}, {end})", low=first.live, whole=True, least=least)
    low = cells_of(first, last)["low"]
    return scope.value(f"from_to({first}, {last})", low=low, whole=first.whole, least=1)


def colon(scope: Scope, arguments: Arguments) -> Value:
    return _counting(scope, arguments["from"], arguments["to"])


def seq(scope: Scope, arguments: Arguments) -> Value:
    given = set(arguments.given)
    one = scope.value("1", low=1, whole=True)
    if given == {"from"} and arguments["from"].has("scalar"):
        return _counting(scope, one, arguments["from"])
    if given in ({"from"}, {"along.with"}):
        along = arguments[given.pop()]
        size = f"{along}.shape[1]" if along.has("frame") else f"len({along})"
        return scope.value(f"np.arange(1, {size} + 1)", low=1, whole=True, least=along.least)
    values = {
        name: to.scalar(scope, to.known(scope, to.number(scope, arguments[name])))
        for name in arguments.given
    }
    first, last, step = values.get("from", one), values.get("to"), values.get("by")
    if "length.out" not in values and last:
        if step is None:
            return _counting(scope, first, last)
        facts = {**cells_of(first, last), "whole": first.whole and step.whole, "least": 1}
        return scope.value(f"in_steps({first}, {last}, {step})", **facts)
    count = values.get("length.out")
    if count is None or (last and (step or "from" not in values)):
        raise Untranslatable("there is no rule for seq() with these arguments")
    size = count.code if count.has("integer") else f"int(np.ceil({count}))"
    if last:
        return scope.value(f"np.linspace({first}, {last}, {size})", least=int(count.low or 0))
    return scope.value(f"{first} + np.arange({size}) * {step or one}", least=int(count.low or 0))


def rep(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["x"]
    counts = {
        name: to.number(scope, arguments[name])
        for name in ("each", "times", "length.out")
        if name in arguments
    }
    least = x.least if all(count.is_at_least(1) for count in counts.values()) else 0
    facts = {
        **cells_of(x),
        "least": least * max([int(count.low or 1) for count in counts.values()], default=1),
    }
    if x.has("scalar") and len(counts) == 1:
        size = to.integer(scope, *counts.values())
        if x.code == "0":
            return scope.value(f"np.zeros({size})", **facts)
        return scope.value(
            f"np.full({size}, {x}{', dtype=object' if x.has('text') else ''})", **facts
        )
    by_position = x.has("factor") or _has_names(x)
    x = scope.repeatable(x) if by_position else to.bare(scope, to.flat(scope, x))
    code = f"np.arange(len({x}))" if by_position else x.code
    if "each" in counts:
        code = f"np.repeat({code}, {to.integer(scope, counts['each'])})"
    if "length.out" in counts:
        code = f"np.resize({code}, {to.integer(scope, counts['length.out'])})"
    elif "times" in counts and np.size(counts["times"].live) == 1:
        code = f"np.tile({code}, {to.integer(scope, counts['times'])})"
    elif "times" in counts:
        times = to.bare(scope, to.flat(scope, counts["times"]))
        code = (
            f"np.repeat({code}, {times if times.has('integer') else f'np.asarray({times}, int)'})"
        )
    if by_position:
        return scope.value(f"{x}.iloc[{code}]", named=x.named, **facts)
    return scope.value(code, **facts)


def factor(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["x"]
    ordered = arguments.call.name == "ordered" or arguments.constant("ordered", False)
    if "levels" in arguments:
        x = to.vector(scope, x)
        levels = to.vector(scope, to.known(scope, arguments["levels"]))
        levels = as_labels_of(scope, levels, to.factor(scope, x))
        if levels.has("text", "text_levels") != x.has("text", "text_levels"):
            x, levels = to.text(scope, x), to.text(scope, levels)
        result = scope.value(f"with_levels({x}, {to.bare(scope, levels)})", **x.layout(na=True))
        if not scope.script.handles_na and not result.live.isna().any():
            result = to.known(scope, result)
    elif x.has("factor"):
        result = scope.value(f"{x}.cat.remove_unused_categories()", **x.facts())
    else:
        result = to.factor(scope, x)
    if "labels" in arguments:
        labels = to.bare(scope, to.flat(scope, arguments["labels"]))
        result = scope.value(f"relabelled({result}, {labels})", **result.facts())
    return scope.value(f"{result}.cat.as_ordered()", **result.facts()) if ordered else result


def make_list(scope: Scope, arguments: Arguments) -> Value:
    pairs = arguments.dot_values()
    names, values = [name for name, _ in pairs], [value for _, value in pairs]
    if any(names) and (not all(names) or len(set(names)) < len(names)):
        raise Untranslatable("there is no rule for a list in which only some names are distinct")
    code = dictionary(pairs) if any(names) else f"[{listed(values)}]"
    return scope.value(
        code, na=any(v.na for v in values), frame=any(v.frame for v in values), least=len(values)
    )


def unlist(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["x"]
    if x.has("vector", "scalar"):
        return x
    if x.has("frame") and x.has("number") and len(x.live) == 1:
        return scope.value(f"{x}.squeeze(axis=0)", named=True, na=x.na)
    first = elements(scope, x)[1][0]
    if first.has("factor") or not x.has("list"):
        raise Untranslatable(f"there is no rule for unlist() of {x.describe()} like this")
    if x.has("dict") and first.has("scalar") and arguments.constant("use.names", True):
        return scope.value(f"pd.Series({x})", named=True, na=x.na)
    arguments.constant("use.names")
    return scope.value(f"combine(*{x}{'.values()' if x.has('dict') else ''})", na=x.na)


def sample(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["x"]
    if x.has("scalar") and x.has("number"):
        x = _counting(
            scope, scope.value("1", low=1, whole=True), replace(x, low=max(x.low or 1, 1))
        )
    elif x.has("number") and x.least < MANY and not x.code.startswith("np.arange(1,"):
        x = scope.value(f"several({x})", **x.facts())  # R takes one number n for 1:n
    size = to.scalar(scope, arguments["size"]) if "size" in arguments else None
    options = [format(size)] if size else []
    if "replace" in arguments:
        options.append(f"replace={to.logical(scope, arguments['replace'])}")
    if "prob" in arguments:
        options.append(f"prob={to.bare(scope, to.flat(scope, arguments['prob']))}")
    least = x.least if size is None else int(size.live) if size.has("constant") else MANY
    if x.has("factor") or _has_names(x):
        x = scope.repeatable(x)
        drawn = Key(
            "positions",
            f"rd.sample({listed([f'range(len({x}))', *options])})",
            least=least,
            repeats=True,
        )
        return indexing.rows_of(scope, x, drawn)
    population = to.bare(scope, to.flat(scope, x)) if not x.has("frame") else to.vector(scope, x)
    return scope.value(f"rd.sample({listed([population, *options])})", **cells_of(x), least=least)


def order(scope: Scope, arguments: Arguments) -> Value:
    keys = [to.vector(scope, value) for _, value in arguments.dot_values()]
    down = [f"decreasing={arguments['decreasing']}"] if "decreasing" in arguments else []
    return scope.value(f"order({listed([*keys, *down])})", low=1, whole=True, least=keys[0].least)


def names(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["x"]
    if x.has("frame"):
        return scope.value(f"{x}.columns.to_numpy(dtype=object)", least=x.live.shape[1])
    if x.has("dict"):
        return scope.value(f"np.array(list({x}), dtype=object)", least=x.least)
    if x.has("prediction"):
        present = f"[name for name in ('class', 'posterior', 'x') if {x}[name] is not None]"
        return scope.value(f"np.array({present})", least=MANY)
    if not x.named:
        raise Untranslatable("it needs names that the Python does not have")
    return row_labels(scope, x)


def row_labels(scope: Scope, x: Value) -> Value:
    if x.rows is None or x.live.index.dtype.kind != "i":
        return scope.value(f"as_text({x}.index)", least=x.least)
    if not x.rows.faithful:
        raise Untranslatable("R has renumbered these rows, and pandas has not")
    return scope.value(f"row_names({x})", least=x.least)


def rownames(scope: Scope, arguments: Arguments) -> Value:
    if not arguments["x"].has("pandas"):
        raise Untranslatable("it needs names that the Python does not have")
    return row_labels(scope, arguments["x"])


def which(scope: Scope, arguments: Arguments) -> Value:
    x = to.logical(scope, to.vector(scope, arguments["x"]))
    x = scope.value(f"{x}.fillna(False)", **x.facts(na=False)) if x.na and x.has("series") else x
    if x.named and (x.live.index.dtype.kind != "i" or scope.script.careful):
        x = scope.repeatable(x, "mask")
        rows = x.rows and Rows(x.rows.faithful)
        return scope.value(
            f"pd.Series(np.flatnonzero({x}) + 1, {x}.index[{x}])",
            named=True,
            rows=rows,
            low=1,
            whole=True,
        )
    return scope.value(f"np.flatnonzero({x}) + 1", low=1, whole=True)


def which_extreme(scope: Scope, arguments: Arguments) -> Value:
    x = to.known(scope, to.numeric(scope, to.vector(scope, arguments["x"])))
    function = "argmax" if arguments.call.name == "which.max" else "argmin"
    if x.named and scope.script.careful:
        x = scope.repeatable(x)
        code = f"pd.Series({x}.{function}() + 1, {x}.index[[{x}.{function}()]])"
        return scope.value(
            code, named=True, rows=x.rows and Rows(x.rows.faithful), low=1, whole=True, least=1
        )
    return scope.value(python_code.tidy(f"{x}.{function}() + 1"), low=1, whole=True)
