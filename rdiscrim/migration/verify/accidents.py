"""R's numerical accidents: repeating them on our results, or showing that their cause is there."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.core.blocks import Array, read
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS
from rdiscrim.inputs.weights import per_level
from rdiscrim.migration.verify.twin_calls import TwinCall
from rdiscrim.models.family import Family
from rdiscrim.models.fit import Fit, as_fit, model_of
from rdiscrim.models.lda.fisher_discriminants import between_df
from rdiscrim.models.leave_one_out import refit_without
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import CrossValidation, Prediction
from rdiscrim.stats.cov_rob import RobustCovariance

_EXPONENT_RANGE = 700  # exp() of more than about this, in either direction, is no ordinary double
_LARGEST_SQUARE = 1e199  # our own distances are capped near this, where R's are about to overflow
_ROUNDING = 4 * EPS  # of a sum of a few probabilities


def _then(twin: TwinCall, result: Any) -> TwinCall:
    return replace(twin, after=lambda _: result)


def _with_estimates(twin: TwinCall, **estimates: Array) -> TwinCall:
    model = model_of(twin.result)
    return _then(twin, as_fit(replace(model, rule=replace(model.rule, **estimates))))  # type: ignore[arg-type]


def _unnormalised_fit(twin: TwinCall, total: float) -> TwinCall:
    """MASS's fit under a prior that sums to `total`, with which it centres the means unchanged."""
    rule = model_of(twin.result).rule
    prior = rule.prior * total
    if rule.discriminants is None:
        return _with_estimates(twin, prior=prior)
    whitener, df = rule.discriminants.whitener, between_df(len(prior), rule.options["method"])
    gaps = (rule.means - prior @ rule.means) @ whitener
    between = np.sqrt(rule.counts.sum() * prior / df)[:, None] * gaps
    _, svd, directions = np.linalg.svd(between, full_matrices=False)
    kept = svd > rule.options["tol"] * svd[0]
    return _with_estimates(twin, prior=prior, svd=svd[kept], scaling=whitener @ directions[kept].T)


def _unnormalised_scores(twin: TwinCall, model: Model, scaling: Array, total: float) -> TwinCall:
    """MASS's prediction, whose scores are centred on `total` times the weighted mean."""
    prior = twin.arguments.get("prior", model.rule.prior / total)
    twin = twin.changed(prior=prior)
    weights = per_level(prior, model.classes.groups, "prior")
    found = twin.result._found
    shift = (1 - total) * (weights / weights.sum()) @ model.rule.means @ scaling
    scores = found.scores + shift[: found.scores.shape[1]]
    return _then(twin, replace(twin.result, _found=found._replace(scores=scores)))


def with_unnormalised_prior(twin: TwinCall) -> TwinCall | None:
    """The call as R makes it under a prior that does not sum to 1, if it has such a prior."""
    prior = twin.arguments.get("prior")
    if twin.fit:
        model = model_of(twin.fit.result)
        total = float(np.sum(model.rule.prior if prior is None else prior))
        if model.rule.discriminants is None or abs(total - 1) <= _ROUNDING:
            return None
        return _unnormalised_scores(twin, model, model.rule.discriminants.scaling, total)
    if prior is None or not isinstance(twin.result, Fit):
        return None
    classes = model_of(twin.result).classes
    total = float(per_level(prior, classes.levels, "prior")[classes.present].sum())
    return _unnormalised_fit(twin, total) if abs(total - 1) > _ROUNDING else None


def with_signs(twin: TwinCall, theirs: Any) -> TwinCall | None:
    """The fit with R's signs, if some are opposite and rounding can decide them.

    With two groups it cannot, unless several columns span only one direction.
    """
    rule = model_of(twin.result).rule
    found = rule.discriminants
    if found is None or np.shape(theirs["scaling"]) != found.scaling.shape:
        return None
    p, rank = found.whitener.shape
    if p == 1 or (len(rule.prior) == 2 and rank > 1):
        return None
    opposite = found.spread**2 @ (found.scaling * np.asarray(theirs["scaling"])) < 0
    if not opposite.any():
        return None
    return _with_estimates(twin, scaling=np.where(opposite, -found.scaling, found.scaling))


def _least_exponent(rule: Family, row: Array, method: str) -> float:
    """About the smallest size of the exponents that R adds up for a row's posteriors."""
    if rule.discriminants is None:  # then the scores are the log densities themselves
        return float(np.abs(rule.scorer(rule.prior, method, 0)(row)[0].max()))
    squares = (((row - rule.means) @ rule.discriminants.whitener) ** 2).sum(axis=1).min()
    n = rule.counts.sum()
    return float(n * np.log1p(squares / n) if method == "predictive" else squares) / 2


def underflowed_rows(twin: TwinCall, theirs: Any) -> Array:
    """A mask of the rows that are so remote that R's posteriors are NaN, or have lost digits."""
    ours: Prediction = twin.result
    lost = np.zeros(len(ours.posterior), dtype=bool)
    if np.shape(theirs["posterior"]) != ours.posterior.shape:
        return lost
    gaps = np.abs(np.asarray(theirs["posterior"], dtype=float) - ours.posterior.to_numpy())
    suspects = ~(gaps <= TOLERANCE).all(axis=1) & ours.class_.notna().to_numpy()
    if not suspects.any():
        return lost
    model = model_of(twin.fit.result if twin.fit else twin.result)
    x, groups = model.matrix(twin.arguments.get("newdata")), model.classes.groups
    predictive = twin.fit and str(twin.arguments.get("method", "")).startswith("pr")
    for row in np.flatnonzero(suspects).tolist():
        rule = model.rule
        if isinstance(ours, CrossValidation):
            codes = model.remembered().labels.recode(groups).codes
            rule = refit_without(rule, x, codes, rule.prior, Names(x.names, groups), row)
        with np.errstate(all="ignore"):
            values = read(x.rows, slice(row, row + 1))
            exponent = _least_exponent(rule, values, "predictive" if predictive else "plug-in")
        # R's plug-in prediction shifts each row by itself, so only a distance can overflow there.
        shifted = twin.fit and not predictive
        lost[row] = exponent > (_LARGEST_SQUARE if shifted else _EXPONENT_RANGE)
        if not lost[row]:  # then the call is a mismatch, whatever the other rows are
            break
    return lost


def met_a_tie(result: Any) -> bool:
    """Whether ellipsoids, or rows at their edge, tie in method mve, where rounding decides R's."""
    if isinstance(result, RobustCovariance):
        return result._tied
    return isinstance(result, Fit) and model_of(result).rule.tied
