"""`read_csv` beside pandas, and `rdiscrim predict` beside pandas with scikit-learn."""

from __future__ import annotations

import functools
import pickle
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import rdiscrim as rd

ROWS, PREDICTORS = 500_000, 10
THEIR_PROGRAM = """
import pickle, sys
import pandas as pd
model, data = pickle.load(open(sys.argv[1], "rb")), pd.read_csv(sys.argv[2])
posterior = model.predict_proba(data[model.feature_names_in_])
data["class"] = model.classes_[posterior.argmax(axis=1)]
data[[f"posterior.{group}" for group in model.classes_]] = posterior
data.to_csv(sys.argv[3], index=False)
"""


def best(work: Callable[[], object], repeat: int) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeat))


def measure(title: str, data: pd.DataFrame, folder: Path) -> None:
    rows, model, pickled, *outputs = (
        folder / name for name in ("rows.csv", "m.json", "m.pickle", "ours.csv", "theirs.csv")
    )
    data.to_csv(rows, index=False)
    pd.testing.assert_frame_equal(rd.read_csv(rows), data, check_exact=True)
    ours, theirs = (best(functools.partial(read, rows), 5) for read in (rd.read_csv, pd.read_csv))
    print(f"{title}: read_csv {ours:.2f} s, {ours / theirs:.2f} times pandas' time")

    known = data.dropna()
    rd.lda("kind ~ .", known).save(model)
    estimator = LinearDiscriminantAnalysis().fit(known.drop(columns="kind"), known.kind)
    pickled.write_bytes(pickle.dumps(estimator))
    commands = (
        [sys.executable, "-m", "rdiscrim", "predict", model, rows, "-o", outputs[0]],
        [sys.executable, "-c", THEIR_PROGRAM, pickled, rows, outputs[1]],
    )
    run = functools.partial(subprocess.run, check=True, capture_output=True)
    ours, theirs = (best(functools.partial(run, command), 2) for command in commands)
    a, b = (pd.read_csv(path).iloc[:, -3:] for path in outputs)
    np.testing.assert_allclose(a, b, atol=1e-4)  # scikit-learn divides by n
    print(f"{title}: predict {ours:.2f} s, {theirs / ours:.1f} times as fast")


def main() -> None:
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=ROWS)
    x = rng.normal(size=(ROWS, PREDICTORS)) + groups[:, None] / 2
    data = pd.DataFrame(x).add_prefix("x").assign(kind=np.array(["oak", "ash", "elm"])[groups])
    with tempfile.TemporaryDirectory() as folder:
        measure("4 decimals", data.round(4), Path(folder))
        measure("17 digits", data, Path(folder))


if __name__ == "__main__":
    main()
