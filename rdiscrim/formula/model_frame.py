"""R's model frame: the rows that a formula is fitted to, and the design learnt from them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing, warn
from rdiscrim.formula.case_weights import all_weights, fitted_weights
from rdiscrim.formula.design import Coding, Design, predictors
from rdiscrim.formula.factors import MOST_LEVELS
from rdiscrim.formula.learning import learn, merge_levels
from rdiscrim.formula.scope import Parts, Scope
from rdiscrim.formula.syntax import Node, parse, parse_formula
from rdiscrim.formula.terms import Terms, terms_of
from rdiscrim.formula.values import Numbers, Value, missing, refuse_dates, to_factor, vector
from rdiscrim.inputs.cells import refuse_bad_cells, refuse_numbers_as_text, row_name
from rdiscrim.inputs.frames import Frame, as_table
from rdiscrim.inputs.labels import Factor, as_factor
from rdiscrim.inputs.pairing import refuse_reordered_rows
from rdiscrim.inputs.selection import omits_missing, subset_rows, without
from rdiscrim.inputs.training import Training, matrix_training


class Reading(NamedTuple):
    """How a model reads its variables, where that differs from lda.

    `by_level` gives each level of a factor an indicator. `keeps_missing` keeps a row that lacks
    only predictors, unless `na_action` says otherwise. `drops_unused_levels` forgets the levels
    that no training row has. `takes_intercept_alone` allows `y ~ 1`.
    """

    by_level: bool = False
    keeps_missing: bool = False
    drops_unused_levels: bool = False
    takes_weights: bool = False
    takes_intercept_alone: bool = False

    def under(self, na_action: Any) -> Reading:
        passes = na_action in (None, "pass", "na.pass", "na_pass")
        return self._replace(keeps_missing=self.keeps_missing and passes)


AS_LDA = Reading()


class Selection(NamedTuple):
    """The `rows` to fit, of those `in_subset`; None stands for all. `incomplete` names the
    variables for whose NA the others were `dropped`."""

    rows: Array | None
    dropped: int
    incomplete: list[str]
    in_subset: Array | None


class _Survey(NamedTuple):
    """One part's selected rows: how many, which variables had NA, and each variable's coding."""

    used: int
    dropped: int
    incomplete: list[str]
    codings: list[tuple[Coding, list[Any]]]


def _has_missing(value: Value) -> bool:
    if isinstance(value, Factor):
        return bool(value.codes.min(initial=0) < 0)
    return value.data.dtype.kind == "f" and bool(np.isnan(value.data.min(initial=0)))


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """A formula with its `subset` and `weights`, on data that have the given `columns`.

    The response holds classes or, if `measured`, numbers.
    """

    formula: str
    columns: tuple[str, ...]
    subset: Any
    omit: bool
    measured: bool = False
    reading: Reading = AS_LDA
    weights: Any = None

    @property
    def terms(self) -> Terms:
        terms = terms_of(self.formula, self.columns)
        if not terms.terms and not (terms.intercept and self.reading.takes_intercept_alone):
            right = parse_formula(self.formula)[1].text
            raise RDiscrimError(f"the formula has no predictors: '{right:.80}' leaves no term.")
        return terms

    @property
    def nodes(self) -> list[Node]:
        """All that is evaluated: the variables, and a subset or weights given as text."""
        texts = [each for each in (self.subset, self.weights) if isinstance(each, str)]
        return [*self.terms.variables, *map(parse, texts)]

    def response(self, scope: Scope) -> Factor:
        node = self.terms.variables[0]
        value = scope.per_row(node)
        if isinstance(value, Numbers) and node.kind == "name" and node.value in scope.frame:
            return as_factor(scope.frame[node.value])  # keeps the labels' own type
        return to_factor(value, node.text)

    def _in_subset(self, scope: Scope) -> Array | None:
        """The rows that `subset` selects; None for all."""
        if not isinstance(self.subset, str):
            return subset_rows(self.subset, scope.frame.n, scope.frame.index)
        node = parse(self.subset)
        value = scope.value(node)
        if not isinstance(value, Numbers) or value.kind != "logical":
            raise RDiscrimError(
                f"subset {self.subset!r:.80} is not a condition such as 'Year < 2005'. To choose "
                "rows by number, pass their positions, counting from 0."
            )
        return np.flatnonzero(vector(scope.per_row(node), node.text) == 1)

    def select(self, scope: Scope) -> Selection:
        """The rows to fit. A scope remembers them, since learning and building both ask."""
        if self not in scope.selections:
            scope.selections[self] = self._select(scope)
        return scope.selections[self]

    def _select(self, scope: Scope) -> Selection:
        rows, complete, incomplete = self._in_subset(scope), None, []
        needed = self.terms.variables[: 1 if self.reading.keeps_missing else None]
        values = [(node.text, scope.per_row(node)) for node in needed]
        if self.weights is not None:
            values.append(("weights", all_weights(self.weights, scope)))
        for text, value in values:
            if not _has_missing(value):
                continue
            gaps = missing(value)
            found = np.flatnonzero(gaps) if rows is None else rows[gaps[rows]]
            if len(found) and not self.omit:
                raise RDiscrimError(
                    f"missing values in object: {text} is NA in "
                    f"{row_name(scope.frame.index, int(found[0]))}. Pass na_action='omit' to drop "
                    "such rows."
                )
            if len(found):
                complete = ~gaps if complete is None else complete & ~gaps
                incomplete.append(text)
        return Selection(*without(rows, complete), incomplete, rows)

    def _survey(self, scope: Scope) -> _Survey:
        rows, dropped, incomplete, _ = self.select(scope)
        variables = self.terms.variables
        if self.measured:
            codings = [_coding(scope, variables[0], rows)]
        else:
            codings = [_factor_coding(self.response(scope), rows)]
        for i in predictors(self.terms):
            coding, kept = _coding(scope, variables[i], rows)
            if self.reading.drops_unused_levels and isinstance(
                value := scope.value(variables[i]), Factor
            ):
                kept = value.take(rows).used()
            codings.append((coding, kept))
        return _Survey(scope.frame.n if rows is None else len(rows), dropped, incomplete, codings)

    def learn_calls(self, parts: Parts, learnt: dict[str, Any]) -> None:
        """Learn what `poly`, `scale` and their like need, so that the rows can be selected."""
        learn(parts, self.nodes, learnt)

    def learn(self, parts: Parts, learnt: dict[str, Any]) -> tuple[Design, Coding]:
        """The design, and the response's coding."""
        terms = self.terms
        if terms.repeats_response:
            warn("the response appeared on the right-hand side and was dropped.")
        self.learn_calls(parts, learnt)
        surveys = parts(self._survey)
        n, dropped = sum(s.used for s in surveys), sum(s.dropped for s in surveys)
        if n == 0:
            incomplete = dict.fromkeys(text for survey in surveys for text in survey.incomplete)
            cause = (
                f"all {dropped} have NA in {listing(incomplete)}"
                if dropped
                else "check the data and subset"
            )
            raise RDiscrimError(f"no rows to fit: {cause}.")
        # A part with no rows to fit may not know a column's type, but it can still hold levels.
        kinds = next([c.kind for c, _ in survey.codings] for survey in surveys if survey.used)
        by_variable = (
            [s.codings[i] for s in surveys if s.used or s.codings[i][0].kind == kind != "numeric"]
            for i, kind in enumerate(kinds)
        )
        nodes = [terms.variables[i] for i in (0, *predictors(terms))]
        response, *codings = (
            _merged(node, found) for node, found in zip(nodes, by_variable, strict=True)
        )
        named = {
            node.text: _checked(node, c, n, self.reading.by_level)
            for node, c in zip(nodes[1:], codings, strict=True)
        }
        design = Design(self.formula, self.columns, named, learnt, self.reading.by_level)
        _refuse_wide_interactions(design)
        return design, response

    def designed_rows(self, scope: Scope, design: Design, response: Coding) -> Training:
        """One frame's training rows, of which there may be none, under a design already learnt."""
        rows, dropped, _, _ = self.select(scope)
        y = self.response(scope).take(rows).recode(response.levels)
        weights = fitted_weights(self.weights, scope, rows)
        return Training(design.matrix(scope, rows), y, rows, dropped, design, weights)

    def training(self, scope: Scope) -> Training:
        """The training rows of data that are all in one frame."""
        return self.designed_rows(scope, *self.learn(scope.whole, scope.learnt))


