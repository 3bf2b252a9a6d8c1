"""What every result shares: R's `$`, and blocks that print as text or show as tables."""

from __future__ import annotations

import html
from collections.abc import Mapping
from typing import Any

import pandas as pd

from rdiscrim import rformat
from rdiscrim.errors import suggestion

_MOST_ROWS, _MOST_COLUMNS = 60, 20  # pandas' own limits in a notebook


class Fields:
    """Lets `result["name"]` read a field by its R name: `result["class"]`, `result["p.value"]`."""

    __iter__ = None  # or Python would iterate by asking for fields 0, 1, …

    def __getitem__(self, name: str) -> Any:
        known = [field for field in dir(self) if not field.startswith("_")]
        field = "class_" if name == "class" else str(name).replace(".", "_")
        if field not in known:
            raise KeyError(f"no field '{name}'{suggestion(field, known)}")
        return getattr(self, field)

    def _in_r(self) -> dict[str, Any] | None:
        """What to compare with R's list, if that is not simply every field."""
        return None

    def _error_scales(self) -> Mapping[str, Any]:
        """For a field that rounding moves by more than its size suggests, the sizes to judge by."""
        return {}

    def _taken_from_one(self) -> tuple[str, ...]:
        """The p-values that R has as 1 less a probability."""
        return ()


def block_text(block: Any) -> str:
    if isinstance(block, pd.Series):
        return rformat.named_vector(list(map(rformat.label, block.index)), block)
    if not isinstance(block, pd.DataFrame):
        return str(block)
    rows = None if isinstance(block.index, pd.RangeIndex) else list(map(rformat.label, block.index))
    columns = block.columns + 1 if isinstance(block.columns, pd.RangeIndex) else block.columns
    return rformat.matrix(block.to_numpy(), rows, list(map(rformat.label, columns)))


def _html(block: Any) -> str:
    if isinstance(block, pd.Series):
        return _html_table(block.to_frame().T, index=False)
    if isinstance(block, pd.DataFrame):
        return _html_table(block, index=True)
    return f"<pre>{html.escape(str(block))}</pre>"


def _html_table(frame: pd.DataFrame, index: bool) -> str:
    return frame.to_html(
        index=index,
        max_rows=_MOST_ROWS,
        max_cols=_MOST_COLUMNS,
        float_format=rformat.number,
        na_rep="NA",
    )


class Result(Fields):
    """Prints its blocks as R lays them out, and shows them as tables in a notebook."""

    def _blocks(self) -> dict[str, Any]:
        """Text, Series or frames, by title; one of them may have the title ""."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(
            f"{title}:\n{block_text(block)}" if title else block_text(block)
            for title, block in self._blocks().items()
        )

    def _repr_html_(self) -> str:
        return "\n".join(
            f"<p><b>{html.escape(title)}</b></p>\n{_html(block)}" if title else _html(block)
            for title, block in self._blocks().items()
        )
