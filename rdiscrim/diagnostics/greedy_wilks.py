"""klaR's `greedy.wilks`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import serial_blas
from rdiscrim.diagnostics.wilks import rao_f
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.model_frame import either_training
from rdiscrim.formula.selectable import selectable_terms
from rdiscrim.inputs.annotations import FrameLike, TableLike, VectorLike
from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.calls import as_r_code
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.forward_selection import forward_steps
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
    _recipe: str

    def _in_r(self) -> dict[str, Any]:
        return {"results": self.results}

    def _error_scales(self) -> dict[str, Any]:
        """klaR has a step's p-value as 1 less a probability, so a tiny one has no digits."""
        return {"results": np.ones(len(self.results))}

    def _blocks(self) -> dict[str, Any]:
        return {f"Selected: {self.formula}": self.results, "": self._recipe}

    def __repr__(self) -> str:
        steps = rformat.matrix(
            self.results.iloc[:, 1:].to_numpy(), list(self.results["vars"]), _COLUMNS[1:]
        )
        return f"Selected: {self.formula}\n\n{steps}\n\n{self._recipe}"


def _recipe(x: Any, second: Any, level: float, has_missing: bool) -> str:
    """How to estimate the accuracy, as Python that uses the caller's own names."""
    if isinstance(x, str):
        data = f"{json.dumps(x, ensure_ascii=False)}, {as_r_code('data', second)}"
    else:
        data = f"{as_r_code('x', x)}, {as_r_code('grouping', second)}"
    omit = ', na_action="omit"' if has_missing else ""
    return (
        "All rows chose these variables, so CV=True on them overstates the accuracy.\n"
        "For an honest estimate, repeat the selection inside each fold:\n"
        f'  rd.train({data}, method="lda", select="greedy_wilks", niveau={level:g}, '
        f'trControl=rd.train_control("cv"){omit})'
    )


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
    response, names, spellings = selectable_terms(training, "greedy_wilks")
    samples = grouped(training)
    groups = len(samples.moments.counts)
    q, residual_df = groups - 1, samples.moments.n - groups
    steps, rows, log_wilks = forward_steps(samples, level), [], 0.0
    if not steps[0].p_value < level:
        raise RDiscrimError(
            f"no variable separates the groups at niveau={level}: the best has p = "
            f"{steps[0].p_value:.3g}."
        )
    for count, step in enumerate(steps, 1):
        log_wilks += step.log_partial
        overall, _, _, p_overall = rao_f(log_wilks, count, q, residual_df)
        rows.append(
            (names[step.column], np.exp(log_wilks), overall, p_overall, step.f, step.p_value)
        )
    return SelectedVariables(
        pd.DataFrame(rows, columns=_COLUMNS),
        f"{response} ~ {' + '.join(spellings[step.column] for step in steps)}",
        _recipe(x, grouping if data is None else data, level, training.dropped > 0),
    )
