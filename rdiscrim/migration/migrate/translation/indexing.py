"""`x[i]`, `x[i, j]`, `x[[i]]` and `x$name`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import (
    MANY,
    UNKNOWN_ROWS,
    Rows,
    Untranslatable,
    Value,
)
from rdiscrim.migration.migrate.translation.subscripts import Axis, Key, key_of
from rdiscrim.migration.run.r_code import Code, text_of
from rdiscrim.models.textbook.blong import Blong
from rdiscrim.results import Fields

_COLUMN_S_INDEX = re.compile(r"^\((\w+)\['[^']*'\]\)\.index$")  # which is its frame's
# R's names for the fields, by the first of these traits that a result has.
_FIELDS = {
    "GLMFit": "coefficients fitted.values linear.predictors deviance null.deviance aic df.residual "
    "df.null iter converged",
    "RDAFit": "regularization prior error.rate means covpooled",
    "NaiveBayesFit": "apriori tables",
    "fit": "prior counts means scaling svd ldet lev N",
    "prediction": "class posterior x",
    "GLMSummary": "coefficients",
    "Trained": "results resample bestTune finalModel method metric",
    "PrincipalComponents": "sdev rotation center scale x",
    "Importance": "importance",
    "PreProcess": "mean std rotation numComp",
    "Roc": "auc thresholds sensitivities specificities direction",
    "GroupDistances": "Dist",
    "other": "table overall byClass positive center cov cor n.obs statistic p.value "
    "skew kurtosis p.skew p.kurt b1p b2p",
}
_BY_ROW = ("fitted.values", "linear.predictors", "x")
_PYTHON_FIELDS = {"class": "class_", "byClass": "by_class"}


def column(scope: Scope, frame: Value, name: str) -> Value:
    na = frame.na and name not in frame.complete
    return scope.value(f"{frame}[{name!r}]", rows=frame.rows, least=frame.least, na=na)


def item(scope: Scope, owner: Value, code: str) -> Value:
    """An element of a list, of which only what holds of all the elements is known."""
    found = scope.value(code, na=owner.na, frame=owner.frame, rows=UNKNOWN_ROWS)
    labelled = found.has("series") and found.live.index.dtype.kind != "i"
    return replace(found, named=labelled)


def _completed(name: str, names: Any, owner: Value) -> str:
    """R's `$` also takes the start of a name."""
    begun = [each for each in names if isinstance(each, str) and each.startswith(name)]
    if name not in begun and len(begun) != 1:
        raise Untranslatable(f"${name} is NULL for {owner.describe()}, or has no Python twin")
    return name if name in begun else begun[0]


def field(scope: Scope, owner: Value, name: str) -> Value:
    if owner.has("frame"):
        return column(scope, owner, _completed(name, owner.live.columns, owner))
    if owner.has("dict"):
        return item(scope, owner, f"{owner}[{_completed(name, owner.live, owner)!r}]")
    if not isinstance(owner.live, Fields) and not owner.has("fit", "prediction"):
        raise Untranslatable(f"there is no rule for ${name} of {owner.describe()}")
    kind = next(kind for kind in _FIELDS if owner.has(kind))
    name = _completed(name, _FIELDS[kind].split(), owner)
    code = f"{owner}.{_PYTHON_FIELDS.get(name, name.replace('.', '_'))}"
    if kind == "prediction":
        return scope.value(code, rows=owner.rows, least=owner.least, na=owner.na)
    if name in _BY_ROW:
        return scope.value(code, rows=owner.rows or Rows(), least=MANY, named=True)
    if name == "lev":
        return scope.value(f"as_text({code})", least=MANY)
    counts = name in ("counts", "N", "table")
    return scope.value(
        code,
        named=True,
        least=1,
        frame=kind == "Trained",
        na=(kind in ("other", "Trained") and not counts)
        or (kind, name) == ("GLMFit", "coefficients"),
        whole=counts,
        low=0 if counts else None,
    )


def dollar(scope: Scope, arguments: Arguments) -> Value:
    return field(scope, arguments["x"], text_of(arguments.code("name")) or "")


