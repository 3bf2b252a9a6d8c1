"""What each of rdiscrim's results holds, under R's names, and how to predict with it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    COUNT,
    DOUBLE,
    LOGICAL,
    POSITION,
    TEXT,
    Array,
    Axis,
    Cells,
    Formula,
    Frame,
    Record,
    Result,
    Uses,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value
from rdiscrim.migration.translate.rules.selection import are_all_known
from rdiscrim.twins.declarations import Prediction, declarations
from rdiscrim.twins.registry import python_name, usage_parameters

# Each result's fields with their shapes, which twins/declarations.py explains.
_PREDICTION = {"class": "class rows", "posterior": "rows classes"}
FIELDS: dict[str, Mapping[str, str]] = {
    "lda prediction": {**_PREDICTION, "x": "rows names"},
    "prediction": _PREDICTION,
    "classification": _PREDICTION,  # either of those two
    "princomp": {
        **dict.fromkeys(("sdev", "center", "scale"), "names"),
        "loadings": "names names",
        "scores": "rows names",
        "n.obs": "count",
    },
    "summary.princomp": {"sdev": "names", "loadings": "names names"},
    "hclust": {"height": "plain", "order": "count plain", "merge": "merge"},
    "kmeans": {
        **dict.fromkeys(("totss", "tot.withinss", "betweenss"), ""),
        "cluster": "cluster",
        "centers": "names names",
        "withinss": "plain",
        "size": "count plain",
    },
    "density": {"x": "plain", "y": "plain", "bw": "", "n": "count"},
    "test": {"statistic": "", "p.value": ""},
    **{name: each.fields for name, each in declarations().items()},
    **{f"predict.{k}": each.predict.fields for k, each in declarations().items() if each.predict},
    **{
        f"summary.{k}": each.summary
        for k, each in declarations().items()
        if each.summary is not None
    },
}
FIELDS["lda or qda"] = {
    name: shape for name, shape in FIELDS["qda"].items() if FIELDS["lda"].get(name) == shape
}
# The first fields of R's lists, in their order.
_IN_ORDER = {
    "lda": ("prior", "counts", "means", "scaling", "lev", "svd", "N"),
    "qda": ("prior", "counts", "means"),
    "lda prediction": ("class", "posterior", "x"),
    "prediction": ("class", "posterior"),
}
# All the names of the lists that always have the same.
_NAMES = {
    "hclust": "merge height order labels method call dist.method",
    "kmeans": "cluster centers totss withinss tot.withinss betweenss size iter ifault",
    "princomp": "sdev loadings center scale n.obs scores call",
}
_PREDICTIONS = {"lda": "lda prediction", "qda": "prediction", "lda or qda": "classification"}
_KINDS = {"count": COUNT, "table": COUNT, "text": TEXT, "logical": LOGICAL}
_PLOTTED = ("lda", "fda", "train")
_SUMMARY_OPTIONS = {"manova": ["test"], "princomp": ["loadings"]}
_PYTHON_FIELDS = {"byClass": "by_class", "pval": "p_value"}


def shaped(value: Value, result: Result, shape: str) -> Value:
    if shape == "frame":
        return Value(value.node, Frame((), Axis.named()))
    if shape == "formula":
        return Value(value.node, Formula())
    if shape in FIELDS:
        return replace(value, type=Result(shape, result.rows, result.classes.picked(na=True)))
    words = shape.split()
    cells = (
        result.classes
        if shape.startswith("class ")
        else _KINDS.get(words[0] if words else "", DOUBLE)
    )
    along = [word for word in words if word in ("classes", "rows", "names", "plain")]
    rows = replace(result.rows, names="none" if cells.kind == "factor" else "index")
    known: dict[str, Callable[[], Axis]] = {
        "rows": lambda: rows,
        "classes": lambda: Axis.named(least=2),
        "names": lambda: Axis.named(least=1),
        "plain": lambda: Axis.of(least=1),
    }
    type_ = Array(
        cells,
        tuple(known[word]() for word in along),
        "either" if set(along) == {"plain"} else "pandas",
        "table" in words,
    )
    labelled = [at for at, word in enumerate(along) if word == "classes"]
    if labelled and not result.classes.text_levels:
        return Value(tree.call("text_labels", value, *labelled), type_)
    return Value(value.node, type_)


def field(x: Value, result: Result, name: str, call: Arguments | None = None) -> Value:
    kind = result.name.partition(":")[0]
    fields = FIELDS.get(kind, {})
    begun = [each for each in fields if each.startswith(name)]
    if name not in fields and len(begun) != 1:
        raise Untranslatable(f"${name} is not translated for the result of {kind}")
    name = name if name in fields else begun[0]
    node, shape = tree.attribute(x, _PYTHON_FIELDS.get(name, python_name(name))), fields[name]
    if shape == "fit":
        return Value(node, Result(result.name.partition(":")[2], classes=result.classes))
    if shape == "cluster":
        return Value(node, vector(POSITION, result.rows))
    if shape == "merge":
        return to.as_numpy(node, replace(COUNT, low=DOUBLE.low), Axis.of(least=1), Axis.of(2))
    if shape == "levels":
        return Value(py("as_text({})", node), vector(replace(TEXT, na=False), Axis.of(least=2)))
    if shape == "one or two":
        is_two_classes = call is None or call.scope.has_usual_shape(call.call)
        found = shaped(Value(node, result), result, "names" if is_two_classes else "names names")
        return replace(found, node=py("one_column({})" if is_two_classes else "several({})", found))
    return shaped(Value(node, result), result, shape)


def as_list(scope: Scope, x: Value) -> Value:
    """A fit or prediction as R's list, up to its call. Any other value stays as it is."""
    if not isinstance(x.type, Result) or x.type.name not in _IN_ORDER:
        return x
    result, x = x.type, scope.repeatable(x, "result")
    items = {name: field(x, result, name) for name in _IN_ORDER[result.name]}
    return Value(tree.as_node(items), Record(tuple((name, v.type) for name, v in items.items())))


