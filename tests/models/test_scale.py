"""Threads and memory. Speed is measured in benchmarks/."""

import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import rdiscrim as rd
from rdiscrim.core.blocks import map_blocks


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
