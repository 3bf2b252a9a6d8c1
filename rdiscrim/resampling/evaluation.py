"""How well a model classifies: its own rows, each of them left out, or rows that were held out."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.models.model import Model
from rdiscrim.random.draws import sample
from rdiscrim.stats.tables import accuracy_text, shared_levels, table, table_text


class Evaluation:
    """The confusion table of some `rows`, with their true classes down."""

    def __init__(self, truth: Factor, predicted: Factor) -> None:
        truth, predicted = shared_levels(truth, predicted)
        self.counts = table(true=truth, predicted=predicted)
        self.rows = len(truth)

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.counts) / self.counts.to_numpy().sum())

    def as_json(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy, "table": self.counts.to_numpy().tolist()}

    def remark(self) -> str:
        return accuracy_text(self.counts, self.rows)

    def __str__(self) -> str:
        return f"{table_text(self.counts)}\n{self.remark()}"


def evaluate(model: Model, x: Matrix, truth: Factor) -> Evaluation:
    return Evaluation(truth, model.labels(model.posteriors(x)))


def resubstitution(model: Model) -> Evaluation:
    training = model.training()
    return evaluate(model, training.x, training.y)


def cross_validation(model: Model) -> Evaluation:
    training = model.training()
    return Evaluation(training.y, model.labels(model.posteriors(training.x, method="looCV")))


def hold_out(rows: Array, share: float) -> tuple[Array, Array]:
    """R's `train <- sample(rows, round((1 - share) * n))`, and the other rows."""
    train = sample(rows, round((1 - share) * len(rows)))
    if not 0 < len(train) < len(rows):
        raise RDiscrimError(
            f"holding out {share} of {len(rows)} rows leaves nothing to fit or to test."
        )
    return train, np.setdiff1d(rows, train)
