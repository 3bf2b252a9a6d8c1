"""Every entry of docs/differences.md: what R does, beside what we do."""

import itertools

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import discriminiant, distinguish, lda, qda
from rdiscrim.testing import RError, RWarning, assert_matches, compare
from tests.problems import outcome
from tests.tolerances import PRINTED

IRIS = rd.datasets.iris()
X, Y = IRIS.iloc[:, :4], IRIS.Species
TOY = np.array([[-1.0], [0], [1], [3], [4], [5]]), np.repeat([1, 2], 3)


def refuses(message, function, *args, **kwargs):
    with pytest.raises(rd.RDiscrimError, match=message) as caught:
        function(*args, **kwargs)
    return isinstance(caught.value, RError)


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_leave_one_out_with_an_outlier(R, model):
    x, y = np.array([[-1.0], [0], [1], [4], [5], [100]]), TOY[1]
    assert R.eval(f"anyNA({model}(x, y, CV = TRUE)$posterior)", x=x, y=y)
    ours = getattr(rd, model)(x, y, CV=True)
    assert ours.posterior.notna().all(axis=None)
    refit = R.eval(f"predict({model}(x[-6, , drop = FALSE], y[-6], c(.5, .5)), 100)", x=x, y=y)
    assert_matches(ours.posterior.iloc[5].to_numpy(), refit["posterior"].iloc[0].to_numpy())


def test_predictive_far_from_the_data(R):
    assert R.eval(
        'is.na(predict(lda(x, y), x[150, ] * 1000, method = "predictive")$class)', x=X, y=Y
    )
    assert lda(X, Y).predict(X[149:] * 1000, method="predictive").class_.tolist() == ["virginica"]
    assert R.eval('anyNA(predict(qda(x * 1e-80, y), method = "predictive")$class)', x=X, y=Y)
    theirs = R.eval('predict(qda(x, y), method = "predictive")', x=X, y=Y)
    assert_matches(qda(X * 1e-80, Y).predict(method="predictive"), theirs)
    assert R.eval("is.na(predict(qda(x, y), x[150, ] * 1e160)$class)", x=X, y=Y)
    assert qda(X, Y).predict(X[149:] * 1e160).class_.tolist() == ["virginica"]


def test_bayes_with_small_determinants(R):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(200, 60)), 3 * rng.normal(size=(200, 60))
    assert set(R.eval("c(discriminiant.bayes(a / 1e3, b / 1e3))", a=a, b=b)) in ({1}, {2})
    assert_matches(
        discriminiant.bayes(a / 1e3, b / 1e3), R.eval("discriminiant.bayes(a, b)", a=a, b=b)
    )


def test_remote_row_in_a_textbook_rule(R):
    assert R.eval("c(discriminiant.distance(c(-1, 0, 1), c(3, 4, 5), -1e17))") == 2
    assert discriminiant.distance([-1, 0, 1], [3, 4, 5], [[-1e17], [-1e300], [1e300]]).tolist() == [
        1,
        1,
        2,
    ]


def test_a_computed_boundary_point_follows_the_tie_rule(R):
    samples = [list(np.random.default_rng(seed).normal(size=(2, 9, 3))) for seed in range(40)]
    code = """sapply(samples, function(s) discriminiant.distance(
        s[[1]], s[[2]], (colMeans(s[[1]]) + colMeans(s[[2]])) / 2, var.equal = TRUE))"""
    assert set(R.eval(code, samples=samples)) == {1, 2}
    ours = {discriminiant.distance(a, b, (a.mean(0) + b.mean(0)) / 2, True)[0] for a, b in samples}
    assert ours == {2}


@pytest.mark.parametrize(
    ("unit", "message"), [(1e-5, "constant within"), (1e-170, "constant"), (1e160, "rank = 0")]
)
def test_units_do_not_stop_lda(R, unit, message):
    assert refuses(message, R.eval, "lda(x, y)", x=X * unit, y=Y)
    assert_matches(lda(X * unit, Y).predict(), R.eval("predict(lda(x, y))", x=X, y=Y))


