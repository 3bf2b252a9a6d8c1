"""Turning an axis of a fit round, as scripts do to choose which group lies on which side."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, as_floats
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.fit import Fit, as_fit, model_of
from rdiscrim.stats.prcomp import PrincipalComponents


def _turned(name: str, before: pd.DataFrame, after: Values) -> pd.DataFrame:
    old, new = before.to_numpy(), as_floats(after)
    if new.shape != old.shape or not np.all((new == old).all(axis=0) | (new == -old).all(axis=0)):
        raise RDiscrimError(f"a fit's {name} can change only in the signs of whole columns.")
    return pd.DataFrame(new, before.index, before.columns, copy=True)


def with_signs(fit: Fit | PrincipalComponents, **fields: Values) -> Any:
    """A copy with an `lda`'s `scaling`, or a `prcomp`'s `rotation` or `x`, in other signs."""
    turned: dict[str, Any] = {name: _turned(name, fit[name], new) for name, new in fields.items()}
    if isinstance(fit, PrincipalComponents):
        return replace(fit, **turned)
    model, arrays = model_of(fit), {name: each.to_numpy() for name, each in turned.items()}
    return as_fit(replace(model, rule=replace(model.rule, **arrays)))
