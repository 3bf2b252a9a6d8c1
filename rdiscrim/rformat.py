"""Numbers, labels, named vectors and matrices, laid out as R prints them."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable, Sequence

import numpy as np

LINE_WIDTH = 80


def width(text: str) -> int:
    """Terminal columns that `text` takes; a Chinese character takes two."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    measured: int = wcswidth(text)
    return measured if measured >= 0 else len(text)


def right(text: str, size: int) -> str:
    return " " * (size - width(text)) + text


def left(text: str, size: int) -> str:
    return text + " " * (size - width(text))


def _significant(value: float, digits: int) -> tuple[int, int]:
    """How many of `digits` significant digits the value needs, and its decimal exponent."""
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    return max(1, len(mantissa.replace(".", "").rstrip("0"))), int(exponent)


def numbers(values: Iterable[float], digits: int = 7, scipen: int = 0) -> list[str]:
    """Format numbers together: common decimals, or scientific if narrower by over `scipen`."""
    floats = [float(value) + 0.0 for value in values]
    shapes = [(v < 0, *_significant(v, digits)) for v in floats if math.isfinite(v)]
    spec = ""
    if shapes:
        decimals = max(max(needed - power - 1, 0) for _, needed, power in shapes)
        whole = max(sign + max(power + 1, 1) for sign, _, power in shapes)
        most = max(needed for _, needed, _ in shapes)
        exponent = 5 if any(abs(power) >= 100 for _, _, power in shapes) else 4
        scientific = any(sign for sign, _, _ in shapes) + most + (most > 1) + exponent
        fixed = whole + decimals + (decimals > 0)
        spec = f".{decimals}f" if fixed <= scientific + scipen else f".{most - 1}e"
    special = {"nan": "NA", "inf": "Inf", "-inf": "-Inf"}
    return [format(v, spec) if math.isfinite(v) else special[str(v)] for v in floats]


def aligned_numbers(values: Iterable[float], digits: int = 7) -> list[str]:
    """`numbers`, padded to one width."""
    cells = numbers(values, digits)
    return [right(cell, max(map(len, cells))) for cell in cells]


def number(value: float, digits: int = 7, scipen: int = 0) -> str:
    return numbers([value], digits, scipen)[0]


def p_value(p: float) -> str:
    return "< 2.2e-16" if p < 2.2e-16 else number(p, 4)


def label(value: object, scipen: int = 0) -> str:
    """R's `as.character` of one class label."""
    if isinstance(value, str):
        return str(value)
    if value is None:
        return "NA"
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        value, text = float(value), number(float(value), 15, scipen)
        # R's 15 digits would give two long identifiers, such as card numbers, one label.
        return f"{value:.0f}" if 1e15 <= abs(value) < 1e22 and float(text) != value else text
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def vector(values: Iterable[float]) -> str:
    return numbered(numbers(values))


def numbered(cells: Sequence[str]) -> str:
    """Cells in lines that start with the position of their first, as `[1]`."""
    margin, size = len(f"[{len(cells)}]"), max(map(width, cells)) + 1
    per_line = max(1, (LINE_WIDTH - margin) // size)
    return "\n".join(
        right(f"[{start + 1}]", margin)
        + "".join(right(cell, size) for cell in cells[start : start + per_line])
        for start in range(0, len(cells), per_line)
    )


def named_vector(
    names: Sequence[str], values: Iterable[float], digits: int = 7, gap: int = 1
) -> str:
    return under_names(names, numbers(values, digits), gap)


def under_names(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> str:
    """A line of names over a line of cells, wrapped at R's width."""
    size = max(map(width, [*names, *cells]))
    per_line = max(1, LINE_WIDTH // (size + gap))
    return "\n".join(
        "".join(right(text, size) + " " * gap for text in line[start : start + per_line])
        for start in range(0, len(cells), per_line)
        for line in (names, cells)
    )


def grid(
    rows: Sequence[str], headers: Sequence[str], columns: Sequence[Sequence[str]], corner: str = ""
) -> str:
    """Formatted columns beside row names; those that do not fit continue in a new block."""
    margin = max(map(width, [corner, *rows]))
    stubs = [left(text, margin) for text in [corner, *rows]]
    blocks: list[list[str]] = []
    used = LINE_WIDTH
    for header, cells in zip(headers, columns, strict=True):
        size = max(map(width, [header, *cells])) + 1
        if used + size >= LINE_WIDTH:
            blocks.append(stubs)
            used = margin
        blocks[-1] = [a + right(b, size) for a, b in zip(blocks[-1], [header, *cells], strict=True)]
        used += size
    return "\n".join(line for block in blocks or [stubs] for line in block)


def matrix(values: np.ndarray, rows: Sequence[str] | None, headers: Sequence[str]) -> str:
    """A numeric matrix, each column formatted on its own; unnamed rows print as `[1,]`."""
    if rows is None:
        size = len(f"[{len(values) + 1},]")
        rows = [right(f"[{i + 1},]", size) for i in range(len(values))]
    return grid(rows, headers, [numbers(column) for column in values.T])