def _selected(scope: Scope, x: Value, key: Key, axis: int) -> str:
    """Code for these rows or columns of `x`."""
    if key.kind == "all":
        return x.code
    if key.kind == "drop" and x.has("array"):
        return f"np.delete({x}, {key.code}{f', axis={axis}' if x.has('matrix') else ''})"
    if x.has("array"):
        return f"{x}[:, {key.code}]" if axis else f"{x}[{key.code}]"
    if key.kind == "labels":
        return f"{x}[{key.code}]" if axis else f"{x}.loc[{key.code}]"
    if key.kind == "mask":
        return f"{x}.loc[:, {key.code}]" if axis else f"{x}[{key.code}]"
    if key.kind == "drop" and (axis or (x.rows and x.rows.unique)):
        labels = Axis(x, axis).labels
        labels = _COLUMN_S_INDEX.sub(r"\1.index", labels) if x.has("series") else labels
        return f"{x}.drop({'columns' if axis else 'index'}={labels}[{key.code}])"
    positions = key.positional(Axis(x, axis))
    return f"{x}.iloc[:, {positions}]" if axis else f"{x}.iloc[{positions}]"


def rows_of(scope: Scope, x: Value, key: Key) -> Value:
    facts = x.facts(rows=key.rows_from(x), least=key.least)
    if key.single and x.has("matrix"):
        facts |= {"rows": None, "named": x.has("pandas"), "least": 1}
    return scope.value(_selected(scope, x, key, 0), **facts)


def columns_of(scope: Scope, x: Value, key: Key) -> Value:
    found = scope.value(_selected(scope, x, key, 1), **x.facts(named=x.has("matrix")))
    if found.has("series") and key.kind == "labels" and x.frame:
        return replace(found, na=x.na and found.live.name not in x.complete, frame=False)
    return found if found.has("frame") else replace(found, frame=False)


def _of_vector(scope: Scope, x: Value, code: Code) -> Value:
    key = key_of(scope, code, Axis(x, 0))
    stays_series = x.has("factor") or (x.named and scope.script.careful)
    return rows_of(scope, x, key.kept() if stays_series else key)


def _of_list(scope: Scope, x: Value, code: Code) -> Value:
    names = scope.value(
        f"pd.Series(list({x}), list({x}))" if x.has("dict") else f"np.arange(len({x}))"
    )
    chosen = rows_of(scope, names, key_of(scope, code, Axis(names, 0)).kept())
    picked = (
        f"{{key: {x}[key] for key in {chosen}}}"
        if x.has("dict")
        else f"[{x}[key] for key in {chosen}]"
    )
    return scope.value(picked, **x.facts(least=0))


def _of_matrix(scope: Scope, x: Value, code: Code) -> Value:
    """One subscript: pairs of row and column, or cells counted down the columns."""
    index = scope.fork().translate(code)
    if index.has("matrix") and index.has("number") and index.live.shape[1] == 2:
        pairs = scope.repeatable(to.array(scope, to.known(scope, scope.translate(code))), "pairs")
        cells = ", ".join(f"np.vectorize(position)({pairs}[:, {axis}])" for axis in (0, 1))
        return scope.value(f"{to.array(scope, x)}[{cells}]", na=x.na)
    return _of_vector(scope, to.flat(scope, x), code)


def _single_if_one(scope: Scope, x: Value, key: Key, axis: int) -> Key:
    """R drops a dimension of length 1. If it did so in this run, the code insists on it."""
    if key.single or np.shape(scope.value(_selected(scope, x, key, axis)).live)[axis] != 1:
        return key
    along = Axis(x, axis)
    everything = f"np.arange({along.size})"
    if key.kind == "all":
        return Key("positions", f"{everything}.item()", True, 1)
    return Key("positions", f"{everything}[{key.positional(along)}].item()", True, 1)


