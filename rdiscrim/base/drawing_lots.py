"""Draws from R's stream that the top level lacks."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, as_floats, as_vector, recycled
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.labels import as_factor
from rdiscrim.random import stream
from rdiscrim.random.draws import current_stream
from rdiscrim.resampling.balancing import balanced_rows


def set_sampling(kind: str, restart: bool = False) -> None:
    """R's `RNGkind(sample.kind = kind)`, until the next `set_seed`.

    `RNGversion` also chooses the generator, which will `restart` from a seed that it draws.
    """
    running = current_stream()
    if restart:
        stream.install(running := stream.Stream.from_seed(int(running.uniform(1)[0] * (2**32 - 1))))
    running.rounding = choose("kind", kind, ("Rejection", "Rounding")) == "Rounding"


def bernoulli(n: int, prob: Values) -> np.ndarray:
    """R's `rbinom(n, 1, prob)`. The rarer outcome has the high uniforms; a sure one draws none."""
    chances = as_floats(recycled(prob, n))
    if not ((chances >= 0) & (chances <= 1)).all():
        raise RDiscrimError("each probability must lie between 0 and 1, and none be missing.")
    rare, uniforms = np.minimum(chances, 1 - chances), np.zeros(n)
    uniforms[rare > 0] = current_stream().uniform(int((rare > 0).sum()))
    return np.asarray((uniforms >= 1 - rare) != (chances > 0.5), dtype=int)


def balance(x: pd.DataFrame, y: Values, sampling: str, yname: str = "Class") -> pd.DataFrame:
    """caret's `upSample` or `downSample`: equally many rows of each class, which is added last."""
    classes = as_vector(y)
    if len(classes) != len(x):
        raise RDiscrimError(f"the {len(x)} rows need as many classes, not {len(classes)}.")
    rows = balanced_rows(as_factor(classes), choose("sampling", sampling, ("up", "down")))
    return x.assign(**{yname: classes.array}).iloc[rows].reset_index(drop=True)
