"""Summaries and transformations of a matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from samples import Sample
from scipy.spatial.distance import pdist
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import rdiscrim as rd
from cases.case import (
    HEAD,
    WHOLE,
    Case,
    head,
    seeded,
    then,
)


def centre_and_covariance(s: Sample) -> Any:
    return s.x.mean(axis=0), np.cov(s.x.T)


def plain_mahalanobis(given: Any, s: Sample) -> Any:
    centred = s.x - given[0]
    return np.einsum("ij,ij->i", centred @ np.linalg.inv(given[1]), centred)


CENTRE = "unname(value$center)", lambda found: np.asarray(found.center)

MATRICES = [
    Case(
        "prcomp",
        lambda s: rd.prcomp(s.x),
        "prcomp(x)",
        ("unname(head(value$x))", lambda found: head(found.x)),
        {"scikit-learn": lambda s: PCA().fit_transform(s.x)},
        aim=1,
    ),
    Case("cov", lambda s: rd.cov(s.x), "cov(x)", WHOLE, {"NumPy": lambda s: np.cov(s.x.T)}, aim=1),
    Case(
        "scale",
        lambda s: rd.scale(s.x),
        "scale(x)",
        HEAD,
        {"NumPy": lambda s: (s.x - s.x.mean(axis=0)) / s.x.std(axis=0, ddof=1)},
    ),
    Case(
        "col_means",
        lambda s: rd.col_means(s.x),
        "colMeans(x)",
        WHOLE,
        {"NumPy": lambda s: s.x.mean(axis=0)},
    ),
    Case(
        "pre_process",
        lambda s: rd.pre_process(s.frame).predict(s.frame),
        "predict(caret::preProcess(x), x)",
        HEAD,
        {"scikit-learn": lambda s: StandardScaler().fit_transform(s.frame)},
    ),
    Case(
        "mahalanobis",
        then(centre_and_covariance, lambda given, s: rd.mahalanobis(s.x, *given)),
        "mahalanobis(x, centre, spread)",
        HEAD,
        {"NumPy": then(centre_and_covariance, plain_mahalanobis)},
        "centre <- colMeans(x); spread <- cov(x)",
    ),
    Case(
        "cov_rob, mcd",
        seeded(lambda s: rd.cov_rob(s.x, method="mcd")),
        'set.seed(1); cov.rob(x, method = "mcd")',
        CENTRE,
        {"scikit-learn": lambda s: MinCovDet(random_state=0).fit(s.x)},
        large=(3000, 6),
        aim_r=4,
    ),
    Case(
        "cov_rob, mve",
        seeded(lambda s: rd.cov_rob(s.x)),
        "set.seed(1); cov.rob(x)",
        CENTRE,
        large=(3000, 6),
    ),
    Case(
        "d2_dist",
        then(centre_and_covariance, lambda given, s: rd.d2_dist(s.x, given[1])),
        peers={
            "SciPy": then(
                centre_and_covariance,
                lambda given, s: pdist(
                    s.x @ np.linalg.cholesky(np.linalg.inv(given[1])), "sqeuclidean"
                ),
            )
        },
        large=(2000, 24),
    ),
]
