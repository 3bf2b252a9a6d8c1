"""R's values as a test's data, in which a digest stands for text such as names and ids."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Set
from typing import Any

import numpy as np

from rdiscrim.migration.port.forms import Column, Digest, Form, Grid, Items, Opaque, Text


def _digest(text: Text | Digest) -> Digest:
    if isinstance(text, Digest):
        return text
    return Digest(hashlib.sha256(json.dumps(text).encode()).hexdigest())


def same_text(ours: Text | Digest, theirs: Text | Digest) -> bool:
    return _digest(ours) == theirs if isinstance(theirs, Digest) else ours == theirs


def _stored_text(text: Text | Digest | None, public: Set[str | None]) -> Any:
    if text is None or (isinstance(text, list) and set(text) <= public):
        return text
    return _digest(text)._asdict()


def _stored_labels(labels: Text | Digest | None, public: Set[str | None]) -> Any:
    """An empty label agrees with any, which a digest could not say."""
    kept = _stored_text(labels, public)
    return None if isinstance(kept, dict) and "" in (labels or ()) else kept


def _stored_column(column: Column, public: Set[str | None]) -> dict[str, Any]:
    numbers = column.numbers
    if numbers is None or column.levels is not None:
        text, levels = (_stored_text(each, public) for each in (column.text, column.levels))
        return {"text": text, "levels": levels}
    cells = numbers.astype(object)
    cells[~np.isfinite(numbers)] = numbers[~np.isfinite(numbers)].astype(str)
    return {"numbers": cells.tolist()}


def stored(value: Form, public: Set[str | None]) -> Any:
    """A value as JSON. Only text that is all `public` is kept as it is."""
    if isinstance(value, Grid):
        return {
            "kind": value.kind,
            "shape": value.shape,
            "labels": [_stored_labels(axis, public) for axis in value.labels],
            "columns": [_stored_column(column, public) for column in value.columns],
        }
    if isinstance(value, Items):
        items = [stored(item, public) for item in value.values]
        return {"kind": value.kind, "names": _stored_text(value.names, public), "items": items}
    return value and {"kind": value.kind}


def _restored_text(text: Any) -> Any:
    return Digest(**text) if isinstance(text, dict) else text


def _restored_column(column: dict[str, Any]) -> Column:
    if "numbers" in column:
        return Column(np.array(column["numbers"], dtype=float))
    text = _restored_text(column["text"])
    cells = text if isinstance(text, Digest) else np.array(text, dtype=object)
    return Column(cells, _restored_text(column["levels"]))


def restored(value: Any) -> Form:
    if value is None:
        return None
    if "columns" in value:
        columns = [_restored_column(column) for column in value["columns"]]
        labels = tuple(map(_restored_text, value["labels"]))
        return Grid(tuple(value["shape"]), columns, labels, value["kind"])
    if "items" in value:
        items = [restored(item) for item in value["items"]]
        return Items(items, _restored_text(value["names"]), value["kind"])
    return Opaque(value["kind"])
