"""The rows of the benchmark: each piece of work as we do it, as R does, and as Python peers do."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from samples import Sample
from sklearn import metrics
from sklearn.covariance import MinCovDet
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.multivariate.manova import MANOVA

import rdiscrim as rd
from rdiscrim.sklearn import LDA

Work = Callable[[Sample], Any]
SMALL, LARGE = (300, 6), (300_000, 24)
FEWER_ROWS = (30_000, 24)  # where R would take too long over LARGE


@dataclass(frozen=True)
class Case:
    """`r` is timed after `r_before`, and leaves `value`. Before any timing, the R code in `agree`
    must give what its function makes of our result.

    A `fit` has aims on small data and for memory. `aim` is for the large data, beside the peer.
    """

    name: str
    ours: Work
    r: str | None = None
    agree: tuple[str, Callable[[Any], Any]] | None = None
    peers: dict[str, Work] = field(default_factory=dict)
    r_before: str = "NULL"
    large: tuple[int, int] = LARGE
    fit: bool = False
    aim: float = 2
    in_process: bool = True


def then(fit: Work, use: Callable[[Any, Sample], Any]) -> Work:
    """Only `use` is timed."""
    return lambda s: use(s.once(fit), s)


def seeded(work: Work) -> Work:
    def from_seed(s: Sample) -> Any:
        rd.set_seed(1)
        try:
            return work(s)
        finally:
            rd.set_seed(None)

    return from_seed


def python(*arguments: Any) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def all_fields(prediction: Any) -> Any:
    return prediction.posterior, prediction.class_, prediction.x


def linear(rows: str) -> dict[str, Work]:
    def by(solver: str) -> Work:
        return lambda s: LinearDiscriminantAnalysis(solver=solver).fit(getattr(s, rows), s.y)

    return {f"scikit-learn {solver}": by(solver) for solver in ("lsqr", "eigen")}


def quadratic(s: Sample, **options: Any) -> Any:
    return QuadraticDiscriminantAnalysis(solver="eigen", **options).fit(s.x, s.y)


def logistic(s: Sample) -> Any:
    """Unpenalised, and converged about as far as R's."""
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8).fit(s.frame, s.b.y)


def probabilities(fit: Work, rows: str = "x") -> dict[str, Work]:
    return {"scikit-learn": then(fit, lambda model, s: model.predict_proba(getattr(s, rows)))}


def centre_and_covariance(s: Sample) -> Any:
    return s.x.mean(axis=0), np.cov(s.x.T)


def plain_mahalanobis(given: Any, s: Sample) -> Any:
    centred = s.x - given[0]
    return np.einsum("ij,ij->i", centred @ np.linalg.inv(given[1]), centred)


def head(values: Any) -> Any:
    return np.asarray(values)[:6]


SVD = "value$svd", lambda fit: fit.svd
POSTERIOR = "unname(head(value$posterior))", lambda found: head(found[0])
HEAD = "unname(head(value))", head
WHOLE = "unname(value)", np.asarray
CENTRE = "unname(value$center)", lambda found: np.asarray(found.center)
FIT_PROGRAM = """import sys, pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
data = pd.read_csv(sys.argv[1]); y = data.pop("y")
model = LinearDiscriminantAnalysis(solver="lsqr").fit(data, y)
print(pd.crosstab(y, model.predict(data)))"""
PREDICT_PROGRAM = """import pickle, sys, pandas as pd
model, data = pickle.load(open(sys.argv[1], "rb")), pd.read_csv(sys.argv[2])
posterior = model.predict_proba(data[model.feature_names_in_])
data["class"] = model.classes_[posterior.argmax(axis=1)]
data[[f"posterior.{group}" for group in model.classes_]] = posterior
data.to_csv(sys.argv[3], index=False)"""

