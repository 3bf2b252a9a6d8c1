"""Distances and clusters, as written programs get them from `rdiscrim.base`."""

from __future__ import annotations

from typing import Any

from samples import Sample
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans

from cases.case import HEAD, Case, seeded, then
from rdiscrim import base

ALL_PAIRS = (2000, 24)


def distances(s: Sample) -> Any:
    return base.distances(s.x)


def lower_triangle(s: Sample) -> Any:
    return pdist(s.x)


CLUSTERS = [
    Case(
        "base dist, as a matrix",
        distances,
        "as.matrix(dist(x))",
        HEAD,
        {"SciPy": lambda s: squareform(lower_triangle(s))},
        large=ALL_PAIRS,
    ),
    Case(
        "base hclust",
        then(distances, lambda gaps, s: base.hclust(gaps)),
        "hclust(gaps)",
        ("value$height", lambda tree: tree.height),
        {"SciPy": then(lower_triangle, lambda gaps, s: linkage(gaps, "complete"))},
        "gaps <- dist(x)",
        ALL_PAIRS,
    ),
    Case(
        "base kmeans",
        seeded(lambda s: base.kmeans(s.x, 3)),
        "set.seed(1); suppressWarnings(kmeans(x, 3))",
        ("value$withinss", lambda found: found.withinss),
        {"scikit-learn": lambda s: KMeans(3, n_init=1, random_state=0).fit(s.x)},
        large=(10_000, 24),
    ),
]
