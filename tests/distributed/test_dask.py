"""Fits on Dask equal fits in memory."""

import os
import signal

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import rdiscrim as rd
from rdiscrim.sklearn import LDA
from rdiscrim.testing import assert_matches
from tests.formula.test_design import frame

both = pytest.mark.parametrize("model", [rd.lda, rd.qda])
FORMULA = "y ~ poly(a, 3) + scale(收入) * f + factor(k) + o + flag + log(pos)"


def in_parts(data, *edges):
    return dd.from_map(
        lambda span: data.iloc[slice(*span)],
        list(zip((0, *edges), (*edges, None), strict=True)),
        meta=data[:0],
    )


def refuse_to_compute(*args, **kwargs):
    raise AssertionError("the data were computed")


@both
def test_formula_with_empty_and_lopsided_partitions(model):
    data = frame(1, 400).sort_values(["y", "f", "k"])
    data.loc[[5, 9], "收入"] = data.loc[[7], "f"] = None
    lazy = in_parts(data, 0, 3, 3, 60, 290, 400)
    ours, expected = (model(FORMULA, d, prior=[0.3, 0.7], subset="b > -1.5") for d in (lazy, data))
    assert_matches(ours, expected)
    assert ours.dropped == expected.dropped > 0
    with dask.config.set(scheduler=refuse_to_compute):
        prediction = ours.predict(lazy, method="predictive")
        classes, posterior = prediction.class_, prediction.posterior
    theirs = expected.predict(data, method="predictive")
    assert_matches(
        [prediction.compute(), classes.compute(), posterior.compute()],
        [theirs, theirs.class_, theirs.posterior],
    )


@both
def test_x_and_grouping(iris, model):
    x, y = iris.iloc[:, :4], iris.Species.astype(str)
    lazy = in_parts(iris.assign(Species=y), 10, 10, 120)
    array = da.from_array(x.to_numpy(), chunks=(40, 3))
    for rows, labels in [(lazy[list(x)], lazy.Species), (lazy[list(x)], y)]:
        assert_matches(model(rows, labels), model(x, y))
    expected = model(x.to_numpy(), y)
    for rows, labels in [
        (array, da.from_array(y.to_numpy(dtype="U12"), chunks=70)),
        (array, y.tolist()),
        (lazy[list(x)].values, lazy.Species.values),
    ]:
        assert_matches(model(rows, labels), expected)
    prediction = expected.predict(array)
    assert prediction.class_.compute().tolist() == expected.predict().class_.tolist()
    assert_matches(prediction.posterior.compute(), expected.predict().posterior)
    assert (prediction.x is None) == (model is rd.qda)


def test_mahalanobis(iris):
    x = iris.iloc[:, :4]
    arguments = rd.col_means(x), rd.cov(x)
    for lazy in (in_parts(x[x.columns[::-1]], 0, 70), da.from_array(x.to_numpy(), chunks=(40, 3))):
        with dask.config.set(scheduler=refuse_to_compute):
            distances = rd.mahalanobis(lazy, *arguments)
        assert_matches(distances.compute(), rd.mahalanobis(x, *arguments))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: rd.lda("Species ~ .", d, method="t"), "method 't' cannot run on Dask"),
        (lambda d: rd.qda("Species ~ .", d, method="mve"), "method 'mve' cannot run on Dask"),
        (lambda d: rd.lda("Species ~ .", d, CV=True), "CV=True cannot run on Dask"),
        (lambda d: rd.lda("Species ~ .", d, subset=[1, 2]), "subset must be an R condition"),
        (lambda d: rd.lda("Specie ~ .", d), "did you mean Species"),
        (lambda d: rd.discriminiant.fisher(d, d), "cannot be a Dask collection"),
        (
            lambda d: rd.lda("Species ~ .", d, subset="Sepal.Width %in% Petal.Length"),
            "cannot run on Dask",
        ),
        (lambda d: LDA().fit(d, d.Species), "would collect"),
        (lambda d: rd.cov(d), "cannot be a Dask collection"),
    ],
)
def test_refusals_never_collect(iris, call, message):
    with (
        dask.config.set(scheduler=refuse_to_compute),
        pytest.raises(rd.RDiscrimError, match=message),
    ):
        call(in_parts(iris, 70))


def test_a_real_cluster_also_when_a_worker_is_killed(tmp_path):
    data = frame(1, 6000).sort_values("y", ignore_index=True)
    dd.from_pandas(data, npartitions=12).to_parquet(tmp_path / "rows")
    expected = rd.lda(FORMULA, data)
    marker = tmp_path / "killed"

    def die_once(part: pd.DataFrame):
        if 3000 in part.index and not marker.exists():
            marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "local_directory": tmp_path,
        "silence_logs": 50,
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        workers = set(client.run(os.getpid).values())
        assert len(workers - {os.getpid()}) == 2
        lazy = dd.read_parquet(tmp_path / "rows")
        assert_matches(rd.lda(FORMULA, lazy), expected)
        fit = rd.lda(FORMULA, lazy.map_partitions(die_once, meta=lazy._meta))
        assert int(marker.read_text()) in workers
        assert_matches(fit, expected)
        assert np.array_equal(fit.predict(lazy).class_.compute(), expected.predict().class_)


def test_labels_stay_with_their_rows_through_parquet_and_a_shuffle(iris, tmp_path):
    dd.from_pandas(iris, npartitions=9).to_parquet(tmp_path / "rows")
    columns, stored = list(iris.columns[:4]), dd.read_parquet(tmp_path / "rows")
    for lazy in (stored, dd.from_pandas(iris, npartitions=5).sort_values("Sepal.Width")):
        assert_matches(rd.lda(lazy[columns], lazy.Species), rd.lda(iris[columns], iris.Species))
    assert_matches(
        rd.lda(stored["Petal.Width"], stored.Species), rd.lda(iris["Petal.Width"], iris.Species)
    )


def test_dask_compute_and_numeric_labels(iris):
    x, y = iris.iloc[:, :4].to_numpy(), iris.Species.cat.codes.to_numpy()
    fit = rd.lda(x, y)
    (prediction,) = dask.compute(fit.predict(da.from_array(x, chunks=40)))
    assert prediction.class_.dtype == float
    assert prediction.class_.tolist() == fit.predict().class_.tolist()
