"""What `rdiscrim fit` prints, as text or JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.models.fits import Fit, LDAFit
from rdiscrim.models.tables import accuracy_text, shared_levels, table, table_text

if TYPE_CHECKING:
    from rdiscrim.diagnostics.summary import Summary

_MOST_LISTED = 50
_TITLES = {
    "training": "Training rows",
    "leave_one_out": "Leave-one-out",
    "holdout": "Held-out rows",
}


class Evaluation:
    def __init__(self, truth: Factor, predicted: Factor) -> None:
        truth, predicted = shared_levels(truth, predicted)
        self.counts = table(true=truth, predicted=predicted)
        self.rows = len(truth)

    def as_json(self) -> dict[str, Any]:
        counts = self.counts.to_numpy()
        return {"accuracy": float(np.trace(counts) / counts.sum()), "table": counts.tolist()}

    def __str__(self) -> str:
        return f"{table_text(self.counts)}\n{accuracy_text(self.counts, self.rows)}"


def _plain(label: Any) -> Any:
    return int(label) if isinstance(label, float) and label.is_integer() else label


def classified_rows(
    positions: Array, x: Matrix, classes: Factor, fit: Fit | None
) -> list[dict[str, Any]]:
    """Each row's number, counting from 1, and its class and posteriors; a row with NA has none."""
    rows: list[dict[str, Any]] = [
        {"row": position + 1, "class": _plain(classes.levels[code]) if code >= 0 else None}
        for position, code in zip(positions.tolist(), classes.codes.tolist(), strict=True)
    ]
    if fit:
        groups = list(map(rformat.label, fit.classes.groups))
        for row, posterior in zip(rows, fit.posteriors(x).posterior.tolist(), strict=True):
            row["posterior"] = (
                None if row["class"] is None else dict(zip(groups, posterior, strict=True))
            )
    return rows


def _by_name(values: Any) -> Any:
    """A Series or frame as objects by label, with null for NA."""
    if isinstance(values, pd.DataFrame):
        return {rformat.label(name): _by_name(row) for name, row in values.iterrows()}
    return {
        rformat.label(k): None if pd.isna(v) else v
        for k, v in zip(values.index, values.tolist(), strict=True)
    }


@dataclass(frozen=True, eq=False)
class Report:
    file: str
    kind: str
    model: Fit | str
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
        training, fit = self.evaluations["training"], self.model
        result: dict[str, Any] = {
            "model": self.kind,
            "N": self.rows["used"],
            "lev": list(map(_plain, training.counts.index.tolist())),
        }
        result |= {**training.as_json(), "rows": self.counts}
        result |= {
            name: found.as_json()
            for name, found in self.evaluations.items()
            if found is not training
        }
        if isinstance(fit, Fit):
            fields = ("prior", "counts", "means", "scaling" if isinstance(fit, LDAFit) else "ldet")
            result |= {name: _by_name(fit[name]) for name in fields}
        if isinstance(fit, LDAFit):
            result["svd"] = fit.svd.tolist()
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
        return text + f"\n... and {more} more; --json lists them all." * bool(more)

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
        blocks = [f"{self.file}: {n['read']} rows; {', '.join(account)}.", str(self.model)]
        blocks += [str(self.summary)] if self.summary else []
        blocks += [f"{_TITLES[name]}:\n{found}" for name, found in self.evaluations.items()]
        blocks += [f"Rows of unknown class:\n{self._listing()}"] if self.unknown else []
        return "\n\n".join(blocks)
