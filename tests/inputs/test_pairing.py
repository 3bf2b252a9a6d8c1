"""Rows and columns go with the right rows and columns, or the call is refused."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rdiscrim as rd
from rdiscrim.sklearn import LDA
from rdiscrim.testing import assert_matches

IRIS = rd.datasets.iris()
X, Y = IRIS.iloc[:, :4], IRIS.Species
WIDTH = X["Petal.Width"]

TWO_INPUTS = {
    "lda": lambda y: rd.lda(X, y),
    "qda": lambda y: rd.qda(X, y, CV=True),
    "update": lambda y: rd.update(rd.lda(X.loc[y.index[::-1]].to_numpy(), y), x=X),
    "table": lambda y: rd.table(Y, y),
    "accuracy": lambda y: rd.accuracy(y, rd.lda(X, Y).predict().class_),
    "confusion_matrix": lambda y: rd.confusion_matrix(Y, y),
    "distinguish.distance": lambda y: rd.distinguish.distance(X, y),
    "distinguish.bayes": lambda y: rd.distinguish.bayes(X, y),
    "formula dict": lambda y: rd.lda("y ~ w", {"y": y, "w": WIDTH}),
    "matrix dict": lambda y: rd.cov({"y": y.cat.codes, "w": WIDTH}),
    "cov": lambda y: rd.cov(X, y.cat.codes),
    "manova": lambda y: rd.manova(X, y),
    "box_m": lambda y: rd.box_m(X, y),
    "greedy_wilks": lambda y: rd.greedy_wilks(X, y),
    "ldahist": lambda y: rd.ldahist(WIDTH, y),
    "sample": lambda y: rd.sample(WIDTH, prob=y.cat.codes + 1),
    "sklearn": lambda y: LDA().fit(X, y),
    "score": lambda y: LDA().fit(X, Y).score(X, y),
    "dask": lambda y: rd.lda(dd.from_pandas(X, npartitions=3), y),
}


@pytest.mark.parametrize("name", TWO_INPUTS)
def test_the_same_labels_in_another_order_are_refused(name):
    with pytest.raises(rd.RDiscrimError, match=r"another order.*\.loc\[x.index\].*to_numpy"):
        TWO_INPUTS[name](Y.sample(frac=1, random_state=0))


@pytest.mark.parametrize("name", [name for name in TWO_INPUTS if name != "update"])
def test_unrelated_indexes_pair_by_position(name):
    rd.set_seed(1)
    expected = repr(TWO_INPUTS[name](Y))
    rd.set_seed(1)
    assert repr(TWO_INPUTS[name](Y.set_axis(range(400, 250, -1)))) == expected


@pytest.mark.parametrize(
    "index", [list("abcdef"), [1, 1, 2, 2, 3, 3], pd.MultiIndex.from_product([[1, 2], list("xyz")])]
)
def test_any_kind_of_index(index):
    labels = pd.Series(list("aabbab"), index)
    with pytest.raises(rd.RDiscrimError, match="another order"):
        rd.table(labels, labels[::-1])


@pytest.mark.parametrize("convert", [np.asarray, pl.from_pandas])
def test_a_prediction_for_rows_without_an_index_pairs_by_position(convert):
    shuffled = IRIS.sample(frac=1, random_state=0)
    x, y = convert(shuffled.iloc[:, :4]), shuffled.Species
    assert rd.accuracy(y, rd.lda(x, y).predict(x).class_) == 0.98


RENAMINGS = [
    ([450, 550, 650, 750], [450, 550, 650, 750]),
    ([450, 550, 650, 750], ["450", "550.0", "X650", "750"]),
    ([0.5, 1.5, 15.0, -1.5], ["X0.5", "1.50", "15", "-1.5"]),
    (range(4), range(4)),
    (list(X), ["sepal.length", "Sepal Width", "PETAL_LENGTH", "PetalWidth"]),
    (["a", "A", "x1.5", "x15"], ["a", "A", "X1.5", "X15"]),
    (["收入（元）", "b", "c", "d"], ["收入(元)", "b", "c", "d"]),
]


@pytest.mark.parametrize(("fitted", "new"), RENAMINGS)
def test_columns_pair_by_name(fitted, new, tmp_path):
    x, backwards = X.set_axis(fitted, axis=1), X.set_axis(new, axis=1).iloc[:, ::-1]
    rd.lda(x, Y).save(tmp_path / "model.json")
    for fit in (rd.lda(x, Y), rd.load(tmp_path / "model.json")):
        assert rd.accuracy(Y, fit.predict(backwards).class_) == 0.98
    assert_matches(rd.distinguish.bayes(x, Y, TstX=backwards), rd.distinguish.bayes(X, Y))
    assert_matches(
        rd.discriminiant.fisher(x[50:100], backwards[100:]),
        rd.discriminiant.fisher(X[50:100], X[100:]),
    )
    assert_matches(
        rd.mahalanobis(backwards, x.mean(), x.cov()), rd.mahalanobis(X, X.mean(), X.cov())
    )
    stored = rd.scale(x).attrs
    scaled = rd.scale(backwards, stored["scaled:center"], stored["scaled:scale"])
    assert_matches(scaled.to_numpy()[:, ::-1], rd.scale(X.to_numpy()))


def test_numbered_columns_in_scikit_learn():
    x = X.set_axis([450, 550, 650, 750], axis=1)
    assert LDA().fit(x, Y).score(x.iloc[:, ::-1], Y) == 0.98


def test_results_keep_the_type_of_column_labels():
    x = X.set_axis([450, 550, 650, 750], axis=1)
    assert_matches(x - rd.col_means(x), rd.scale(x, scale=False))


def test_wholly_different_names_pair_by_position_with_a_warning():
    with pytest.warns(rd.RDiscrimWarning, match="variable names in 'newdata' do not match"):
        predicted = rd.lda(X, Y).predict(X.set_axis(list("abcd"), axis=1))
    assert rd.accuracy(Y, predicted.class_) == 0.98


@pytest.mark.parametrize(
    ("fitted", "new", "message"),
    [(["ab", "c"], ["AB", "a_b"], "could be any of"), (["CD4+", "c"], ["CD4-", "c"], "lacks 'CD4."), ([1, 2], [2, 3], "lacks '1'")],
)  # fmt: skip
def test_doubtful_names_are_refused(fitted, new, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.lda(X.iloc[:, :2].set_axis(fitted, axis=1), Y).predict(
            X.iloc[:, :2].set_axis(new, axis=1)
        )


def test_a_covariance_s_rows_pair_by_name():
    assert_matches(rd.mahalanobis(X, X.mean(), X.cov()[::-1]), rd.mahalanobis(X, X.mean(), X.cov()))


def test_scale_s_stored_values_are_still_lists():
    scaled = pickle.loads(pickle.dumps(pd.concat([rd.scale(X), rd.scale(X)])))
    centres = scaled.attrs["scaled:center"]
    assert isinstance(centres, list)
    assert_matches(centres, rd.col_means(X))
    assert centres["Petal.Width"] == centres[3]


def test_a_scaled_matrix_in_a_formula_pairs_by_name():
    fit = rd.lda("y ~ scale(m)", {"y": Y, "m": X})
    assert rd.accuracy(Y, fit.predict({"m": X.iloc[:, ::-1]}).class_) == 0.98


@pytest.mark.parametrize(
    "convert",
    [lambda a: a, lambda a: pa.chunked_array([a[:70], a[70:]]), lambda a: pa.table({"y": a}),
     lambda a: pa.record_batch({"y": a}), lambda a: pd.Series(pd.arrays.ArrowExtensionArray(a))],
)  # fmt: skip
def test_an_ordered_arrow_dictionary_keeps_its_order(convert):
    order = ["virginica", "setosa", "versicolor"]
    labels = convert(pa.array(Y.cat.reorder_categories(order, ordered=True)))
    assert rd.lda(X, labels, [0.5, 0.3, 0.2]).prior.to_dict() == dict(
        zip(order, [0.5, 0.3, 0.2], strict=True)
    )


def test_unnamed_rows_between_two_column_orders_are_refused():
    with pytest.raises(rd.RDiscrimError, match="in different orders"):
        rd.mahalanobis(X.to_numpy(), X.mean().sort_index(), X.cov())
