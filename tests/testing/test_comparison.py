"""For each kind of result, a small wrong change fails."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches, compare

IRIS = rd.datasets.iris()
X, Y = IRIS.iloc[:, :4], IRIS.Species
KINDS = {
    "lda": (lambda: rd.lda(X, Y), "v <- unclass(lda(x, y))"),
    "qda": (lambda: rd.qda(X, Y), "v <- unclass(qda(x, y))"),
    "prediction": (lambda: rd.lda(X, Y).predict(X), "v <- predict(lda(x, y), x)"),
    "cv": (lambda: rd.qda(X, Y, CV=True), "v <- qda(x, y, CV = TRUE)"),
    "blong": (lambda: rd.distinguish.distance(X, Y), "v <- distinguish.distance(x, y)"),
    "table": (lambda: rd.table(Y.cat.codes, Y), "v <- table(as.integer(y) - 1, y)"),
    "array": (lambda: rd.scale(X.to_numpy()), "v <- unname(scale(x))"),
    "frame": (lambda: IRIS, "v <- iris"),
    "named": (lambda: rd.col_means(X), "v <- colMeans(x)"),
    "number": (lambda: rd.var(X.iloc[:, 0]), "v <- var(x[[1]])"),
}
NUDGE = "{0} <- {0} * (1 + 1e-8)".format
CHANGES = [
    *(("lda", NUDGE(f"v${field}[2]")) for field in ("prior", "means", "scaling", "svd")),
    ("lda", "v$counts[1] <- 51L"), ("lda", "v$N <- 149L"), ("lda", "v$lev <- rev(v$lev)"), ("lda", "v$svd <- NULL"),
    ("lda", 'rownames(v$scaling)[1] <- "z"'), ("lda", "v$scaling <- v$scaling[, 1, drop = FALSE]"),
    ("lda", "v$scaling[1, 1] <- -v$scaling[1, 1]"), ("lda", "v <- unclass(qda(x, y))"),
    ("qda", NUDGE("v$ldet[3]")), ("qda", NUDGE("v$scaling[1, 1, 2]")),
    ("prediction", "v$posterior[71, 2] <- v$posterior[71, 2] + 1e-8"), ("prediction", NUDGE("v$x[1, 1]")),
    ("prediction", 'v$class[71] <- "versicolor"'), ("prediction", "v$class[1] <- NA"), ("prediction", "v$x <- NULL"),
    ("prediction", "v$posterior[1, 3] <- NA"), ("prediction", 'colnames(v$posterior)[1] <- "z"'),
    ("prediction", "v$class <- factor(v$class, rev(levels(y)))"),
    ("cv", "v$posterior[9, 3] <- 1e-8"), ("cv", "v$class <- v$class[-1]"),
    ("blong", "v[7] <- 2"), ("blong", "v <- v[, -1, drop = FALSE]"),
    ("table", "v[1, 2] <- 1L"), ("table", "rownames(v) <- 1:3"), ("table", "v <- t(v)"),
    ("array", NUDGE("v[5, 2]")), ("array", "v[5, 2] <- Inf"), ("array", "v <- t(v)"), ("array", "v <- c(v)"),
    ("frame", NUDGE("v[9, 1]")), ("frame", 'v[9, 5] <- "virginica"'), ("frame", 'names(v)[2] <- "z"'),
    ("frame", 'rownames(v) <- paste0("r", 1:150)'),
    ("named", "names(v) <- rev(names(v))"), ("number", NUDGE("v")), ("number", "v <- as.character(v)"), ("number", "v <- NULL"),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "change"), CHANGES)
def test_a_small_wrong_change_fails(R, kind, change):
    ours, code = KINDS[kind]
    assert_matches(ours(), R.eval(f"{code}; v", x=X, y=Y))
    with pytest.raises(AssertionError, match="mismatch"):
        assert_matches(
            ours(),
            R.eval(f"{code}; {change}; v", x=X, y=Y),
            allow_sign_flips=True,
            allow_near_ties=True,
        )


def test_the_report_names_the_cell_the_labels_and_both_accuracies(R):
    theirs = R.eval(
        'v <- predict(lda(x, y)); v$class[71] <- "versicolor"; v$posterior[3, 1] <- 0.5; v',
        x=X,
        y=Y,
    )
    report = str(compare(rd.lda(X, Y).predict(), theirs, truth=Y))
    assert (
        "1 of 150 differ: [70] ours 'virginica', R 'versicolor'; accuracy ours 0.98, R 0.9866667"
        in report
    )
    assert 'worst error 5.0e-01 at [2, "setosa"] ours 1, R 0.5' in report
    blong = rd.distinguish.distance(X, Y)
    assert "accuracy ours 0.98, R 0.3333333" in str(compare(blong, np.ones(150), truth=Y))


def test_a_flipped_discriminant_is_reported_as_such(R):
    fit = rd.lda(X, Y)
    theirs = R.eval(
        "fit <- lda(x, y); fit$scaling[, 2] <- -fit$scaling[, 2]; list(fit, predict(fit, x))",
        x=X,
        y=Y,
    )
    found = compare([fit, fit.predict(X)], theirs)
    assert not found
    assert [(f.field, f.status) for f in found.findings if f.status != "match"] == [
        ("[0].scaling", "sign flip"),
        ("[1].x", "sign flip"),
    ]
    assert compare([fit, fit.predict(X)], theirs, allow_sign_flips=True)


def test_a_near_tie_is_reported_as_such(R):
    x, y = pd.DataFrame({"v": [-1.0, 0, 1, 3, 4, 5]}), [1, 1, 1, 2, 2, 2]
    theirs = R.eval("set.seed(1); predict(lda(x, y), matrix(2, 10))", x=x, y=y)
    ours = rd.lda(x, y).predict([[2]] * 10)
    assert [f.status for f in compare(ours, theirs).findings] == ["near-tie", "match", "match"]
    assert not compare(ours, theirs)
    assert compare(ours, theirs, allow_near_ties=True)
