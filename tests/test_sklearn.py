import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE, VarianceThreshold
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import rdiscrim as rd
from rdiscrim.sklearn import LDA, QDA, Classifier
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


def wine(classes):
    """With labels that R and scikit-learn sort differently."""
    x, y = load_wine(return_X_y=True)
    return x[y < classes], np.array(["b", "C", "a"])[y[y < classes]]


@pytest.mark.parametrize("priors", [[0.3, 0.7], [0.5, 0.3, 0.2]])
def test_lda_has_scikit_learns_attributes(priors):
    x, y = wine(len(priors))
    method = "moment" if sklearn.__version__.startswith("1.8.") else "mle"  # its divisor changed
    ours = LDA(method=method, priors=priors, n_components=1, solver="svd").fit(x, y)
    theirs = LinearDiscriminantAnalysis(priors=priors, n_components=1).fit(x, y)
    for name in ("priors_", "means_", "xbar_", "coef_", "intercept_", "explained_variance_ratio_"):
        assert getattr(ours, name).shape == getattr(theirs, name).shape
        assert_matches(getattr(ours, name), getattr(theirs, name))
    assert_matches(ours.decision_function(x), theirs.decision_function(x))
    assert_matches(ours.predict_proba(x), theirs.predict_proba(x))
    assert_matches(abs(ours.transform(x)), abs(theirs.transform(x)))
    assert_matches(abs(ours.scalings_), abs(theirs.scalings_))
    stored = LinearDiscriminantAnalysis(store_covariance=True).fit(x, y)
    assert_matches(ours.set_params(method="mle").fit(x, y).covariance_, stored.covariance_)


@pytest.mark.parametrize("classes", [2, 3])
def test_qda_has_scikit_learns_attributes(classes):
    x, y = wine(classes)
    ours = QDA(method="mle", store_covariance=True).fit(x, y)
    covariances = [np.cov(x[y == label].T, bias=True) for label in ours.classes_]
    assert_matches(ours.covariance_, covariances)
    theirs = QuadraticDiscriminantAnalysis(store_covariance=True).fit(x, y)
    assert_matches([ours.priors_, ours.means_], [theirs.priors_, theirs.means_])
    logs = ours.predict_log_proba(x)
    found = ours.decision_function(x)
    assert found.shape == theirs.decision_function(x).shape
    odds = found if classes == 2 else found[:, 1] - found[:, 0]
    assert_matches(odds, logs[:, 1] - logs[:, 0])


def test_dimen_changes_the_rule_and_n_components_does_not():
    x, y = wine(3)
    whole, cut, reduced = (
        LDA(**given).fit(x, y) for given in ({}, {"n_components": 1}, {"dimen": 1})
    )
    assert np.array_equal(cut.predict_proba(x), whole.predict_proba(x))
    assert (reduced.predict(x) != whole.predict(x)).any()
    assert_matches(reduced.decision_function(x), x @ reduced.coef_.T + reduced.intercept_)
    assert cut.get_feature_names_out().tolist() == ["LD1"]


def test_feature_elimination_and_calibration():
    x, y = wine(3)
    pair = LDA(method="mle"), LinearDiscriminantAnalysis()
    ours, theirs = (RFE(each, n_features_to_select=3).fit(x, y).ranking_ for each in pair)
    assert ours.tolist() == theirs.tolist()
    ours, theirs = (CalibratedClassifierCV(each, cv=2).fit(x, y).predict(x) for each in pair)
    assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize("prefix", ["", "options__"])
def test_a_familys_options_are_searched(prefix):
    x, y = wine(3)
    options = {"lambda_": 0.5}
    grid = {f"{prefix}gamma": [0.9, 0.0]}
    search = GridSearchCV(Classifier("rda", options=options), grid, cv=2).fit(x, y)
    each = [Classifier("rda", options={**options, "gamma": gamma}) for gamma in (0.9, 0.0)]
    scores = [cross_val_score(model, x, y, cv=2).mean() for model in each]
    assert search.cv_results_["mean_test_score"].tolist() == scores
    assert search.best_estimator_.get_params()["options__gamma"] == 0
    assert options == {"lambda_": 0.5}


def test_the_remedies_for_constant_columns_work():
    x, y = load_digits(return_X_y=True)
    for estimator in (LDA(), QDA()):
        with pytest.raises(rd.RDiscrimError, match=r"constant.*VarianceThreshold.*'rda'"):
            estimator.fit(x, y)
    assert make_pipeline(VarianceThreshold(), LDA()).fit(x, y).score(x, y) > 0.95
    assert Classifier("rda", options={"gamma": 0.1, "lambda_": 0.5}).fit(x, y).score(x, y) > 0.95


@pytest.mark.parametrize(
    ("estimator", "message"),
    [(LDA(prior=[1, 0, 0], priors=[1, 0, 0]), "only one"), (LDA(n_components=3), "cannot be larger"), (LDA(n_components=0), "n_components"),
     (LDA(solver="qr"), "'solver' should be"), (LDA(shrinkage="auto"), "shrinkage='auto'.*rda"), (QDA(reg_param=0.1), "reg_param=0.1.*rda"),
     (Classifier("rda").set_params(gama=1), "did you mean gamma")],
)  # fmt: skip
def test_bad_parameters(estimator, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        estimator.fit(*wine(3))