def test_units_do_not_make_a_covariance_singular(R):
    x = X * [1e5, 1e-5, 1, 1]
    assert refuses("computationally singular", R.eval, "mahalanobis(x, colMeans(x), cov(x))", x=x)
    theirs = R.eval("z <- scale(x); mahalanobis(z, colMeans(z), cov(z))", x=X)
    assert_matches(rd.mahalanobis(x, rd.col_means(x), rd.cov(x)), theirs)
    code = "discriminiant.fisher(x[51:100, ], x[101:150, ])"
    assert refuses("computationally singular", R.eval, code, x=x)
    assert_matches(discriminiant.fisher(x[50:100], x[100:]), R.eval(code, x=X))


def test_an_offset_does_not_hide_a_singular_covariance(R):
    rng = np.random.default_rng(0)
    a, b = (rng.normal(size=(30, 2)) @ [[1, 0, 1], [0, 1, 1]] + 1e9 for _ in range(2))
    assert R.eval("length(discriminiant.distance(a, b))", a=a, b=b) == 60
    refuses(
        "singular in group TrnX1: 'column 3' is a linear combination", discriminiant.distance, a, b
    )


def test_means_equal_up_to_rounding(R):
    x = np.random.default_rng(0).normal(size=(2, 30, 3))
    x, y = np.concatenate(x - x.mean(axis=1, keepdims=True)), np.repeat([1, 2], 30)
    assert R.eval("lda(x, y)$svd", x=x, y=y) < 1e-12
    refuses("group means are numerically identical", lda, x, y)


def test_singular_columns_are_named(R):
    x = X.assign(flat=1.0)
    assert refuses("variable 5 appears to be constant within groups", R.eval, "lda(x, y)", x=x, y=Y)
    refuses("variable 'flat' appears to be constant within groups. Leave", lda, x, Y)


def test_a_dropped_direction_that_separates(R):
    e = np.random.default_rng(0).normal(size=150)
    x = pd.DataFrame({"e": e, "leak": e + Y.cat.codes, "other": X["Sepal.Width"]})
    theirs, warned = outcome(R.eval, "lda(x, y)", x=x, y=Y)
    assert warned == ["variables are collinear"]
    with pytest.warns(rd.RDiscrimWarning, match="A combination of 'e', 'leak' .* yet separates"):
        assert_matches(lda(x, Y), theirs, allow_sign_flips=True)


def test_cross_validation_with_more_columns_than_rows(R):
    x, y = np.random.default_rng(0).normal(size=(10, 20)), np.repeat([1, 2], 5)
    theirs, _ = outcome(R.eval, "lda(x, y, CV = TRUE)$posterior", x=x, y=y)
    code = "t(sapply(1:10, function(i) predict(lda(x[-i, ], y[-i], c(.5, .5)), x[i, ])$posterior))"
    refits, _ = outcome(R.eval, code, x=x, y=y)
    assert not compare(theirs.to_numpy(), refits)
    assert_matches(outcome(lda, x, y, CV=True)[0].posterior.to_numpy(), refits)


def test_quadratic_cross_validation_without_a_refit(R):
    rows = np.r_[0:100, 101:106]
    assert R.eval(
        'all(qda(x, y, CV = TRUE)$class[101:105] != "virginica")', x=X.iloc[rows], y=Y[rows]
    )
    refuses("no fit without row 101: some group is too small", qda, X.iloc[rows], Y[rows], CV=True)


def test_prior_a_little_off_one(R):
    assert len(R.eval("lda(x + 1e6, y, rep(0.333333, 3))$svd", x=X, y=Y)) == 3
    assert_matches(lda(X + 1e6, Y, [0.333333] * 3).svd, R.eval("lda(x + 1e6, y)$svd", x=X, y=Y))
    assert len(outcome(R.eval, "lda(x, y, c(.2, .3, .5))$svd", x=X[:100], y=Y[:100])[0]) == 2
    ours, _ = outcome(lda, X[:100], Y[:100], [0.2, 0.3, 0.5])
    assert (ours.prior.tolist(), len(ours.svd)) == ([0.4, 0.6], 1)


