"""Python gives what R gave. Written by `rdiscrim verify`.

The tests replay R's recorded answers, so they need no R. To ask R again: pytest --r-mode=live
"""

from pathlib import Path

import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches, read_values, resume_stream

DATA = Path(__file__).parent / "data" / Path(__file__).stem

pytestmark = [
    pytest.mark.r_mode("replay"),
    pytest.mark.filterwarnings("ignore::rdiscrim.RDiscrimWarning"),
]


def test_line_4_lda(r):
    "small.R, line 4: lda(Species ~ poly(Petal.Width, 2) + scale(Sepal.Length), d)"
    inputs = read_values(DATA / "line_4_lda.json")
    ours = rd.lda("Species ~ poly(Petal.Width, 2) + scale(Sepal.Length)", data=inputs["data"])
    theirs = r.eval(
        "MASS::lda(Species ~ poly(Petal.Width, 2) + scale(Sepal.Length), data = data)", **inputs
    )
    assert_matches(ours, theirs)


def test_line_5_predict(r):
    "small.R, line 5: predict(fit, d)"
    inputs = read_values(DATA / "line_5_predict.json")
    fit = rd.lda("Species ~ poly(Petal.Width, 2) + scale(Sepal.Length)", data=inputs["data"])
    ours = rd.predict(fit, newdata=inputs["newdata"])
    theirs = r.eval(
        "fit <- MASS::lda(Species ~ poly(Petal.Width, 2) + scale(Sepal.Length), data = data); predict(fit, newdata = newdata)",
        **inputs,
    )
    assert_matches(ours, theirs)


def test_line_6_qda(r):
    "small.R, line 6: qda(as.matrix(d[1:2]), d$Species, CV = TRUE)"
    inputs = read_values(DATA / "line_6_qda.json")
    ours = rd.qda(inputs["x"], inputs["grouping"], CV=True)
    theirs = r.eval("MASS::qda(x = x, grouping = grouping, CV = TRUE)", **inputs)
    assert_matches(ours, theirs)


def test_line_7_mahalanobis(r):
    "small.R, line 7: mahalanobis(d[1:2], c(5, 3), diag(2))"
    inputs = read_values(DATA / "line_7_mahalanobis.json")
    ours = rd.mahalanobis(inputs["x"], inputs["center"], inputs["cov"])
    theirs = r.eval("mahalanobis(x = x, center = center, cov = cov)", **inputs)
    assert_matches(ours, theirs)


def test_line_8_lda(r):
    'small.R, line 8: lda(d[1:2], d$Species, method = "mve")'
    inputs = read_values(DATA / "line_8_lda.json")
    resume_stream(inputs["seed"])
    ours = rd.lda(inputs["x"], inputs["grouping"], method="mve")
    rd.set_seed(None)
    theirs = r.eval(
        'assign(".Random.seed", seed, globalenv()); MASS::lda(x = x, grouping = grouping, method = "mve")',
        **inputs,
    )
    assert_matches(ours, theirs)
