"""klaR's `rda`: the function, its result, and its family."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.moments import moments_of, triangle
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Scorer, Update, log_prior
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import FrameLike, PerGroup, Subset, TableLike, VectorLike
from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.calls import wrapped
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.fit import Fit
from rdiscrim.models.leave_one_out import MOST_REFITS
from rdiscrim.models.pipeline import fit_model
from rdiscrim.models.rda.shrinkage import shrunk_covariances, shrunk_distances
from rdiscrim.results import block_text
from rdiscrim.signatures import checked_arguments

MOST_COVARIANCE_COLUMNS = 500


class RDAFit(Fit):
    """klaR's class "rda". As there, `means` has a column for each group.

    Attributes
    ----------
    regularization : gamma and lambda.
    covariances, covpooled : p×p×K and p×p, before shrinking. A fit with more columns than rows has
        them up to 500 columns.
    """

    regularization: pd.Series[float]
    covariances: Array
    covpooled: pd.DataFrame

    @property
    def error_rate(self) -> pd.Series[float]:
        """APER: each group's share of misclassified training rows, weighted by the prior."""
        model = self._model
        training = model.training()
        truth = training.y.recode(model.classes.groups).codes
        wrong = np.bincount(truth, model.posteriors(training.x).best != truth)
        return pd.Series({"APER": model.rule.prior @ (wrong / model.rule.counts)})

    def _blocks(self) -> dict[str, Any]:
        blocks = super()._blocks()
        try:
            percent = rformat.number(round(100 * self.error_rate.iloc[0], 3))
        except RDiscrimError:  # without its training rows
            return blocks
        return {**blocks, "Misclassification rate": f"       apparent: {percent} %"}

    def __repr__(self) -> str:
        blocks = self._blocks().items()
        return "\n\n".join(f"{title}: \n{block_text(block)}" for title, block in blocks)


@dataclass(frozen=True, eq=False)
class Regularized(Family):
    """Normal groups with shrunk covariances. The estimates are those of `Shrunk`.

    R's fit keeps no counts. From one, they are 0, and `scatters` are the groups' covariances and
    then the pooled one.
    """

    name = "rda"
    title = "Regularized discriminant analysis"
    defaults: ClassVar[Options] = {"gamma": None, "lambda_": None}
    r_fields = ("regularization", "prior", "means", "covariances", "covpooled")
    fit_class = RDAFit

    basis: Array
    scatters: Array
    whiteners: Array
    ridges: Array
    ldet: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        if any(value is None for value in options.values()):
            raise RDiscrimError(
                "rda needs both gamma and lambda_, each from 0 to 1; klaR's random search for them "
                "is not repeated here. To choose them by cross-validation:\n"
                '  tuned = rd.train(formula, data, method="rda", tuneLength=5, '
                'trControl=rd.train_control("cv"))\n'
                "and then read tuned.bestTune, or call tuned.predict(newdata)."
            )
        return {
            name: as_number(value, name, "from 0 to 1", lambda v: 0 <= v <= 1)
            for name, value in options.items()
        }

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return dict.fromkeys(cls.defaults, np.linspace(0, 1, length).tolist())

    @classmethod
    def complexity(cls, options: Options) -> tuple[float, ...]:
        return -options["lambda_"], options["gamma"]

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        found = shrunk_covariances(sample, **options)
        return cls(options, sample.prior, sample.moments.counts, sample.moments.means, *found)

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        distances = shrunk_distances(self.means, self.basis, self.whiteners, self.ridges)
        base = (log_prior(prior) - self.ldet / 2)[:, None]
        return lambda block: (base - distances(block) / 2, None)

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> Update | None:
        """With more columns than rows, each refit needs only the coordinates of the rows' span."""
        if not len(self.basis) or len(codes) > MOST_REFITS:
            return None
        rows, names = triangle((read(x) - self.means[0]).T).T, Names(None, range(len(prior)))

        def update(span: slice) -> tuple[Array, Array]:
            logs = np.full((len(prior), span.stop - span.start), np.nan)
            for at, row in enumerate(range(span.start, span.stop)):
                moments = moments_of(
                    np.delete(rows, row, axis=0), np.delete(codes, row), len(prior)
                )
                with contextlib.suppress(RDiscrimError):  # the real refit then gives the reason
                    sample = Sample(moments, prior, names)
                    found = shrunk_covariances(sample, **self.options, columns=x.shape[1])
                    refit = Regularized(self.options, prior, moments.counts, moments.means, *found)
                    logs[:, at] = refit.scorer(prior, "plug-in", 0)(rows[[row]])[0][:, 0]
            return logs, np.where(np.isnan(logs[0]) | (self.counts[codes[span]] == 1), 0.0, 1.0)

        return update

    def group_figures(self) -> dict[str, Array]:
        return {"log_det": self.ldet}

    def _regularization(self) -> pd.Series[float]:
        return pd.Series({"gamma": self.options["gamma"], "lambda": self.options["lambda_"]})

    def report_tables(self, axes: Axes) -> dict[str, pd.DataFrame]:
        return {"regularization": self._regularization().to_frame("value")}

    def fields(self, axes: Axes) -> dict[str, Any]:
        fields = {"regularization": self._regularization(), **super().fields(axes)}
        fields["means"] = fields["means"].T
        scatters = self.scatters
        if not self.counts.any():
            pooled = pd.DataFrame(scatters[-1], axes.columns, axes.columns, copy=True)
            own = scatters[:-1].transpose(1, 2, 0).copy()
            return {**fields, "covariances": own, "covpooled": pooled}
        if len(self.basis):
            if self.means.shape[1] > MOST_COVARIANCE_COLUMNS:
                return fields
            scatters = self.basis.T @ scatters @ self.basis
        df = self.counts - 1
        pooled = pd.DataFrame(scatters.sum(axis=0) / df.sum(), axes.columns, axes.columns)
        covariances = scatters.transpose(1, 2, 0) / np.where(df > 0, df, np.nan)
        return {**fields, "covariances": covariances, "covpooled": pooled}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        return {
            "Call": wrapped(call),
            "Regularization parameters": self._regularization(),
            "Prior probabilities of groups": pd.Series(self.prior, axes.groups),
        }


@checked_arguments("rda")
def rda(
    x: TableLike | str | None = None,
    grouping: VectorLike | FrameLike | None = None,
    prior: PerGroup | None = None,
    gamma: float | None = None,
    lambda_: float | None = None,
    *,
    formula: str | None = None,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    na_action: str | None = None,
) -> RDAFit:
    """klaR's `rda`: regularized discriminant analysis, which also takes more columns than rows.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    prior : the groups' probabilities, in level order or by label. By default, their shares.
    gamma : from 0 to 1, how far the covariances shrink towards a multiple of the identity.
    lambda_ : from 0 (qda) to 1 (lda), how far they shrink towards the pooled one. Both are
        required; `train` tunes them.
    formula, data, subset, na_action : as for `lda`.

    Returns
    -------
    An `RDAFit`, with `regularization prior means covariances covpooled error_rate`.

    >>> rd.rda("Species ~ .", rd.datasets.iris(), gamma=0.1, lambda_=0.3).error_rate
    APER    0.02
    dtype: float64
    """
    return cast(RDAFit, fit_model(Regularized, **locals()))
