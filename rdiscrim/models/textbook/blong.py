"""The `blong` that the textbook functions return."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.models.family import Sample
from rdiscrim.models.pipeline import options_of
from rdiscrim.models.textbook.rules import TextbookRule
from rdiscrim.stats.samples import Groups

_MOST_PRINTED = 99_999  # R's max.print


class Blong(np.ndarray[Any, np.dtype[np.int64]]):
    """Class codes 1…K that print as R's `blong`. Anything computed from them is a plain array."""

    def __str__(self) -> str:
        codes = np.asarray(self)
        if codes.ndim != 1:
            return str(codes)
        shown = codes[:_MOST_PRINTED].tolist()
        text = rformat.grid(
            ["blong"], [str(i + 1) for i in range(len(shown))], [[str(c)] for c in shown]
        )
        return text + (f"\n [ {len(codes) - len(shown)} more ]" if len(codes) > len(shown) else "")

    __repr__ = __str__

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()] if array.ndim == 0 else np.asarray(array)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        return np.asarray(result) if isinstance(result, Blong) else result

    def astype(self, *args: Any, **kwargs: Any) -> Any:
        return np.asarray(self).astype(*args, **kwargs)


@serial_blas
def blong(
    family: type[TextbookRule],
    samples: tuple[Groups, list[Matrix]],
    TstX: TableLike | None,
    weights: Array | None = None,
    **options: Any,
) -> Blong:
    """Fit a rule to the samples, and classify `TstX` or else the samples' own rows."""
    groups, parts = samples
    prior = family.default_prior(groups.moments.counts) if weights is None else weights
    rule = family.estimate(Sample(groups.moments, prior, groups.names), options_of(family, options))
    if TstX is not None:
        keys = next((part.names for part in parts if part.names), parts[0].keys)
        parts = [aligned(as_matrix(TstX, "TstX", "row"), keys, parts[0].p, "TstX")]
        if parts[0].n == 0:
            raise RDiscrimError("TstX has no rows. Leave it out to classify the training rows.")
    codes = []
    for part in parts:
        best = rule.classify(part.rows, prior, "plug-in", 0).best
        if best.min() < 0:
            part.refuse_non_finite("TstX", "Drop that row: a blong cannot hold a missing value.")
        codes.append(best + 1)
    return np.concatenate(codes).view(Blong)
