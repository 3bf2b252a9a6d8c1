"""biotools's `D2.dist`: squared Mahalanobis distances between groups."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import Matrix, as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.mahalanobis import mahalanobis
from rdiscrim.stats.samples import grouped

_MOST_ROWS = 10_000  # whose distances take 800 MB
_BATCH_CELLS = 2**22  # differences are measured together up to 32 MB


def _between_rows(x: Matrix, cov: Any, inverted: bool) -> Array:
    rows = read(x.rows)
    distances = np.empty((x.n, x.n))
    step = max(1, _BATCH_CELLS // rows.size)
    for start in range(0, x.n, step):
        differences = (rows[start : start + step, np.newaxis] - rows).reshape(-1, x.p)
        squares = mahalanobis(pd.DataFrame(differences, columns=x.labels), False, cov, inverted)
        distances[start : start + step] = np.asarray(squares).reshape(-1, x.n)
    below = np.maximum(np.tril(distances), 0)  # 0 can round to just below it
    return below + below.T


@serial_blas
def _between_groups(fit: Fit) -> pd.DataFrame:
    model = model_of(fit)
    if model.origin is None:
        raise RDiscrimError(
            "this model holds no training rows, so its pooled covariance is unknown. Fit it on "
            "data in memory, or call d2_dist(fit.means, cov)."
        )
    samples = grouped(model.training())
    means, whitener = samples.moments.means, samples.pooled_whitener()
    distances = [(((means - mean) @ whitener) ** 2).sum(axis=1) for mean in means]
    groups = pd.Index(samples.names.groups)
    return pd.DataFrame(np.array(distances), groups, groups)


@checked_arguments("D2.dist")
def d2_dist(
    data: TableLike | Fit, cov: TableLike | None = None, inverted: bool = False
) -> pd.DataFrame:
    """biotools's `D2.dist`: the **squared** distance (a − b)ᵀ cov⁻¹ (a − b) between all rows.

    Parameters
    ----------
    data : up to 10,000 rows, usually group means. Or a fit, for the ordinary means of its
        training groups under their pooled within-group covariance, with divisor n − K.
    cov : the covariance matrix. Leave it out for a fit.
    inverted : whether `cov` is already the inverse.

    Returns
    -------
    A symmetric frame, with the rows' labels down and across.

    >>> rd.d2_dist(rd.lda("Species ~ .", rd.datasets.iris())).round(2)
                setosa  versicolor  virginica
    setosa        0.00       89.86     179.38
    versicolor   89.86        0.00      17.20
    virginica   179.38       17.20       0.00
    """
    inverted = as_flag(inverted, "inverted")
    if isinstance(data, Fit):
        if cov is not None or inverted:
            raise RDiscrimError(
                "a fit brings its own covariance. For another, call d2_dist(fit.means, cov)."
            )
        return _between_groups(data)
    x = as_matrix(data, "data")
    if not 2 <= x.n <= _MOST_ROWS:
        raise RDiscrimError(
            f"'data' must have from 2 to {_MOST_ROWS:,} rows, such as group means, and has {x.n:,}."
        )
    if not np.isfinite(read(x.rows)).all():
        x.refuse_non_finite("data", "Drop or fill that row.")
    return pd.DataFrame(_between_rows(x, cov, inverted), x.index, x.index)
