"""A confusion matrix and its figures, as caret prints them."""

from __future__ import annotations

from typing import Any

import pandas as pd

from rdiscrim import rformat
from rdiscrim.diagnostics.significance_tables import p_value_cells
from rdiscrim.stats.tables import table_text

_DIGITS = 4
_BLANK = ("", "")


def _overall_lines(overall: pd.Series[float]) -> list[tuple[str, str]]:
    def shown(name: str) -> str:
        return rformat.number(round(overall[name], _DIGITS), 15)

    p_values = overall[["AccuracyPValue", "McnemarPValue"]].tolist()
    of_accuracy, of_mcnemar = p_value_cells(p_values, _DIGITS)
    return [
        ("Accuracy", shown("Accuracy")),
        ("95% CI", f"({shown('AccuracyLower')}, {shown('AccuracyUpper')})"),
        ("No Information Rate", shown("AccuracyNull")),
        ("P-Value [Acc > NIR]", of_accuracy),
        _BLANK,
        ("Kappa", shown("Kappa")),
        _BLANK,
        ("Mcnemar's Test P-Value", of_mcnemar),
    ]


def _aligned(lines: list[tuple[str, str]]) -> str:
    margin = max(len(name) for name, _ in lines) + 1
    return "\n".join(f"{name:>{margin}} : {text}" if name else "" for name, text in lines)


def confusion_text(
    counts: pd.DataFrame, overall: pd.Series[float], by_class: pd.DataFrame, positive: Any
) -> str:
    """`by_class` has a column for each class, or for the `positive` one of two."""
    heading = f"Confusion Matrix and Statistics\n\n{table_text(counts)}"
    lines, names = _overall_lines(overall), list(by_class.index)
    columns = [rformat.numbers(figures, _DIGITS) for _, figures in by_class.items()]
    if positive is not None:
        lines += [_BLANK, *zip(names, columns[0], strict=True)]
        lines += [_BLANK, ("'Positive' Class", rformat.label(positive))]
        return f"{heading}\n\n{_aligned(lines)}"
    table = rformat.grid(names, list(by_class.columns), columns)
    return (
        f"{heading}\n\nOverall Statistics\n\n{_aligned(lines)}\n\nStatistics by Class:\n\n{table}"
    )
