"""Our results as the lists that R has for them."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

from rdiscrim.core.blocks import Array
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.predictions import Prediction
from rdiscrim.results import Fields


class ResultFields(dict[str, Any]):
    """A result's fields. R's list may have further ones, such as its call.

    An error in a field that has `scales` counts relative to those, if they exceed its values.
    """

    scales: Mapping[str, Array] = {}


def result_fields(value: Fields) -> ResultFields | None:
    """The fields that can be compared with R's, if there are any."""
    if isinstance(value, Fit):
        fields, rule = model_of(value).fields(), model_of(value).rule
        found = ResultFields({k: v for k, v in fields.items() if k in (rule.r_fields or fields)})
        found.scales = rule.error_scales()
        return found
    if isinstance(value, Prediction):
        names = "class", "posterior", "x"
        return ResultFields({name: value[name] for name in names if value[name] is not None})
    if own := value._in_r():
        return ResultFields(
            {k: ResultFields(v) if isinstance(v, dict) else v for k, v in own.items()}
        )
    if dataclasses.is_dataclass(value):
        public = (field.name for field in dataclasses.fields(value) if field.name[0] != "_")
        return ResultFields({name: value[name] for name in public})
    return None
