"""Draws and splits. Ours are R's own numbers, and the peers' are from NumPy's generator."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.model_selection import (
    RepeatedStratifiedKFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
)

import rdiscrim as rd
from cases.case import (
    FEWER_ROWS,
    HEAD,
    Case,
    head,
    seeded,
    then,
)

RANDOM = np.random.default_rng(1)
FIRST_PART = "head(value[[1]]) - 1", lambda parts: head(next(iter(parts.values())))
FROM_ONE = "head(c(value)) - 1", head


def distances(rows: Any) -> Any:
    """Which do not depend on the signs of the axes, as the rows do."""
    return rd.mahalanobis(rows, rows.mean(axis=0), np.cov(rows.T))


DRAWS = [
    Case(
        "runif",
        seeded(lambda s: rd.runif(len(s.y))),
        "set.seed(1); runif(length(y))",
        HEAD,
        {"NumPy": lambda s: RANDOM.random(len(s.y))},
    ),
    Case(
        "rnorm",
        seeded(lambda s: rd.rnorm(len(s.y))),
        "set.seed(1); rnorm(length(y))",
        HEAD,
        {"NumPy": lambda s: RANDOM.normal(size=len(s.y))},
    ),
    Case(
        "sample",
        seeded(lambda s: rd.sample(range(len(s.y)))),
        "set.seed(1); sample(length(y))",
        FROM_ONE,
        {"NumPy": lambda s: RANDOM.permutation(len(s.y))},
    ),
    Case(
        "mvrnorm",
        seeded(
            then(lambda s: np.cov(s.x.T), lambda spread, s: rd.mvrnorm(len(s.y), s.x[0], spread))
        ),
        "set.seed(1); mvrnorm(length(y), x[1, ], spread)",
        ("unname(mahalanobis(value, colMeans(value), cov(value)))", distances),
        {
            "NumPy": then(
                lambda s: np.cov(s.x.T),
                lambda spread, s: RANDOM.multivariate_normal(s.x[0], spread, len(s.y)),
            )
        },
        "spread <- cov(x)",
        FEWER_ROWS,
    ),
    Case(
        "create_data_partition",
        seeded(lambda s: rd.create_data_partition(s.d.y, p=0.7)),
        "set.seed(1); caret::createDataPartition(y, p = 0.7, list = FALSE)",
        FROM_ONE,
        {"scikit-learn": lambda s: next(StratifiedShuffleSplit(1, train_size=0.7).split(s.y, s.y))},
    ),
    Case(
        "create_folds",
        seeded(lambda s: rd.create_folds(s.d.y)),
        "set.seed(1); caret::createFolds(y)",
        FIRST_PART,
        {"scikit-learn": lambda s: list(StratifiedKFold(10, shuffle=True).split(s.y, s.y))},
    ),
    Case(
        "create_multi_folds",
        seeded(lambda s: rd.create_multi_folds(s.d.y)),
        "set.seed(1); caret::createMultiFolds(y)",
        FIRST_PART,
        {
            "scikit-learn": lambda s: list(
                RepeatedStratifiedKFold(n_splits=10, n_repeats=5).split(s.y, s.y)
            )
        },
        large=FEWER_ROWS,
    ),
    Case(
        "create_resample",
        seeded(lambda s: rd.create_resample(s.d.y)),
        "set.seed(1); caret::createResample(y)",
        FIRST_PART,
        {"NumPy": lambda s: np.sort(RANDOM.integers(len(s.y), size=(10, len(s.y))))},
    ),
    Case(
        "sample_split",
        seeded(lambda s: rd.sample_split(s.d.y, 0.7)),
        peers={
            "scikit-learn": lambda s: next(
                StratifiedShuffleSplit(1, train_size=0.7).split(s.y, s.y)
            )
        },
    ),
]
