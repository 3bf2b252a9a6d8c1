"""Our results as R lays out its own, for the few whose lists differ by more than their names."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import pandas as pd

from rdiscrim.base.clock import TimeDifference
from rdiscrim.base.matrices import each_pair
from rdiscrim.comparison.python_forms import named_fields, result_fields
from rdiscrim.results import Fields
from rdiscrim.twins.declarations import declarations


def _without_arbitrary(ours: Fields, arbitrary: Collection[str]) -> Any:
    fields = {
        name: each for name, each in (result_fields(ours) or {}).items() if name not in arbitrary
    }
    return named_fields(fields, "result")


def in_r_layout(ours: Any, r_classes: Collection[str]) -> Any:
    """What to compare with R's value of these classes."""
    if "dist" in r_classes and isinstance(ours, pd.DataFrame):
        return each_pair(ours)
    if "difftime" in r_classes and isinstance(ours, TimeDifference):
        return float(ours)
    if "ftable" in r_classes and isinstance(getattr(ours, "index", None), pd.MultiIndex):
        return ours.to_numpy()
    for declared in declarations().values():
        if declared.arbitrary and declared.r_class in r_classes and isinstance(ours, Fields):
            return _without_arbitrary(ours, declared.arbitrary)
    return ours
