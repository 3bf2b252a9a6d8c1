"""Our model as the list that MASS's `print` and `predict` take. It holds no training rows."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.language import language
from rdiscrim.files.rdata.objects import (
    NULL,
    RObject,
    Type,
    call,
    named_list,
    numbers,
    symbol,
    texts,
)
from rdiscrim.formula.design import Design, predictors
from rdiscrim.formula.functions import bind
from rdiscrim.formula.syntax import Node, parse
from rdiscrim.formula.terms import members
from rdiscrim.models.model import Model
from rdiscrim.rformat import label

_BY_CONTRASTS, _BY_INDICATORS = 1, 2  # the codes in the `factors` of R's terms


def _labels(values: Any) -> RObject:
    return texts(map(label, values))


def _frozen(node: Node, learnt: dict[str, Any]) -> RObject:
    """The variable with what fitting learnt written into its calls, as in R's `predvars`."""
    parts = [_frozen(part, learnt) for part in node.parts]
    state = learnt.get(node.text)
    if not state:
        return language(node, parts)
    if node.value in ("as.numeric", "interaction"):
        for key, levels in state.items():
            position = int(key) if key.isdecimal() else 0
            if levels:
                parts[position] = call("factor", parts[position], levels=_labels(levels))
        return language(node, parts)
    arguments = dict(zip(bind(node), parts, strict=True))
    if node.value == "poly":
        if any(part.kind == "call" and part.value == "scale" for part in node.walk()):
            arguments["x"] = call("as.vector", arguments["x"])  # R's poly would see a matrix
        alpha = np.add(state["center"], state["shifts"])
        norm2 = np.cumprod(np.square([1.0, *state["norms"]]))
        arguments["coefs"] = named_list({"alpha": numbers(alpha), "norm2": numbers(norm2)})
    elif "levels" in state:
        arguments["levels"] = _labels(state["levels"])
    else:
        arguments |= {name: numbers(value) for name, value in state.items() if name != "names"}
    return call(node.value, **arguments)


def _factors(design: Design, variables: list[Node]) -> RObject:
    terms = design.terms
    table = np.zeros((len(variables), len(terms.terms)), dtype=np.int32)
    rows = {node.text: row for row, node in enumerate(variables)}
    for j, term in enumerate(terms.terms):
        for node in (terms.variables[i] for i in members(term)):
            plain = design.codings[node.text].kind == "numeric" or design.has_contrasts(j, node)
            table[rows[node.text], j] = _BY_CONTRASTS if plain else _BY_INDICATORS
    return _array(table, [texts(rows), texts(terms.labels())])


def _formula_fields(design: Design) -> dict[str, RObject]:
    terms = design.terms
    variables = [terms.variables[i] for i in (0, *predictors(terms))]
    classes, xlevels, contrasts = {}, {}, {}
    for node in variables[1:]:
        name = node.value if node.kind == "name" else node.text
        coding = design.codings[node.text]
        if any(part.kind == "name" and part.tags for part in node.walk()):
            raise RDiscrimError(
                f"R's predict would not look for {node.text:.80} in newdata. Fit again with plain "
                "column names in the formula."
            )
        if coding.kind == "numeric":
            if node.kind == "name" and coding.levels == ("",):
                classes[name] = "numeric"
            continue
        contrasts[name] = texts(["contr.poly" if coding.kind == "ordered" else "contr.treatment"])
        is_logical = all(isinstance(level, bool) for level in coding.levels)
        if is_logical and node.value not in ("factor", "as.factor", "ordered"):
            classes[name] = "logical"
        else:
            classes[name], xlevels[name] = coding.kind, _labels(coding.levels)
    right = parse(terms.right_side()) if "." in design.formula else parse(design.formula).parts[1]
    formula = call("~", language(variables[0]), language(right))
    predvars = [language(variables[0]), *(_frozen(node, design.learnt) for node in variables[1:])]
    formula.attributes = {
        "variables": call("list", *map(language, variables)),
        "factors": _factors(design, variables),
        "term.labels": texts(terms.labels()),
        "order": numbers([term.bit_count() for term in terms.terms], Type.INTEGER),
        "intercept": numbers(int(terms.intercept), Type.INTEGER),
        "response": numbers(1, Type.INTEGER),
        "class": texts(["terms", "formula"]),
        ".Environment": RObject(Type.GLOBAL_ENVIRONMENT),  # from which R finds poly
        "predvars": call("list", *predvars),
        "dataClasses": RObject(Type.CHARACTER, list(classes.values()), {"names": texts(classes)}),
    }
    fields = {"terms": formula, "xlevels": named_list(xlevels)}
    return {**fields, "contrasts": named_list(contrasts)} if contrasts else fields


def _array(values: Any, axes: list[RObject]) -> RObject:
    values = np.asarray(values)
    array = numbers(values, Type.INTEGER if values.dtype.kind == "i" else Type.DOUBLE)
    if values.ndim > 1:
        array.attributes["dim"] = numbers(values.shape, Type.INTEGER)
    if axes and values.ndim > 1:
        array.attributes["dimnames"] = RObject(Type.LIST, axes)
    elif axes:
        array.attributes["names"] = axes[0]
    return array


def _field(value: Any) -> RObject:
    if isinstance(value, list):
        return _labels(value)
    axes = value.axes if isinstance(value, pd.Series | pd.DataFrame) else []
    return _array(value, [NULL if isinstance(a, pd.RangeIndex) else _labels(a) for a in axes])


def _call(model: Model) -> RObject:
    """The call, to be printed. Our grammar has no `~` in an argument, so its sides go in as two."""
    try:
        made = language(parse(model.call.replace(" ~ ", ", ", 1)))
    except RDiscrimError:  # R's own call may index its data
        return call(model.rule.name, symbol("x"))
    if " ~ " in model.call:
        made.values[1:3], made.tags = [call("~", *made.values[1:3])], ["", "", *made.tags[3:]]
    if len(made.tags) > 1:
        made.tags = ["", "formula" if model.design else "x", *made.tags[2:]]
    return made


def r_model(model: Model) -> RObject:
    if model.rule.r_package is None:
        raise RDiscrimError(f"R has no class for a {model.rule.name} model. Save it as JSON.")
    if model.projection:
        raise RDiscrimError("MASS's fit has no place for this preprocessing. Save it as JSON.")
    fields = {name: _field(value) for name, value in model.fields().items()}
    fields["call"] = _call(model)
    fit = named_list(fields | (_formula_fields(model.design) if model.design else {}))
    fit.attributes["class"] = texts([model.rule.name])
    return fit
