"""klaR's `stepclass`: stepwise selection of variables by cross-validation."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.errors import RDiscrimError, choose, suggestion, warn
from rdiscrim.formula.model_frame import either_training
from rdiscrim.formula.selectable import selectable_terms
from rdiscrim.inputs.annotations import FrameLike, PerGroup, TableLike, VectorLike
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.inputs.training import Training
from rdiscrim.models.families import family_named
from rdiscrim.models.pipeline import Problem, options_of
from rdiscrim.random.draws import current_stream
from rdiscrim.resampling.subset_errors import MEASURES, SubsetErrors, dealt_folds
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments


@dataclass(frozen=True, eq=False, repr=False)
class Stepped(Result):
    """klaR's class "stepclass". As there, columns are numbered from 1.

    Attributes
    ----------
    formula : the chosen model, ready for `lda` or `qda`.
    model : the chosen columns' `nr` and `name`.
    process : the start and each step, with the measure after it as `result.pm`.
    result_pm : the final measure; and as `apparent`, 1 less the measure of the training rows.
    """

    method: str
    formula: str
    model: pd.DataFrame
    process: pd.DataFrame
    result_pm: pd.Series[float]
    performance_measure: str

    def _in_r(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "process": self.process,
            "result_pm": self.result_pm.to_numpy(),
        }

    def _blocks(self) -> dict[str, Any]:
        return {"": repr(self), "Process": self.process}

    def __repr__(self) -> str:
        measure = rformat.number(round(self.result_pm.iloc[0], 4))
        return (
            f"method      : {self.method} \nfinal model : {self.formula}\n\n"
            f"{self.performance_measure} = {measure} "
        )


class _Step(NamedTuple):
    kind: str
    column: int
    columns: list[int]
    error: float


def _steps(
    errors: SubsetErrors, start: _Step, direction: str, improvement: float, most: float
) -> Iterator[_Step]:
    """The column that moved last is not tried again. A removal need only be better than none."""
    last, seen = start, {frozenset(start.columns)}
    while len(last.columns) < most:
        others = [j for j in range(errors.data.x.p) if j != last.column]
        tried = []
        if direction != "backward":
            tried += [("in", j, [*last.columns, j]) for j in others if j not in last.columns]
        held = [j for j in last.columns if j != last.column]
        if direction != "forward" and len(held) > 1:
            tried += [("out", j, [i for i in last.columns if i != j]) for j in held]
        steps = [_Step(kind, j, columns, errors(columns)) for kind, j, columns in tried]
        best = min(steps, key=lambda step: step.error, default=None)
        if best is None or frozenset(best.columns) in seen:
            return
        gain = last.error - best.error
        if not (gain >= improvement or (best.kind == "out" and gain > 0)):
            return
        seen.add(frozenset(best.columns))
        yield (last := best)


def _start_columns(start_vars: Any, names: list[str], direction: str) -> list[int]:
    if start_vars is None:
        return list(range(len(names))) if direction == "backward" else []
    given = np.ravel(start_vars).tolist()
    for name in given:
        if not isinstance(name, str):
            raise RDiscrimError("give 'start_vars' by name, since R counts columns from 1.")
        if name not in names:
            raise RDiscrimError(f"'start_vars' has no column '{name}'{suggestion(name, names)}")
    return [j for j, name in enumerate(names) if name in given]


def _folds(data: Training, fold: Any, cv_groups: Any) -> Array:
    if cv_groups is None:
        return dealt_folds(data.y, min(as_count(fold, "fold", 2), data.x.n), current_stream())
    groups = as_factor(cv_groups, "cv_groups")
    if len(groups) != data.x.n + data.dropped or groups.codes.min() < 0:
        raise RDiscrimError("'cv_groups' must give a fold for every row.")
    if len((groups := groups.take(data.positions)).used()) < 2:
        raise RDiscrimError("'cv_groups' must have at least two folds.")
    return groups.codes


def _report(step: _Step, names: Sequence[str], measure: str) -> str:
    """klaR's line for a step."""
    moved = "starting" if step.kind == "start" else f'{step.kind}: "{names[step.column]}"; '
    return (
        f"{measure}: {rformat.number(round(1 - step.error, 5))};  {moved} variables "
        f"({len(step.columns)}): {', '.join(names[j] for j in step.columns)} "
    )


