"""caret's method "lda2": lda that classifies on its first discriminants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from rdiscrim.core.blocks import Array, Rows
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.family import Options, Sample
from rdiscrim.models.lda.lda import Linear


@dataclass(frozen=True, eq=False)
class FirstDiscriminants(Linear):
    """It keeps only `dimen` of lda's discriminants, or all if there are fewer."""

    name = "lda2"
    defaults: ClassVar[Options] = {"dimen": 1, **Linear.defaults}
    r_package = None

    @classmethod
    def checked(cls, options: Options) -> Options:
        return {**super().checked(options), "dimen": as_count(options["dimen"], "dimen", 1)}

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return {"dimen": range(1, length + 1)}

    @classmethod
    def complexity(cls, options: Options) -> tuple[float, ...]:
        return (options["dimen"],)

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        whole = super().estimate(sample, {name: options[name] for name in Linear.defaults})
        first = slice(options["dimen"])
        return replace(
            whole, options=options, scaling=whole.scaling[:, first].copy(), svd=whole.svd[first]
        )

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> None:  # type: ignore[override]
        """lda's formula is for all the discriminants, so each row is refitted."""
