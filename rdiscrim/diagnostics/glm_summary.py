"""A logistic regression's report, which prints as R's `summary.glm` does."""

from __future__ import annotations

from typing import Any

from rdiscrim import rformat
from rdiscrim.diagnostics.significance_tables import DIGITS, coefficient_text
from rdiscrim.diagnostics.summary import Summary
from rdiscrim.models.calls import wrapped
from rdiscrim.models.glm.glm import deletion_line
from rdiscrim.results import Fields


class GLMSummary(Summary, Fields):
    """Its `coefficients` are R's table. `save` writes the other parts too."""

    @property
    def aic(self) -> float:
        return float(self._model.fields()["aic"])

    def _in_r(self) -> dict[str, Any]:
        fields = self._model.fields()
        figures = {name: fields[name] for name in ("deviance", "null_deviance", "aic")}
        return {"coefficients": self["coefficients"], **figures}

    def __repr__(self) -> str:
        fields = self._model.fields()
        table = self["coefficients"].reindex(fields["coefficients"].index)
        aliased = len(table) - fields["rank"]
        remark = f" ({aliased} not defined because of singularities)" if aliased else ""
        null, residual = rformat.aligned_numbers(self["deviance"]["deviance"], DIGITS + 1)
        df_null, df_residual = rformat.aligned_numbers(self["deviance"]["df"])
        return (
            f"Call:\n{wrapped(self._model.call)}\n\n"
            f"Coefficients:{remark}\n{coefficient_text(table)}\n\n"
            "(Dispersion parameter for binomial family taken to be 1)\n\n"
            f"    Null deviance: {null}  on {df_null}  degrees of freedom\n"
            f"Residual deviance: {residual}  on {df_residual}  degrees of freedom\n"
            f"{deletion_line(self._model.dropped)}"
            f"AIC: {rformat.number(fields['aic'], DIGITS + 1)}\n\n"
            f"Number of Fisher Scoring iterations: {fields['iter']}"
        )
