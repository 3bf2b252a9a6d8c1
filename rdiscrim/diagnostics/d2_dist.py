"""biotools's `D2.dist`: squared Mahalanobis distances between groups."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, map_blocks, read, serial_blas
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.mahalanobis import metric_of, quadratic_form
from rdiscrim.stats.samples import grouped

_MOST_ROWS = 10_000  # whose distances take 800 MB
_BATCH_CELLS = 2**22  # differences are measured together up to 32 MB
_CANCELLED = 1e-3  # a distance below this share of its terms' size has lost too many digits


@serial_blas
def _between_rows(rows: Array, inverse: Array) -> Array:
    """By matrix products, and where those cancel, from the two rows' differences."""
    n, p = rows.shape
    with np.errstate(all="ignore"):
        centred = rows - rows.mean(axis=0)
        mapped = centred @ ((inverse + inverse.T) / 2)
        lengths = (mapped * centred).sum(axis=1)
        limits = _CANCELLED * quadratic_form(np.abs(centred), np.zeros(p), np.abs(inverse))
        left = np.column_stack([-2 * mapped, lengths, np.ones(n)])
        right = np.column_stack([centred, np.ones(n), lengths])
    distances = np.empty((n, n))

    def work(span: slice) -> None:
        block = left[span] @ right[: span.stop].T
        i, j = np.divmod(np.flatnonzero(~(block > limits[span, None])), span.stop)
        exact = quadratic_form(rows[span][i] - rows[j], np.zeros(p), inverse)
        block[i, j] = np.maximum(exact, 0)  # 0 can round to just below it
        below = np.tril(block[:, span])
        block[:, span] = below + below.T
        distances[span, : span.stop], distances[: span.stop, span] = block, block.T

    map_blocks(work, n, max(1, _BATCH_CELLS // rows.size))
    return distances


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
    inverse = metric_of(x, False, cov, inverted, EPS).inverse
    return pd.DataFrame(_between_rows(read(x.rows), inverse), x.index, x.index, copy=False)
