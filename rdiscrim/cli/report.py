"""What `rdiscrim fit` prints, as text or JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.model import Model
from rdiscrim.resampling.evaluation import Evaluation

if TYPE_CHECKING:
    from rdiscrim.diagnostics.summary import Summary

_MOST_LISTED = 50
TITLES = {
    "training": "Training rows",
    "leave_one_out": "Leave-one-out",
    "folds": "Cross-validation",
    "holdout": "Held-out rows",
}


def _plain(label: Any) -> Any:
    return int(label) if isinstance(label, float) and label.is_integer() else label


def classified_rows(positions: Array, model: Model, x: Matrix) -> list[dict[str, Any]]:
    """Each row's number, counting from 1, and its class and posteriors; a row with NA has none."""
    found, groups = model.posteriors(x), model.classes.groups
    names, rows = list(map(rformat.label, groups)), []
    for position, best, posterior in zip(positions, found.best, found.posterior, strict=True):
        row = {"row": int(position) + 1, "class": _plain(groups[best]) if best >= 0 else None}
        if model.rule.gives_posteriors:
            by_group = dict(zip(names, posterior.tolist(), strict=True))
            row["posterior"] = by_group if best >= 0 else None
        rows.append(row)
    return rows


def _by_name(values: Any) -> Any:
    """A Series, a frame or a dict of them as objects by label, with null for NA."""
    if isinstance(values, dict):
        return {name: _by_name(part) for name, part in values.items()}
    if isinstance(values, pd.DataFrame):
        return {rformat.label(name): _by_name(row) for name, row in values.iterrows()}
    return {
        rformat.label(k): None if pd.isna(v) else v
        for k, v in zip(values.index, values.tolist(), strict=True)
    }


@dataclass(frozen=True, eq=False)
class Report:
    file: str
    fit: Fit
    rows: dict[str, int]
    evaluations: dict[str, Evaluation]
    unknown: list[dict[str, Any]]
    summary: Summary | None

    @property
    def counts(self) -> dict[str, int]:
        classified = sum(row["class"] is not None for row in self.unknown)
        return {
            **self.rows,
            "classified": classified,
            "unclassified": len(self.unknown) - classified,
        }

    def as_json(self) -> dict[str, Any]:
        training, model = self.evaluations["training"], model_of(self.fit)
        result: dict[str, Any] = {
            "model": model.rule.name,
            "N": model.n,
            "lev": list(map(_plain, training.counts.index.tolist())),
            **training.as_json(),
            "rows": self.counts,
        }
        for name, found in self.evaluations.items():
            if found is not training:
                result[name] = found.as_json()
        if model.rule.gives_posteriors:
            for name, value in model.fields().items():
                if isinstance(value, pd.Series | pd.DataFrame | dict):
                    result[name] = _by_name(value)
                elif isinstance(value, np.ndarray) and value.ndim == 1:
                    result[name] = value.tolist()
                elif isinstance(value, int | float):
                    result[name] = value
        if self.summary:
            parts = {
                name: json.loads(part.to_json(orient="split", double_precision=15))
                for name, part in self.summary.parts.items()
            }
            result["summary"] = {**parts, "unavailable": self.summary.unavailable}
        return {**result, "classified": self.unknown}

    def _listing(self) -> str:
        shown = self.unknown[:_MOST_LISTED]
        columns = {
            "class": [
                "NA" if row["class"] is None else rformat.label(row["class"]) for row in shown
            ]
        }
        for group in next((row["posterior"] for row in shown if row.get("posterior")), ()):
            columns[f"P({group})"] = [
                f"{row['posterior'][group]:.4f}" if row["posterior"] else "NA" for row in shown
            ]
        text = rformat.grid(
            [str(row["row"]) for row in shown], list(columns), list(columns.values()), "row"
        )
        more = len(self.unknown) - len(shown)
        return f"{text}\n... and {more} more; --json lists them all." if more else text

    def __str__(self) -> str:
        n = self.counts
        optional = {
            "held_out": "held out",
            "outside_subset": "outside the subset",
            "unclassified": "of unknown class with missing values",
        }
        account = [
            f"{n['used']} used",
            f"{n['dropped']} dropped for missing values",
            f"{n['classified']} classified",
        ]
        account += [f"{n[key]} {words}" for key, words in optional.items() if n[key]]
        blocks = [f"{self.file}: {n['read']} rows; {', '.join(account)}.", str(self.fit)]
        blocks += [str(self.summary)] if self.summary else []
        blocks += [f"{TITLES[name]}:\n{found}" for name, found in self.evaluations.items()]
        blocks += [f"Rows of unknown class:\n{self._listing()}"] if self.unknown else []
        return "\n\n".join(blocks)