def field_name(result: Result, index: Any) -> str | None:
    """The field that a written name or position stands for."""
    if isinstance(index, str):
        return index
    return dict(enumerate(_IN_ORDER.get(result.name, ()), 1)).get(index)


def as_frame(x: Value, result: Result) -> Value:
    """A prediction's columns, as `as.data.frame` names them."""
    columns = (("class", result.classes),)
    return Value(
        py("prediction_frame({})", x),
        Frame(columns, replace(result.rows, names="index")),
        fresh=True,
    )


def blong_matrix(x: Value) -> Value:
    """The textbook's classes as the one-row matrix that R has."""
    return Value(
        py("blong_matrix({})", x), matrix(POSITION, Axis.named(1), Axis.named()), fresh=True
    )


def part_names(x: Value) -> Value:
    """R's names for the parts of a fit or prediction."""
    kind = x.type.name if isinstance(x.type, Result) else ""
    if kind in _NAMES and tree.is_simple(x.node) and not x.may_be_null:
        node = py("np.array({})", _NAMES[kind].split())
    elif kind in (*_IN_ORDER, "lm", "aov"):
        node = py("list_names({})", x)
    else:
        raise x.unsuited("a fit or clustering whose names it knows")
    return to.as_numpy(node, replace(TEXT, na=False), Axis.of(least=2))


def summary(call: Arguments, x: Value, result: Result) -> Value:
    if result.name in _IN_ORDER:
        type_ = Array(replace(TEXT, na=False), (Axis.named(least=2), Axis.named(3)), is_table=True)
        return Value(py("list_summary({})", x), type_, fresh=True)
    if f"summary.{result.name}" not in FIELDS:
        raise Untranslatable(f"summary() is not translated for the result of {result.name}")
    options = call.options(*_SUMMARY_OPTIONS.get(result.name, ()))
    return Value(tree.method(x, "summary", **options), Result(f"summary.{result.name}"))


