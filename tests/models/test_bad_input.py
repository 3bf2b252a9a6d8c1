"""Bad input raises our own error, with R's phrase and the cause by name. Inputs stay as they were."""

import copy

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import discriminiant, lda, predict, qda

IRIS = rd.datasets.iris()
X, Y = IRIS.iloc[:, :4], IRIS.Species
A, B = X[:50], X[50:100]
FIT = lda(X, Y)


def with_cell(frame, value, row=7):
    frame = frame.astype({"Sepal.Width": object if isinstance(value, str) else float})
    frame.loc[row, "Sepal.Width"] = value
    return frame


CASES = {
    "no rows to fit": lambda: lda("Species ~ .", IRIS, subset="Sepal.Length > 99"),
    "no rows to fit: all 150 have NA in 'z'": lambda: lda("Species ~ .", IRIS.assign(z=np.nan)),
    "TrnX2 has no rows": lambda: discriminiant.fisher(A, B[:0]),
    "TstX has no rows": lambda: discriminiant.fisher(A, B, B[:0]),
    "at least two groups.*'a'": lambda: lda(X, ["a"] * 150),
    "'Sepal.Width' of x holds text: 'n.d.' in row 7": lambda: lda(with_cell(X, "n.d."), Y),
    "'Sepal.Width' holds text: '3,1' in row 7": lambda: lda("Species ~ .", with_cell(IRIS, "3,1")),
    "'Sepal.Width' holds text: 'x' in row 7": lambda: lda(
        "Species ~ .", with_cell(IRIS, "x").astype({"Sepal.Width": str})
    ),
    "column 2 of TrnX1 holds text": lambda: discriminiant.distance([[1, 2], [3, "x"]], B),
    "'Species' of x is a factor": lambda: lda(IRIS, Y),
    "wrong number of variables.*has 3, and should have 4": lambda: predict(FIT, [1, 2, 3]),
    "wrong number of variables: TstX lacks 'Petal.Width'": lambda: discriminiant.fisher(
        A, B, A.iloc[:, :3]
    ),
    "infinite, NA or NaN values in 'x': 'Sepal.Width' is NA in row 7": lambda: lda(
        with_cell(X, np.nan), Y
    ),
    "'Sepal.Width' is inf in row 7": lambda: qda("Species ~ .", with_cell(IRIS, np.inf)),
    "in 'TrnX1': 'Sepal.Width' is NA": lambda: discriminiant.bayes(with_cell(A, np.nan), B),
    "in 'TstX': 'Sepal.Width' is NA": lambda: discriminiant.distance(A, B, with_cell(A, np.nan)),
    "missing values in object: Sepal.Width": lambda: lda(
        "Species ~ .", with_cell(IRIS, np.nan), na_action="na.fail"
    ),
    "missing values in 'grouping': row 3": lambda: lda(X, Y.mask(Y.index == 3)),
    "length.grouping. are different: 150 and 149": lambda: lda(X, Y[1:]),
    "variable 'k' appears to be constant within groups": lambda: lda(
        X.assign(k=Y.cat.codes * 0.1), Y
    ),
    "singular in group TrnX1: 'k' is constant": lambda: discriminiant.distance(
        A.assign(k=0.1), B.assign(k=B.index)
    ),
    "singular in group TrnX2: too few rows": lambda: discriminiant.distance(A, B[:4]),
    "rank deficiency in group setosa: 's' is a linear combination of 'Sepal.Length', 'Petal.Width'": lambda: (
        qda(X.assign(s=X["Sepal.Length"] - X["Petal.Width"]), Y)
    ),
    "too small for 'qda': group 'virginica' has 3 rows": lambda: qda(X[:103], Y[:103]),
    "invalid 'prior': it sums to 0.99999": lambda: lda(X, Y, [0.33333] * 3),
    "invalid 'prior': give one number": lambda: lda(X, Y, [-0.5, 1, 0.5]),
    "'prior' is of incorrect length": lambda: lda(X, Y, [0.5, 0.5]),
    "'setoza' is not one.*did you mean setosa": lambda: predict(FIT, prior={"setoza": 1}),
    "group means are numerically identical": lambda: lda(X, Y, [1, 0, 0]),
    "invalid 'rate'": lambda: discriminiant.bayes(A, B, -1),
    "TstX is the fourth argument": lambda: discriminiant.bayes(A, B, B),
    "'var_equal' must be True or False": lambda: discriminiant.distance(A, B, var_equal="FALSE"),
    "needs var_equal=True": lambda: discriminiant.bayes(A, B, pooled=True),
    "'method' should be one of": lambda: lda(X, Y, method="m"),
    "must exceed 2": lambda: lda(X, Y, method="t", nu=2),
    "cannot use leave-one-out CV with method 't'": lambda: qda(X, Y, method="t", CV=True),
    "leave-one-out CV with 'newdata'": lambda: qda(X, Y).predict(X, method="looCV"),
    "CV=True gives leave-one-out results, not a model": lambda: predict(lda(X, Y, CV=True), X),
    "no argument 'data'; did you mean newdata": lambda: predict(FIT, data=X),
    "negative position -1. In R": lambda: lda(X, Y, subset=[-1]),
    "subtract 1 from R's row numbers": lambda: lda(X, Y, subset=range(1, 151)),
    "mask has 2 entries for 150 rows": lambda: lda(X, Y, subset=[True, False]),
    "must be a data frame": lambda: lda("Species ~ .", IRIS).predict(X.to_numpy()),
    "rows of x differ in length": lambda: lda([[1, 2], [3]], [1, 2]),
    r"range\(150\).*range\(1, 150 \+ 1\)": lambda: rd.sample(150, 75),
    "larger than the population": lambda: rd.sample(range(3), 4),
    "index labels, which here differ": lambda: lda(X[::-1], Y[::-1], subset=X.index[:120]),
    "subset carries index labels": lambda: lda("Species ~ .", IRIS[::-1], subset=Y != "setosa"),
    "put a formula first": lambda: lda(IRIS, "Species"),
    "Pass the prediction's .class_": lambda: rd.table(Y, predict(FIT)),
    "For new rows, write data=": lambda: rd.update(FIT, IRIS),
    "If it is the second group's data": lambda: rd.distinguish.distance(
        [1, 2, 3, 4], [7, 8, 9, 10]
    ),
    "both have several rows": lambda: rd.mahalanobis_distance(A, B, np.eye(4)),
    "'mu' must be one point": lambda: rd.hotelling_test(A, mu=B),
    "the table has margins": lambda: rd.confusion_matrix(rd.addmargins(rd.table(Y, Y))),
    "the table must hold counts": lambda: rd.confusion_matrix([[5, -2], [1, 7]]),
    "same length": lambda: rd.table([1, 2], [1]),
    "invalid 'cost'": lambda: predict(FIT, cost=[[0, 1], [1, 0]]),
}


