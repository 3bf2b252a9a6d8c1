"""Reading, giving and removing names."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import TEXT, Axis, ListOf, Record, Result, vector
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import extremes, model_results, renaming
from rdiscrim.rlang.r_code import is_call


def labels(x: Value, along: int) -> Value:
    """R's names along an axis."""
    axes = (x.frame.rows, x.frame.across) if x.is_frame else x.array.axes
    if len(axes) <= along or axes[along].names != "index":
        raise Untranslatable("it asks for names that Python does not have")
    cells, axis = replace(TEXT, na=not x.is_frame), axes[along].renumbered()
    if x.is_frame and along:
        type_ = vector(replace(cells, blank=False), axis, "numpy")
        return Value(py("{}.columns.to_numpy()", x), type_)
    type_ = vector(cells, axis)
    if not x.is_frame and (x.ndim == 2 or x.array.is_table or x.array.is_array):
        type_ = replace(type_, when_empty="NULL")
    elif x.may_be_null:
        type_ = replace(type_, axes=(Axis.of(),), when_empty="either")
    return Value(py("names({}, axis=1)" if along else "names({})", x), type_)


@rule("names", "x")
def names(call: Arguments) -> Value:
    if found := extremes.own_name(call.scope, call.code("x")):
        return found
    if is_call(call.code("x"), "which.max", "which.min"):  # their plain form has no name
        call.scope = replace(call.scope, in_general_call=True)
    x = call["x"]
    if isinstance(x.type, Record | ListOf) and x.type.is_named:
        if isinstance(x.type, ListOf):  # it may have been filled under a name that is NA
            return Value(py("names({})", x), vector(TEXT), fresh=True)
        return to.as_numpy(py("np.array(list({}))", x), replace(TEXT, na=False), Axis.of())
    if isinstance(x.type, Result):
        return model_results.part_names(x)
    if x.ndim == 2:
        raise Untranslatable("a matrix has no names")
    return labels(x, int(x.is_frame))


@rule("colnames rownames row.names", "x")
def axis_names(call: Arguments) -> Value:
    x = call["x"]
    if x.ndim == 1 and not x.array.is_table:
        raise Untranslatable("a vector has no row or column names")
    along = int(call.name == "colnames")
    if x.ndim == 2 and x.array.axes[along].names == "none" and tree.is_simple(x.node):
        return NULL
    return labels(x, along)


@rule("stats::setNames", "object, nm")
def set_names(call: Arguments) -> Value:
    found = renaming.named(call.scope, call["object"], call["nm"])
    return Value(found.node, found.type)


def without_names(x: Value) -> Value:
    """A vector's index may stay, since nothing takes it for names then."""
    rows = x.array.rows
    if x.ndim == 1 and (rows.names == "none" or rows.numbering != "unknown"):
        type_ = vector(x.cells, replace(rows, names="none"), x.array.holder)
        return replace(x, type=type_, r_call=None)
    if x.ndim == 1 and x.is_in("pandas"):
        return Value(py("{}.reset_index(drop=True)", x), vector(x.cells, rows.renumbered()))
    return to.unlabelled(x)


@rule("unname", "obj, force")
def unname(call: Arguments) -> Value:
    return without_names(to.values(call.scope, call["obj"]))


@rule("dimnames", "x")
def dimnames(call: Arguments) -> Value:
    x = call.scope.repeatable(call["x"])
    if not x.is_frame and (x.ndim != 2 or x.array.is_table):
        raise x.unsuited("a data frame, or a matrix that is no table of counts")
    both = [labels(x, along) for along in (0, 1)]
    return Value(tree.as_node(both), Record(tuple(("", each.type) for each in both)), fresh=True)


@rule("attributes", "x")
def attributes(call: Arguments) -> Value:
    x = call["x"]
    kind = model_results.result_in(call, "x", "lda", "qda", "lda prediction", "prediction").name
    parts = {"names": model_results.part_names(x)}
    parts |= {} if kind.endswith("prediction") else {"class": literal(kind)}
    return Value(tree.as_node(parts), Record(tuple((name, v.type) for name, v in parts.items())))


@rule("abbreviate", "names.arg, minlength")
def abbreviate(call: Arguments) -> Value:
    x = to.text(call.scope, to.vector(call.scope, call["names.arg"]))
    rows = replace(x.array.rows, index=None, names="index", numbering="unknown")
    node = tree.call("abbreviate", to.bare(x), *call.options("minlength").values())
    return Value(node, vector(replace(TEXT, na=x.cells.na), rows), fresh=True)