def test_names_on_a_prior(R):
    prior = pd.Series({"virginica": 0.5, "setosa": 0.25, "versicolor": 0.25})
    assert R.eval("lda(x, y, prior)$prior", x=X, y=Y, prior=prior)["setosa"] == 0.5
    assert (
        lda(X, Y, prior).prior.to_dict()
        == lda(X, Y, prior.to_dict()).prior.to_dict()
        == prior.to_dict()
    )


@pytest.mark.parametrize(("model", "message"), [("lda", "collinear"), ("qda", "rank deficiency")])
def test_method_t_on_collinear_data(R, model, message):
    x = X.assign(total=X.sum(axis=1))
    code = f"""setTimeLimit(elapsed = 1, transient = TRUE)
        tryCatch(capture.output({model}(x, y, method = "t")), finally = setTimeLimit())"""
    assert refuses("time limit|missing value|infinite", R.eval, code, x=x, y=Y)
    refuses(f"{message}.*'total' is a linear combination", getattr(rd, model), x, Y, method="t")


def test_method_t_is_quiet_and_takes_one_column(R, capsys):
    assert len(R.eval('capture.output(fit <- lda(x, y, method = "t"))', x=X, y=Y)) > 2
    lda(X, Y, method="t")
    assert capsys.readouterr().out == ""
    assert isinstance(outcome(R.eval, 'qda(x, y, method = "t")', x=TOY[0], y=TOY[1])[0], RError)
    assert_matches(qda(*TOY, method="t").means.to_numpy()[1], [4.0])


def test_reordered_columns(R):
    backwards = X[X.columns[::-1]]
    with pytest.warns(RWarning, match="variable names"):
        assert R.eval("mean(predict(lda(x, y), z)$class == y)", x=X, y=Y, z=backwards) < 0.34
    assert_matches(lda(X, Y).predict(backwards), R.eval("predict(lda(x, y))", x=X, y=Y))
    expected = R.eval("discriminiant.distance(x[1:50, ], x[51:100, ], x)", x=X)
    assert not compare(
        R.eval("discriminiant.distance(x[1:50, ], z[51:100, ], x)", x=X, z=backwards), expected
    )
    assert_matches(discriminiant.distance(X[:50], backwards[50:100], backwards), expected)
    expected = R.eval("mahalanobis(x, colMeans(x), cov(x))", x=X)
    assert_matches(rd.mahalanobis(X, rd.col_means(backwards), rd.cov(backwards)), expected)
    refuses(
        "lacks 'Petal.Width' and adds 'w'",
        lda(X, Y).predict,
        X.rename(columns={"Petal.Width": "w"}),
    )


def test_short_center(R):
    assert R.eval("mahalanobis(c(3, 4), 1, diag(2))") == 13
    refuses("'center' has 1 values for 2 columns", rd.mahalanobis, [3, 4], 1, np.eye(2))


def test_unknown_arguments(R):
    assert R.eval("lda(x, y, priors = c(.5, .25, .25))$prior[[1]]", x=X, y=Y) == 1 / 3
    refuses("did you mean prior", lda, X, Y, priors=[0.5, 0.25, 0.25])


def test_dollar_formula_uses_newdata(R):
    new = IRIS[100:110]
    code = "length(predict(lda(d$Species ~ d$Petal.Width), new)$class)"
    assert outcome(R.eval, code, d=IRIS, new=new)[0] == 150
    theirs = R.eval("predict(lda(Species ~ Petal.Width, d), new)", d=IRIS, new=new)
    assert_matches(lda("d$Species ~ d$Petal.Width", IRIS).predict(new), theirs)


def test_edited_training_data(R):
    assert R.eval("fit <- lda(x, y); x <- x * 0; length(unique(predict(fit)$class))", x=X, y=Y) == 1
    for x in (X.copy(), X.to_numpy().copy()):
        fit = lda(x, Y)
        x[:] = 0
        assert rd.accuracy(Y, fit.predict().class_) == 0.98
    for order in "CF":
        large = np.array(np.tile(X, (500, 1)), order=order)
        fit = lda(large, np.tile(Y, 500))
        assert len(fit.predict().class_) == len(large)
        large[[0, 1]] = large[[1, 0]]
        refuses("modified after fitting", fit.predict)
        refuses("modified after fitting", rd.update, fit, CV=True)


