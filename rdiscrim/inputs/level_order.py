"""Refusing to guess R's locale where the order of text levels decides what a number means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.collation import chosen_collation, collating, has_chinese
from rdiscrim.inputs.labels import sort_levels
from rdiscrim.rformat import label

GIVE_LEVELS = "give the levels in order, as a categorical or with factor(x, levels = c(...))"


def refuse_open_order(
    levels: Sequence[Any], decides: str, remedy: str, by_position: Array | None = None
) -> None:
    """For `levels` that were sorted with no collation chosen.

    `by_position` has numbers for the levels along each axis. If the other order leaves them as
    they are, nothing hangs on it.
    """
    ours, chosen = list(map(label, levels)), chosen_collation()
    if chosen is None and not has_chinese("".join(ours)):
        return
    with collating(chosen or "zh_CN"):
        theirs = list(map(label, sort_levels(levels)))
    if ours == theirs:
        return
    if by_position is not None:
        order = [ours.index(level) for level in theirs]
        if (by_position[np.ix_(*[order] * by_position.ndim)] == by_position).all():
            return
    if chosen:
        raise RDiscrimError(
            f"the order of the levels decides {decides}. They were sorted as {listing(ours)} "
            f"before set_collation chose {chosen}, which has {listing(theirs)}. Call set_collation "
            f"before reading and fitting, or {remedy}."
        )
    raise RDiscrimError(
        f"the order of the levels decides {decides}, and R sorts them as {listing(theirs)} in a "
        f'Chinese locale but as {listing(ours)} in others. Choose with rd.set_collation("zh_CN") '
        f'or "en_US" (--collation on the command line), or {remedy}.'
    )
