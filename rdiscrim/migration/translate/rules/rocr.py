"""ROCR's curves and areas, and the slots that hold their numbers."""

from __future__ import annotations

from rdiscrim.base.rocr import MEASURES
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.types import DOUBLE, Array, Axis, Record, Result, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import model_results
from rdiscrim.migration.translate.rules.graphics_options import axes_in, curve_style_in, drawn
from rdiscrim.rlang.r_code import text_of
from rdiscrim.twins.registry import python_name

_COUNTS, CURVE, _AREA = "ROCR's counts", "ROCR's curve", "ROCR's area"
_SLOTS = {
    _COUNTS: ("cutoffs", "tp", "fp", "tn", "fn"),
    CURVE: ("x.values", "y.values", "alpha.values"),
    _AREA: ("y.values",),
}


@rule("ROCR::prediction", "predictions, labels, label.ordering")
def prediction(call: Arguments) -> Value:
    scores, labels = (to.table(call.scope, call[name]) for name in call.parameters[:2])
    node = tree.call("prediction", scores, labels, **call.options("label.ordering"))
    return Value(node, Result(_COUNTS), fresh=True)


@rule("ROCR::performance", "prediction.obj, measure, x.measure")
def performance(call: Arguments) -> Value:
    model_results.result_in(call, "prediction.obj", _COUNTS)
    measures = [call.choice("measure", *MEASURES, "auc")]
    measures += [call.choice("x.measure", *MEASURES)] if "x.measure" in call else []
    node = tree.call("performance", call["prediction.obj"], *measures)
    return Value(node, Result(_AREA if "auc" in measures else CURVE), fresh=True)


@rule("@ methods::slot", "object, name")
def slot(call: Arguments) -> Value:
    """R names each cutoff after a row that has its score."""
    result = model_results.result_in(call, "object", *_SLOTS)
    name = text_of(call.code("name")) if call.name == "@" else call.constant("name")
    if name not in _SLOTS[result.name]:
        raise Untranslatable(f"the slot {name} is not translated")
    item = Array(DOUBLE) if result.name == _AREA else vector(DOUBLE, Axis(names="lost"), "numpy")
    return Value(tree.attribute(call["object"], python_name(name)), Record((("", item),)))


def plot(call: Arguments) -> Value:
    place = {"add": True} if call.choice("add", False, True) else {}
    place |= {"colorize": True} if call.choice("colorize", False, True) else {}
    options = place | curve_style_in(call) | axes_in(call)
    return drawn("plot_performance", call["x"], **options)
