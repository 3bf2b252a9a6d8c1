"""Each table of a fit's report."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import centred_means, column_norms
from rdiscrim.core.names import column_titles
from rdiscrim.core.posterior import Posteriors, log_prior
from rdiscrim.core.principal_axes import lost_separation, principal_whitener, within_spread
from rdiscrim.core.whitening import QR_TOLERANCE
from rdiscrim.diagnostics.box_m import equal_covariances
from rdiscrim.diagnostics.wilks import canonical_eigenvalues, rao_f
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.training import Training
from rdiscrim.models.family import Discriminants
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import discriminant_names
from rdiscrim.stats.samples import Groups, grouped
from rdiscrim.stats.tables import table

CONSTANT = "(Constant)"


def variable_names(model: Model) -> list[str]:
    return column_titles(model.columns, model.rule.means.shape[1])


def structure_correlations(found: Discriminants) -> Array:
    """Each variable's within-group correlation with each discriminant; 0 if it is constant."""
    root = found.within_root()
    norms = column_norms(root)
    return (root / np.where(norms > 0, norms, 1)).T @ (root @ found.scaling)


class SummaryTables:
    """Each public method gives one table, or raises the reason why it cannot."""

    def __init__(self, model: Model) -> None:
        self._model, self._rule = model, model.rule
        self._variables = variable_names(model)

    @functools.cached_property
    def _training(self) -> Training:
        return self._model.training()

    @functools.cached_property
    def _samples(self) -> Groups:
        return grouped(
            self._model.complete_rows() if self._rule.reading.keeps_missing else self._training
        )

    @functools.cached_property
    def _canonical(self) -> tuple[Array, int]:
        """The eigenvalues, which ignore the prior, and the number of independent columns."""
        moments, names = self._samples.moments, self._samples.names
        residual_df, p = moments.n - len(moments.counts), moments.means.shape[1]
        spread = within_spread(moments, 0, names)
        root = moments.within_root() / np.sqrt(residual_df)
        whitener, axes = principal_whitener(root, spread, QR_TOLERANCE)
        gaps = (moments.means - moments.grand_mean) / spread
        if len(separating := lost_separation(axes, gaps, QR_TOLERANCE)):
            cause = (
                f"{residual_df} degrees of freedom are too few for {p} columns"
                if residual_df < p
                else f"a combination of {names.of_columns(separating)} is constant within groups"
            )
            raise RDiscrimError(
                f"the within-group scatter is singular: {cause}. Use fewer columns."
            )
        return canonical_eigenvalues(moments, whitener), whitener.shape[1]

    @functools.cached_property
    def _fitted(self) -> Posteriors:
        return self._model.posteriors(self._training.x)

    @property
    def _linear(self) -> Discriminants:
        assert self._rule.discriminants is not None
        return self._rule.discriminants

    def _by_discriminant(self, values: Array, index: Any) -> pd.DataFrame:
        return pd.DataFrame(values, index, discriminant_names(values.shape[1]))

    def groups(self) -> pd.DataFrame:
        rule = self._rule
        columns = {"n": rule.counts, "prior": rule.prior, **rule.group_figures()}
        return pd.DataFrame(columns, self._model.classes.index())

    def f_tests(self) -> pd.DataFrame:
        moments = self._samples.moments
        df = len(moments.counts) - 1, moments.n - len(moments.counts)
        ratio = (column_norms(moments.between_root()) / column_norms(moments.within_root())) ** 2
        f = ratio * df[1] / df[0]
        columns = {
            "wilks": 1 / (1 + ratio),
            "F": f,
            "df1": df[0],
            "df2": df[1],
            "p_value": fdtrc(*df, f),
        }
        return pd.DataFrame(columns, self._variables)

    def box_m(self) -> pd.DataFrame:
        found = equal_covariances(self._samples)
        columns = {
            "chisq": found.statistic,
            "df": found.df,
            "p_value": found.p_value,
            "M": found.m,
            "F": found.approx_f,
            "df2": found.df_f[1],
            "p_value_F": found.p_value_f,
        }
        return pd.DataFrame(columns, ["Box's M"])

    def eigenvalues(self) -> pd.DataFrame:
        values, _ = self._canonical
        columns = {
            "eigenvalue": values,
            "proportion": values / values.sum(),
            "cumulative": values.cumsum() / values.sum(),
            "canonical_correlation": np.sqrt(values / (1 + values)),
        }
        return pd.DataFrame(columns, discriminant_names(len(values)))

    def wilks(self) -> pd.DataFrame:
        (values, p), moments = self._canonical, self._samples.moments
        q, residual_df = len(moments.counts) - 1, moments.n - len(moments.counts)
        multiplier = residual_df - (p - q + 1) / 2
        rows = {}
        for j in range(len(values)):
            log_wilks = -np.log1p(values[j:]).sum()
            f, df1, df2, p_f = rao_f(log_wilks, p - j, q - j, residual_df)
            chisq = -multiplier * log_wilks
            name = f"LD{j + 1}-LD{len(values)}" if j + 1 < len(values) else f"LD{j + 1}"
            rows[name] = np.exp(log_wilks), chisq, df1, chdtrc(df1, chisq), f, df2, p_f
        return pd.DataFrame(
            list(rows.values()),
            list(rows),
            ["wilks", "chisq", "df", "p_value", "F", "df2", "p_value_F"],
        )

    def coefficients(self) -> pd.DataFrame:
        rule = self._rule
        constant = -centred_means(rule.means, rule.prior)[0] @ self._linear.scaling
        return self._by_discriminant(
            np.vstack([self._linear.scaling, constant]), [*self._variables, CONSTANT]
        )

    def standardized(self) -> pd.DataFrame:
        deviations = column_norms(self._linear.within_root())
        return self._by_discriminant(self._linear.scaling * deviations[:, None], self._variables)

    def structure(self) -> pd.DataFrame:
        return self._by_discriminant(structure_correlations(self._linear), self._variables)

    def centroids(self) -> pd.DataFrame:
        rule = self._rule
        return self._by_discriminant(
            centred_means(rule.means, rule.prior)[1] @ self._linear.scaling,
            self._model.classes.index(),
        )

    def classification_functions(self) -> pd.DataFrame:
        """Fisher's W⁻¹μ and ln π − μᵀW⁻¹μ/2, with each μ as the fit's discriminants see it."""
        rule = self._rule
        centre, gaps = centred_means(rule.means, rule.prior)
        centroids, white = gaps @ self._linear.scaling, centre @ self._linear.known_whitener()
        slopes = self._linear.scaling @ centroids.T + (self._linear.whitener @ white)[:, None]
        squares = (
            (centroids**2).sum(axis=1)
            + 2 * centroids @ (centre @ self._linear.scaling)
            + white @ white
        )
        values = np.vstack([slopes, log_prior(rule.prior) - squares / 2])
        return pd.DataFrame(values, [*self._variables, CONSTANT], self._model.classes.index())

    def _confusion(self, found: Posteriors) -> Any:
        if (found.best < 0).all():
            raise RDiscrimError("no row could be classified. Check the training rows for NA.")
        return table(true=self._training.y, predicted=self._model.classes.series(found.best, None))

    def resubstitution(self) -> Any:
        return self._confusion(self._fitted)

    def leave_one_out(self) -> Any:
        return self._confusion(self._model.posteriors(self._training.x, method="looCV"))

    def misclassified(self) -> pd.DataFrame:
        classes, found = self._model.classes, self._fitted
        truth = self._training.y.recode(classes.groups).codes
        rows = np.flatnonzero(truth != found.best)
        index = self._training.x.take(rows).index
        columns = {
            "true": classes.series(truth[rows], None).array,
            "predicted": classes.series(found.best[rows], None).array,
        }
        if self._rule.gives_posteriors:
            columns["posterior_true"] = found.posterior[rows, truth[rows]]
            columns["posterior_predicted"] = found.posterior[rows, found.best[rows]]
        return pd.DataFrame(columns, index)
