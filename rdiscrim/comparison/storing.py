"""R's values as a test's data, in which digests and checksums stand for most cells."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from rdiscrim.comparison.digests import Checksums, Digest
from rdiscrim.comparison.forms import Column, Form, Grid, Items, Labels, Opaque
from rdiscrim.comparison.grids import reshaped
from rdiscrim.comparison.measures import are_whole
from rdiscrim.core.blocks import Array

MOST_CELLS = 20  # of a column, that are stored as they are
_SAMPLED = 5


def may_be_kept(result: Grid) -> bool:
    """Whether it sums the data up, as a table or a single value does."""
    return result.kind == "table" or result.shape == (1,)


@dataclass
class Storer:
    """Turns values into JSON, and counts the numbers that it has `kept` as they are.

    Of text, only labels that are all `public` are kept. Numbers are kept only in a value that is
    a `result`, only in its models, predictions, tables and single values, and only in columns
    that have none of the `private` numbers, which are sorted. Where `allowed` is given, text
    outside it is not recorded at all, since a digest might be guessed, and nor is a number that
    fills a column, is whole and stands alone, or is `guarded`.
    """

    key: str
    public: Set[str | None]
    private: Array = field(default_factory=lambda: np.empty(0))
    result: bool = True
    residues: bool = True
    allowed: Set[str | None] | None = None
    guarded: Set[float] = frozenset()
    kept: list[int] = field(default_factory=list)

    def _digest(self, text: Labels) -> dict[str, str]:
        assert isinstance(text, list)
        is_secret = self.allowed is not None and not set(text) <= self.allowed
        return {"sha256": "" if is_secret else Digest.of(text, self.key).sha256}

    def _text(self, text: Labels) -> Any:
        if not isinstance(text, list) or set(text) <= self.public:
            return text
        return self._digest(text)

    def _labels(self, labels: Labels) -> Any:
        """An empty label agrees with any, which a digest could not say."""
        kept = self._text(labels)
        return (
            None if isinstance(kept, dict) and isinstance(labels, list) and "" in labels else kept
        )

    def _has_private(self, numbers: Array) -> bool:
        if not self.private.size:
            return False
        above = np.searchsorted(self.private, numbers).clip(0, len(self.private) - 1)
        nearest = self.private[[above, (above - 1).clip(0)]]
        return bool(np.isclose(nearest, numbers, 1e-14, 0).any())

    def _may_be_guessed(self, numbers: Array) -> bool:
        if len(numbers) == 1:
            return are_whole(numbers) or numbers[0] in self.guarded
        return len(np.unique(numbers)) == 1 or not self.guarded.isdisjoint(numbers.tolist())

    def _numbers(self, numbers: Array, may_keep: bool) -> dict[str, Any]:
        n = len(numbers)
        if not n or (may_keep and n <= MOST_CELLS and not self._has_private(numbers)):
            self.kept.append(n)
            return {"numbers": [x if np.isfinite(x) else str(x) for x in numbers.tolist()]}
        if self.allowed is not None and self._may_be_guessed(numbers):
            return {"text": {"sha256": ""}, "levels": None}
        sums = Checksums.of(numbers, self.key, self.residues)
        if may_keep and n > MOST_CELLS:
            rows = np.linspace(0, n - 1, _SAMPLED).astype(int)
            rows = rows[np.isfinite(numbers[rows])]
            if not self._has_private(numbers[rows]):
                sums.sample = list(zip(rows.tolist(), numbers[rows].tolist(), strict=True))
                self.kept.append(len(rows))
        return {"checksums": {k: v for k, v in asdict(sums).items() if k != "key" and v != []}}

    def _column(self, column: Column, may_keep: bool) -> dict[str, Any]:
        if column.numbers is not None and column.levels is None:
            return self._numbers(column.numbers, may_keep)
        is_short = may_keep and len(column.text) <= MOST_CELLS
        text = self._text(column.text) if is_short else self._digest(column.text)
        return {"text": text, "levels": self._text(column.levels)}

    def stored(self, value: Form, in_model: bool = False) -> Any:
        if isinstance(value, Grid):
            n = len(value.columns)
            if value.shape == (1, n) and n > MOST_CELLS and value.kind == "array":
                value = reshaped(value, Grid((n,), [], (None,))) or value
            may_keep = self.result and (in_model or may_be_kept(value))
            return {
                "kind": value.kind,
                "shape": value.shape,
                "labels": [self._labels(axis) for axis in value.labels],
                "columns": [self._column(column, may_keep) for column in value.columns],
            }
        if isinstance(value, Items):
            items = [self.stored(item, value.is_discriminant) for item in value.values]
            return {"kind": value.kind, "names": self._text(value.names), "items": items}
        return value and {"kind": value.kind}


def _restored_text(text: Any, key: str | None) -> Any:
    if not isinstance(text, dict):
        return text
    return Digest() if key is None else Digest(text["sha256"], key)


def _restored_column(column: dict[str, Any], key: str | None) -> Column:
    if "numbers" in column:
        return Column(np.array(column["numbers"], dtype=float))
    if "checksums" in column:
        sums = Checksums(key or "", **column["checksums"])
        return Column(replace(sums, digest="") if key is None else sums)
    text = _restored_text(column["text"], key)
    cells = text if isinstance(text, Digest) else np.array(text, dtype=object)
    return Column(cells, _restored_text(column["levels"], key))


def restored(value: Any, key: str | None) -> Form:
    """Without the `key`, any cells agree with a digest or checksum."""
    if value is None:
        return None
    if "columns" in value:
        columns = [_restored_column(column, key) for column in value["columns"]]
        labels = tuple(_restored_text(axis, key) for axis in value["labels"])
        return Grid(tuple(value["shape"]), columns, labels, value["kind"])
    if "items" in value:
        items = [restored(item, key) for item in value["items"]]
        return Items(items, _restored_text(value["names"], key), value["kind"])
    return Opaque(value["kind"])