MODELS = [
    Case(
        "lda, formula",
        lambda s: rd.lda("y ~ .", s.d),
        "lda(y ~ ., d)",
        SVD,
        linear("frame"),
        fit=True,
    ),
    Case("lda, matrix", lambda s: rd.lda(s.x, s.y), "lda(x, y)", SVD, linear("x"), fit=True),
    Case("lda, frame", lambda s: rd.lda(s.frame, s.y), peers=linear("frame"), fit=True),
    Case("lda, estimator", lambda s: LDA().fit(s.x, s.y), peers=linear("x"), fit=True),
    Case(
        "lda, wide",
        lambda s: rd.lda(s.x, s.y),
        "lda(x, y)",
        SVD,
        linear("x"),
        large=(40_000, 200),
        fit=True,
    ),
    Case(
        "lda predict",
        then(lambda s: rd.lda(s.x, s.y), lambda fit, s: all_fields(fit.predict(s.x))),
        "predict(fit, x)",
        POSTERIOR,
        probabilities(linear("x")["scikit-learn lsqr"]),
        "fit <- lda(x, y)",
    ),
    Case(
        "lda predict, estimator",
        then(lambda s: LDA().fit(s.x, s.y), lambda model, s: model.predict_proba(s.x)),
        peers=probabilities(linear("x")["scikit-learn lsqr"]),
    ),
    Case(
        "lda CV=True",
        lambda s: all_fields(rd.lda(s.x, s.y, CV=True)),
        "lda(x, y, CV = TRUE)",
        POSTERIOR,
    ),
    Case("lda summary", then(lambda s: rd.lda(s.x, s.y), lambda fit, s: str(fit.summary()))),
    Case(
        "qda",
        lambda s: rd.qda(s.x, s.y),
        "qda(x, y)",
        ("value$ldet", lambda fit: fit.ldet.to_numpy()),
        {"scikit-learn eigen": quadratic},
        fit=True,
    ),
    Case(
        "qda predict",
        then(lambda s: rd.qda(s.x, s.y), lambda fit, s: all_fields(fit.predict(s.x))),
        "predict(fit, x)",
        POSTERIOR,
        probabilities(quadratic),
        "fit <- qda(x, y)",
    ),
    Case(
        "rda",
        lambda s: rd.rda(s.x, s.y, gamma=0.1, lambda_=0),
        peers={"scikit-learn eigen": lambda s: quadratic(s, shrinkage=0.1)},
        fit=True,
    ),
    Case(
        "naive_bayes",
        lambda s: rd.naive_bayes(s.x, s.y),
        "e1071::naiveBayes(x, y)",
        ("unname(value$tables[[1]])", lambda fit: next(iter(fit.tables.values())).to_numpy()),
        {"scikit-learn": lambda s: GaussianNB().fit(s.x, s.y)},
        fit=True,
    ),
    Case(
        "naive_bayes predict",
        then(lambda s: rd.naive_bayes(s.x, s.y), lambda fit, s: fit.predict(s.x, "raw")),
        'predict(fit, x, type = "raw")',
        HEAD,
        probabilities(lambda s: GaussianNB().fit(s.x, s.y)),
        "fit <- e1071::naiveBayes(x, y)",
        FEWER_ROWS,
    ),
    Case(
        "glm",
        lambda s: rd.glm("y ~ .", "binomial", s.b),
        "glm(y ~ ., binomial, b)",
        ("unname(coef(value))", lambda fit: fit.coefficients.to_numpy()),
        {
            "scikit-learn newton-cholesky": logistic,
            "statsmodels Logit": lambda s: sm.Logit(s.y == 0, sm.add_constant(s.x)).fit(disp=0),
        },
        fit=True,
    ),
    Case(
        "glm predict",
        then(
            lambda s: rd.glm("y ~ .", "binomial", s.b), lambda fit, s: fit.predict(s.b, "response")
        ),
        'predict(fit, b, type = "response")',
        HEAD,
        probabilities(logistic, "frame"),
        "fit <- glm(y ~ ., binomial, b)",
    ),
    Case("fda", lambda s: rd.fda("y ~ .", s.d), peers=linear("frame"), fit=True),
    Case("mda", seeded(lambda s: rd.mda("y ~ .", s.d)), large=FEWER_ROWS, fit=True),
    Case(
        "plsda",
        lambda s: rd.plsda(s.x, s.y),
        peers={"scikit-learn": lambda s: PLSRegression(2, scale=False).fit(s.x, np.eye(3)[s.y])},
        fit=True,
    ),
    Case(
        "dapc",
        lambda s: rd.dapc(s.x, s.y, n_pca=4, n_da=2),
        peers={
            "scikit-learn": lambda s: make_pipeline(
                PCA(4), LinearDiscriminantAnalysis(solver="eigen")
            ).fit(s.x, s.y)
        },
        fit=True,
    ),
    Case(
        "knn",
        seeded(lambda s: rd.knn(s.x[::2], s.x[1::2], s.y[::2], 5)),
        "set.seed(1); class::knn(x[c(TRUE, FALSE), ], x[c(FALSE, TRUE), ], y[c(TRUE, FALSE)], 5)",
        ("as.integer(value) - 1", lambda found: found.to_numpy(float)),
        {
            "scikit-learn": lambda s: (
                KNeighborsClassifier(5).fit(s.x[::2], s.y[::2]).predict(s.x[1::2])
            )
        },
        large=(10_000, 24),
    ),
    Case(
        "discriminiant.bayes",
        then(lambda s: (s.x[s.y == 0], s.x[s.y != 0]), lambda two, s: rd.discriminiant.bayes(*two)),
        "discriminiant.bayes(first, second)",
        ("head(c(value))", lambda found: head(np.ravel(found))),
        r_before="first <- x[y == 0, ]; second <- x[y != 0, ]",
    ),
    Case(
        "train, lda on 10 folds",
        seeded(lambda s: rd.train("y ~ .", s.d, "lda", trControl=rd.train_control("cv", 10))),
        'set.seed(1); caret::train(y ~ ., d, method = "lda", trControl = folds)',
        ("value$results$Accuracy", lambda fit: fit.results.Accuracy.item()),
        {
            "scikit-learn": lambda s: cross_val_score(
                LinearDiscriminantAnalysis(solver="lsqr"), s.x, s.y, cv=10
            )
        },
        "folds <- caret::trainControl('cv', 10)",
        FEWER_ROWS,
        fit=True,
    ),
]

