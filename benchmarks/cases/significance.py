"""Tests of significance, and linear models."""

from __future__ import annotations

from typing import Any

import numpy as np
import statsmodels.api as sm
from samples import Sample
from scipy import stats
from sklearn.linear_model import LinearRegression
from statsmodels.multivariate.manova import MANOVA
from statsmodels.stats.multivariate import test_mvmean_2indep

import rdiscrim as rd
from cases.case import (
    FEWER_ROWS,
    HEAD,
    STATISTIC,
    Case,
    then,
    two_groups,
)

LM = "fit <- lm(x0 ~ ., data.frame(x))"


def linear_model(s: Sample) -> Any:
    return rd.lm("x0 ~ .", s.frame)


def ordinary(s: Sample) -> Any:
    return sm.OLS(s.x[:, 0], sm.add_constant(s.x[:, 1:])).fit()


def reported(s: Sample) -> Any:
    fit = linear_model(s)
    return fit.summary(), rd.anova(fit), rd.confint(fit), rd.aic(fit)


SIGNIFICANCE = [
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
    Case(
        "greedy_wilks",
        lambda s: rd.greedy_wilks(s.x, s.y),
        "klaR::greedy.wilks(x, y)",
        ("value$results$Wilks.lambda", lambda found: found.results["Wilks.lambda"].to_numpy()),
        large=(10_000, 10),
    ),
    Case(
        "hotelling_test",
        then(two_groups, lambda two, s: rd.hotelling_test(*two)),
        peers={"statsmodels": then(two_groups, lambda two, s: test_mvmean_2indep(*two))},
    ),
    Case("mardia", lambda s: rd.mardia(s.x), large=FEWER_ROWS),
    Case("mshapiro_test", lambda s: rd.mshapiro_test(s.x), large=(5000, 24)),
    Case(
        "t_test",
        lambda s: rd.t_test(s.frame.x0, s.frame.x1),
        "t.test(d$x0, d$x1)",
        STATISTIC,
        {"SciPy": lambda s: stats.ttest_ind(s.frame.x0, s.frame.x1, equal_var=False)},
    ),
    Case(
        "shapiro_test",
        lambda s: rd.shapiro_test(s.frame.x0),
        "shapiro.test(d$x0)",
        STATISTIC,
        {"SciPy": lambda s: stats.shapiro(s.frame.x0)},
        large=(5000, 24),
    ),
    Case(
        "bartlett_test",
        lambda s: rd.bartlett_test(s.frame.x0, s.y),
        "bartlett.test(d$x0, y)",
        STATISTIC,
        {"SciPy": lambda s: stats.bartlett(*(s.x[s.y == k, 0] for k in range(3)))},
    ),
    Case(
        "var_test",
        lambda s: rd.var_test(s.frame.x0, s.frame.x1),
        "var.test(d$x0, d$x1)",
        STATISTIC,
    ),
    Case(
        "wilcox_test",
        lambda s: rd.wilcox_test(s.frame.x0, s.frame.x1, paired=True),
        "wilcox.test(d$x0, d$x1, paired = TRUE)",
        STATISTIC,
        {"SciPy": lambda s: stats.wilcoxon(s.frame.x0, s.frame.x1)},
    ),
    Case(
        "kruskal_test",
        lambda s: rd.kruskal_test(s.frame.x0, s.y),
        "kruskal.test(d$x0, y)",
        STATISTIC,
        {"SciPy": lambda s: stats.kruskal(*(s.x[s.y == k, 0] for k in range(3)))},
    ),
    Case(
        "cor_test",
        lambda s: rd.cor_test(s.frame.x0, s.frame.x1),
        "cor.test(d$x0, d$x1)",
        STATISTIC,
        {"SciPy": lambda s: stats.pearsonr(s.frame.x0, s.frame.x1)},
    ),
    Case(
        "chisq_test",
        lambda s: rd.chisq_test(s.y, s.guess),
        "chisq.test(y, guess)",
        STATISTIC,
        {"SciPy": lambda s: stats.chi2_contingency(stats.contingency.crosstab(s.y, s.guess).count)},
    ),
    Case(
        "binom_test",
        lambda s: rd.binom_test(len(s.y) // 3, len(s.y), 0.3),
        "binom.test(length(y) %/% 3, length(y), 0.3)",
        STATISTIC,
        {"SciPy": lambda s: stats.binomtest(len(s.y) // 3, len(s.y), 0.3).proportion_ci()},
    ),
    Case(
        "mcnemar_test",
        lambda s: rd.mcnemar_test(s.y, s.guess),
        "mcnemar.test(y, guess)",
        STATISTIC,
    ),
    Case(
        "lm",
        linear_model,
        "lm(x0 ~ ., numbers)",
        ("unname(coef(value))", lambda fit: fit.coefficients.to_numpy()),
        {
            "scikit-learn": lambda s: LinearRegression().fit(s.x[:, 1:], s.x[:, 0]),
            "statsmodels": ordinary,
        },
        "numbers <- data.frame(x)",
        fit=True,
        aim_r=5,
    ),
    Case(
        "lm predict",
        then(linear_model, lambda fit, s: fit.predict(s.frame)),
        "predict(fit, d)",
        HEAD,
        {
            "scikit-learn": then(
                lambda s: LinearRegression().fit(s.frame.iloc[:, 1:], s.frame.x0),
                lambda model, s: model.predict(s.frame.iloc[:, 1:]),
            )
        },
        LM,
    ),
    Case(
        "lm with summary, anova, confint, aic",
        reported,
        "fit <- lm(x0 ~ ., numbers); list(summary(fit), anova(fit), confint(fit), AIC(fit))",
        ("value[[4]]", lambda found: found[-1]),
        {"statsmodels": lambda s: ordinary(s).summary()},
        "numbers <- data.frame(x)",
        fit=True,
    ),
    Case(
        "aov",
        lambda s: rd.aov("x0 ~ y", s.d).summary(),
        "summary(aov(x0 ~ y, d))",
        ("value[[1]][['F value']][1]", lambda found: found["F value"].iloc[0]),
        {"SciPy": lambda s: stats.f_oneway(*(s.x[s.y == k, 0] for k in range(3)))},
    ),
]
