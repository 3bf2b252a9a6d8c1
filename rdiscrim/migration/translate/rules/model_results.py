"""What each of rdiscrim's results holds, under R's names, and how to predict with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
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
    Frame,
    Result,
    Type,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value
from rdiscrim.twins.registry import python_name

# Each field's shape is a word for each axis: "classes", "rows" of the data, other "names", or
# "plain" for none. A field of another kind than numbers has that kind first.
_MASS = {
    "prior": "classes",
    "counts": "count classes",
    "means": "classes names",
    "lev": "levels",
    "N": "count",
}
_PREDICTION = {"class": "class rows", "posterior": "rows classes"}
FIELDS: dict[str, dict[str, str]] = {
    "lda": {**_MASS, "scaling": "names names", "svd": "plain"},
    "qda": {**_MASS, "ldet": "plain"},
    "lda prediction": {**_PREDICTION, "x": "rows names"},
    "prediction": _PREDICTION,
    "rda": {
        "regularization": "names", "prior": "classes", "error.rate": "names",
        "means": "names classes", "covpooled": "names names",
    },
    "naiveBayes": {"apriori": "table classes"},
    "glm": {
        "coefficients": "names", "fitted.values": "rows", "linear.predictors": "rows",
        "deviance": "", "null.deviance": "", "aic": "", "df.residual": "count", "df.null": "count",
        "iter": "count", "converged": "logical",
    },
    "summary.glm": {"coefficients": "names names"},
    "train": {
        "results": "frame", "resample": "frame", "bestTune": "frame", "finalModel": "fit",
        "method": "text", "metric": "text",
    },
    "prcomp": {
        "sdev": "plain", "rotation": "names names", "center": "names", "scale": "names",
        "x": "rows names",
    },
    "summary.prcomp": {"importance": "names names"},
    "preProcess": {"mean": "names", "std": "names", "rotation": "names names", "numComp": "count"},
    "roc": {
        "auc": "", "thresholds": "plain", "sensitivities": "plain", "specificities": "plain",
        "direction": "text",
    },
    "confusionMatrix": {
        "table": "table classes classes", "overall": "names", "byClass": "one or two",
        "positive": "text",
    },
    "cov.rob": {"center": "names", "cov": "names names", "cor": "names names", "n.obs": "count"},
    "mardia": dict.fromkeys(("skew", "kurtosis", "p.skew", "p.kurt", "b1p", "b2p"), ""),
    "discrim.dist": {"Dist": "plain plain"},
    "test": {"statistic": "", "p.value": ""},
}  # fmt: skip
_KINDS = {"count": COUNT, "table": COUNT, "text": TEXT, "logical": LOGICAL}
_PYTHON_FIELDS = {"byClass": "by_class"}


def _shaped(value: Value, result: Result, shape: str) -> Value:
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
    if shape == "frame":
        return Value(node, Frame((), Axis.named()))
    if shape == "fit":
        return Value(node, Result(result.name.partition(":")[2], classes=result.classes))
    if shape == "levels":
        return Value(py("as_text({})", node), vector(replace(TEXT, na=False), Axis.of(least=2)))
    if shape == "one or two":
        is_two_classes = call is None or call.scope.has_usual_shape(call.call)
        found = _shaped(Value(node, result), result, "names" if is_two_classes else "names names")
        return replace(found, node=py("one_column({})" if is_two_classes else "several({})", found))
    return _shaped(Value(node, result), result, shape)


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


def summary(x: Value, result: Result) -> Value:
    if f"summary.{result.name}" not in FIELDS:
        raise Untranslatable(f"summary() is not translated for the result of {result.name}")
    return Value(py("{}.summary()", x), Result(f"summary.{result.name}"))


def _result(call: Arguments, name: str, *kinds: str) -> Result:
    found = call[name].type
    if not isinstance(found, Result) or found.name.partition(":")[0] not in kinds:
        raise call[name].unsuited("one of its own results")
    return found


@rule("stats::coef coefficients", "object")
def coef(call: Arguments) -> Value:
    result = _result(call, "object", "lda", "glm", "summary.glm")
    return field(call["object"], result, "scaling" if result.name == "lda" else "coefficients")


@rule("stats::fitted fitted.values", "object")
def fitted(call: Arguments) -> Value:
    return field(call["object"], _result(call, "object", "glm"), "fitted.values")


def _new_rows(call: Arguments, result: Result) -> tuple[list[Value], Axis]:
    """The argument newdata, and the rows that the prediction has."""
    scope = call.scope
    if not call.get("newdata"):
        if result.name in ("lda", "qda") and result.data and not scope.still_has(result.data):
            raise Untranslatable("R would read the fit's data again, and they have changed since")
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


def _by_type(call: Arguments, result: Result, rows: Axis, classes: str, chances: str) -> Type:
    """Classes, or with the other `type` each class's probability."""
    if call.choice("type", classes, chances) == classes:
        return vector(result.classes, replace(rows, names="none"))
    if not result.classes.text_levels and result.name == "naiveBayes":
        raise Untranslatable("the probabilities are translated for classes that are text")
    return (
        Frame((), rows)
        if result.name.startswith("train")
        else matrix(DOUBLE, replace(rows, names="none"), Axis.named(least=2))
    )


