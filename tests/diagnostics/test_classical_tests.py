"""The classical tests of one or two variables, and pROC's coords, roc.test and multiclass.roc."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches

SAMPLES = [
    "with(iris[51:150, ], data.frame(v = Sepal.Width, w = Petal.Width, g = factor(Species), h = Sepal.Length > 6))",
    "with(Pima.tr2, data.frame(v = bp, w = skin, g = type, h = pmin(npreg, 3)))",
    "with(birthwt, data.frame(v = bwt, w = lwt * 20, g = factor(ui), h = race))",
]


def check(R, ours, code, **inputs):
    theirs, printed = R.eval(f"t <- {code}; list(unclass(t), capture.output(t))", **inputs)
    for name in {"observed", "expected", "residuals", "stdres"} & theirs.keys():
        theirs[name] = np.asarray(theirs[name])
    assert_matches(ours, {name: value for name, value in theirs.items() if value is not None})
    assert str(ours).splitlines() == list(printed)[1:-1]


@pytest.mark.filterwarnings("ignore:Chi-squared approximation")
@pytest.mark.parametrize("data", SAMPLES)
def test_as_in_r(R, data):
    d = R.eval(data)
    calls = {
        "t.test(v ~ g)": rd.t_test("v ~ g", d),
        "t.test(log(v) ~ g, subset = w > 1.2, var.equal = TRUE, alternative = 'l')": rd.t_test("log(v) ~ g", d, "l", var_equal=True, subset="w > 1.2"),
        "t.test(v, mu = 3, alternative = 'greater', conf.level = 0.9)": rd.t_test(d.v, None, "greater", 3, conf_level=0.9),
        "t.test(v, w)": rd.t_test(d.v, d.w),
        "t.test(v, w, paired = TRUE, mu = 1.2)": rd.t_test(d.v, d.w, paired=True, mu=1.2),
        "shapiro.test(v)": rd.shapiro_test(d.v),
        "bartlett.test(v ~ h)": rd.bartlett_test("v ~ h", d),
        "bartlett.test(w, g)": rd.bartlett_test(d.w, d.g),
        "var.test(v ~ g)": rd.var_test("v ~ g", d),
        "var.test(v, w, 2, 'less', 0.9)": rd.var_test(d.v, d.w, 2, "less", 0.9),
        "var.test(v, w, alternative = 'g')": rd.var_test(d.v, d.w, alternative="g"),
        "wilcox.test(v ~ g)": rd.wilcox_test("v ~ g", d),
        "wilcox.test(v, w, 'less', 1.2, TRUE)": rd.wilcox_test(d.v, d.w, "less", 1.2, True),
        "wilcox.test(v, mu = 3, correct = FALSE)": rd.wilcox_test(d.v, mu=3, correct=False),
        "kruskal.test(v ~ h)": rd.kruskal_test("v ~ h", d),
        "cor.test(v, w, 'less', conf.level = 0.9)": rd.cor_test(d.v, d.w, "less", conf_level=0.9),
        "cor.test(v, w, method = 'k')": rd.cor_test(d.v, d.w, method="k"),
        "cor.test(v, w, method = 's')": rd.cor_test(d.v, d.w, method="s"),
        "chisq.test(g, h)": rd.chisq_test(d.g, d.h),
    }  # fmt: skip
    for code, ours in calls.items():
        check(R, ours, f"suppressWarnings(with(d, {code}))", d=d)


@pytest.mark.parametrize("digits", [0, 9], ids=["tied", "untied"])
@pytest.mark.parametrize("n", [3, 4, 9, 10, 49, 50, 1289, 1290, 1291])
def test_ranks_at_each_of_their_approximations(R, n, digits):
    rng = np.random.default_rng(n)
    x = 3 * rng.normal(size=n)
    x, y = x.round(digits), (x * 2 / n**0.5 + 3 * rng.normal(size=n)).round(digits)
    for side in ("two.sided", "less", "greater"):
        calls = {
            "wilcox.test(x, y, side, 0.5)": rd.wilcox_test(x, y, side, 0.5),
            "wilcox.test(x, y, side, paired = TRUE)": rd.wilcox_test(x, y, side, paired=True),
            "wilcox.test(x, NULL, side, exact = FALSE)": rd.wilcox_test(x, None, side, exact=False),
            "cor.test(x, y, side)": rd.cor_test(x, y, side),
            "cor.test(x, y, side, 'kendall')": rd.cor_test(x, y, side, "kendall"),
            "cor.test(x, y, side, 'spearman')": rd.cor_test(x, y, side, "spearman"),
            "cor.test(x, y, side, 'spearman', FALSE)": rd.cor_test(x, y, side, "spearman", False),
        }
        for code, ours in calls.items():
            check(R, ours, f"suppressWarnings({code})", x=x, y=y, side=side)


def test_a_tail_that_r_takes_from_one_is_compared_as_far_as_r_has_it(R):
    x = np.random.default_rng(1).normal(size=12)
    ours, theirs = rd.var_test(20 * x, x), R.eval("unclass(var.test(20 * x, x))", x=x)
    assert_matches(ours, theirs)
    assert ours.p_value == pytest.approx(R.eval("var.test(x, 20 * x)$p.value", x=x), 1e-9, 0)
    with pytest.raises(AssertionError, match="p_value"):
        assert_matches(ours, {**theirs, "p.value": 2 * ours.p_value})


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 5000])
def test_shapiro_at_each_of_its_approximations(R, n):
    x = np.random.default_rng(n).gamma(20, size=n) + 1000
    check(R, rd.shapiro_test(x), "shapiro.test(x)", x=x)


@pytest.mark.filterwarnings("ignore:Chi-squared approximation")
@pytest.mark.parametrize(
    ("x", "options", "code"),
    [([[12, 7], [5, 16]], {}, ""), ([[12, 7], [5, 16]], {"correct": False}, ", correct = FALSE"), ([[10, 20], [20, 40]], {}, ""),
     ([[1, 2, 9], [8, 1, 0]], {}, ""), ([10, 20, 33], {}, ""), ([10, 20, 33], {"p": [1, 2, 2], "rescale_p": True}, ", p = c(1, 2, 2), rescale.p = TRUE")],
)  # fmt: skip
def test_counts(R, x, options, code):
    x = np.array(x)
    check(R, rd.chisq_test(x, **options), f"suppressWarnings(chisq.test(x{code}))", x=x)


@pytest.mark.parametrize("alternative", ["two.sided", "less", "greater"])
@pytest.mark.parametrize(("x", "n", "p"), [(7, 20, 0.3), (0, 9, 0.5), (9, 9, 0.5), (6, 20, 0.3), (10, 20, 0.5), (143, 150, 1 / 3)])  # fmt: skip
def test_a_hit_rate(R, x, n, p, alternative):
    code = f"binom.test({x}, {n}, p, '{alternative}', 0.9)"
    check(R, rd.binom_test(x, n, p, alternative, 0.9), code, p=p)


@pytest.mark.parametrize("correct", [True, False])
@pytest.mark.parametrize("x", [[[10, 7], [3, 12]], [[5, 4], [4, 1]], [[5, 1], [0, 9]], [[9, 2, 1], [5, 7, 0], [3, 4, 8]]])  # fmt: skip
def test_a_table_s_symmetry(R, x, correct):
    x = np.array(x, float)
    check(R, rd.mcnemar_test(x, correct=correct), "mcnemar.test(x, correct = correct)", x=x, correct=correct)  # fmt: skip


def test_samples_in_a_list_and_probabilities_by_name(iris):
    samples = [part for _, part in iris["Sepal.Width"].groupby(iris.Species, observed=True)]
    assert_matches(rd.bartlett_test(samples), rd.bartlett_test("Sepal.Width ~ Species", iris))
    counts = rd.table(["a"] * 30 + ["b"] * 10)
    assert rd.chisq_test(counts, p={"b": 0.25, "a": 0.75}).statistic == 0
    assert rd.chisq_test([[10, 20], [11, 21]]).statistic == 0  # the correction stops there
    with pytest.warns(rd.RDiscrimWarning, match="approximation may be incorrect"):
        rd.chisq_test([3, 4])


CURVES = "suppressMessages({library(pROC); a <- roc(d$g, d$v, direction = way); b <- roc(d$g, d$w, direction = way)}); "
FIGURES = ["threshold", "sp", "se", "accuracy", "tn", "fn", "npv", "ppv", "fdr", "1-npv", "recall", "youden", "closest.topleft"]  # fmt: skip


@pytest.mark.parametrize("way", ["<", ">"])
@pytest.mark.parametrize("data", SAMPLES)
def test_points_and_comparisons_as_in_proc(R, data, way):
    d = R.eval(data)
    a, b = (rd.roc(d.g, d[name], direction=way) for name in "vw")
    shares, cuts = [0, 0.33, 0.5, a.specificities[5], a.sensitivities[5], 1], d.v.dropna()[:3]
    ours = [
        rd.coords(a, "all", ret=FIGURES),
        rd.coords(a, cuts),
        rd.coords(a, shares, "spec", FIGURES),
    ]
    ours += [rd.coords(a, shares, "sens"), rd.coords(b, "best", best_weights=[3.1, 0.21])]
    ours.append(rd.coords(b, "best", ret=FIGURES, best_method="closest.topleft"))
    theirs = R.eval(
        CURVES + """lapply(list(coords(a, "all", ret = ret), coords(a, cuts), coords(a, shares, "spec", ret), coords(a, shares, "sens"),
        coords(b, "best", best.weights = c(3.1, 0.21)), coords(b, "best", ret = ret, best.method = "closest.topleft")), `rownames<-`, NULL)""",
        d=d, way=way, ret=np.array(FIGURES), cuts=cuts.to_numpy(), shares=np.array(shares),
    )  # fmt: skip
    assert_matches(ours, theirs)
    b, kept = rd.roc(d.g[9:], d.w[9:], direction=way), "t[!grepl('^roc', names(t))]"
    for alternative in ("two.sided", "less", "greater"):
        ours = rd.roc_test(a, b, alternative=alternative)
        code = f"b <- roc(d$g[-(1:9)], d$w[-(1:9)], direction = way, quiet = TRUE); t <- roc.test(a, b, alternative = '{alternative}')"
        check(R, ours, f"{{{CURVES}{code}; structure({kept}, class = 'htest')}}", d=d, way=way)
    b = rd.roc(d.g, d.w, direction=way)
    code = f"{{{CURVES}t <- roc.test(a, b, conf.level = 0.9); structure({kept}, class = 'htest')}}"
    check(R, rd.roc_test(a, b, conf_level=0.9), code, d=d, way=way)


@pytest.mark.parametrize(("data", "formula"), [("iris", "Species ~ Sepal.Width"), ("fgl", "type ~ ."), ("Pima.tr", "type ~ .")])  # fmt: skip
def test_several_classes_as_in_proc(R, data, formula):
    d = R.eval(data)
    y, x, posterior = d[formula.split()[0]], d.iloc[:, 1], rd.lda(formula, d).predict().posterior
    ours = [rd.multiclass_roc(y, posterior.iloc[:, ::-1]), rd.multiclass_roc(y, x)]
    ours.append(rd.multiclass_roc(y, x, direction="<"))
    theirs = R.eval(
        """suppressMessages(sapply(list(pROC::multiclass.roc(y, as.matrix(p)), pROC::multiclass.roc(y, x),
        pROC::multiclass.roc(y, x, direction = "<")), function(m) c(m$auc)))""",
        y=y, x=x, p=posterior,
    )  # fmt: skip
    assert_matches([each.auc for each in ours], theirs)


CHINESE = pd.DataFrame({"v": [1, 2, 4, 3, 5, 9], "g": ["正常", "破产"] * 3})
CURVE = rd.roc([0, 0, 1, 1, 0], [1, 3, 2, 4, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda d: rd.t_test("Sepal.Width ~ Species", d), "exactly 2 levels"), (lambda d: rd.t_test("Species ~ Sepal.Width", d[50:]), "one column of numbers"),
     (lambda d: rd.t_test("Sepal.Width ~ Species + Petal.Width", d), "not one grouping"), (lambda d: rd.t_test("v ~ g", CHINESE), "sign of the difference"),
     (lambda d: rd.t_test("Sepal.Width ~ Species", d[50:], paired=True), "x and y, which may be paired"), (lambda d: rd.t_test([1, 1, 1]), "essentially constant"),
     (lambda d: rd.t_test([1], [1, 2]), "not enough observations"), (lambda d: rd.t_test([1, 2], [1, 2, 3], paired=True), "equal lengths"),
     (lambda d: rd.t_test([1, np.inf]), "infinite"), (lambda d: rd.shapiro_test([1, 2]), "between 3 and 5000"), (lambda d: rd.shapiro_test([1, 1, 1]), "identical"),
     (lambda d: rd.bartlett_test([[1, 1], [1, 2]]), "two different values"), (lambda d: rd.bartlett_test(d["Sepal.Width"]), "group as 'g'"),
     (lambda d: rd.var_test([1, 2]), "two samples"), (lambda d: rd.var_test([1, 2], [3, 3]), "two different values"), (lambda d: rd.wilcox_test([0, 0]), "all values are equal"),
     (lambda d: rd.wilcox_test([1, 2], [np.nan]), "no known value"), (lambda d: rd.wilcox_test(range(1, 200), exact=True), "up to 170"), (lambda d: rd.kruskal_test([[1, 1], [1]]), "not all be equal"),
     (lambda d: rd.cor_test([1, 2, 3], [1, 1, 1]), "constant"), (lambda d: rd.cor_test([1, 2, 3], [1, 2]), "equal lengths"),
     (lambda d: rd.chisq_test([[1, -1], [2, 3]]), "nonnegative"), (lambda d: rd.chisq_test([[0, 0], [2, 3]]), "has no counts"), (lambda d: rd.chisq_test([9, 9], p=[1, 2]), "sum to 1"),
     (lambda d: rd.chisq_test(rd.addmargins(rd.table(d.Species, d.Species))), "margins"), (lambda d: rd.chisq_test(rd.table(CHINESE.g), p=[0.2, 0.8]), "which count"),
     (lambda d: rd.binom_test(3, 2), "3 successes in 2"), (lambda d: rd.binom_test(0.9, 20), "whole number"), (lambda d: rd.mcnemar_test([[1, 2, 3], [4, 5, 6]]), "square"), (lambda d: rd.mcnemar_test([[4, 0], [0, 5]]), "0 / 0"),
     (lambda d: rd.coords(CURVE, "local maximas"), "'x' should be"), (lambda d: rd.coords(CURVE, 90, "spec"), "from 0 to 1"), (lambda d: rd.coords(CURVE, ret="f1"), "'ret' should be"),
     (lambda d: rd.roc_test(CURVE, CURVE), "no variance"), (lambda d: rd.roc_test(CURVE, CURVE, "bootstrap"), "'method' should be"),
     (lambda d: rd.roc_test(CURVE, rd.roc([0, 1, 0, 1], [1, 2, 3, 4]), paired=True), "not paired"), (lambda d: rd.multiclass_roc(d.Species, d.iloc[:, :3]), "no column named for 'setosa'")],
)  # fmt: skip
def test_bad_input(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris)


def test_curves_of_different_directions_get_delong_s_test_only_if_it_is_asked_for(R):
    y, (a, b) = np.tile([0, 1], 20), np.random.default_rng(1).normal(size=(2, 40))
    curves = rd.roc(y, a + y), rd.roc(y, b - y)
    code = "suppressWarnings(pROC::roc.test(pROC::roc(y, a + y), pROC::roc(y, b - y){}))"
    assert R.eval(code.format("") + "$method", y=y, a=a, b=b).startswith("Bootstrap")
    with pytest.raises(rd.RDiscrimError, match="different directions"):
        rd.roc_test(*curves)
    with pytest.warns(rd.RDiscrimWarning, match="different directions"):
        ours = rd.roc_test(*curves, method="delong").p_value
    assert_matches(ours, R.eval(code.format(', method = "delong"') + "$p.value", y=y, a=a, b=b))