def scope_of(data: Any) -> Scope:
    if data is None:
        raise RDiscrimError(
            "a formula needs data=, the frame that holds its columns; df$col means column col."
        )
    return Scope(Frame(data), {})


def formula_training(
    formula: str,
    data: Any,
    subset: Any,
    na_action: Any,
    reading: Reading = AS_LDA,
    weights: Any = None,
) -> Training:
    scope, omit, reading = scope_of(data), omits_missing(na_action, True), reading.under(na_action)
    columns = tuple(scope.frame.names)
    model = ModelFrame(
        formula, columns, subset, omit or reading.keeps_missing, reading=reading, weights=weights
    )
    return model.training(scope)


def frame_training(
    x: Any, grouping: Any, subset: Any, na_action: Any, reading: Reading
) -> Training:
    """`x` and `grouping` read as a formula would read them, so that `x` may hold factors."""
    frame, labels = Frame(x, "x"), as_factor(grouping)
    if frame.n != len(labels):
        raise RDiscrimError(f"x has {frame.n} rows, and there are {len(labels)} labels.")
    refuse_reordered_rows({"x": frame.index, "the labels": labels.index})
    response = "Y"
    while response in frame:
        response += "_"
    classes = pd.Categorical.from_codes(labels.codes, pd.Index(labels.levels), labels.ordered)
    data = as_table(x, "x").assign(**{response: classes})
    return formula_training(f"{response} ~ .", data, subset, na_action, reading)