@checked_arguments("stepclass")
@serial_blas
def stepclass(
    x: TableLike | str,
    grouping: VectorLike | FrameLike | None = None,
    method: str | None = None,
    improvement: float = 0.05,
    maxvar: float = math.inf,
    start_vars: str | Sequence[str] | None = None,
    direction: str = "both",
    criterion: str = "CR",
    fold: int = 10,
    cv_groups: VectorLike | None = None,
    output: bool = True,
    *,
    data: FrameLike | None = None,
    prior: PerGroup | None = None,
) -> Stepped:
    """klaR's `stepclass`: add or remove the variable that most improves a cross-validated measure.

    After `set_seed`, the folds and the steps are klaR's. The final measure is hopeful, since the
    same folds chose the variables.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    method : "lda" or "qda".
    improvement : the least gain for which a variable is added. As in klaR, any gain removes one.
    maxvar : the most variables. With it, as in klaR, `improvement` is 0.
    start_vars : the names of those to start with; by default none, or for "backward" all.
    direction : "both", "forward" or "backward".
    criterion : "CR" for the correctness rate, "AC" for accuracy, "AS" for the ability to separate,
        or "CF" for confidence.
    fold, cv_groups : the number of folds; or each row's fold.
    output : whether to print each step.
    data, prior : the formula's data, by name; and the groups' probabilities.

    Returns
    -------
    A result with `formula`, `model`, `process` and `result_pm`.

    >>> rd.set_seed(1)
    >>> rd.stepclass("Species ~ .", rd.datasets.iris(), "lda").formula
    correctness rate: 0.96;  in: "Petal.Width";  variables (1): Petal.Width
    'Species ~ Petal.Width'
    """
    family = family_named(choose("method", method, ("lda", "qda")))
    direction = choose("direction", direction, ("both", "forward", "backward"))
    criterion, output = choose("criterion", criterion, list(MEASURES)), as_flag(output, "output")
    improvement = as_number(improvement, "improvement", "from 0 to 1", lambda v: 0 <= v <= 1)
    most = as_number(maxvar, "maxvar", "1 or more", lambda v: v >= 1)
    rows = either_training(x, grouping, data)
    rows = replace(rows, y=rows.y.recode(rows.y.used()))
    response, names, spellings = selectable_terms(rows, "stepclass")
    first = _start_columns(start_vars, names, direction)
    if len(first) >= most or (direction == "backward" and most < math.inf):
        raise RDiscrimError("'maxvar' only stops a model that grows from fewer variables.")
    problem = Problem(family, options_of(family, {}), prior, "")
    if rows.y.sorted_by_default:
        problem.refuse_open_order(rows.y.levels)
    problem.moments(rows)  # refuses Inf by its row and column
    errors = SubsetErrors(rows, problem, _folds(rows, fold, cv_groups), criterion)
    error = errors(first) if first else math.inf
    steps = [_Step("start", -1, first, error if error < math.inf else 1.0)]
    steps += _steps(errors, steps[0], direction, improvement if most == math.inf else 0, most)
    chosen = sorted(steps[-1].columns)
    if error == math.inf and len(steps) == 1:
        reason = f"no fit succeeded: {errors.failures[0]}" if errors.failures else ""
        raise RDiscrimError(reason or f"no variable reaches an improvement of {improvement}.")
    if errors.failures:
        warn(f"{len(errors.failures)} models were passed over. The first: {errors.failures[0]}")
    if output:
        print(*(_report(s, names, MEASURES[criterion]) for s in steps if s.columns), sep="\n")
    process = [(s.kind, s.column + 1, [*names, "--"][s.column], 1 - s.error) for s in steps]
    added = {step.column for step in steps if step.kind == "in"}
    labels = ["var" if j in added else "" for j in chosen]  # R's, unless they repeat
    index = labels if "var" in labels and len(set(labels)) == len(labels) else None
    return Stepped(
        family.name,
        f"{response} ~ {' + '.join(spellings[j] for j in chosen)}",
        pd.DataFrame({"nr": np.add(chosen, 1), "name": [names[j] for j in chosen]}, index),
        pd.DataFrame(process, columns=["step", "var", "varname", "result.pm"]),
        pd.Series({"crossval.rate": 1 - steps[-1].error, "apparent": errors.apparent(chosen)}),
        MEASURES[criterion],
    )
