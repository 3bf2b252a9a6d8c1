"""R's `hclust`, `cutree` and `kmeans`, with its ties, its numbering and its random starts."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.values import Values, Vector, as_floats, as_table, as_vector, single
from rdiscrim.core.euclidean import summed_squares
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.random.draws import current_stream
from rdiscrim.results import Result
from rdiscrim.stats.hartigan_wong import drawn_starts, k_means

Linkage = Callable[[Any, Any, float, float, float, Any], Any]


def _ward(a: Any, b: Any, between: float, m: float, n: float, sizes: Any) -> Any:
    return ((m + sizes) * a + (n + sizes) * b - sizes * between) / (m + n + sizes)


# Lance and Williams' distances to a new cluster, from those to its parts of `m` and `n` rows.
_LINKAGES: dict[str, Linkage] = {
    "complete": lambda a, b, *_: np.maximum(a, b),
    "single": lambda a, b, *_: np.minimum(a, b),
    "average": lambda a, b, between, m, n, _: (m * a + n * b) / (m + n),
    "mcquitty": lambda a, b, *_: (a + b) / 2,
    "median": lambda a, b, between, *_: (a + b - between / 2) / 2,
    "centroid": lambda a, b, between, m, n, _: (
        (m * a + n * b - m * n * between / (m + n)) / (m + n)
    ),
    "ward.D": _ward,
    "ward.D2": _ward,
}


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Result):
    """R's class "hclust". In `merge`, -j is row j, and a positive j the cluster of step j."""

    merge: np.ndarray
    height: np.ndarray
    order: np.ndarray
    labels: Sequence[Any]
    method: str

    def _in_r(self) -> dict[str, Any]:
        return {"merge": self.merge, "height": self.height, "order": self.order}

    def _blocks(self) -> dict[str, Any]:
        return {"": f"Cluster method   : {self.method}\nNumber of objects: {len(self.order)}"}


def _joins(cells: np.ndarray, linkage: Linkage) -> list[tuple[int, int, float]]:
    """The first row of each of the two clusters that a step joins, and their distance.

    Each cluster remembers its nearest among the later ones, and only a nearer one replaces it.
    That decides between equal distances.
    """
    n, steps = len(cells), []
    sizes, nearest, gaps = np.ones(n), np.full(n, -1), np.full(n, np.inf)
    later, stale = [cells[row, row + 1 :] for row in range(n)], list(range(n - 1))
    gone = np.zeros(n)  # infinite once a row's cluster has joined an earlier one
    for _ in range(n - 1):
        for row in stale:
            at = int(later[row].argmin())
            nearest[row], gaps[row] = row + 1 + at, later[row][at]
        first = int(gaps.argmin())
        second, gap = nearest.item(first), gaps.item(first)
        steps.append((first, second, gap))
        new = linkage(cells[first], cells[second], gap, sizes[first], sizes[second], sizes)
        sizes[first] += sizes[second]
        nearest[second] = -1
        gone[second] = gaps[second] = cells[:second, second] = np.inf
        cells[:, first] = new = np.add(new, gone, out=cells[first])
        nearest[:first][new[:first] < gaps[:first]] = first
        before = nearest[:second]
        stale = ((before == first) | (before == second)).nonzero()[0].tolist()
    return steps


def hclust(distances: Values, method: str = "complete") -> Tree:
    """R's `hclust`, of the square table that `distances` gives."""
    method = choose("method", "ward.D" if method == "ward" else method, list(_LINKAGES))
    table, is_squared = as_table(distances), method == "ward.D2"
    cells = as_floats(table) ** (2 if is_squared else 1)
    if len(cells) < 2 or not np.array_equal(cells, cells.T) or not np.isfinite(cells).all():
        raise RDiscrimError("hclust needs a symmetric table of known distances, of 2 rows or more.")
    steps = _joins(cells, _LINKAGES[method])
    merge, numbers = [], [-row - 1 for row in range(len(cells))]
    members = {number: [-number] for number in numbers}
    for step, (first, second, _) in enumerate(steps, 1):
        left, right = sorted([numbers[first], numbers[second]], key=lambda j: (j > 0, abs(j)))
        merge.append((left, right))
        numbers[first], members[step] = step, members.pop(left) + members.pop(right)
    heights = np.array([height for *_, height in steps])
    heights = np.sqrt(heights) if is_squared else heights
    return Tree(np.array(merge), heights, np.array(members[len(steps)]), table.index, method)