def test_matrix_interface_with_na_or_text(R):
    assert isinstance(outcome(R.eval, "lda(x, y, na.action = na.omit)", x=X, y=Y)[0], RError)
    gappy = X.mask(X == 7.9)
    assert_matches(lda(gappy, Y, na_action="omit"), R.eval("lda(y ~ ., x)", x=gappy, y=Y))
    text = X.assign(side=["a", "b"] * 75)
    assert "side" in R.eval("lda(x, y)$means", x=text, y=Y)
    refuses("'side' of x holds text", lda, text, Y)


def test_text_that_is_no_factor(R):
    typo = IRIS.assign(
        w=["2..5", *X["Sepal.Width"][1:].astype(str)], id=[f"n{i}" for i in range(150)]
    )
    assert R.eval("ncol(lda(Species ~ w, d)$means)", d=typo) > 20
    refuses("'w' holds text: '2..5' in row 0", lda, "Species ~ w", typo)
    assert outcome(R.eval, "ncol(lda(Species ~ id, d)$means)", d=typo)[0] == 149
    refuses("like an identifier", lda, "Species ~ id", typo)


def test_nested_scale_reuses_what_it_learnt(R):
    code = "fit <- lda(Species ~ I(scale(Petal.Width)^3), d); list(predict(fit)$x[1:9], predict(fit, d[1:9, ])$x[1:9])"
    training, alone = R.eval(code, d=IRIS)
    assert not compare(alone, training)
    assert_matches(
        lda("Species ~ I(scale(Petal.Width)^3)", IRIS).predict(IRIS[:9]).x["LD1"], training
    )


def test_near_ties(R):
    theirs = R.eval("set.seed(1); predict(lda(x, y), matrix(2, 10))$class", x=TOY[0], y=TOY[1])
    assert theirs.astype(int).tolist() == [2, 2, 1, 1, 2, 1, 1, 1, 1, 2]
    fit = lda(*TOY)
    assert fit.predict([[2]] * 10).class_.tolist() == [1] * 10
    rd.set_seed(1)
    assert_matches(fit.predict([[2]] * 10).class_, theirs)


def test_level_order_is_the_same_everywhere(R):
    code = """icuSetCollate(locale = "zh_CN"); found <- sort(x); icuSetCollate(locale = "en_US")
        list(found, sort(x))"""
    chinese, english = R.eval(code, x=["破产", "正常"])
    assert chinese != english
    assert lda(TOY[0], np.repeat(["破产", "正常"], 3)).lev == english


def test_multi_group_bayes_sign(R):
    code = """scores <- sapply(split(x, y), function(g) mahalanobis(x, colMeans(g), cov(g)) - log(det(cov(g))))
        unname(apply(scores, 1, which.min))"""
    printed = R.eval(code, x=X, y=Y)
    assert (np.flatnonzero(printed != Y.cat.codes + 1) + 1).tolist() == [69, 71, 73, 78, 84]
    assert_matches(distinguish.bayes(X, Y, as_printed=True), printed)
    assert_matches(
        distinguish.bayes(X, Y), R.eval("as.integer(predict(qda(x, y))$class)", x=X, y=Y)
    )


def test_inf_in_a_fisher_test_row(R):
    assert R.eval("c(discriminiant.fisher(c(-1, 0, 1), c(3, 4, 5), Inf))") == 2
    refuses(
        "infinite, NA or NaN values in 'TstX'", discriminiant.fisher, [-1, 0, 1], [3, 4, 5], np.inf
    )


def test_debiased_with_fewer_rows_than_groups(R):
    x, y = np.arange(12.0)[:, None] ** 1.5, np.repeat(np.arange(4), 3)
    theirs, _ = outcome(R.eval, 'predict(qda(x, y), method = "debiased")$class', x=x, y=y)
    assert theirs.isna().all()
    refuses("needs more rows in every group", qda(x, y).predict, method="debiased")


def test_sample_of_a_number(R):
    assert sorted(R.eval("sample(3)")) == [1, 2, 3]
    refuses(r"range\(3\)", rd.sample, 3)


