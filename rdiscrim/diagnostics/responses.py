"""Formulas in the form of R's linear models, with the measurements on the left: cbind(a, b) ~ g."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array, holds_any
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.case_weights import fitted_weights
from rdiscrim.formula.design import Design
from rdiscrim.formula.model_frame import AS_LDA, ModelFrame, Reading, either_training, scope_of
from rdiscrim.formula.syntax import parse_formula
from rdiscrim.formula.values import numeric
from rdiscrim.inputs.frames import Frame
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.selection import omits_missing
from rdiscrim.inputs.training import Training


def has_measured_response(formula: str, data: Any) -> bool:
    """Whether the left side is cbind(...) or a matrix. In lda's form it is the class."""
    left, _ = parse_formula(formula)
    if any(node.kind == "call" and node.value == "cbind" for node in left.walk()):
        return True
    if data is None:
        return False
    frame = Frame(data)
    names = (node.value for node in left.walk() if node.kind == "name")
    return any(name in frame and frame[name].ndim == 2 for name in names)


def with_class_on_the_left(formula: str, data: Any) -> str:
    """lda's form of a formula with one grouping, which may be given as cbind(a, b) ~ g or . ~ g."""
    left, right = parse_formula(formula)
    if left.text != "." and not has_measured_response(formula, data):
        return formula
    if right.kind not in ("name", "call") or right.text == ".":
        raise RDiscrimError(
            f"this needs one grouping, and '{right.text:.80}' is not one. Name its column, or for "
            "the combinations of several write interaction(a, b)."
        )
    return f"{right.text} ~ {left.text if left.kind in ('name', 'call') else f'I({left.text})'}"


@dataclass(frozen=True, eq=False)
class LinearModel:
    """The complete rows' responses `y` and model matrix `x`, which has no intercept column.

    `dropped` counts the rows that had NA.
    """

    y: Matrix
    x: Matrix
    design: Design
    weights: Array | None
    dropped: int


def linear_model(
    formula: str,
    data: Any,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    reading: Reading = AS_LDA,
) -> LinearModel:
    scope, omit = scope_of(data), omits_missing(na_action, True)
    columns = tuple(scope.frame.names)
    model = ModelFrame(formula, columns, subset, omit, True, reading, weights)
    design, response = model.learn(scope.whole, scope.learnt)
    (rows, dropped, _, _), left = model.select(scope), model.terms.variables[0]
    values: Array = numeric(scope.value(left), left.text).reshape(scope.frame.n, -1)
    names = tuple(name or f"Y{j + 1}" for j, name in enumerate(response.levels))
    y, x = Matrix(values, names, scope.frame.index).take(rows), design.matrix(scope, rows)
    for part, what in ((y, left.text), (x, "x")):
        if holds_any(lambda cells: ~np.isfinite(cells), part.rows):
            part.refuse_non_finite(what, "Correct or drop that row.")
    return LinearModel(y, x, design, fitted_weights(weights, scope, rows), dropped)


def grouped_rows(x: Any, grouping: Any, data: Any) -> Training:
    """Rows and their groups, from `(x, grouping)` or from a formula of either form and its data."""
    if isinstance(x, str):
        x = with_class_on_the_left(x, grouping if data is None else data)
    return either_training(x, grouping, data)