def names_of_rows(labels: pd.Index[Any]) -> pd.Index[Any] | None:
    """The labels of a table of distances, unless they only number its rows."""
    return None if list(labels) == [str(row + 1) for row in range(len(labels))] else labels


def cutree(tree: Tree, k: Values = None, h: Values = None) -> Vector:
    """R's `cutree`: each row's cluster among `k`, or at the height `h`, numbered as they appear."""
    n = len(tree.order)
    if k is None and (np.diff(tree.height) < 0).any():
        raise RDiscrimError("the tree's heights fall somewhere, so it cannot be cut at a height.")
    count = n - int((tree.height <= single(h)).sum()) if k is None else int(single(k))
    if not 1 <= count <= n:
        raise RDiscrimError(f"k must be between 1 and {n}, not {count}.")
    owners = {-row: -row for row in range(1, n + 1)}
    for step in range(n - count, 0, -1):
        owners |= dict.fromkeys(tree.merge[step - 1].tolist(), owners.get(step, step))
    tops = np.array([owners[-row] for row in range(1, n + 1)])
    return pd.Series(pd.factorize(tops)[0] + 1, names_of_rows(tree.labels))


def cutree_table(tree: Tree, k: Values = None, h: Values = None) -> pd.DataFrame:
    """R's `cutree` for several `k` or `h`: a column for each."""
    name, cuts = ("h", as_vector(h)) if k is None else ("k", as_vector(k))
    if len(cuts) < 2:
        raise RDiscrimError(f"several cuts are needed here, and {name} has {len(cuts)}.")
    columns = [cutree(tree, **{name: cut}) for cut in cuts]
    return pd.concat(columns, axis=1, keys=[rformat.label(cut) for cut in cuts])


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(Result):
    """R's class "kmeans". The clusters are numbered from 1."""

    cluster: Vector
    centers: pd.DataFrame
    totss: float
    withinss: np.ndarray
    tot_withinss: float
    betweenss: float
    size: np.ndarray

    def _blocks(self) -> dict[str, Any]:
        sizes, share = ", ".join(map(str, self.size)), 100 * self.betweenss / (self.totss or np.nan)
        squares = " ".join(rformat.aligned_numbers(self.withinss))
        return {
            "": f"K-means clustering with {len(self.size)} clusters of sizes {sizes}",
            "Cluster means": self.centers,
            "Clustering vector": " ".join(map(str, self.cluster)),
            "Within cluster sum of squares by cluster": (
                f"{squares}\n (between_SS / total_SS = {share:5.1f} %)"
            ),
        }


def kmeans(x: Values, centers: Values, iter_max: int = 10, nstart: int = 1) -> Clusters:
    """R's `kmeans`. `centers` is a table of starts, or their number: R's after `rd.set_seed`."""
    table, given = as_table(x), as_floats(centers) if np.size(centers) > 1 else None
    rows, k = as_floats(table), int(single(centers)) if given is None else len(given)
    if given is not None and given.shape[1:] != rows.shape[1:]:
        raise RDiscrimError(f"the centres need the rows' {rows.shape[1]} columns.")
    if not np.isfinite(rows).all():
        raise RDiscrimError("the rows have missing or infinite values.")
    if not 1 <= k < len(rows):
        raise RDiscrimError(f"centers must be between 1 and {len(rows) - 1}, not {k}.")

    def tried() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        starts = drawn_starts(rows, k, current_stream(), nstart > 1) if given is None else given
        own, means = k_means(rows, starts, int(iter_max))
        return own, means, np.bincount(own, summed_squares(rows, means[own]), k)

    tries = (tried() for _ in range(max(int(nstart), 1) if given is None else 1))
    own, means, within = min(tries, key=lambda each: math.fsum(each[2]))
    all_within = math.fsum(within)
    total = float(((rows - rows.mean(axis=0)) ** 2).sum())
    return Clusters(
        pd.Series(own + 1, table.index),
        pd.DataFrame(means, [str(j + 1) for j in range(k)], table.columns),
        total,
        within,
        all_within,
        total - all_within if k > 1 else 0.0,
        np.bincount(own, minlength=k),
    )
