"""Fits, predictions and resampling."""

from __future__ import annotations

from typing import Any

import numpy as np
import statsmodels.api as sm
from samples import Sample
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import rdiscrim as rd
from cases.case import (
    FEWER_ROWS,
    HEAD,
    TWO_GROUPS,
    Case,
    Work,
    head,
    seeded,
    then,
    two_groups,
)
from rdiscrim.sklearn import LDA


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


def binomial(s: Sample) -> Any:
    return rd.glm("y ~ .", "binomial", s.b)


SVD = "value$svd", lambda fit: fit.svd
POSTERIOR = "unname(head(value$posterior))", lambda found: head(found[0])
EXPLAINED = "unname(value$percent.explained)", lambda fit: fit.percent_explained.to_numpy()
BLONG = "head(c(value))", lambda found: head(np.ravel(found))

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
        "klaR::rda(x, y, gamma = 0.1, lambda = 0, estimate.error = FALSE)",
        ("unname(value$covpooled)", lambda fit: np.asarray(fit.covpooled)),
        {"scikit-learn eigen": lambda s: quadratic(s, shrinkage=0.1)},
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
        binomial,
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
        then(binomial, lambda fit, s: fit.predict(s.b, "response")),
        'predict(fit, b, type = "response")',
        HEAD,
        probabilities(logistic, "frame"),
        "fit <- glm(y ~ ., binomial, b)",
    ),
    Case(
        "glm anova",
        then(binomial, lambda fit, s: rd.anova(fit)),
        'anova(fit, test = "Chisq")',
        ("value$Deviance[-1]", lambda found: found["Deviance"].to_numpy()[1:]),
        r_before="fit <- glm(y ~ ., binomial, b)",
        large=(30_000, 6),
    ),
    Case(
        "glm confint",
        then(binomial, lambda fit, s: rd.confint(fit)),
        "suppressMessages(confint(fit))",
        ("unname(round(value, 4))", lambda found: found.to_numpy().round(4)),
        r_before="fit <- glm(y ~ ., binomial, b)",
        large=(10_000, 6),
    ),
    Case(
        "fda",
        lambda s: rd.fda("y ~ .", s.d),
        "mda::fda(y ~ ., d)",
        EXPLAINED,
        linear("frame"),
        fit=True,
        aim_r=5,
    ),
    Case(
        "fda predict",
        then(lambda s: rd.fda("y ~ .", s.d), lambda fit, s: fit.predict(s.d, type="posterior")),
        'predict(fit, d, type = "posterior")',
        HEAD,
        probabilities(linear("frame")["scikit-learn lsqr"], "frame"),
        "fit <- mda::fda(y ~ ., d)",
    ),
    Case(
        "mda",
        seeded(lambda s: rd.mda("y ~ .", s.d)),
        "set.seed(1); mda::mda(y ~ ., d)",
        EXPLAINED,
        large=(10_000, 24),
        fit=True,
        aim_r=5,
    ),
    Case(
        "plsda",
        lambda s: rd.plsda(s.x, s.y),
        "caret::plsda(x, y)",
        ("unname(value$coefficients[, , 2])", lambda fit: np.asarray(rd.coef(fit))),
        {"scikit-learn": lambda s: PLSRegression(2, scale=False).fit(s.x, np.eye(3)[s.y])},
        fit=True,
        aim_r=5,
    ),
    Case(
        "dapc",
        lambda s: rd.dapc(s.x, s.y, n_pca=4, n_da=2),
        "adegenet::dapc(x, y, n.pca = 4, n.da = 2)",
        ("value$eig", lambda fit: np.asarray(fit.eig)),
        {
            "scikit-learn": lambda s: make_pipeline(
                PCA(4), LinearDiscriminantAnalysis(solver="eigen")
            ).fit(s.x, s.y)
        },
        large=FEWER_ROWS,
        fit=True,
        aim_r=5,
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
        aim_r=5,
    ),
    Case(
        "knn_cv",
        seeded(lambda s: rd.knn_cv(s.x, s.y, 5)),
        "set.seed(1); class::knn.cv(x, y, 5)",
        ("as.integer(value) - 1", lambda found: found.to_numpy(float)),
        {"scikit-learn": lambda s: KNeighborsClassifier(5).fit(s.x, s.y).predict(None)},
        large=(5000, 24),
        aim_r=5,
    ),
    Case(
        "stepclass",
        seeded(
            lambda s: rd.stepclass(
                s.x, s.y, "lda", improvement=0.001, maxvar=2, direction="forward", output=False
            )
        ),
        'set.seed(1); klaR::stepclass(x, y, "lda", improvement = 0.001, maxvar = 2,'
        ' direction = "forward", output = FALSE)',
        ("value$process$result.pm", lambda found: found.process["result.pm"].to_numpy()),
        {
            "scikit-learn": lambda s: SequentialFeatureSelector(
                LinearDiscriminantAnalysis(solver="lsqr"), n_features_to_select=2, cv=10
            ).fit(s.x, s.y)
        },
        large=(20_000, 6),
        fit=True,
        aim_r=5,
    ),
    Case(
        "discriminiant.distance",
        then(two_groups, lambda two, s: rd.discriminiant.distance(*two)),
        "discriminiant.distance(first, second)",
        BLONG,
        r_before=TWO_GROUPS,
    ),
    Case(
        "discriminiant.fisher",
        then(two_groups, lambda two, s: rd.discriminiant.fisher(*two)),
        "discriminiant.fisher(first, second)",
        BLONG,
        r_before=TWO_GROUPS,
    ),
    Case("distinguish.distance", lambda s: rd.distinguish.distance(s.x, s.y)),
    Case("distinguish.bayes", lambda s: rd.distinguish.bayes(s.x, s.y)),
    Case("discrim_dist", lambda s: rd.discrim_dist(s.x, s.y)),
    Case(
        "discriminiant.bayes",
        then(two_groups, lambda two, s: rd.discriminiant.bayes(*two)),
        "discriminiant.bayes(first, second)",
        BLONG,
        r_before=TWO_GROUPS,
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
