"""caret's `trainControl`, and the resamples that it stands for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, choose, listing, warn
from rdiscrim.inputs.annotations import VectorLike
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.inputs.selection import subset_rows
from rdiscrim.models.leave_one_out import MOST_REFITS
from rdiscrim.random.stream import Stream
from rdiscrim.resampling.folds import as_resamples, bootstrap, deal, fold_rows
from rdiscrim.resampling.splits import numbered, partition
from rdiscrim.results import Fields
from rdiscrim.rformat import number
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.recipe import OPTIONS

_METHODS = ("boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "none")
SUMMARIES = {"defaultSummary": ("Accuracy", "Kappa"), "twoClassSummary": ("ROC", "Sens", "Spec")}


class Resample(NamedTuple):
    """The rows that are `held` out, and those `kept` to fit: if None, all the others."""

    name: str
    held: Array
    kept: Array | None = None

    def fitted_rows(self, n: int) -> Array:
        return np.delete(np.arange(n), self.held) if self.kept is None else self.kept

    def size(self, n: int) -> int:
        return n - len(self.held) if self.kept is None else len(self.kept)


def _of_kept_rows(samples: Mapping[str, Array], n: int) -> list[list[Resample]]:
    return [[Resample(name, np.delete(np.arange(n), rows), rows)] for name, rows in samples.items()]


@dataclass(frozen=True, eq=False)
class TrainControl(Fields):
    """How `train` resamples. The fields are `train_control`'s arguments."""

    method: str
    number: int
    repeats: int
    p: float
    savePredictions: str
    classProbs: bool
    summaryFunction: str
    preProcOptions: dict[str, Any]
    sampling: str | None
    index: dict[str, Any] | None

    def _in_r(self) -> dict[str, Any]:
        """The settings as a script's run reports them. The resamples' rows stand between zeros."""
        names = (
            "method",
            "number",
            "repeats",
            "p",
            "savePredictions",
            "classProbs",
            "summaryFunction",
        )
        options: dict[str, Any] = {"thresh": 0.95, "pcaComp": 0} | self.preProcOptions
        options |= {"sampling": self.sampling} if self.sampling else {}
        samples = (np.append(np.asarray(rows) + 1, 0) for rows in (self.index or {}).values())
        index = np.concatenate([[0], *samples])
        return {**{name: self[name] for name in names}, **options, "index": index, "others": ""}

    def _given_rows(self, n: int) -> dict[str, Array]:
        samples = {}
        for name, positions in (self.index or {}).items():
            try:
                rows = subset_rows(positions, n, None)
            except RDiscrimError as error:
                raise RDiscrimError(f"in 'index' {name}: {error}") from None
            if rows is None or len(np.unique(rows)) in (0, n):
                raise RDiscrimError(f"'index' {name} must list some of the {n} rows, but not all.")
            samples[name] = rows
        return samples

    def rounds(self, y: Factor, stream: Stream) -> list[list[Resample]]:
        """The resamples. A round has one, or else the folds that hold each row out once."""
        n = len(y)
        if self.method == "none":
            return []
        if self.index is not None:
            return _of_kept_rows(self._given_rows(n), n)
        if self.method == "boot":
            samples = [bootstrap(stream, n) for _ in range(self.number)]
            return _of_kept_rows(numbered("Resample", samples), n)
        if self.method == "LGOCV":
            strata = [np.flatnonzero(y.codes == k) for k in range(len(y.levels))]
            samples = [partition(stream, strata, self.p) for _ in range(self.number)]
            return _of_kept_rows(numbered("Resample", samples), n)
        k = n if self.method == "LOOCV" else self.number
        if min(k, n) > MOST_REFITS:
            raise RDiscrimError(
                f"this would fit {min(k, n)} folds, and the limit is {MOST_REFITS}. Use 10 folds, "
                "or lda's or qda's own CV=True."
            )
        repeats = numbered("Rep", [deal(stream, y, k) for _ in range(self.repeats)])
        return [
            [
                Resample(f"{fold}.{repeat}" if self.method == "repeatedcv" else fold, rows)
                for fold, rows in fold_rows(folds).items()
            ]
            for repeat, folds in repeats.items()
        ]

    def description(self, resamples: int) -> str:
        return {
            "boot": f"Bootstrapped ({resamples} reps)",
            "cv": f"Cross-Validated ({self.number} fold)",
            "repeatedcv": f"Cross-Validated ({self.number} fold, repeated {self.repeats} times)",
            "LOOCV": "Leave-One-Out Cross-Validation",
            "LGOCV": f"Repeated Train/Test Splits Estimated ({resamples} reps, "
            f"{number(round(100 * self.p, 1))}%)",
            "none": "None",
        }[self.method]