@pytest.mark.parametrize(
    ("model", "method", "expected"),
    [(lda, "plug-in", 0.6666667), (lda, "debiased", 0.7026218), (lda, "predictive", 0.5970788),
     (qda, "plug-in", 0.5755957), (qda, "debiased", 0.831539), (qda, "predictive", 0.4869136)],
)  # fmt: skip
def test_the_odd_formulas_that_we_keep(model, method, expected):
    fit = model([-1, 0, 1, -1, 0, 1, 3, 4, 5], [1] * 6 + [2] * 3)
    assert fit.predict(2, method=method).posterior.iloc[0, 0] == pytest.approx(
        expected, rel=PRINTED
    )


def test_the_sample_kind_does_not_persist(R):
    code = 'suppressWarnings(set.seed(1, sample.kind = "Rounding")); set.seed(5); sample(10)'
    rd.set_seed(5, sample_kind="Rounding")
    assert_matches(rd.sample(range(1, 11)), rounding := R.eval(code))
    rd.set_seed(5)
    assert not compare(rd.sample(range(1, 11)), rounding)


def test_a_factor_in_ifelse(R):
    formula = "Species ~ ifelse(Sepal.Width > 3, factor(Petal.Width > 1), 0)"
    assert R.eval(f"ncol(lda({formula}, iris)$means)") == 1
    refuses("integer codes", lda, formula, IRIS)


def test_cross_validation_of_identical_means(R):
    x, y = np.array([[1.0], [2], [3]] * 2), TOY[1]
    assert R.eval("length(lda(x, y, CV = TRUE)$class)", x=x, y=y) == 6
    refuses("group means are numerically identical", lda, x, y, CV=True)


def test_signs_that_rounding_decides(R):
    cube, y = np.array(list(itertools.product([-1.0, 1], repeat=4))), np.repeat([1, 2, 3, 4], 16)
    steady = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x, order = np.tile(cube, (4, 1)) + rng.normal(size=(4, 4))[y - 1], rng.permutation(64)
        first, second = R.eval("list(lda(x, y), lda(x[o, ], y[o]))", x=x, y=y, o=order + 1)
        steady.append(compare(first["scaling"], second["scaling"]).ok)
        assert_matches(lda(x, y), first, allow_sign_flips=True)
    assert not all(steady)


def test_ties_in_the_mve_search(R):
    samples = [np.random.default_rng(seed).permutation(30)[:11, None] / 10 for seed in range(40)]
    code = "sapply(samples, function(x) identical(cov.rob(x)$best, cov.rob(x + 1)$best))"
    assert not R.eval(code, samples=samples).all()
    assert all(np.array_equal(rd.cov_rob(x).best, rd.cov_rob(x + 1).best) for x in samples)


def test_a_covariance_with_a_negative_eigenvalue(R):
    assert R.eval("mahalanobis(c(1, -1), c(0, 0), matrix(c(1, 2, 2, 1), 2))") == pytest.approx(-2)
    refuses("negative eigenvalue", rd.mahalanobis, [1, -1], [0, 0], [[1, 2], [2, 1]])


def test_long_numbers_as_labels(R):
    labels = [6222020000000001.0, 6222020000000002.0]
    assert R.eval("nlevels(factor(x))", x=labels) == 1
    assert rd.table(labels).tolist() == [1, 1]


def test_codes_and_breaks_are_learnt(R):
    for term in ("as.numeric(factor(floor(Petal.Width)))", "cut(Petal.Width, 3, labels = FALSE)"):
        code = f"fit <- lda(Species ~ {term}, d); list(predict(fit)$x[91:110], predict(fit, d[91:110, ])$x[1:20])"
        training, alone = R.eval(code, d=IRIS)
        assert not compare(alone, training)
        assert_matches(lda(f"Species ~ {term}", IRIS).predict(IRIS[90:110]).x["LD1"], training)


def test_a_table_with_predictions_across():
    counts = rd.table(truth=Y, predicted=lda(X, Y).predict().class_)
    refuses("reads the predictions down.*table.T", rd.confusion_matrix, counts)