@rule("stats::predict", "object, newdata, prior, dimen, method, ..., type")
@rule("stats::predict.glm", "object, newdata, type")
def predict(call: Arguments) -> Value:
    result = _result(
        call, "object", "lda", "qda", "rda", "glm", "naiveBayes", "train", "prcomp", "preProcess"
    )
    kind = result.name.partition(":")[0]
    if kind not in ("lda", "qda", "rda") and "prior" in call and "type" not in call:
        call.given["type"] = call.given.pop("prior")  # the third argument of these methods
    new, rows = _new_rows(call, result)
    rows = replace(rows, names="index")
    type_: Type
    if kind in ("lda", "qda", "rda"):
        options = {
            name: to.unlabelled(v) for name, v in call.options("prior", "dimen", "method").items()
        }
        call.ignore("type")
        type_ = Result(
            "lda prediction" if kind == "lda" else "prediction",
            rows,
            result.classes.picked(na=True),
        )
        return Value(tree.call("rd.predict", call["object"], *new, **options), type_, fresh=True)
    if kind == "glm":
        call.choice("type", "link", "response")
        type_ = vector(DOUBLE, rows)
    elif kind == "prcomp":
        type_ = matrix(DOUBLE, rows, Axis.named(least=1))
    elif kind == "preProcess":
        type_ = (
            Frame((), rows)
            if call["newdata"].is_frame
            else matrix(DOUBLE, rows, Axis.named(least=1))
        )
    elif kind == "naiveBayes":
        type_ = _by_type(call, result, rows, "class", "raw")
    else:
        return _predict_as_caret(call, result, new, rows)
    return Value(
        tree.call("rd.predict", call["object"], *new, **call.options("type")), type_, fresh=True
    )


def _predict_as_caret(call: Arguments, result: Result, new: list[Value], rows: Axis) -> Value:
    """caret leaves out each row that lacks a predictor."""
    if not new and result.data is None:
        raise Untranslatable("without newdata, caret also predicts the rows that were left out")
    node = tree.call("rd.predict", call["object"], *new, **call.options("type"))
    if new and (
        not new[0].is_frame or any(cells.na for _, cells in new[0].frame.columns or [("", ANY)])
    ):
        node, rows = tree.method(node, "dropna"), rows.picked()
    return Value(node, _by_type(call, result, rows, "raw", "prob"), fresh=True)


@rule("base|graphics::plot", "x, ..., dimen, type")
@rule("stats::biplot", "x")
def plot(call: Arguments) -> Value:
    """The picture of a result. Its colours, symbols and titles are matplotlib's own."""
    call.scope.needs_default("device")
    _result(call, "x", *(("lda", "roc") if call.name == "plot" else ("prcomp",)))
    return replace(NOTHING, node=tree.method(call["x"], call.name, **call.options("dimen", "type")))


def classes_of(labels: Cells) -> Cells:
    """The classes that a model gives for these labels."""
    return Cells("factor", text_levels=labels.is_label_text)
