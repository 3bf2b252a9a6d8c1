"""Threads and memory. Speed is measured in benchmarks/."""

import os
import pickle
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import rdiscrim as rd
from rdiscrim.core.blocks import _SerialBlas, map_blocks, reduce_blocks


def sample(n, p, groups):
    rng = np.random.default_rng(0)
    y = rng.integers(0, groups, n)
    return rng.normal(size=(n, p)) + y[:, None] / p, y


@pytest.mark.parametrize("shape", [(120_000, 20, 3), (9000, 150, 4)])
def test_results_do_not_depend_on_the_thread_count(shape):
    x, y = sample(*shape)

    def results(threads):
        with threadpool_limits(threads):
            found = [model(x, y).predict(x).posterior for model in (rd.lda, rd.qda)]
            found += [rd.lda(x, y, CV=True).posterior, rd.mahalanobis(x, x[0], rd.cov(x))]
            frame = pd.DataFrame(x[:, :3], columns=list("abc")).assign(y=y)
            found += [
                rd.cov(x, x[:, 0]),
                rd.lda("y ~ poly(a, 3) + scale(b)", frame).scaling,
                rd.manova("cbind(a, b) ~ c + factor(y)", frame).stats,
                rd.manova(x, y).stats,
                [rd.box_m(x, y).statistic, rd.hotelling_test(x, mu=x[0]).statistic],
                [rd.mardia(x[:3000]).skew, rd.mshapiro_test(x[:3000]).statistic],
                rd.greedy_wilks(x[:, :20], y, 0.9).results.iloc[:, 1:],
                rd.lda(x, y).summary().structure,
                rd.discriminiant.bayes(x[::2], x[1::2]),
            ]
            return [np.asarray(each).tobytes() for each in found]

    assert results(1) == results(2) == results(5)


def test_wide_whiteners_agree_with_the_plain_product():
    x, y = sample(2000, 150, 3)
    fit = rd.qda(x, y, prior=[1 / 3] * 3)
    scores = [
        rd.mahalanobis(x, x[y == k].mean(axis=0), rd.cov(x[y == k])) + fit.ldet[k] for k in range(3)
    ]
    assert fit.predict().class_.tolist() == np.argmin(scores, axis=0).tolist()


def test_the_users_thread_limit_is_kept_and_restored():
    def limits():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(1):
        assert set(map_blocks(lambda span: threading.get_ident(), 50, 1)) == {threading.get_ident()}
    x, y = sample(30_000, 20, 3)
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        assert threading.get_ident() not in set(
            map_blocks(lambda span: threading.get_ident(), 50, 1)
        )
        list(pool.map(lambda _: rd.lda(x, y).predict(), range(8)))
        assert limits() == {2}


def test_a_fit_in_another_thread_leaves_the_limit_to_the_user():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(rd.lda, *sample(30_000, 20, 3)).result()
        with threadpool_limits(1):
            blas = [each for each in threadpool_info() if each["user_api"] == "blas"]
            assert {each["num_threads"] for each in blas} == {1}


def test_ctrl_c_gives_blas_its_threads_back():
    def interrupt(result):
        raise KeyboardInterrupt

    with threadpool_limits(2):
        with pytest.raises(KeyboardInterrupt) as kept_as_a_console_keeps_it:
            reduce_blocks(lambda span: span, interrupt, 50, 1)
        assert kept_as_a_console_keeps_it.tb
        assert {
            pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"
        } == {2}


def test_a_blas_that_cannot_be_seen_leaves_us_every_processor(monkeypatch):
    unseen = _SerialBlas()
    unseen._libraries = []
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    with unseen as threads:
        assert threads == 8
    monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", "3")
    with unseen as threads:
        assert threads == 3


@pytest.mark.parametrize(
    "view", [lambda x: x[:, ::2], lambda x: x[::-1, :5], lambda x: np.asfortranarray(x)[:, 1::2]]
)
def test_a_pickled_fit_knows_whether_its_shared_data_were_edited(view):
    x, y = sample(40_000, 10, 3)
    x = view(x)
    fit = rd.lda(x, y)
    assert (
        pickle.loads(pickle.dumps(fit))
        .predict()
        .posterior.round(9)
        .equals(fit.predict().posterior.round(9))
    )
    x[5, 1] += 1
    with pytest.raises(rd.RDiscrimError, match="modified after fitting"):
        pickle.loads(pickle.dumps(fit)).predict()


@pytest.mark.slow
@pytest.mark.parametrize("model", [rd.lda, rd.qda])
@pytest.mark.parametrize("shape", [(1_000_000, 20, 3), (100_000, 200, 10)])
def test_fitting_takes_a_quarter_of_the_datas_memory_at_most(model, shape):
    x, y = sample(*shape)
    frame = pd.DataFrame(
        {f"x{j}": column.copy() for j, column in enumerate(x.T)} | {"y": y}, copy=False
    )
    for arguments in ((x, y), (np.asfortranarray(x), y), (frame.iloc[:, :-1], y), ("y ~ .", frame)):
        with threadpool_limits(2):
            tracemalloc.start()
            model(*arguments)
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        assert peak <= 0.25 * x.nbytes
