"""A response and a predictor, split into the controls and the cases of a ROC curve."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.formula.design import predictors
from rdiscrim.formula.model_frame import ModelFrame, scope_of
from rdiscrim.formula.values import Numbers
from rdiscrim.inputs.cells import as_numbers, refuse_bad_cells, row_name
from rdiscrim.inputs.frames import as_array, as_vector, native
from rdiscrim.inputs.labels import Factor, as_factor, find_level, level_positions
from rdiscrim.inputs.level_order import refuse_open_order
from rdiscrim.inputs.pairing import index_of, refuse_reordered_rows
from rdiscrim.models.predictions import Prediction
from rdiscrim.rformat import label


@dataclass(frozen=True, eq=False)
class Scored:
    """A label and a score for each row, and what the two are called. A missing score is NaN."""

    labels: Factor
    scores: Array
    index: pd.Index[Any] | None
    response_name: str
    predictor_name: str


def _ordered_scores(factor: Factor) -> Array:
    """As in pROC: the levels' values if those in use are numbers, and else their ranks from 1."""
    if not factor.ordered:
        raise RDiscrimError(
            f"predictor must be numeric or ordered, and holds the labels {listing(factor.used())}. "
            "Pass a score, such as one column of the posterior."
        )
    texts = pd.Series([label(level) for level in factor.levels], dtype=object)
    values = pd.to_numeric(texts, errors="coerce").to_numpy(dtype=float)
    if np.isnan(values[factor.counts() > 0]).any():
        values = np.arange(1.0, len(values) + 1)
    return np.append(values, np.nan)[factor.codes]


def _refuse_columns(shape: tuple[int, ...]) -> None:
    if len(shape) == 2 and min(shape) > 1:
        raise RDiscrimError(
            f"'predictor' has {shape[1]} columns, and a ROC curve takes one. Of a posterior, pass "
            "the column of the cases' class."
        )


def _name(vector: Any, otherwise: str) -> str:
    name = getattr(vector, "name", None)
    return name if isinstance(name, str) and name else otherwise


def from_vectors(response: Any, predictor: Any) -> Scored:
    for value, what in ((response, "response"), (predictor, "predictor")):
        if value is None:
            raise RDiscrimError(
                f"argument '{what}' is missing: give the true labels and then a score for each row."
            )
    if isinstance(predictor, Prediction):
        raise RDiscrimError("'predictor' must hold scores. Pass one column of its .posterior.")
    predictor = native(predictor)
    if not hasattr(predictor, "shape"):
        predictor = as_array(predictor, "predictor")
    _refuse_columns(predictor.shape)
    truth, column = as_vector(response, "response"), as_vector(predictor, "predictor")
    if len(truth) != len(column):
        raise RDiscrimError(
            f"response and predictor must be vectors of the same length, not {len(truth)} and "
            f"{len(column)}."
        )
    refuse_reordered_rows({"response": index_of(truth), "predictor": index_of(column)})
    if isinstance(column.dtype, pd.CategoricalDtype):
        scores = _ordered_scores(as_factor(column, "predictor"))
    else:
        scores = as_numbers(column, "predictor").astype(float)
    names = _name(truth, "response"), _name(column, "predictor")
    return Scored(as_factor(truth, "response"), scores, index_of(column), *names)


def from_formula(formula: str, data: Any) -> Scored:
    scope = scope_of(data)
    model = ModelFrame(formula, tuple(scope.frame.names), None, True)
    used = [model.terms.variables[i] for i in predictors(model.terms)]
    if len(used) != 1:
        raise RDiscrimError(
            "a ROC curve takes one predictor, and the formula has "
            f"{listing(node.text for node in used)}. Call roc once for each."
        )
    model.learn_calls(scope.whole, scope.learnt)
    value = scope.per_row(used[0])
    if isinstance(value, Numbers):
        _refuse_columns(value.data.shape)
        scores = value.data.ravel().astype(float)
    else:
        scores = _ordered_scores(value)
    names = model.terms.variables[0].text, used[0].text
    return Scored(model.response(scope), scores, scope.frame.index, *names)


def _two_levels(labels: Factor, levels: list[Any] | None) -> list[int]:
    """The codes of the controls and of the cases."""
    used = labels.used()
    refuse_bad_cells(used)
    if levels is None:
        if len(used) > 2:
            raise RDiscrimError(
                f"'response' has more than two levels: {listing(used)}. Choose two with "
                "levels=[control, case]. The true labels come first, and the scores second."
            )
        if len(used) < 2:
            raise RDiscrimError(
                f"'response' must have two levels, and has only {listing(used) or 'NA'}."
            )
        if labels.sorted_by_default:
            refuse_open_order(used, "which class is the controls", "give levels=[control, case]")
        levels = used
    positions = level_positions(labels.levels)
    codes = [find_level(positions, level) for level in levels]
    if len(codes) != 2 or codes[0] == codes[1] or min(codes) < 0:
        raise RDiscrimError(
            f"'levels' must be two of {listing(used)}, the controls' and then the cases', not "
            f"{listing(levels) or 'none'}."
        )
    return codes


def controls_and_cases(
    scored: Scored, levels: list[Any] | None, na_rm: bool
) -> tuple[list[Any], Array, Array]:
    """The two levels, and each one's scores. Rows of other levels are left out."""
    labels, scores = scored.labels, scored.scores
    missing = np.isnan(scores) | (labels.codes < 0)
    if not na_rm and missing.any():
        row = row_name(scored.index, int(missing.argmax()))
        raise RDiscrimError(
            f"the response or the predictor is NA in {row}. Pass na_rm=True to drop such rows."
        )
    codes = _two_levels(labels, levels)
    samples = []
    for code, role in zip(codes, ("control", "case"), strict=True):
        rows = np.flatnonzero((labels.codes == code) & ~missing)
        if not len(rows):
            raise RDiscrimError(
                f"no {role} observation: no row of level '{labels.levels[code]}' has a score."
            )
        if len(infinite := rows[np.isinf(scores[rows])]):
            raise RDiscrimError(
                f"the predictor is infinite in {row_name(scored.index, infinite[0])}. Drop that "
                "row, or pass the scores' ranks."
            )
        samples.append(scores[rows])
    return [labels.levels[code] for code in codes], samples[0], samples[1]
