"""R's `glm` for the binomial family: the function, its result, and its family."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, Rows, each_block, read
from rdiscrim.core.names import Names, column_titles
from rdiscrim.core.posterior import Posteriors, Scorer
from rdiscrim.errors import RDiscrimError, choose, listing
from rdiscrim.formula.model_frame import Reading
from rdiscrim.inputs.annotations import FrameLike, Subset, TableLike, VectorLike
from rdiscrim.inputs.frames import is_dask
from rdiscrim.inputs.weights import as_cost
from rdiscrim.models.calls import wrapped
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.glm.scoring import MOST_ITERATIONS, bounded, fisher_scoring
from rdiscrim.models.model import Model
from rdiscrim.models.pipeline import fit_arguments
from rdiscrim.models.predictions import PredictedValues, Prediction, decide
from rdiscrim.signatures import checked_arguments

if TYPE_CHECKING:
    from rdiscrim.diagnostics.glm_summary import GLMSummary

_BINOMIAL = re.compile(r"""binomial(\(\s*((link\s*=\s*)?["']?logit["']?)?\s*\))?""")
_FRACTIONAL = 1e-3  # how far from a whole number a success's weight may be before R warns


class GLMFit(Fit):
    """R's class "glm", for the probability of the second level.

    Attributes
    ----------
    coefficients : on the scale of log odds; NaN for a column that the earlier ones explain.
    deviance, null_deviance, aic, df_residual, df_null, rank, iter, converged : as in R.
    """

    coefficients: pd.Series[float]
    deviance: float
    null_deviance: float
    aic: float
    df_residual: int
    df_null: int
    rank: int
    iter: int
    converged: bool

    @property
    def fitted_values(self) -> pd.Series[float]:
        """The training rows' probabilities."""
        return pd.Series(self.predict(type="response"))

    @property
    def linear_predictors(self) -> pd.Series[float]:
        """The training rows' log odds."""
        return pd.Series(self.predict())

    @checked_arguments("predict.glm")
    def predict(  # type: ignore[override]
        self, newdata: TableLike | None = None, type: str = "link", *, cost: TableLike | None = None
    ) -> PredictedValues:
        """R's `predict.glm`.

        Parameters
        ----------
        newdata : the rows to predict; by default the training rows.
        type : "link" for the log odds of the second level, or "response" for its probability.
            As in R, that is 2.2e-16 from 0 or 1 once the log odds are beyond ±30.
        cost : as for `rdiscrim.predict`. It decides `class_`.

        Returns
        -------
        A Series, which also has `class_` and `posterior`. For Dask data, a lazy column.
        """
        scale = choose("type", type, ("link", "response"))
        model = self._model
        costs = None if cost is None else as_cost(cost, model.classes.groups)
        if is_dask(newdata):
            from rdiscrim.distributed.mapping import map_rows

            return map_rows(partial(_column, replace(model, origin=None), scale), newdata)
        x = model.matrix(newdata)
        values, found = _predicted(model, scale, x.rows)
        prediction = Prediction(decide(found, costs), model.classes, x.index)
        return PredictedValues.of(pd.Series(values, x.index), prediction)

    def summary(self) -> GLMSummary:
        """R's `summary.glm`. Its `coefficients` are R's table."""
        from rdiscrim.diagnostics.glm_summary import GLMSummary

        return GLMSummary(self._model)

    def __repr__(self) -> str:
        estimates = self.coefficients
        null, residual, aic = (
            rformat.number(float(f"{value:.4g}"))
            for value in (self.null_deviance, self.deviance, self.aic)
        )
        table = rformat.named_vector(list(estimates.index), estimates, digits=4, gap=2)
        return (
            f"Call:  {wrapped(self.call)}\n\nCoefficients:\n{table}\n\n"
            f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual\n"
            f"{deletion_line(self.dropped)}Null Deviance:\t    {null} \n"
            f"Residual Deviance: {residual} \tAIC: {aic}"
        )


def _predicted(model: Model, scale: str, x: Rows) -> tuple[Array, Posteriors]:
    log_odds = cast(Logistic, model.rule).log_odds(x)
    found = _bounded_posteriors(log_odds)
    return log_odds if scale == "link" else found.posterior[:, 1], found


def _column(model: Model, scale: str, partition: Any) -> Any:
    values, _ = _predicted(model, scale, model.matrix(partition).rows)
    return pd.Series(values, partition.index) if isinstance(partition, pd.DataFrame) else values


def _bounded_posteriors(log_odds: Array) -> Posteriors:
    posterior, best = np.empty((2, len(log_odds))), np.empty(len(log_odds), dtype=np.int8)

    def work(span: slice) -> None:
        posterior[0, span] = 1
        odds = np.exp(bounded(log_odds[span]), out=posterior[1, span])
        posterior[:, span] /= 1 + odds
        best[span] = log_odds[span] > 0
        best[span][np.isnan(odds)] = -1

    each_block(work, log_odds[:, None], 2)
    return Posteriors(posterior.T, np.empty((len(best), 0)), best)


def deletion_line(dropped: int) -> str:
    rows = f"{dropped} observation{'' if dropped == 1 else 's'}"
    return f"  ({rows} deleted due to missingness)\n" if dropped else ""


def _refuse_other_responses(names: Names) -> None:
    groups = names.groups
    if any(isinstance(group, Real) and 0 < float(group) < 1 for group in groups):
        raise RDiscrimError(
            "glm models two classes, not proportions. Give a row for the successes and one for "
            "the failures, with their counts as weights."
        )
    if len(groups) != 2:
        hint = f" To set one against the rest, write I(y == {groups[0]!r}) on the formula's left."
        raise RDiscrimError(
            f"glm models two classes, and the response has {len(groups)}: {listing(groups)}."
            + (hint if len(groups) > 2 else "")
        )


def _tally(x: Rows, codes: Array, weights: Array | None) -> Array | None:
    if weights is None:
        return None
    fractional = np.abs(weights - np.round(weights))[codes == 1] > _FRACTIONAL
    return np.array([*np.bincount(codes, weights, 2), np.count_nonzero(weights), fractional.sum()])


def _trials(sample: Sample) -> Array | None:
    """With weights: each class's total weight, and the number of rows that have any."""
    assert sample.passes is not None
    tallies = sample.passes(_tally)
    if tallies[0] is None:
        return None
    failures, successes, rows, fractional = np.array(tallies).sum(axis=0).tolist()
    if not rows:
        raise RDiscrimError("no rows to fit: every weight is 0.")
    if fractional:
        sample.warn(
            "non-integer #successes in a binomial glm. A weight counts as that many trials, in "
            "the standard errors too, and the AIC rounds it."
        )
    return np.array([failures, successes, rows])


@dataclass(frozen=True, eq=False)
class Logistic(Family):
    """The log odds of the second group are linear. The estimates are those of `Scored`.

    Only a fit with weights has `rounded_deviance` and `trials`, as `_trials` gives them.
    """

    name = "glm"
    title = "Logistic regression"
    defaults: ClassVar[Options] = {"family": None}
    models_second_level = True
    takes_prior = False
    fits_in_passes = True
    reading = Reading(drops_unused_levels=True, takes_weights=True, takes_intercept_alone=True)
    r_fields = ("coefficients", "deviance", "null_deviance", "aic", "df_residual", "df_null")
    fit_class = GLMFit

    intercept: bool
    coefficients: Array
    covariance: Array
    deviance: float
    iterations: int
    converged: bool
    saturated: bool
    rounded_deviance: float | None = None
    trials: Array | None = None

    @classmethod
    def checked(cls, options: Options) -> Options:
        family = options["family"]
        if not isinstance(family, str | None):
            raise RDiscrimError(
                f"glm's second argument is the family, not {type(family).__name__}. Write "
                'glm(formula, family="binomial", data=...).'
            )
        if family is not None and not _BINOMIAL.fullmatch(family.strip()):
            raise RDiscrimError(
                f"the family {family!r:.60} is not supported; only 'binomial' with the logit link "
                "is. statsmodels has the others."
            )
        return {"family": "binomial"}

    @classmethod
    def needs_rows(cls, options: Options) -> bool:
        return True

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        _refuse_other_responses(sample.names)
        assert sample.passes is not None
        trials = _trials(sample)
        intercept = sample.design is None or sample.design.terms.intercept
        found = fisher_scoring(sample.passes, sample.moments, intercept, trials is not None)
        if len(aliased := np.flatnonzero(np.isnan(found.coefficients[int(intercept) :]))):
            sample.warn(
                f"variables are collinear: the columns before them explain "
                f"{sample.names.of_columns(aliased)}, which get no coefficient."
            )
        if found.saturated or not found.converged:
            fault = "fitted probabilities numerically 0 or 1 occurred"
            if not found.converged:
                fault = f"algorithm did not converge in {MOST_ITERATIONS} iterations"
            sample.warn(
                f"{fault}. If the predictors separate the classes, the coefficients and their "
                "tests mean little; lda has no such trouble."
            )
        shared = sample.prior, sample.moments.counts, sample.moments.means
        rule = cls(options, *shared, intercept, **found._asdict(), trials=trials)
        return replace(rule, rounded_deviance=None) if trials is None else rule

    def estimates(self) -> dict[str, Any]:
        return {name: value for name, value in super().estimates().items() if value is not None}

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> None:
        if self.trials is not None:
            raise RDiscrimError(
                "leave-one-out with weights could leave out a row, or one of its trials. Repeat "
                "the rows in place of the weights, or hold rows out."
            )

    def _linear(self) -> Callable[[Array], Array]:
        slopes = np.nan_to_num(self.coefficients[int(self.intercept) :])
        constant = self.coefficients[0] if self.intercept else 0.0
        return lambda block: block @ slopes + constant

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        linear = self._linear()
        return lambda block: (np.stack([np.zeros(len(block)), linear(block)]), None)

    def log_odds(self, x: Rows) -> Array:
        values, linear = np.empty(x.shape[0]), self._linear()
        each_block(lambda span: np.copyto(values[span], linear(read(x, span))), x)
        return values

    def classify(
        self, x: Rows, prior: Array, method: str, dimen: int, log: bool = False
    ) -> Posteriors:
        """Probabilities are bounded as R's are. Their logarithms, which R has not, are exact."""
        if log:
            return super().classify(x, prior, method, dimen, log)
        return _bounded_posteriors(self.log_odds(x))

    def fields(self, axes: Axes) -> dict[str, Any]:
        columns = column_titles(axes.columns, self.means.shape[1])
        names = ["(Intercept)", *columns] if self.intercept else columns
        *totals, n = (*self.counts, self.counts.sum()) if self.trials is None else self.trials
        null_deviance = sum(
            2 * total * math.log(sum(totals) / total if self.intercept else 2)
            for total in totals
            if total
        )
        n, rank = int(n), int(np.isfinite(self.coefficients).sum())
        misfit = self.deviance if self.rounded_deviance is None else self.rounded_deviance
        return {
            **super().fields(axes),
            "coefficients": pd.Series(self.coefficients, names, copy=True),
            "deviance": float(self.deviance),
            "null_deviance": float(null_deviance),
            "aic": float(misfit) + 2 * rank,
            "df_residual": n - rank,
            "df_null": n - int(self.intercept),
            "rank": rank,
            "iter": int(self.iterations),
            "converged": bool(self.converged),
        }

    def error_scales(self) -> dict[str, Array]:
        """A coefficient that the data hardly determine moves, in R too, with its standard error."""
        errors = np.sqrt(self.covariance.diagonal())
        return {"coefficients": np.nan_to_num(np.minimum(errors, 1000 * np.abs(self.coefficients)))}

    def report_tables(self, axes: Axes) -> dict[str, pd.DataFrame]:
        """R's coefficient table, which leaves out aliased columns; and the deviances."""
        from scipy.special import ndtr

        fields = self.fields(axes)
        estimates, errors = fields["coefficients"], np.sqrt(self.covariance.diagonal())
        z = estimates / errors
        table = {"Estimate": estimates, "Std. Error": errors, "z value": z}
        deviances = {
            "deviance": [fields["null_deviance"], fields["deviance"]],
            "df": [fields["df_null"], fields["df_residual"]],
        }
        return {
            "coefficients": pd.DataFrame({**table, "Pr(>|z|)": 2 * ndtr(-z.abs())})[
                estimates.notna()
            ],
            "deviance": pd.DataFrame(deviances, ["Null", "Residual"]),
        }

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        deviances = self.report_tables(axes)["deviance"]
        coefficients = self.fields(axes)["coefficients"]
        return {"Call": wrapped(call), "Coefficients": coefficients, "Deviance": deviances}


@checked_arguments("glm")
def glm(
    formula: str | None = None,
    family: str | None = None,
    data: FrameLike | None = None,
    weights: VectorLike | str | None = None,
    *,
    subset: Subset | None = None,
    na_action: str | None = None,
) -> GLMFit:
    """R's `glm(family = binomial)`: logistic regression for the second of two classes.

    Parameters
    ----------
    formula, data : R's formula as text, and the frame that holds its columns.
    family : "binomial". For a response of numbers or flags it is required, since R's default is a
        linear model.
    weights : how many trials each row stands for: a number for every row of `data`, or as text a
        column's name or an R expression.
    subset, na_action : as for `lda`.

    Returns
    -------
    A `GLMFit`. `fit.summary().coefficients` is R's table.

    >>> fit = rd.glm("Direction ~ Lag1 + Lag2", family="binomial", data=rd.datasets.smarket())
    >>> rd.coef(fit).round(5).tolist()
    [0.07425, -0.07151, -0.0445]
    """
    if not isinstance(formula, str):
        raise RDiscrimError('glm needs a formula as text, as in glm("y ~ x", "binomial", data).')
    if str(na_action).removeprefix("na.").removeprefix("na_").startswith("e"):
        raise RDiscrimError(
            "na.exclude is not supported. Leave it out, and for a value in every row's place, "
            "call predict(fit, data)."
        )
    given: dict[str, Any] = {"formula": formula, "family": family, "data": data}
    given |= {"weights": weights, "subset": subset, "na_action": na_action}
    Logistic.checked(given)
    fit = cast(GLMFit, fit_arguments(Logistic, given, {}))
    if family is None and not any(isinstance(level, str) for level in model_of(fit).classes.groups):
        raise RDiscrimError(
            "without a family, R fits a linear model to such a response. For logistic regression, "
            'write family="binomial".'
        )
    return fit