@rule("stats::summary.manova", "object, test")
def summary_manova(call: Arguments) -> Value:
    return summary(call, call["object"], result_in(call, "object", "manova"))


@rule("stats::summary.aov", "object")
def summary_aov(call: Arguments) -> Value:
    is_manova = result_in(call, "object", "aov", "manova").name == "manova"
    node = tree.method(call["object"], "by_response" if is_manova else "summary")
    return Value(node, Result("summary.aov"))


def variance_table(scope: Scope, x: Value) -> Value:
    """`summary(aov(...))[[1]]`, which is what Python's summary is, but for its rows' padding."""
    node = py("with_padded_rows({})", x) if scope.general else x.node
    return as_variance_table(node)


def as_variance_table(node: ast.expr) -> Value:
    columns = tuple((name, DOUBLE) for name in ("Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"))
    return Value(node, Frame(columns, Axis.named(least=1), closed=True))


def _having(field: str) -> list[str]:
    return [name for name, fields in FIELDS.items() if field in fields]


def result_in(call: Arguments, name: str, *kinds: str) -> Result:
    found = call[name].type
    if not isinstance(found, Result) or found.name.partition(":")[0] not in kinds:
        raise call[name].unsuited("one of its own results")
    return found


def check_data_unchanged(scope: Scope, result: Result) -> None:
    """For a function with which R evaluates the fit's call again."""
    if result.data is None or not scope.still_has(result.data):
        raise Untranslatable("R would read the fit's data again, and they may have changed since")


def _is_unused(uses: Uses, column: str) -> bool:
    are_lacking = (are_all_known(each) and each.lacks(column) for each in uses.tables)
    return column not in uses.names and all(are_lacking)


def check_columns_unchanged(scope: Scope, result: Result) -> None:
    """For a function with which R reads the fit's own columns again. Others may have changed."""
    may_change = partial(_is_unused, result.uses) if result.uses else None
    if not scope.still_has(result.data or (), may_change):
        raise Untranslatable("R would read the fit's data again, and they have changed since")


@rule("stats::coef coefficients", "object")
def coef(call: Arguments) -> Value:
    result = result_in(call, "object", "lda", *_having("coefficients"))
    return field(call["object"], result, "scaling" if result.name == "lda" else "coefficients")


@rule("stats::fitted fitted.values", "object")
def fitted(call: Arguments) -> Value:
    return field(
        call["object"], result_in(call, "object", *_having("fitted.values")), "fitted.values"
    )


@rule("stats::residuals resid", "object")
def residuals(call: Arguments) -> Value:
    return field(call["object"], result_in(call, "object", *_having("residuals")), "residuals")


def _new_rows(call: Arguments, result: Result) -> tuple[list[Value], Axis]:
    """The argument newdata, and the rows that the prediction has."""
    scope = call.scope
    if not call.get("newdata"):
        if result.name in ("lda", "qda"):
            check_columns_unchanged(scope, result)
        return [], result.rows
    new = call["newdata"]
    if new.is_frame:
        return [new], new.frame.rows
    if getattr(new.type, "is_named", False):
        return [new], Axis.named()
    new = to.values(scope, new)
    rows = new.array.rows if new.ndim == 2 else Axis.of(1)
    return [
        to.bare(to.unlabelled(new)) if scope.general else to.bare(new)
    ], rows.renumbered() if scope.general or new.is_in("numpy") else rows


