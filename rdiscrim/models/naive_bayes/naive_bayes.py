"""e1071's `naiveBayes`: the function, its result, and its family."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, Rows
from rdiscrim.core.posterior import Scorer, Update
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.formula.model_frame import Reading
from rdiscrim.inputs.annotations import FrameLike, PerGroup, Subset, TableLike, VectorLike
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.models.calls import wrapped
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.fit import Fit
from rdiscrim.models.naive_bayes.marginals import marginal_tables, marginals
from rdiscrim.models.naive_bayes.naive_scores import naive_scorer, naive_update
from rdiscrim.models.pipeline import fit_model
from rdiscrim.models.predictions import PredictedValues, by_type
from rdiscrim.results import block_text
from rdiscrim.signatures import checked_arguments


def _table_text(name: str, table: pd.DataFrame) -> str:
    """As R prints a matrix whose axes have names."""
    rows = [f"  {rformat.label(group)}" for group in table.index]
    if table.columns.name is None:
        headers, cells = ["[,1]", "[,2]"], [rformat.numbers(column) for _, column in table.items()]
    else:
        headers = list(map(rformat.label, table.columns))
        cells = np.reshape(rformat.numbers(table.to_numpy().T.ravel()), (len(headers), -1)).tolist()
    margin = " " * max(map(rformat.width, rows))
    return f"{margin}{name}\n{rformat.grid(rows, headers, cells, 'Y')}"


class NaiveBayesFit(Fit):
    """e1071's class "naiveBayes". Besides the fields of every fit, it has these.

    Attributes
    ----------
    apriori : the groups' counts.
    tables : by predictor, each group's mean and sd, or its probabilities of a factor's levels.
    levels : the groups' labels.
    """

    apriori: pd.Series[int]
    tables: dict[str, pd.DataFrame]
    levels: list[Any]

    @checked_arguments("predict.naiveBayes")
    def predict(  # type: ignore[override]
        self,
        newdata: TableLike | None = None,
        type: str = "class",
        *,
        prior: PerGroup | None = None,
        cost: TableLike | None = None,
    ) -> PredictedValues | pd.DataFrame:
        """e1071's `predict`. A predictor that is NA in a row is left out for that row.

        Parameters
        ----------
        newdata : the rows to classify; by default the training rows.
        type : "class", or "raw" for the posteriors.
        prior, cost : as for `rdiscrim.predict`.

        Returns
        -------
        The classes, as a Series that also has `class_` and `posterior`; or the posteriors.
        """
        wants_posterior = choose("type", type, ("class", "raw")) == "raw"
        return by_type(super().predict(newdata, prior, cost=cost), wants_posterior)

    def _blocks(self) -> dict[str, Any]:
        return {"Call": wrapped(self.call), "A-priori probabilities": self.prior} | {
            f"Conditional distribution of {name}": table for name, table in self.tables.items()
        }

    def __repr__(self) -> str:
        tables = "\n\n".join(_table_text(name, table) for name, table in self.tables.items())
        return (
            f"Naive Bayes Classifier for Discrete Predictors\n\nCall:\n{wrapped(self.call)}\n\n"
            f"A-priori probabilities:\nY\n{block_text(self.prior)}\n\n"
            f"Conditional probabilities:\n{tables}"
        )


@dataclass(frozen=True, eq=False)
class NaiveBayes(Family):
    """Predictors that are independent within each group. The estimates are those of `marginals`.

    `usekernel` and `adjust` are there because caret's grids name them.
    """

    name = "naive_bayes"
    title = "Naive Bayes"
    defaults: ClassVar[Options] = {"laplace": 0, "usekernel": False, "adjust": 1}
    reading = Reading(by_level=True, keeps_missing=True)
    r_fields = ("apriori", "tables", "levels")
    fit_class = NaiveBayesFit

    deviations: Array
    levels: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        if as_flag(options["usekernel"], "usekernel"):
            raise RDiscrimError(
                "naive_bayes has no kernel densities, so usekernel must be False. klaR's are in "
                'NaiveBayes, and in the method "nb".'
            )
        laplace = as_number(options["laplace"], "laplace", "0 or more", lambda v: 0 <= v < np.inf)
        return {**options, "laplace": laplace}

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return {name: [value] for name, value in cls.defaults.items()}

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        found = marginals(sample, options["laplace"])
        return cls(options, sample.prior, sample.moments.counts, *found)

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        return naive_scorer(self, prior)

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> Update | None:
        return naive_update(self, x, codes, prior) if Matrix(x).complete().all() else None

    def fields(self, axes: Axes) -> dict[str, Any]:
        fields, tables = super().fields(axes), marginal_tables(self.means, self.deviations, axes)
        own = {"apriori": fields["counts"].copy(), "tables": tables, "levels": list(axes.groups)}
        return {**fields, **own}


@checked_arguments("naiveBayes")
def naive_bayes(
    x: TableLike | str | None = None,
    y: VectorLike | FrameLike | None = None,
    laplace: float = 0,
    *,
    formula: str | None = None,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    na_action: str | None = None,
) -> NaiveBayesFit:
    """e1071's `naiveBayes`: normal densities for numbers, and tables for factors, text and flags.

    Parameters
    ----------
    x, y : the predictors and one label per row; or a formula and its data.
    laplace : a count to add to every level of every factor, in each group.
    formula, data, subset : as for `lda`.
    na_action : by default a missing predictor is only left out of its own table. "omit" drops
        its row, and "fail" refuses it.

    Returns
    -------
    A `NaiveBayesFit`, with `apriori tables levels`.

    >>> iris = rd.datasets.iris()
    >>> rd.naive_bayes("Species ~ .", iris).predict(iris.iloc[[0, 70]]).tolist()
    ['setosa', 'virginica']
    """
    rows = {"formula": formula, "data": data, "subset": subset, "na_action": na_action}
    return cast(NaiveBayesFit, fit_model(NaiveBayes, x, y, laplace=laplace, **rows))
