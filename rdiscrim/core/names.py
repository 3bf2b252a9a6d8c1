"""The names that the solvers use in their messages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rdiscrim.errors import listing
from rdiscrim.rformat import label


@dataclass(frozen=True)
class Names:
    """Column names, if there are any, and the labels of the non-empty groups."""

    columns: Sequence[str] | None = None
    groups: Sequence[object] = ()

    def of_columns(self, positions: Iterable[int]) -> str:
        if self.columns is None:
            return listing(f"column {j + 1}" for j in positions)
        return listing(self.columns[j] for j in positions)

    def of_group(self, k: int) -> str:
        return label(self.groups[k])


def column_titles(columns: Sequence[str] | None, p: int) -> list[str]:
    """The columns' names, or R's V1, V2 and so on if they have none."""
    return list(columns or (f"V{j + 1}" for j in range(p)))
