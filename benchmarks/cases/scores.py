"""How good predictions are."""

from __future__ import annotations

from typing import Any

import numpy as np
from samples import Sample
from sklearn import metrics

import rdiscrim as rd
from cases.case import (
    FEWER_ROWS,
    STATISTIC,
    Case,
    then,
)

CURVES = """curve <- function(x) pROC::roc(b$y, x, direction = "<", quiet = TRUE)
first <- curve(b$x0); second <- curve(b$x1)"""
CONFUSION = {"scikit-learn": lambda s: metrics.confusion_matrix(s.y, s.guess)}
COUNTS = "unname(unclass(value))", np.asarray


def curves(s: Sample) -> Any:
    return [rd.roc(s.b.y, x, direction="<", quiet=True) for x in (s.frame.x0, s.frame.x1)]


def posterior(s: Sample) -> Any:
    return rd.lda(s.x, s.y).predict(s.x).posterior


SCORES = [
    Case("table", lambda s: rd.table(s.y, s.guess), "table(y, guess)", COUNTS, CONFUSION),
    Case(
        "errormatrix",
        lambda s: rd.errormatrix(s.y, s.guess),
        "klaR::errormatrix(y, guess)",
        COUNTS,
        CONFUSION,
    ),
    Case(
        "accuracy",
        lambda s: rd.accuracy(s.y, s.guess),
        "mean(y == guess)",
        ("value", float),
        {"scikit-learn": lambda s: metrics.accuracy_score(s.y, s.guess)},
    ),
    Case(
        "confusion_matrix",
        lambda s: rd.confusion_matrix(s.guess, s.y),
        "caret::confusionMatrix(guess, y)",
        ("value$overall[['Kappa']]", lambda found: found.overall["Kappa"]),
        {"scikit-learn": lambda s: metrics.classification_report(s.y, s.guess)},
    ),
    Case(
        "roc",
        lambda s: rd.roc(s.b.y, s.frame.x0, direction="<", quiet=True),
        "curve(b$x0)",
        ("c(value$auc)", lambda found: float(found.auc)),
        {"scikit-learn": lambda s: metrics.roc_curve(s.b.y, s.frame.x0)},
        CURVES,
    ),
    Case(
        "auc",
        lambda s: rd.auc(s.b.y, s.frame.x0, direction="<"),
        'pROC::auc(b$y, b$x0, direction = "<", quiet = TRUE)',
        ("c(value)", float),
        {"scikit-learn": lambda s: metrics.roc_auc_score(s.b.y, s.frame.x0)},
    ),
    Case(
        "ci_auc",
        then(curves, lambda two, s: rd.ci_auc(two[0])),
        "pROC::ci.auc(first)",
        ("c(value)", np.asarray),
        r_before=CURVES,
    ),
    Case(
        "coords",
        then(curves, lambda two, s: rd.coords(two[0], "best")),
        'pROC::coords(first, "best")',
        ("value$threshold[1]", lambda found: found.threshold.iloc[0]),
        r_before=CURVES,
    ),
    Case(
        "roc_test",
        then(curves, lambda two, s: rd.roc_test(*two)),
        "pROC::roc.test(first, second)",
        STATISTIC,
        r_before=CURVES,
    ),
    Case(
        "multiclass_roc",
        then(posterior, lambda found, s: rd.multiclass_roc(s.y, found)),
        "pROC::multiclass.roc(y, posterior)",
        ("c(value$auc)", lambda found: float(found.auc)),
        {
            "scikit-learn": then(
                posterior, lambda found, s: metrics.roc_auc_score(s.y, found, multi_class="ovo")
            )
        },
        "posterior <- predict(lda(x, y))$posterior",
        FEWER_ROWS,
    ),
]
