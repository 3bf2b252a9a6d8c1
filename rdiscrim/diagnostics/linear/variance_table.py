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
    df, sums = table["Df"].to_numpy(), table["Sum Sq"].to_numpy()
    variance = found.variance
    ratios = np.append(sums[:-1] / df[:-1], np.nan)
    with np.errstate(all="ignore"):
        ratios /= variance
    tests = {"Mean Sq": sums / df, "F value": ratios, "Pr(>F)": fdtrc(1.0 * df, found.df, ratios)}
    return pd.DataFrame({"Df": df, "Sum Sq": sums, **tests}, table.index)
