"""A table of analysis of variance or of deviance: a DataFrame that prints as R's does."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from rdiscrim.diagnostics.linear.linear_fit import LeastSquares
from rdiscrim.diagnostics.linear.lm_summary import warn_of_perfect_fit
from rdiscrim.diagnostics.significance_tables import variance_text


class VarianceTable(pd.DataFrame):  # type: ignore[misc]
    """Anything computed from it is a plain DataFrame."""

    _metadata = ["_layout"]

    @classmethod
    def of(
        cls, table: pd.DataFrame, above: str = "", below: str = "", digits: int = 5, margin: int = 0
    ) -> VarianceTable:
        """With the text that is printed around it, and the least width of the row names."""
        made = cls(table)
        made._layout = above, below, digits, margin
        return made

    def __repr__(self) -> str:
        above, below, digits, margin = self._layout
        return f"{above}{variance_text(self, digits, margin)}{below}"


def sequential_f_tests(found: LeastSquares) -> pd.DataFrame:
    """Each term, tested after those before it."""
    warn_of_perfect_fit(found)
    table = found.terms()
    table["Mean Sq"] = table["Sum Sq"] / table["Df"]
    table["F value"] = (table["Mean Sq"] / found.variance).where(np.arange(len(table))[::-1] > 0)
    table["Pr(>F)"] = fdtrc(table["Df"].astype(float), found.df, table["F value"])
    return table