def _named_samples(index: Any) -> dict[str, Any] | None:
    if index is None:
        return None
    if not isinstance(index, Mapping | list | tuple) or not all(
        map(np.iterable, index.values() if isinstance(index, Mapping) else index)
    ):
        raise RDiscrimError(
            "'index' must be a dict or list, with each resample's training rows, as "
            "create_data_partition gives with list=True."
        )
    as_resamples(len(index), "the length of index")
    named = index if isinstance(index, Mapping) else numbered("Resample", index)
    return {str(name): rows for name, rows in named.items()}


@checked_arguments("trainControl")
def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    *,
    savePredictions: bool | str = False,
    classProbs: bool = False,
    summaryFunction: str = "defaultSummary",
    preProcOptions: Mapping[str, float] | None = None,
    sampling: str | None = None,
    index: Mapping[str, VectorLike] | Sequence[VectorLike] | None = None,
    verboseIter: bool = False,
    allowParallel: bool = True,
) -> TrainControl:
    """caret's `trainControl`: how `train` resamples, and what it measures.

    Parameters
    ----------
    method : "boot", "cv", "repeatedcv", "LOOCV", "LGOCV" (repeated hold-out) or "none".
    number : the number of folds, by default 10; or of resamples, by default 25.
    repeats : for "repeatedcv", how often.
    p : for "LGOCV", the share to fit.
    savePredictions : keep the held-out predictions as `pred`: "all" (or True), or "final" for those
        of the best tuning.
    classProbs : keep their posteriors too.
    summaryFunction : "defaultSummary" for Accuracy and Kappa, or "twoClassSummary" for ROC, Sens
        and Spec, which are about the first level.
    preProcOptions : `thresh`, `pcaComp`, `freqCut` or `uniqueCut`, as for `pre_process`.
    sampling : "down" or "up" makes the classes equally large before each fit and its
        preprocessing, by leaving out rows or by repeating them. Held-out rows stay as they are.
    index : each resample's training rows, as positions from 0, in place of drawn ones.
    verboseIter, allowParallel : accepted, and without effect.

    Returns
    -------
    The settings, for `train`'s `trControl`.

    >>> rd.train_control("repeatedcv", repeats=3).number
    10
    """
    method = choose("method", method, _METHODS)
    is_folded = method in ("cv", "repeatedcv")
    count = as_resamples(
        (10 if is_folded else 25) if number is None else number, "number", 1 + is_folded
    )
    times = 1 if repeats is None else as_resamples(repeats, "repeats")
    if method != "repeatedcv" and times > 1:
        warn(f"'repeats' has no meaning for method '{method}', and is ignored. Use 'repeatedcv'.")
        times = 1
    as_resamples(count * times, "number × repeats")
    if not isinstance(savePredictions, str):
        savePredictions = "all" if as_flag(savePredictions, "savePredictions") else "none"
    if not isinstance(preProcOptions, Mapping | None):
        raise RDiscrimError("'preProcOptions' must be a dict, such as {'pcaComp': 3}.")
    if others := set(preProcOptions or ()) - set(OPTIONS):
        raise RDiscrimError(f"'preProcOptions' takes {listing(OPTIONS)}, not {listing(others)}.")
    return TrainControl(
        method,
        count,
        times,
        as_number(p, "p", "between 0 and 1", lambda v: 0 < v < 1),
        choose("savePredictions", savePredictions, ("all", "final", "none")),
        as_flag(classProbs, "classProbs"),
        choose("summaryFunction", summaryFunction, list(SUMMARIES)),
        dict(preProcOptions or {}),
        None if sampling is None else choose("sampling", sampling, ("down", "up")),
        _named_samples(index),
    )
