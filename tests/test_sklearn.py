import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from rdiscrim.sklearn import LDA, QDA
from rdiscrim.testing import assert_matches
from tests.tolerances import conditioned

both = pytest.mark.parametrize("estimator", [LDA, QDA])


@both
@pytest.mark.filterwarnings("ignore")
def test_check_estimator(estimator):
    results = check_estimator(estimator(), on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert sum(r["status"] == "passed" for r in results) > 50


@both
def test_rs_numbers_under_scikit_learns_class_order(R, iris, estimator):
    x, y = iris.iloc[:, :4], np.repeat(["b", "C", "a"], 50)
    model = pickle.loads(pickle.dumps(estimator(prior=[0.5, 0.3, 0.2]).fit(x, y)))
    assert model.classes_.tolist() == ["C", "a", "b"]
    code = f'fit <- {estimator.__name__.lower()}(x, factor(y, c("a", "b", "C")), c(.3, .2, .5)); list(fit, predict(fit))'
    fit, prediction = R.eval(code, x=x, y=y)
    assert_matches(model.fit_, fit)
    assert model.predict(x).tolist() == prediction["class"].tolist()
    assert_matches(model.predict_proba(x), prediction["posterior"][["C", "a", "b"]])
    assert_matches(np.exp(model.predict_log_proba(x)), model.predict_proba(x))
    assert -np.inf < model.predict_log_proba(x * 100).min() < -1000


def test_pipeline_search_and_pandas_output(R, iris):
    x, y = iris.iloc[:, :4], iris.Species
    search = GridSearchCV(
        make_pipeline(StandardScaler(), LDA()),
        {"lda__method": ["moment", "t"], "lda__dimen": [1, 2]},
    )
    assert search.fit(x, y).best_score_ > 0.97
    scores = LDA(dimen=1).set_output(transform="pandas").fit_transform(x, y)
    assert isinstance(scores, pd.DataFrame)
    assert_matches(scores, R.eval("predict(lda(x, y), dimen = 1)$x", x=x, y=y))


@both
@pytest.mark.parametrize("offset", [0, 1e7])
def test_partial_fit_over_uneven_chunks(iris, estimator, offset):
    x, y = iris.iloc[:, :4] + offset, iris.Species
    model = estimator().partial_fit(x[:1], y[:1], classes=y.unique())
    with pytest.raises(NotFittedError, match="the rows so far"):
        model.predict(x)
    for chunk in (slice(1, 3), slice(3, 52), slice(52, 53), slice(53, 149), slice(149, 150)):
        model.partial_fit(x[chunk], y[chunk])
    whole = estimator().fit(x, y).fit_
    tolerance = conditioned(offset / x.std().min())
    assert_matches(
        [model.fit_, model.fit_.predict(x)], [whole, whole.predict(x)], tolerance=tolerance
    )


def test_a_failed_refit_is_not_fitted(iris):
    x, y = iris.iloc[:, :4], iris.Species
    model = LDA().fit(x, y)
    with pytest.raises(ValueError, match="at least two groups"):
        model.fit(x[:50], y[:50])
    with pytest.raises(NotFittedError):
        model.predict(x)


def test_chunks_with_categories_of_their_own_and_a_large_frame(iris):
    iris = pd.concat([iris] * 300).sort_values("Species")
    x, y, model = iris.iloc[:, :4], iris.Species, LDA()
    for rows in (slice(20_000), slice(20_000, None)):
        model.partial_fit(x[rows], y[rows].cat.remove_unused_categories(), classes=y.unique())
    assert_matches(model.fit_, LDA().fit(x, y).fit_)
