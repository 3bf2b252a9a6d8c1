"""Our results as the lists that R has for them."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

from rdiscrim.core.blocks import Array
from rdiscrim.results import Fields


class ResultFields(dict[str, Any]):
    """A result's fields. R's list may have further ones, such as its call.

    An error in a field that has `scales` counts relative to those, if they exceed its values.
    """

    scales: Mapping[str, Array] = {}


def result_fields(value: Fields) -> ResultFields | None:
    """The fields that can be compared with R's, if there are any."""
    fields = value._in_r()
    if fields is None and dataclasses.is_dataclass(value):
        public = (field.name for field in dataclasses.fields(value) if field.name[0] != "_")
        fields = {name: value[name] for name in public}
    if fields is None:
        return None
    found = ResultFields(fields)
    if "finalModel" in found:
        found["finalModel"] = ResultFields(found["finalModel"])
    found.scales = value._error_scales()
    return found
