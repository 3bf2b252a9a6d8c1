"""Reading, and whole commands."""

from __future__ import annotations

import subprocess
import sys
from typing import Any

import pandas as pd

import rdiscrim as rd
from cases.case import (
    Case,
)

IN_A_FILE = (100_000, 24)
FIT_PROGRAM = """import sys, pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
data = pd.read_csv(sys.argv[1]); y = data.pop("y")
model = LinearDiscriminantAnalysis(solver="lsqr").fit(data, y)
print(pd.crosstab(y, model.predict(data)))"""
PREDICT_PROGRAM = """import pickle, sys, pandas as pd
model, data = pickle.load(open(sys.argv[1], "rb")), pd.read_csv(sys.argv[2])
posterior = model.predict_proba(data[model.feature_names_in_])
data["class"] = model.classes_[posterior.argmax(axis=1)]
data[[f"posterior.{group}" for group in model.classes_]] = posterior
data.to_csv(sys.argv[3], index=False)"""


def python(*arguments: Any) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


FILES = [
    Case(
        "read_csv",
        lambda s: rd.read_csv(s.csv),
        peers={"pandas": lambda s: pd.read_csv(s.csv)},
        large=IN_A_FILE,
        in_process=False,
    ),
    Case(
        "rdiscrim fit",
        lambda s: python("-m", "rdiscrim", "fit", s.csv, "y ~ ."),
        peers={"pandas and scikit-learn": lambda s: python("-c", FIT_PROGRAM, s.csv)},
        large=IN_A_FILE,
        in_process=False,
    ),
    Case(
        "rdiscrim predict",
        lambda s: python("-m", "rdiscrim", "predict", s.saved, s.csv, "-o", s.folder / "ours.csv"),
        peers={
            "pandas and scikit-learn": lambda s: python(
                "-c", PREDICT_PROGRAM, s.pickled, s.csv, s.folder / "theirs.csv"
            )
        },
        large=IN_A_FILE,
        in_process=False,
    ),
]
