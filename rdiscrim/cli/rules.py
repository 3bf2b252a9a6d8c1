"""The textbook rules behind a formula, for `rdiscrim fit`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.weights import as_prior
from rdiscrim.models import discriminiant, distinguish
from rdiscrim.models.training import Training

MOST_REFITS = 5000


def _frame(x: Matrix) -> pd.DataFrame:
    return pd.DataFrame(read(x.rows), x.index, x.names)


@dataclass(frozen=True, eq=False)
class Rule:
    """`discriminiant.*` for two groups, and `distinguish.*` for more."""

    name: str
    training: Training
    prior: Any
    var_equal: bool

    @property
    def call(self) -> str:
        family = "discriminiant" if len(self.training.y.levels) == 2 else "distinguish"
        return f"{family}.{self.name}" + ", with one covariance" * self.var_equal

    def _blong(self, rows: pd.DataFrame) -> Array:
        x, y = _frame(self.training.x), self.training.y
        options: dict[str, Any] = {} if self.name == "fisher" else {"var_equal": self.var_equal}
        weights = None if self.prior is None else as_prior(self.prior, y.levels)
        if len(y.levels) == 2:
            if weights is not None:
                options["rate"] = weights[1] / weights[0] if weights[0] else np.inf
            return np.asarray(
                getattr(discriminiant, self.name)(
                    x[y.codes == 0], x[y.codes == 1], TstX=rows, **options
                )
            )
        if self.name == "fisher":
            raise RDiscrimError(
                f"Fisher's rule is for two groups, not {len(y.levels)}. Use --model lda."
            )
        if weights is not None:
            options["p"] = weights
        return np.asarray(getattr(distinguish, self.name)(x, y, TstX=rows, **options))

    def classify(self, x: Matrix) -> Factor:
        rows = _frame(x)
        complete = np.isfinite(rows).all(axis=1).to_numpy()
        codes = np.full(len(rows), -1)
        if x is self.training.x or complete.any():
            codes[complete] = self._blong(rows if x is self.training.x else rows[complete]) - 1
        return Factor(codes, self.training.y.levels)

    def leave_one_out(self) -> Factor:
        x, y = self.training.x, self.training.y
        if x.n > MOST_REFITS:
            raise RDiscrimError(
                f"--cv refits a textbook rule for each row, up to {MOST_REFITS} rows. Use lda or "
                "qda."
            )
        codes = []
        for row in range(x.n):
            others = np.delete(np.arange(x.n), row)
            without = replace(
                self, training=replace(self.training, x=x.take(others), y=y.take(others))
            )
            codes.append(without.classify(x.take(np.array([row]))).codes[0])
        return Factor(np.array(codes), y.levels)