@pytest.mark.parametrize("message", CASES)
def test_error_names_the_cause(message):
    with pytest.raises(rd.RDiscrimError, match=message):
        CASES[message]()


@pytest.mark.parametrize("model", [lda, qda])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("method", ["plug-in", "predictive", "debiased"])
def test_a_bad_row_in_newdata_leaves_the_others_alone(model, bad, method):
    fit = model("Species ~ .", IRIS)
    clean, result = (fit.predict(data, method=method) for data in (IRIS, with_cell(IRIS, bad)))
    assert result.class_.isna().tolist() == [row == 7 for row in range(150)]
    assert result.posterior.loc[7].isna().all()
    assert result.posterior.drop(7).equals(clean.posterior.drop(7))
    assert len(fit.predict(IRIS[:0], method=method).class_) == 0


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("rows", [150, 60_000])
def test_inputs_are_never_written_to(order, rows):
    x, y = np.array(np.resize(X, (rows, 4)), order=order), np.resize(Y.cat.codes, rows)
    prior = np.array([0.333333] * 3)
    for array in (x, y, prior):
        array.flags.writeable = False
    frame = pd.DataFrame(x).add_prefix("v").assign(y=y)
    before = copy.deepcopy(frame)
    for model in (lda, qda):
        model(x, y, prior, CV=True)
        model("y ~ scale(v0) + v1 * v2", frame, prior, method="t").predict(frame)
    rd.mahalanobis(rd.scale(x), x[0], rd.cov(x))
    discriminiant.bayes(x[::2], x[1::2])
    assert frame.equals(before)


def test_editing_a_field_does_not_change_the_fit():
    fit = lda(X, Y)
    means, svd = fit.means, fit.svd
    means.iloc[:] = svd[:] = 0
    assert str(fit) == str(lda(X, Y))


def test_an_index_that_equals_the_positions_is_a_subset():
    assert lda(X, Y, subset=X.index[20:]).N == lda(X[20:], Y[20:], subset=Y[20:].notna()).N == 130


def test_a_whole_prediction_is_not_compared_with_labels(iris):
    found = rd.lda("Species ~ .", iris).predict()
    for labels in (iris.Species, iris.Species.to_numpy(), list(iris.Species), "setosa"):
        for compare in (lambda a, b: a == b, lambda a, b: b == a, lambda a, b: b != a):
            with pytest.raises(rd.RDiscrimError, match="Compare its .class_"):
                compare(found, labels)
    assert found in [None, found]
