"""Leave-one-out with the prior held fixed: by a family's formula, or else by refitting."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array, each_block, read, select
from rdiscrim.core.moments import moments_of
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Posteriors, normalise
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.design import Design
from rdiscrim.inputs.cells import row_name
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.models.family import Family, Sample

MOST_REFITS = 5000

# Leaving a row out multiplies the determinant of the scatter by η. Below this, the row carries a
# direction nearly alone, an update cancels, and only a real refit is accurate.
LEAST_ETA = 1e-5


def refit_without(
    rule: Family,
    x: Matrix,
    codes: Array,
    prior: Array,
    names: Names,
    row: int,
    design: Design | None = None,
) -> Family:
    others = np.delete(np.arange(x.n), row)
    rows = select(x.rows, others), codes[others]
    try:
        if rule.counts[codes[row]] == 1:
            raise RDiscrimError(f"it is the only row of group '{names.of_group(codes[row])}'.")
        moments, passes = moments_of(*rows, len(prior)), lambda work: [work(*rows, None)]
        sample = Sample(moments, prior, names, rows, lambda message: None, design, passes)
        return rule.estimate(sample, rule.options)
    except RDiscrimError as error:
        raise RDiscrimError(
            f"leave-one-out is impossible, because there is no fit without "
            f"{row_name(x.index, row)}: {error}"
        ) from None


def leave_one_out(
    rule: Family, x: Matrix, codes: Array, prior: Array, names: Names, design: Design | None
) -> Posteriors:
    """The leave-one-out posteriors of the rows that `rule` was fitted to."""
    rule.check_leave_one_out(rule.options)
    update = rule.leave_one_out(x.rows, codes, prior)
    if update is None and x.n > MOST_REFITS:
        raise RDiscrimError(
            f"leave-one-out refits {rule.name} for each row, up to {MOST_REFITS} rows. Hold rows "
            "out instead, or use lda or qda."
        )
    posterior = np.empty((len(prior) if rule.gives_posteriors else 0, x.n))
    best = np.empty(x.n, dtype=np.min_scalar_type(-len(prior)))
    needs_refit = np.ones(x.n, dtype=bool)

    def work(span: slice) -> None:
        assert update is not None
        logs, eta = update(span)
        needs_refit[span] = eta < LEAST_ETA
        best[span] = normalise(logs, posterior[:, span])

    if update:
        each_block(work, x.rows, len(prior))
    for row in np.flatnonzero(needs_refit).tolist():
        refit = refit_without(rule, x, codes, prior, names, row, design)
        dimen = len(refit.discriminants.svd) if refit.discriminants else 0
        found = refit.classify(read(x.rows, slice(row, row + 1)), prior, "plug-in", dimen)
        posterior[:, row], best[row] = found.posterior[0], found.best[0]
    return Posteriors(posterior.T, np.empty((x.n, 0)), best)
