"""What MASS's lda and qda share: the estimation methods moment, mle, mve and t."""

from __future__ import annotations

import math
from typing import ClassVar

from rdiscrim.core.blocks import Array
from rdiscrim.core.posterior import Posteriors
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.family import Family, Options
from rdiscrim.random import stream


class MassFamily(Family):
    """`method` chooses the estimator, and `nu` is the degrees of freedom of method "t"."""

    r_package: ClassVar[str | None] = "MASS"
    defaults: ClassVar[Options] = {"method": "moment", "nu": 5}

    @classmethod
    def checked(cls, options: Options) -> Options:
        method = choose("method", options["method"], ("moment", "mle", "mve", "t"))
        least = 2 if method == "t" else -math.inf
        nu = as_number(
            options["nu"], "nu", "finite, and must exceed 2", lambda v: least < v < math.inf
        )
        return {**options, "method": method, "nu": nu}

    @classmethod
    def needs_rows(cls, options: Options) -> bool:
        return options["method"] in ("mve", "t")

    @classmethod
    def check_leave_one_out(cls, options: Options) -> None:
        if cls.needs_rows(options):
            raise RDiscrimError(
                f"cannot use leave-one-out CV with method '{options['method']}'. Use 'moment' or "
                "'mle'."
            )

    def break_ties(self, found: Posteriors) -> Array:
        seeded = stream.seeded()
        return stream.random_ties(found.posterior, found.best, seeded) if seeded else found.best


def group_df(counts: Array, method: str) -> Array:
    """The divisor of each group's scatter."""
    return counts if method == "mle" else counts - 1
