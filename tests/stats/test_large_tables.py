"""prcomp, cov, scale and colMeans on tables of several blocks, in each layout."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.tolerances import conditioned

ROWS = 30_000
layouts = pytest.mark.parametrize("layout", [np.asarray, np.asfortranarray, pd.DataFrame])


def correlated(seed, p=6, n=ROWS):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, p)) @ rng.normal(size=(p, p)) + rng.normal(size=p) * 100


@pytest.mark.parametrize(
    ("options", "in_r"),
    [({}, ""), ({"scale_": True}, ", scale. = TRUE"), ({"center": False, "scale_": True}, ", center = FALSE, scale. = TRUE")],
    ids=str,
)  # fmt: skip
@layouts
def test_prcomp_has_rs_signs(R, layout, options, in_r):
    for seed, p in enumerate((5, 8)):
        x = correlated(seed, p)
        ours = rd.prcomp(layout(x), **options)
        code = f"p <- prcomp(x{in_r}); list(p$sdev, unname(p$rotation), unname(tail(p$x)))"
        assert_matches(
            [ours.sdev, ours.rotation.to_numpy(), ours.x.to_numpy()[-6:]], R.eval(code, x=x)
        )


def test_prcomp_keeps_a_tiny_component(R):
    x = correlated(0)
    x[:, 5] = x[:, 0] + 1e-7 * x[:, 5]
    ours, theirs = rd.prcomp(x).sdev, R.eval("prcomp(x)$sdev", x=x)
    assert_matches(ours / theirs, np.ones(6), tolerance=conditioned(theirs[0] / theirs[-1]))


def test_prcomp_names_bad_columns():
    x = correlated(0)
    x[:, 2] = 0.1
    with pytest.raises(rd.RDiscrimError, match="constant/zero column.*column 3"):
        rd.prcomp(x, scale_=True)
    x[-1, 1] = np.nan
    with pytest.raises(rd.RDiscrimError, match="'column 2' is NA"):
        rd.prcomp(x)


@layouts
def test_moments_with_na_and_a_large_offset(R, layout):
    x = correlated(1) + 1e6
    x[::7, 1] = x[-1, 2] = np.nan
    rows = layout(x)
    ours = [
        rd.col_means(rows, na_rm=True),
        rd.cov(rows),
        rd.cov(rows, x[:, 3:], use="complete.obs"),
        np.asarray(rd.scale(rows))[-8:] + 10,
    ]
    code = 'list(colMeans(x, TRUE), cov(x), cov(x, x[, 4:6], "complete.obs"), unname(tail(scale(x), 8)) + 10)'
    assert_matches([np.asarray(each) for each in ours], R.eval(code, x=x))


@pytest.mark.parametrize("shape", [(150_000, 8), (3000, 400)], ids=str)
def test_over_a_million_cells_are_scaled_to_rs_last_bit_so_that_the_same_rows_tie(R, shape):
    draw = np.random.default_rng(3)
    x = draw.integers(1, 8, shape) / 10
    x[100::97, 1] = np.nan
    code = """colnames(x) <- seq_len(ncol(x))
    steps <- function(...) predict(caret::preProcess(x, c(...)), x[1:50, ])
    lapply(list(scale(x)[1:50, ], steps("center", "scale"), steps("scale")), unname)"""
    theirs = R.eval(code, x=x)
    for rows in (x, np.asfortranarray(x), pd.DataFrame(x)):
        steps = (rd.pre_process(rows, each) for each in (["center", "scale"], ["scale"]))
        ours = [rd.scale(rows)[:50], *(each.predict(rows[:50]) for each in steps)]
        np.testing.assert_array_equal(ours, theirs)


@layouts
def test_exact_answers_stay_exact(layout):
    x = layout(np.tile([[-1, 0.1], [0, 0.1], [1, 0.1]], (ROWS, 1)))
    assert np.asarray(rd.col_means(x)).tolist() == [0, 0.1]
    assert np.asarray(rd.cov(x))[1].tolist() == [0, 0]
    assert np.isnan(np.asarray(rd.scale(x))[:, 1]).all()


def test_no_copy_of_the_data_and_no_trace_of_the_threads():
    x = correlated(2, 12, 200_000)

    def results(threads):
        with threadpool_limits(threads):
            tracemalloc.start()
            found = rd.cov(x), rd.prcomp(x, retx=False).rotation.to_numpy()
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            assert peak < x.nbytes / 2
            return [each.tobytes() for each in (*found, rd.scale(x))]

    assert results(1) == results(2)
