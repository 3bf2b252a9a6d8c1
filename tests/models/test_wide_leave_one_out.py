"""With many more columns than rows, lda's leave-one-out equals a real refit for each row."""

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.models import leave_one_out
from tests.problems import outcome
from tests.tolerances import PARITY

pytestmark = pytest.mark.filterwarnings("ignore:variables are collinear")


def wide(sizes=(9, 7, 8), p=300):
    y = np.repeat(np.arange(len(sizes)), sizes)
    x = np.random.default_rng(3).normal(size=(len(y), p))
    x[:, :30] += y[:, None]
    return x, y


def refitted(x, y, prior=None, **options):
    prior = np.bincount(y) / len(y) if prior is None else prior
    fits = (rd.lda(np.delete(x, i, 0), np.delete(y, i), prior, **options) for i in range(len(y)))
    return np.concatenate(
        [fit.predict(row[None]).posterior for fit, row in zip(fits, x, strict=True)]
    )


@pytest.fixture
def real_refits(monkeypatch):
    """The rows that were refitted on all the columns."""
    rows, refit = [], leave_one_out.refit_without

    def counted(*arguments):
        rows.append(arguments[5])
        return refit(*arguments)

    monkeypatch.setattr(leave_one_out, "refit_without", counted)
    return rows


@pytest.mark.parametrize("sizes", [(9, 7, 8), (15, 5), (2, 6, 6, 7)])
@pytest.mark.parametrize("options", [{}, {"method": "mle"}, {"tol": 0.3}])
def test_equals_real_refits(sizes, options, real_refits):
    x, y = wide(sizes)
    found = rd.lda(x, y, CV=True, **options).posterior.to_numpy()
    assert np.abs(found - refitted(x, y, **options)).max() < PARITY
    assert real_refits == []


@pytest.mark.parametrize("prior", [[0.6, 0.3, 0.1], [0, 0.5, 0.5]])
def test_under_a_prior(prior):
    x, y = wide()
    found = rd.lda(x, y, prior, CV=True).posterior.to_numpy()
    assert np.abs(found - refitted(x, y, prior)).max() < PARITY


def test_correlated_columns_in_any_units(real_refits):
    x, y = wide()
    common = np.random.default_rng(4).normal(size=(len(y), 1))
    x = (x + 300 * common + 1000) * np.logspace(-100, 100, x.shape[1])
    found = rd.lda(x, y, CV=True).posterior.to_numpy()
    assert np.abs(found - refitted(x, y)).max() < PARITY
    assert real_refits == []


def test_a_row_that_holds_a_columns_spread_is_really_refitted(real_refits):
    x, y = wide()
    x[5, 40] = 1e5
    found = rd.lda(x, y, CV=True).posterior.to_numpy()
    assert np.abs(found - refitted(x, y)).max() < PARITY
    assert real_refits == [5]


def test_a_column_that_is_constant_without_a_row_is_named():
    x, y = wide()
    x[:, 7] = np.arange(len(y)) == 2
    assert "'column 8' appears to be constant" in str(outcome(rd.lda, x, y, CV=True)[0])