STATISTICS = [
    Case(
        "prcomp",
        lambda s: rd.prcomp(s.x),
        "prcomp(x)",
        ("unname(head(value$x))", lambda found: head(found.x)),
        {"scikit-learn": lambda s: PCA().fit_transform(s.x)},
        aim=1,
    ),
    Case("cov", lambda s: rd.cov(s.x), "cov(x)", WHOLE, {"NumPy": lambda s: np.cov(s.x.T)}, aim=1),
    Case(
        "scale",
        lambda s: rd.scale(s.x),
        "scale(x)",
        HEAD,
        {"NumPy": lambda s: (s.x - s.x.mean(axis=0)) / s.x.std(axis=0, ddof=1)},
    ),
    Case(
        "col_means",
        lambda s: rd.col_means(s.x),
        "colMeans(x)",
        WHOLE,
        {"NumPy": lambda s: s.x.mean(axis=0)},
    ),
    Case(
        "pre_process",
        lambda s: rd.pre_process(s.frame).predict(s.frame),
        "predict(caret::preProcess(x), x)",
        HEAD,
        {"scikit-learn": lambda s: StandardScaler().fit_transform(s.frame)},
        "loadNamespace('caret')",
    ),
    Case(
        "mahalanobis",
        then(centre_and_covariance, lambda given, s: rd.mahalanobis(s.x, *given)),
        "mahalanobis(x, centre, spread)",
        HEAD,
        {"NumPy": then(centre_and_covariance, plain_mahalanobis)},
        "centre <- colMeans(x); spread <- cov(x)",
    ),
    Case(
        "cov_rob, mcd",
        seeded(lambda s: rd.cov_rob(s.x, method="mcd")),
        'set.seed(1); cov.rob(x, method = "mcd")',
        CENTRE,
        {"scikit-learn": lambda s: MinCovDet(random_state=0).fit(s.x)},
        large=(3000, 6),
    ),
    Case(
        "cov_rob, mve",
        seeded(lambda s: rd.cov_rob(s.x)),
        "set.seed(1); cov.rob(x)",
        CENTRE,
        large=(3000, 6),
    ),
    Case(
        "manova",
        lambda s: rd.manova(s.x, s.y),
        "summary(manova(x ~ y))",
        ("value$stats[1, 2]", lambda found: found.statistic),
        {
            "statsmodels": lambda s: MANOVA(s.x, sm.add_constant(np.eye(3)[s.y, 1:])).mv_test(
                [("y", np.eye(3)[1:])]
            )
        },
    ),
    Case("box_m", lambda s: rd.box_m(s.x, s.y)),
    Case("greedy_wilks", lambda s: rd.greedy_wilks(s.x, s.y)),
    Case(
        "auc",
        lambda s: rd.auc(s.b.y, s.frame.x0, direction="<"),
        'pROC::auc(b$y, b$x0, direction = "<", quiet = TRUE)',
        ("c(value)", float),
        {"scikit-learn": lambda s: metrics.roc_auc_score(s.b.y, s.frame.x0)},
        "loadNamespace('pROC')",
    ),
    Case(
        "table",
        then(lambda s: s.y[::-1].copy(), lambda other, s: rd.table(s.y, other)),
        "table(y, other)",
        ("unname(unclass(value))", np.asarray),
        {"scikit-learn": lambda s: metrics.confusion_matrix(s.y, s.y[::-1])},
        "other <- rev(y)",
    ),
]

FILES = [
    Case(
        "read_csv",
        lambda s: rd.read_csv(s.csv),
        peers={"pandas": lambda s: pd.read_csv(s.csv)},
        large=FEWER_ROWS,
        in_process=False,
    ),
    Case(
        "rdiscrim fit",
        lambda s: python("-m", "rdiscrim", "fit", s.csv, "y ~ ."),
        peers={"pandas and scikit-learn": lambda s: python("-c", FIT_PROGRAM, s.csv)},
        large=FEWER_ROWS,
        in_process=False,
    ),
    Case(
        "rdiscrim predict",
        lambda s: python("-m", "rdiscrim", "predict", s.saved, s.csv, "-o", s.folder / "ours.csv"),
        peers={
            "pandas and scikit-learn": lambda s: python(
                "-c", PREDICT_PROGRAM, s.pickled, s.csv, s.folder / "theirs.csv"
            )
        },
        large=FEWER_ROWS,
        in_process=False,
    ),
]

CASES = [*MODELS, *STATISTICS, *FILES]
