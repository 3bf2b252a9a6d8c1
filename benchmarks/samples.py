"""The benchmark's data, in each form that a function takes, in Python and in R."""

from __future__ import annotations

import pickle
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import rdiscrim as rd
from rdiscrim.testing import RSession

IN_R = """colnames(rows) <- paste0("x", seq_len(ncol(rows)) - 1)
x <<- rows; y <<- factor(labels); d <<- data.frame(x, y); b <<- data.frame(x, y = y == "0")
guess <<- factor(guesses); NULL"""


class Sample:
    """Three overlapping normal groups, with correlated columns.

    `x` and `y` are arrays, `frame` has x's columns, `d` adds y, and `b` adds whether y is 0.
    `guess` is y with some mistakes.
    """

    def __init__(self, n: int, p: int, folder: Path) -> None:
        rng = np.random.default_rng(1)
        self.y = rng.integers(0, 3, n)
        mixing = np.eye(p) + rng.normal(size=(p, p)) * 0.3 / np.sqrt(p)
        centres = rng.normal(size=(3, p)) / np.sqrt(p)
        self.x = (rng.normal(size=(n, p)) + centres[self.y]) @ mixing + 5
        self.guess = np.where(rng.random(n) < 0.1, rng.integers(0, 3, n), self.y)
        columns = {f"x{j}": column.copy() for j, column in enumerate(self.x.T)}
        self.frame = pd.DataFrame(columns, copy=False)
        self.d = pd.DataFrame({**columns, "y": pd.Categorical(self.y)}, copy=False)
        self.b = pd.DataFrame({**columns, "y": self.y == 0}, copy=False)
        self.folder = folder / f"{n}x{p}"
        self.folder.mkdir(exist_ok=True)
        self._kept: dict[Any, Any] = {}

    def send(self, r: RSession) -> None:
        r.eval(IN_R, rows=self.x, labels=self.y, guesses=self.guess)

    def once(self, make: Any) -> Any:
        """`make(self)`, made on the first call, which is not timed."""
        if make not in self._kept:
            self._kept[make] = make(self)
        return self._kept[make]

    @cached_property
    def csv(self) -> Path:
        self.d.to_csv(self.folder / "rows.csv", index=False)
        return self.folder / "rows.csv"

    @cached_property
    def saved(self) -> Path:
        rd.lda("y ~ .", self.d).save(self.folder / "model.json")
        return self.folder / "model.json"

    @cached_property
    def pickled(self) -> Path:
        model = LinearDiscriminantAnalysis(solver="lsqr").fit(self.frame, self.y)
        (self.folder / "model.pickle").write_bytes(pickle.dumps(model))
        return self.folder / "model.pickle"
