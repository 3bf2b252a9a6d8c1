import string

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rdiscrim as rd
from rdiscrim import rformat
from rdiscrim.inputs.labels import as_factor
from rdiscrim.testing import assert_matches


@pytest.mark.parametrize(
    "alphabet",
    ["aAbBzZeéÉèäñøæßfo019 _-.,(/+<$中低高正破Ωя", string.printable[:95], "dðDÐeiıIİjþzŋnħhłlœo",
     "ийИЙкіїеёЕўуґг", "αάΑΆβσςωώ", "aăâáàơưouđd", "あアがかカー가각나"],
)  # fmt: skip
def test_text_sorts_as_in_en_us(R, alphabet):
    rng, alphabet = np.random.default_rng(0), list(alphabet)
    words = list({"".join(rng.choice(alphabet, rng.integers(1, 5))) for _ in range(1500)})
    theirs = R.eval('icuSetCollate(locale = "en_US"); sort(words)', words=words)
    assert as_factor(words).levels == theirs


@pytest.mark.parametrize(
    "labels",
    [
        [10, -1, 2, 1],
        ["10", "1", "2"],
        [True, False],
        [0.1 + 0.2, 0.3, 1.0, 1e5, 1e-5],
        [100000, 1],
    ],
)
def test_levels_are_rs(R, labels):
    assert [rformat.label(level) for level in as_factor(labels).levels] == R.eval(
        "levels(factor(x))", x=labels
    )


@pytest.mark.parametrize(
    "labels", [[3, 1, 2], [True, False, False], [0.5, 1.5, 2.0], ["乙", "甲", "b"]]
)
def test_predicted_classes_keep_the_labels_type(iris, labels):
    data = iris.assign(Species=np.repeat(labels, 50))
    for fit in (rd.lda("Species ~ .", data), rd.lda(data.iloc[:, :4], data.Species.tolist())):
        first = fit.predict().class_.tolist()[0]
        assert (first, type(first)) == (labels[0], type(labels[0]))


def test_polars_enum_keeps_its_order(iris):
    order = ["virginica", "setosa", "versicolor"]
    frame = pl.from_pandas(iris.astype({"Species": str})).with_columns(
        pl.col("Species").cast(pl.Enum(order))
    )
    fit = rd.lda("Species ~ .", frame)
    assert fit.lev == order
    assert rd.accuracy(frame["Species"], fit.predict(frame).class_) == 0.98


def test_predictions_are_indexed_like_the_data(smarket):
    test = smarket[smarket.Year == 2005]
    result = rd.lda("Direction ~ Lag1", smarket, subset=smarket.Year < 2005).predict(test)
    assert all(
        part.index.equals(test.index) for part in (result["class"], result.posterior, result.x)
    )
    assert (result.class_ == test.Direction).dtype == bool


def test_lookalike_labels_are_noticed(iris):
    labels = pd.Series(["Setosa "] * 5 + iris.Species.tolist()[5:])
    with pytest.warns(
        rd.RDiscrimWarning, match="'setosa' and 'Setosa ' differ only in case or spaces"
    ):
        rd.lda(iris.iloc[:, :4], labels)


def test_numbers_print_as_in_r(R):
    rng = np.random.default_rng(0)
    columns = [
        rng.normal(size=3).round(rng.integers(0, 10))
        * 10.0 ** rng.integers(-9, 12)
        * 10.0 ** rng.integers(0, 3, 3)
        for _ in range(1000)
    ]
    theirs = R.eval("lapply(columns, function(x) trimws(format(x)))", columns=columns)
    assert [rformat.numbers(column) for column in columns] == theirs


@pytest.mark.parametrize(
    "labels",
    [[6222020000000001.0, 6222020000000002.0, 1e15], [2**53, 2**53 + 1, 2**53 + 2],
     np.array([3, 1, 2], ">i4"), np.array([300.5, 1, 2], ">f8"), pd.date_range("2024-01-01", periods=3)],
)  # fmt: skip
def test_unusual_labels_stay_apart(iris, labels):
    x, y = iris.iloc[:, :4], np.repeat(labels, 50)
    y = y.astype(labels.dtype) if isinstance(labels, np.ndarray) else y
    for fit in (
        rd.lda(x, y),
        rd.lda("y ~ .", x.assign(y=y)),
        rd.lda("factor(y) ~ .", x.assign(y=y)),
    ):
        assert fit.counts.tolist() == [50, 50, 50]
        assert rd.accuracy(y, fit.predict().class_) == 0.98


def test_long_labels_in_a_file_stay_apart():
    data = rd.read_csv(text="x,id\n1,9007199254740992\n2,9007199254740993\n3,")
    assert data["id"][:2].tolist() == [2**53, 2**53 + 1]


def test_a_date_response_is_rs(R, iris):
    data = iris.assign(Species=np.repeat(pd.date_range("2024-01-01", periods=3), 50))
    theirs = R.eval("d$Species <- as.Date(d$Species); lda(Species ~ ., d)", d=data)
    assert_matches(rd.lda("Species ~ .", data), theirs)
    with pytest.raises(rd.RDiscrimError, match="uses dates as numbers"):
        rd.lda("Petal.Width > 1 ~ Species", data.assign(Species=data.Species.dt.date))


def test_an_unused_polars_column_of_any_type(iris):
    large = pl.Series([None, *[2**64 - 1] * 149], dtype=pl.UInt64)
    assert rd.lda("Species ~ Petal.Width", pl.from_pandas(iris).with_columns(id=large)).N == 150


def test_long_whole_numbers_are_not_rounded_together(iris):
    assert rd.table([2**53, 2**53 + 1, np.nan]).tolist() == [1, 1]
    data = iris.assign(k=np.tile([2**53, 2**53 + 1], 75))
    with pytest.raises(rd.RDiscrimError, match="too long to compare"):
        rd.lda("Species ~ Sepal.Length", data, subset=f"k == {2**53 + 1}")
