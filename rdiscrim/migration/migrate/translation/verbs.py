"""dplyr's common verbs, as method chains."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import data_frames, indexing, selecting
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import (
    dictionary,
    keywords,
    listed,
    names_in,
)
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import MANY, Rows, Untranslatable, Value
from rdiscrim.migration.migrate.translation.replacement import column_for
from rdiscrim.migration.migrate.translation.subscripts import Axis, key_of
from rdiscrim.migration.run.r_code import Call, Code, Constant, Name, call, is_call, text_of

_AGGREGATES = {
    "mean": "mean",
    "sum": "sum",
    "median": "median",
    "min": "min",
    "max": "max",
    "sd": "std",
    "var": "var",
    "length": "size",
}


def _frame(arguments: Arguments, grouped: bool = False) -> Value:
    frame = arguments[".data"]
    if not frame.has("frame") or (frame.grouped_by and not grouped):
        raise Untranslatable(
            f"there is no rule for {arguments.call.name}() but on an ungrouped data frame"
        )
    return frame


def _of_rows(scope: Scope, frame: Value, compute: Callable[[Scope, Value], Value]) -> Value:
    """What `compute` gives for the frame: directly for a variable, or else as a lambda."""
    if frame.code.isidentifier():
        return compute(selecting.masked(scope, frame), frame)
    inner = scope.fork(inline=True)
    rows = inner.temporary("df", frame)
    value = compute(selecting.masked(inner, rows), rows)
    return (
        replace(value, code=f"lambda {rows.code}: {value}")
        if rows.code in names_in(value.code)
        else value
    )


def _renumbered(scope: Scope, frame: Value, code: str, least: int = 0, **facts: object) -> Value:
    """dplyr numbers the rows afresh, where pandas keeps their labels."""
    unique = bool(frame.rows and frame.rows.unique)
    return scope.value(code, **frame.facts(rows=Rows(unique=unique), least=least) | facts)


def _column_names(frame: Value, codes: list[Code]) -> list[str]:
    names = [text_of(code) for code in codes]
    if not all(name in frame.live for name in names):
        raise Untranslatable("there is no rule for choosing columns here but by their names")
    return [name for name in names if name]


def filter_rows(scope: Scope, arguments: Arguments) -> Value:
    frame, test = _frame(arguments), arguments.dots[0][1]
    for _, code in arguments.dots[1:]:
        test = call("&", test, code)

    def mask(inner: Scope, rows: Value) -> Value:
        return Value(key_of(inner, test, Axis(rows, 0), na_as_false=True).code, None)

    key = _of_rows(scope, frame, mask)
    return _renumbered(
        scope, frame, f"{frame}{'' if frame.code.isidentifier() else '.loc'}[{key.code}]"
    )


def select(scope: Scope, arguments: Arguments) -> Value:
    frame, codes = _frame(arguments, grouped=False), [code for _, code in arguments.dots]
    if any(name for name, _ in arguments.dots):
        raise Untranslatable("there is no rule for renaming in select()")
    if all(is_call(code, "-", "!") for code in codes):
        for code in codes:
            frame = selecting.chosen_columns(scope, frame, code)
        return frame
    if len(codes) > 1 and any(isinstance(code, Call) for code in codes):
        frame = scope.repeatable(frame, "rows")
        labels = listed(
            f"*{selecting.chosen_columns(scope, frame, code)}.columns" for code in codes
        )
        return scope.value(f"{frame}[list(dict.fromkeys([{labels}]))]", **frame.facts())
    return selecting.chosen_columns(scope, frame, call("c", *codes))


def mutate(scope: Scope, arguments: Arguments) -> Value:
    frame = _frame(arguments)
    for name, code in arguments.dots:
        if not name or code == Constant("NULL", None):
            raise Untranslatable("there is no rule for mutate() but with named columns")

        def column(inner: Scope, rows: Value, code: Code = code) -> Value:
            return column_for(inner, rows, inner.translate(code))

        value = _of_rows(scope, frame, column)
        complete = frame.complete if frame.na else frozenset(frame.live.columns)
        facts = frame.facts(
            na=frame.na or value.na, complete=complete - {name} if value.na else complete | {name}
        )
        frame = scope.value(f"{frame}.assign({keywords([(name, value)])})", **facts)
    return frame


def _sorting_key(scope: Scope, frame: Value, names: list[str]) -> str:
    """Before version 1.1, dplyr sorted text by the locale, and not by code point as pandas does."""
    by_locale = scope.script.versions.get("dplyr", "").startswith(("0.", "1.0."))
    has_text = any(indexing.column(scope, frame, name).has("text") for name in names)
    return ", key=lambda column: level_numbers(as_factor(column))" if by_locale and has_text else ""


def _in_group_order(scope: Scope, frame: Value, by: list[str]) -> str:
    key = _sorting_key(scope, frame, by)
    return f".sort_values({by!r}, ignore_index=True{key})" if key else ""


def arrange(scope: Scope, arguments: Arguments) -> Value:
    frame, codes = _frame(arguments, grouped=True), [code for _, code in arguments.dots]
    down = [is_call(code, "desc", "-") for code in codes]
    names = _column_names(
        frame,
        [
            c.arguments[0] if isinstance(c, Call) and d else c
            for c, d in zip(codes, down, strict=True)
        ],
    )
    ascending = f", ascending={[not each for each in down]}" if any(down) else ""
    ascending += _sorting_key(scope, frame, names)
    return _renumbered(
        scope, frame, f"{frame}.sort_values({names!r}{ascending}, kind='stable')", frame.least
    )


def rename(scope: Scope, arguments: Arguments) -> Value:
    frame = _frame(arguments)
    old = _column_names(frame, [code for _, code in arguments.dots])
    pairs = dictionary(zip(old, (repr(name) for name, _ in arguments.dots), strict=True))
    return scope.value(
        f"{frame}.rename(columns={pairs}, errors='raise')", **frame.facts(complete=frozenset())
    )


def pull(scope: Scope, arguments: Arguments) -> Value:
    frame = _frame(arguments, grouped=True)
    return indexing.column(scope, frame, *_column_names(frame, [arguments.code("var")]))


def slice_rows(scope: Scope, arguments: Arguments) -> Value:
    frame = scope.repeatable(_frame(arguments), "rows")
    key = key_of(selecting.masked(scope, frame), arguments.code("rows"), Axis(frame, 0)).kept()
    return replace(indexing.rows_of(scope, frame, key), rows=Rows())


def sample_rows(scope: Scope, arguments: Arguments) -> Value:
    frame, name = scope.repeatable(_frame(arguments), "rows"), arguments.call.name
    share = "prop" in arguments or name == "sample_frac"
    amount = arguments["prop" if "prop" in arguments else "n" if "n" in arguments else "size"]
    size = (
        f"{'round' if name == 'sample_frac' else 'int'}({amount} * len({frame}))"
        if share
        else amount.code
    )
    again = f", replace={arguments['replace']}" if "replace" in arguments else ""
    return scope.value(
        f"{frame}.iloc[rd.sample(range(len({frame})), {size}{again})]",
        **frame.facts(rows=Rows(), least=MANY),
    )


def group_by(scope: Scope, arguments: Arguments) -> Value:
    frame = _frame(arguments, grouped=True)
    return replace(
        frame, grouped_by=tuple(_column_names(frame, [code for _, code in arguments.dots]))
    )


def _grouped(scope: Scope, frame: Value, by: list[str]) -> str:
    keys = by[0] if len(by) == 1 else by
    return f"{to.known(scope, frame)}.groupby({keys!r}, observed=True, as_index=False)"


def summarise(scope: Scope, arguments: Arguments) -> Value:
    frame = _frame(arguments, grouped=True)
    arguments.constant(".groups")
    by, columns = list(frame.grouped_by), list[tuple[str, tuple[str, ...]]]()
    if not by:
        frame = scope.repeatable(frame, "rows")
        inner = selecting.masked(scope, frame)
        if {name for name, _ in arguments.dots[:-1]} & set(frame.live):
            raise Untranslatable("a summary takes the name of a column that later ones may use")
        values = [
            (name or deparse(code), to.scalar(scope, inner.translate(code)))
            for name, code in arguments.dots
        ]
        row = dictionary((name, f"[{value}]") for name, value in values)
        return scope.value(
            f"pd.DataFrame({row})", frame=True, rows=Rows(True, True), least=1, na=True
        )
    for name, code in arguments.dots:
        if code == call("n"):
            code = call("length", Name(by[0]))
        if (
            not isinstance(code, Call)
            or code.name not in _AGGREGATES
            or any(n != "na.rm" for n, _ in code.items()[1:])
        ):
            raise Untranslatable(f"there is no rule for {deparse(code):.40} by group")
        if text_of(code.arguments[0]) in dict(columns):
            raise Untranslatable("a summary uses an earlier one")
        columns.append(
            (
                name or deparse(code),
                (*_column_names(frame, [code.arguments[0]]), _AGGREGATES[code.name]),
            )
        )
    aggregated = f"{_grouped(scope, frame, by)}.agg({keywords(columns)})"
    aggregated += _in_group_order(scope, frame, by)
    return scope.value(
        aggregated,
        frame=True,
        rows=Rows(True, True),
        na=True,
        grouped_by=() if ".groups" in arguments else tuple(by[:-1]),
    )


def count(scope: Scope, arguments: Arguments) -> Value:
    frame = _frame(arguments, grouped=True)
    by = [*frame.grouped_by, *_column_names(frame, [code for _, code in arguments.dots])]
    code = f"{_grouped(scope, frame, by)}.size().rename(columns={{'size': 'n'}})"
    code += _in_group_order(scope, frame, by)
    return scope.value(code, frame=True, rows=Rows(True, True), grouped_by=frame.grouped_by)


def row_count(scope: Scope, arguments: Arguments) -> Value:
    if not scope.masks:
        raise Untranslatable("n() stands outside a verb")
    size = f"len({scope.masks[-1]})"
    if arguments.call.name == "n":
        return scope.value(size, low=min(scope.masks[-1].least, 1), whole=True)
    return scope.value(f"np.arange(1, {size} + 1)", low=1, whole=True)


def case_when(scope: Scope, arguments: Arguments) -> Value:
    cases = [
        code.arguments for _, code in arguments.dots if isinstance(code, Call) and code.name == "~"
    ]
    if len(cases) < len(arguments.dots):
        raise Untranslatable("there is no rule for case_when() but with formulas")
    result = arguments.code(".default") if ".default" in arguments else Constant("logical", None)
    for test, value in reversed(cases):
        always = test in (Constant("logical", True), Name("T"))
        result = (
            value
            if always
            else call("ifelse", call("%in%", test, Constant("logical", True)), value, result)
        )
    return scope.translate(result)


def aggregate(scope: Scope, arguments: Arguments) -> Value:
    """`aggregate(y ~ g, data, mean)` and `aggregate(x, list(g), mean)`, by one grouping."""
    first, function = arguments.code("x"), _AGGREGATES.get(text_of(arguments.code("FUN")) or "")
    if function is None:
        raise Untranslatable("there is no rule for aggregate() with this function")
    if isinstance(first, Call) and first.name == "~":
        frame = scope.repeatable(
            to.known(scope, arguments["data" if "data" in arguments else "by"]), "rows"
        )
        (name,) = _column_names(frame, [first.arguments[1]])
        whole = first.arguments[0] == Name(".")
        values = (
            f"{frame}.drop(columns={name!r})"
            if whole
            else f"{frame}[{_column_names(frame, [first.arguments[0]])!r}]"
        )
        groups = indexing.column(scope, frame, name)
    else:
        by, x = arguments.code("by"), to.known(scope, arguments["x"])
        if not isinstance(by, Call) or by.name != "list" or len(by.arguments) != 1:
            raise Untranslatable("there is no rule for aggregate() but by a list of one vector")
        name, groups = (
            by.items()[0][0] or "Group.1",
            to.known(scope, scope.translate(by.arguments[0])),
        )
        values = (
            data_frames.as_frame(scope, x).code
            if x.has("frame", "matrix")
            else f"pd.DataFrame({{'x': {x}}})"
        )
    if not scope.value(values, frame=True).has("number"):
        raise Untranslatable("it aggregates columns that are not numbers")
    code = f"({values}).groupby({to.factor(scope, groups)}.array, observed=True)"
    code += f".agg({function!r}).rename_axis({name!r}).reset_index()"
    if not groups.has("factor"):
        dtype = "object" if groups.has("text") else "bool" if groups.has("logical") else "float"
        code += f".astype({{{name!r}: {dtype}}})"
    return scope.value(code, frame=True, rows=Rows(True, True), na=True)
