"""Forward selection of variables by Wilks's lambda.

Each step takes the column of least partial lambda Λ, the ratio of its within- to its total residual
scatter on the chosen columns, and tests it by F = (1/Λ − 1)(n − K − chosen)/(K − 1).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.core.principal_axes import within_spread
from rdiscrim.core.whitening import QR_TOLERANCE
from rdiscrim.diagnostics.wilks import rao_f
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.formula.model_frame import either_training
from rdiscrim.formula.syntax import quote_name
from rdiscrim.inputs.annotations import FrameLike, TableLike, VectorLike
from rdiscrim.inputs.scalars import as_number
from rdiscrim.inputs.training import Training
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import grouped

_COLUMNS = [
    "vars",
    "Wilks.lambda",
    "F.statistics.overall",
    "p.value.overall",
    "F.statistics.diff",
    "p.value.diff",
]


@dataclass(frozen=True, eq=False, repr=False)
class SelectedVariables(Result):
    """`results` has a row per step, under klaR's column names. `formula` is ready for `lda`."""

    results: pd.DataFrame
    formula: str

    def _blocks(self) -> dict[str, Any]:
        return {f"Selected: {self.formula}": self.results}

    def __repr__(self) -> str:
        steps = rformat.matrix(
            self.results.iloc[:, 1:].to_numpy(), list(self.results["vars"]), _COLUMNS[1:]
        )
        return f"Selected: {self.formula}\n\n{steps}"


def _terms(training: Training) -> tuple[str, list[str], list[str]]:
    """The response, and each column's name and spelling in a formula."""
    names = list(training.x.names or (f"V{j + 1}" for j in range(training.x.p)))
    if training.design is None:
        return "grouping", names, list(map(quote_name, names))
    codings = training.design.codings.items()
    if wide := [
        text for text, coding in codings if coding.kind != "numeric" or len(coding.levels) > 1
    ]:
        raise RDiscrimError(
            f"greedy_wilks selects single numeric columns, unlike {listing(wide)}. Leave those out."
        )
    return training.design.terms.variables[0].text, names, names


def _without(root: Array, j: int) -> Array:
    """Every column's residual on column j."""
    unit = root[:, j] / np.linalg.norm(root[:, j])
    return np.asarray(root - np.outer(unit, unit @ root))


@checked_arguments("greedy.wilks")
@serial_blas
def greedy_wilks(
    x: TableLike | str,
    grouping: VectorLike | FrameLike | None = None,
    niveau: float = 0.2,
    *,
    data: FrameLike | None = None,
) -> SelectedVariables:
    """klaR's `greedy.wilks`: add what lowers Wilks's lambda most, while its p < `niveau`.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    niveau : the p-value below which a variable is taken.
    data : the formula's data, by name.

    Returns
    -------
    A result with a row per step in `results`, and the chosen `formula`.

    >>> rd.greedy_wilks("class ~ .", rd.datasets.bankruptcy()).formula
    'class ~ current_ratio + cash_flow_to_debt'
    """
    level = as_number(niveau, "niveau", "between 0 and 1", lambda v: 0 < v <= 1)
    training = either_training(x, grouping, data)
    response, names, spellings = _terms(training)
    samples = grouped(training)
    moments = samples.moments
    q, residual_df = len(moments.counts) - 1, moments.n - len(moments.counts)
    unit = within_spread(moments, 0, samples.names) * np.sqrt(moments.n - 1)
    within, total = moments.within_root() / unit, moments.total_root() / unit
    chosen: list[int] = []
    steps, log_wilks = [], 0.0
    while len(chosen) < residual_df:
        left = np.linalg.norm(within, axis=0)
        candidates = np.flatnonzero(left > QR_TOLERANCE)
        if not len(candidates):
            break
        partial = 2 * np.log(left[candidates] / np.linalg.norm(total[:, candidates], axis=0))
        j, df = int(candidates[partial.argmin()]), residual_df - len(chosen)
        f = np.expm1(-partial.min()) * df / q
        p = fdtrc(q, df + 1 if chosen else df, f)  # after the first step, klaR allows one more df
        if not p < level:
            break
        chosen.append(j)
        log_wilks += partial.min()
        overall, _, _, p_overall = rao_f(log_wilks, len(chosen), q, residual_df)
        steps.append((names[j], np.exp(log_wilks), overall, p_overall, f, p))
        within, total = _without(within, j), _without(total, j)
    if not chosen:
        raise RDiscrimError(
            f"no variable separates the groups at niveau={level}: the best has p = {p:.3g}."
        )
    return SelectedVariables(
        pd.DataFrame(steps, columns=_COLUMNS),
        f"{response} ~ {' + '.join(spellings[j] for j in chosen)}",
    )