def either_training(x: Any, grouping: Any, data: Any = None) -> Training:
    """For functions that take `(x, grouping)`, `(formula, data)` or `(formula, data=data)`.

    Either way, rows with NA are dropped.
    """
    if data is not None and (grouping is not None or not isinstance(x, str)):
        raise RDiscrimError("give either a formula with data, or x with grouping, not both.")
    if isinstance(x, str):
        return formula_training(x, grouping if data is None else data, None, None)
    return matrix_training(x, grouping, None, "omit")


def _refuse_wide_interactions(design: Design) -> None:
    for term, width in zip(design.terms.terms, design.widths, strict=True):
        if width > MOST_LEVELS and term.bit_count() > 1:
            raise RDiscrimError(
                f"{design.terms.labels()[design.terms.terms.index(term)]} expands to {width} "
                f"columns, and the limit for one term is {MOST_LEVELS}. Use fewer levels."
            )


def _factor_coding(factor: Factor, rows: Array | None) -> tuple[Coding, list[Any]]:
    kept = factor.selected(rows).levels
    refuse_bad_cells(kept)
    return Coding("ordered" if factor.ordered else "factor", tuple(factor.levels)), kept


def _coding(scope: Scope, node: Node, rows: Array | None) -> tuple[Coding, list[Any]]:
    """A predictor's coding with all the levels in this part, and the levels that R would keep."""
    value = scope.value(node)
    if isinstance(value, Factor):
        refuse_dates(value, node.text)
        if value.keep == "selected" and node.kind == "name":
            refuse_numbers_as_text(scope.frame[node.value], node.text, value.levels, value.counts())
        return _factor_coding(value, rows)
    if value.kind == "logical":
        return Coding("factor", (False, True)), [False, True]
    width = value.data.shape[1] if value.data.ndim == 2 else 1
    suffixes = ("",) if width == 1 else value.names or tuple(str(j + 1) for j in range(width))
    return Coding("numeric", suffixes), []


def _merged(node: Node, found: list[tuple[Coding, list[Any]]]) -> Coding:
    first = found[0][0]
    if any(coding.kind != first.kind for coding, _ in found):
        raise RDiscrimError(
            f"{node.text} is numeric in some partitions and text in others. Give it one type."
        )
    if first.kind == "numeric":
        return first
    return Coding(first.kind, tuple(merge_levels([(list(c.levels), kept) for c, kept in found])))


def _checked(node: Node, coding: Coding, n: int, by_level: bool) -> Coding:
    if coding.kind != "numeric" and len(coding.levels) < 2 and not (by_level and coding.levels):
        raise RDiscrimError(
            f"contrasts can be applied only to factors with 2 or more levels, and {node.text} has "
            f"only {listing(coding.levels)}. Leave it out: add '- {node.text}' to the formula."
        )
    if coding.kind != "numeric" and len(coding.levels) >= n:
        raise RDiscrimError(
            f"{node.text} has as many levels as there are rows, like an identifier, so it cannot "
            f"predict. Leave it out: add '- {node.text}' to the formula."
        )
    if coding.kind != "numeric" and len(coding.levels) > MOST_LEVELS:
        raise RDiscrimError(
            f"{node.text} has {len(coding.levels)} levels, and the limit is {MOST_LEVELS}. Group "
            f"its rare levels, or leave it out: add '- {node.text}' to the formula."
        )
    return coding