def _of_table(scope: Scope, x: Value, rows: Key, columns: Key, drop: bool) -> Value:
    if (
        drop
        and columns.kind == "all"
        and x.has("matrix")
        and x.has("pandas")
        and x.live.shape[1] == 1
    ):
        found = rows_of(scope, x, rows)
        last_step = ".item()" if rows.single else ".squeeze(axis=1)"
        return scope.value(f"{found}{last_step}", **found.facts(named=True))
    if not drop:
        rows, columns = rows.kept(), columns.kept()
    else:
        columns = _single_if_one(scope, x, columns, 1)
        if x.has("matrix") and not columns.single:
            rows = _single_if_one(scope, x, rows, 0)
    part = columns_of(scope, x, columns)
    if part.has("frame", "factor"):
        rows = rows.kept()
    found = rows_of(scope, part, rows)
    if rows.kind == "drop" and not columns.single:
        found = columns_of(scope, rows_of(scope, x, rows), columns)
    by_position = {rows.kind, columns.kind} == {"positions"}
    if by_position and (x.has("pandas") or rows.single or columns.single or ":" in columns.code):
        indexer = f"{x}.iloc" if x.has("pandas") else f"{x}"
        found = scope.value(f"{indexer}[{rows.code}, {columns.code}]", **found.facts())
    elif columns.kind == "labels" and rows.kind in ("mask", "labels"):
        found = scope.value(f"{x}.loc[{rows.code}, {columns.code}]", **found.facts())
    may_be_one = any(key.kind != "all" and key.least < MANY for key in (rows, columns))
    if drop and found.has("matrix") and may_be_one:
        return scope.value(f"several({found})", **found.facts())
    return found


def _of_cube(scope: Scope, x: Value, code: Code) -> Value:
    """One layer of three dimensions. With names, the layers are a dict of frames."""
    index = to.scalar(scope, scope.translate(code))
    if index.has("text"):
        layer = f"{x}[{index}]"
    else:
        key = key_of(scope, code, Axis(x, 0))
        if not key.single:
            raise Untranslatable("there is no rule for several layers of an array")
        layer = f"list({x}.values())[{key.code}]" if x.has("dict") else f"{x}[:, :, {key.code}]"
        if x.has("dict") and index.has("constant"):  # only R's fixed data come in this form
            layer = f"{x}[{list(x.live)[int(index.live) - 1]!r}]"
    return scope.value(layer, na=x.na, least=MANY, rows=Rows(unique=True))


def single_bracket(scope: Scope, arguments: Arguments) -> Value:
    codes = [code for _, code in arguments.dots]
    x = arguments["x"]
    if any(getattr(code, "name", "") == "-" for code in codes):
        x = scope.repeatable(x, "table" if x.has("frame", "matrix") else "values")
    if len(codes) == 3 and x.has("cube", "dict"):
        x, codes = _of_cube(scope, x, codes[2]), codes[:2]
    if len(codes) == 2 and isinstance(x.live, Blong):
        x = scope.value(f"np.asarray({x})[None, :]", **x.facts())
    if len(codes) == 2 and x.has("frame", "matrix"):
        rows, columns = (key_of(scope, code, Axis(x, axis)) for axis, code in enumerate(codes))
        return _of_table(scope, x, rows, columns, arguments.constant("drop", True))
    if len(codes) != 1:
        raise Untranslatable(f"there is no rule for {len(codes)} subscripts on {x.describe()}")
    arguments.constant("drop")
    if x.has("frame") and not scope.fork().translate(codes[0]).has("matrix"):
        return columns_of(scope, x, key_of(scope, codes[0], Axis(x, 1)).kept())
    if x.has("frame", "matrix"):
        return _of_matrix(scope, x, codes[0])
    if x.has("list"):
        return _of_list(scope, x, codes[0])
    found = _of_vector(scope, to.vector(scope, x), codes[0])
    if arguments.constant("drop") and found.has("factor"):
        return scope.value(f"{found}.cat.remove_unused_categories()", **found.facts())
    return found


def double_bracket(scope: Scope, arguments: Arguments) -> Value:
    x, index = arguments["x"], to.scalar(scope, arguments["i"])
    if index.has("text") and index.has("constant") and not x.has("vector"):
        return field(scope, x, index.constant)
    if x.has("dict") and index.has("text"):
        return item(scope, x, f"{x}[{index}]")
    if x.has("dict"):
        x = scope.value(f"list({x}.values())", **x.facts())
    x = to.vector(scope, x) if x.has("scalar", "matrix") else x
    if not x.has("frame", "list", "vector"):
        raise Untranslatable(f"there is no rule for [[ on {x.describe()}")
    key = key_of(scope, arguments.code("i"), Axis(x, 1 if x.has("frame") else 0))
    if not key.single:
        raise Untranslatable("[[ needs one position or name")
    if x.has("list"):
        return item(scope, x, f"{x}[{key.code}]")
    return (
        columns_of(scope, x, key)
        if x.has("frame")
        else rows_of(scope, x, key.kept() if x.has("factor") else key)
    )
