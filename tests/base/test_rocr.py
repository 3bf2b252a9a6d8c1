"""prediction and performance beside ROCR's."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import base
from rdiscrim.base.rocr import MEASURES
from rdiscrim.testing import assert_matches

pytestmark = pytest.mark.r_mode("replay")

SCORES = np.array([0.9, 0.8, 0.8, -0.3, 0.1, 0.8, 0.1, 0.0])
IS_FIRST = np.array([True, False, True, True, False, False, False, False])
FOUND = "found <- ROCR::prediction(scores, labels)"


@pytest.mark.parametrize("rows", [2, 8])
def test_every_measure_with_tied_scores(r, rows):
    scores, labels = SCORES[:rows], IS_FIRST[:rows]
    found = base.prediction(scores, labels)
    for measure in sorted({*MEASURES, "auc"} - {"cutoff"}):
        ours = base.performance(found, measure)
        code = (
            f"{FOUND}; p <- ROCR::performance(found, '{measure}'); list(p@y.name, p@y.values[[1]])"
        )
        name, values = r.eval(code, scores=scores, labels=labels)
        assert ours.y_name == name
        assert_matches(ours.y_values[0], values)


@pytest.mark.parametrize(
    "labels",
    [
        np.where(IS_FIRST, 10, 9),
        np.where(IS_FIRST, -1.5, 1),
        np.where(IS_FIRST, "a", "b"),
        pd.Categorical(np.where(IS_FIRST, "10", "9"), ["9", "10"]),
        pd.Categorical(np.where(IS_FIRST, "a", "b"), ["b", "a"]),
        pd.Categorical(np.where(IS_FIRST, "a", "b"), ["b", "a"], ordered=True),
    ],
)
def test_which_class_is_positive(r, labels):
    theirs = r.eval(f"{FOUND}; found@tp[[1]]", scores=SCORES, labels=labels)
    assert_matches(base.prediction(SCORES, labels).tp[0], theirs)


@pytest.mark.parametrize(
    ("scores", "labels", "cause"),
    [
        ([], [], "finite numbers|two classes"),
        ([1], ["a"], "two classes"),
        ([1, 2], pd.Categorical(["a", "b"], ["a", "b", "c"]), "two classes"),
        ([1, np.nan], ["a", "b"], "predictions are missing"),
        ([1, 2, 3], ["a", None, "b"], "labels are missing"),
        ([1, np.inf], ["a", "b"], "finite numbers"),
        (["a", "b"], ["a", "b"], "finite numbers"),
        ([1, 2, 3], ["a", "b"], "3 predictions and 2 labels"),
        (np.eye(2), ["a", "b"], "one column"),
    ],
)
def test_bad_input(scores, labels, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        base.prediction(scores, labels)
