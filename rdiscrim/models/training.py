"""Training data from either interface, and how a fit remembers them."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Columns, Rows, block_rows, map_blocks
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.design import Coding, Design
from rdiscrim.formula.scope import Scope
from rdiscrim.formula.training import ModelFrame
from rdiscrim.inputs.cells import refuse_strays, row_name
from rdiscrim.inputs.frames import Frame, native
from rdiscrim.inputs.labels import Factor, as_factor
from rdiscrim.inputs.matrix import SMALL_CELLS, Matrix, as_matrix
from rdiscrim.inputs.pairing import refuse_reordered_rows
from rdiscrim.inputs.selection import omits_missing, subset_rows, without


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that are fitted, their positions in the data (None for all), and how many had NA."""

    x: Matrix
    y: Factor
    positions: Array | None
    dropped: int
    design: Design | None = None


def formula_training(formula: str, data: Any, subset: Any, na_action: Any) -> Training:
    if data is None:
        raise RDiscrimError(
            "a formula needs data=, the frame that holds its columns; df$col means column col."
        )
    scope = Scope(Frame(data), {})
    model = ModelFrame(formula, tuple(scope.frame.names), subset, omits_missing(na_action, True))
    design, response = model.learn(lambda work: [work(scope)], scope.learnt)
    return designed_rows(model, design, response, scope)


def designed_rows(model: ModelFrame, design: Design, response: Coding, scope: Scope) -> Training:
    """One frame's training rows, of which there may be none, under a design already learnt."""
    rows, dropped, _ = model.rows(scope)
    y = model.response(scope).take(rows).recode(response.levels)
    return Training(design.matrix(scope, rows), y, rows, dropped, design)


def matrix_rows(data: Any, grouping: Any, subset: Any, na_action: Any, what: str = "x") -> Training:
    """The selected rows with their labels, of which there may be none."""
    x, y = as_matrix(data, what), as_factor(grouping)
    if x.n != len(y):
        raise RDiscrimError(f"nrow({what}) and length(grouping) are different: {x.n} and {len(y)}.")
    refuse_reordered_rows({what: x.index, "the grouping": y.index})
    rows, dropped = subset_rows(subset, x.n, x.index), 0
    if omits_missing(na_action, False):
        rows, dropped = without(rows, x.complete() & (y.codes >= 0))
    x, y = x.take(rows), y.selected(rows)
    if y.codes.min(initial=0) < 0:
        raise RDiscrimError(
            f"missing values in 'grouping': {row_name(x.index, int(y.codes.argmin()))} has no "
            "class. Leave such rows out; lda and qda do so with na_action='omit'."
        )
    refuse_strays(y.levels)
    return Training(x, y, rows, dropped)


def matrix_training(
    data: Any, grouping: Any, subset: Any, na_action: Any, what: str = "x"
) -> Training:
    if isinstance(grouping, str):
        raise RDiscrimError(
            f"'grouping' must hold one label per row, not {grouping!r:.60}. To name the class "
            "column, put a formula first, as in lda('Species ~ .', iris)."
        )
    if grouping is None:
        raise RDiscrimError(
            "argument 'grouping' is missing: give one label per row, or use a formula."
        )
    training = matrix_rows(data, grouping, subset, na_action, what)
    if training.x.n == 0:
        cause = (
            f"all {training.dropped} have NA" if training.dropped else "check the data and subset"
        )
        raise RDiscrimError(f"no rows to fit: {cause}.")
    return training


def either_training(x: Any, grouping: Any, data: Any = None) -> Training:
    """For functions that take `(x, grouping)`, `(formula, data)` or `(formula, data=data)`.

    Either way, rows with NA are dropped.
    """
    if data is not None and (grouping is not None or not isinstance(x, str)):
        raise RDiscrimError("give either a formula with data, or x with grouping, not both.")
    if isinstance(x, str):
        return formula_training(x, grouping if data is None else data, None, None)
    return matrix_training(x, grouping, None, "omit")


def snapshot(data: Any) -> tuple[Any, bool]:
    """The data as they are now, and whether that still shares memory with the user's object."""
    data = native(data)
    if isinstance(data, pd.DataFrame | pd.Series):
        shared = data.size > SMALL_CELLS
        return data.copy(deep=not shared), shared
    if isinstance(data, np.ndarray):
        return (data, True) if data.size > SMALL_CELLS else (data.copy(), False)
    if isinstance(data, Mapping):
        columns = {name: snapshot(column) for name, column in data.items()}
        return {name: c for name, (c, _) in columns.items()}, any(s for _, s in columns.values())
    if isinstance(data, list | tuple):
        return [copy.copy(row) for row in data], False
    return data, True


def fingerprint(x: Rows) -> list[int]:
    """Hashes that change when any value does. They cost no memory, unlike a copy."""
    from xxhash import xxh3_64_intdigest

    if isinstance(x, Columns):
        pieces, step = x.columns, 16 * block_rows(1)
    elif x.flags.f_contiguous:
        pieces, step = [x.T.reshape(-1)], 16 * block_rows(1)
    else:
        pieces, step = [x], block_rows(x.shape[1]) * (16 if x.flags.c_contiguous else 1)
    chunks = [
        piece[start : start + step] for piece in pieces for start in range(0, len(piece), step)
    ]

    def digest(span: slice) -> int:
        return xxh3_64_intdigest(np.ascontiguousarray(chunks[span.start]).data)

    return map_blocks(digest, len(chunks), 1)


@dataclass(frozen=True, eq=False)
class Origin:
    """What a fit was made from. Small data are copied; large data are shared and fingerprinted."""

    arguments: dict[str, Any]
    spelt: dict[str, str]
    _training: Training
    _fingerprint: list[int] | None

    @property
    def design(self) -> Design | None:
        return self._training.design

    @property
    def labels(self) -> Factor:
        return self._training.y

    def _is_edited(self) -> bool:
        return self._fingerprint not in (None, self._current_fingerprint())

    def _current_fingerprint(self) -> list[int] | None:
        return None if self._fingerprint is None else fingerprint(self._training.x.rows)

    def training(self) -> Training:
        if self._is_edited():
            raise RDiscrimError(
                "the training data were modified after fitting, and were too large for the fit to "
                "keep a copy. Pass the rows that you mean as newdata, or fit again."
            )
        return self._training

    def __getstate__(self) -> tuple[dict[str, Any], bool]:
        return vars(self), self._is_edited()

    def __setstate__(self, state: tuple[dict[str, Any], bool]) -> None:
        """A pickle may lay the data out anew, which changes their fingerprint."""
        fields, edited = state
        vars(self).update(fields)
        if not edited:
            vars(self)["_fingerprint"] = self._current_fingerprint()