def _predict_as_declared(outer: Arguments, result: Result, method: Prediction) -> Value:
    """The arguments are matched again, to the parameters of this method."""
    outer.ignore(*outer.given, "...")
    names = [name for name in usage_parameters(f"f({method.parameters})") if name]
    call = Arguments(outer.scope, outer.call, ["object", "newdata", *names])
    call.ignore("object")
    new, rows = _new_rows(call, result)
    result = replace(result, rows=replace(rows, names="index"))
    shape = method.gives.get("", "")
    if method.gives and not shape:
        shape = method.gives[call.choice("type", *method.gives)]
    if "interval" in call and call.constant("interval") != "none":
        shape = "rows names"
    options = {name: to.unlabelled(value) for name, value in call.options(*names).items()}
    call.check_all_seen()
    found = Value(tree.call("rd.predict", outer["object"], *new, **options), result, fresh=True)
    if result.name.startswith("train"):
        return _predict_as_caret(call, found, result, new)
    if result.name == "preProcess":
        shape = "" if call["newdata"].is_frame else "rows names"
        return (
            shaped(found, result, shape) if shape else replace(found, type=Frame((), result.rows))
        )
    return replace(shaped(found, result, shape), fresh=True)


@rule("stats::predict", "object, newdata, prior, dimen, method, ..., type")
@rule("stats::predict.glm predict.lm", "object, newdata, ...")
def predict(call: Arguments) -> Value:
    methods = {name: each.predict for name, each in declarations().items() if each.predict}
    result = result_in(call, "object", *_PREDICTIONS, "princomp", *methods)
    if method := methods.get(result.name.partition(":")[0]):
        return _predict_as_declared(call, result, method)
    new, rows = _new_rows(call, result)
    if result.name == "princomp":
        scores = Value(tree.method(call["object"], "predict", *new), result)
        return shaped(scores, replace(result, rows=rows), "rows names")
    given = call.options("prior", "dimen", "method")
    options = {name: to.unlabelled(value) for name, value in given.items()}
    call.ignore("type")
    if any(not name for name, _ in call.dots):  # MASS passes over the others, as it does `data =`
        raise Untranslatable("predict() is not translated with so many arguments")
    type_ = Result(
        _PREDICTIONS[result.name], replace(rows, names="index"), result.classes.picked(na=True)
    )
    return Value(tree.call("rd.predict", call["object"], *new, **options), type_, fresh=True)


def _predict_as_caret(call: Arguments, found: Value, result: Result, new: list[Value]) -> Value:
    """caret leaves out each row that lacks a predictor."""
    if not new and result.data is None:
        raise Untranslatable("without newdata, caret also predicts the rows that were left out")
    node, rows = found.node, result.rows
    if new and (
        not new[0].is_frame or any(cells.na for _, cells in new[0].frame.columns or [("", ANY)])
    ):
        node, rows = tree.method(node, "dropna"), rows.picked()
    classes = vector(result.classes, replace(rows, names="none"))
    return Value(
        node,
        classes if call.choice("type", "raw", "prob") == "raw" else Frame((), rows),
        fresh=True,
    )


def picture(call: Arguments, axes: ast.expr) -> Value:
    """One of rdiscrim's own pictures, which needs a page to itself. It has its own colours."""
    scope = call.scope
    if title := call.get("main"):
        axes = py("with_title({}, {})", axes, to.scalar(scope, to.text(scope, title)))
    if "page" not in scope.script.options:
        scope.needs_default("device")
        return replace(NOTHING, node=axes)
    if any(name.startswith(("col", "image.col")) for name in call.call.names):
        raise Untranslatable("a fit's picture in a file would lack the script's colours")
    return replace(NOTHING, node=py("add_picture({})", axes))


def plot(call: Arguments) -> Value:
    """The picture of a result. Its symbols, lines and labels are matplotlib's own."""
    result, x = result_in(call, "x", *_PLOTTED), call["x"]
    call.ignore("cex", "lwd")
    if result.name == "fda":
        return picture(call, py("plot_variates({})", x))
    return picture(call, tree.method(x, "plot", **call.options("dimen", "type")))


def classes_of(labels: Cells) -> Cells:
    """The classes that a model gives for these labels."""
    return Cells("factor", text_levels=labels.is_label_text)
