"""The formula engine against R's model.matrix."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.formula.model_frame import formula_training
from rdiscrim.testing import assert_matches

ATOMS = [
    "a", "b", "k", "x.dot", "收入", "class", "`my var`", "`in`", "f", "g", "o", "flag", "城市",
    "I(a^2)", "I(k^2)", "I(a*b - 1)", "I(a/pos)", "I(a > 0)", "I(-a^2 + 2^-k)", "I(k %% 3)", "I(f == 'u' | !flag)",
    "log(pos)", "log(pos, 2)", "log(pos + 1e-4)", "exp(a)", "sqrt(pos)", "abs(b)", "I(o >= 'mid')",
    "poly(a, 2)", "poly(pos, degree = 3)", "poly(b, 1)", "poly(a, 2, raw = TRUE)", "poly(log(pos), 2)",
    "scale(b)", "scale(pos, center = FALSE)", "scale(cbind(a, b))", "scale(a, scale = F)",
    "cbind(a, b)", "cbind(a, log(pos))", "cbind(u = a + 1, v = b)", "cbind(a + b, k * 2)",
    "ifelse(a > 0, b, 0)", "ifelse(b < 0, 'neg', \"Pos\")", "ifelse(flag, TRUE, a > 0)", "I(k %in% c(1, 3))",
    "factor(k)", "as.factor(k)", "factor(g)", "factor(f, levels = c('w', 'u', 'V'))", "ordered(k)",
    "factor(flag, labels = c('off', 'on'))", "factor(k * 1e5)",
]  # fmt: skip


def frame(seed, n):
    rng = np.random.default_rng(seed)

    def levels(*values):
        return rng.permutation(np.resize(values, n))

    numbers = {
        name: rng.normal(size=n) for name in ("a", "b", "x.dot", "收入", "class", "my var", "in")
    }
    return pd.DataFrame(
        {
            "y": levels("no", "yes"),
            **numbers,
            "pos": rng.uniform(1, 9, n),
            "k": levels(1, 2, 3, 4, 10),
            "f": levels("u", "V", "w"),
            "g": pd.Categorical(levels("z", "m"), ["z", "m"]),
            "o": pd.Categorical(levels("low", "mid", "high"), ["low", "mid", "high"], ordered=True),
            "flag": levels(True, False),
            "城市": levels("北京", "上海"),
        }
    )


def generated(seed):
    rng = np.random.default_rng(seed)
    atoms = rng.choice(ATOMS, 5, replace=False)

    def expression(depth):
        if depth == 0 or rng.random() < 0.2:
            return rng.choice(atoms)
        operator = rng.choice(["+", "+", "+", "*", "*", ":", ":", "/", "%in%", "^"])
        if operator == "^":
            return f"({expression(depth - 1)} + {expression(depth - 1)})^{rng.integers(2, 4)}"
        text = f"{expression(depth - 1)} {operator} {expression(depth - 1)}"
        return f"({text})" if rng.random() < 0.5 else text

    right = expression(rng.integers(1, 4))
    ending = rng.choice(
        [
            "",
            "",
            " - 1",
            " + 0",
            f" + a + b - {atoms[0]}",
            " + . - k",
            f" + a - {atoms[1]}:{atoms[2]}",
        ]
    )
    return f"{rng.choice(['y', 'factor(y)', 'as.factor(y)'])} ~ {right}{ending}"


IN_R = """
frame <- model.frame(as.formula(formula), train)
terms <- delete.response(terms(frame))
fresh <- model.frame(terms, new, na.action = na.pass, xlev = .getXlevels(terms, frame))
lapply(list(frame, fresh), function(rows) {
  x <- model.matrix(terms, rows)
  x[which(abs(x) < 1e-14)] <- 0  # contr.poly leaves rounding noise where its value is 0
  x[, colnames(x) != "(Intercept)", drop = FALSE]
})
"""


def check(R, formula):
    train, new = frame(1, 40), frame(2, 7)
    train.loc[3, "x.dot"] = train.loc[5, "f"] = new.loc[1, "收入"] = new.loc[2, "城市"] = None
    training = formula_training(formula, train, None, None)
    ours = [
        pd.DataFrame(x.rows[:], x.index, x.names)
        for x in (training.x, training.design.apply(new[new.columns[::-1]]))
    ]
    assert_matches(ours, R.eval(IN_R, formula=formula, train=train, new=new))


@pytest.mark.parametrize("seed", range(400))
def test_generated_formula(R, seed):
    check(R, generated(seed))


@pytest.mark.parametrize(
    "right",
    [*ATOMS, ".", ".^2", ". - a + log(pos)", "-1 + f:a + flag", "a:f - 1", "f:g", "a + 0 + f + 1", "f - (a - 1)",
     "a*(b - 1) + f", "b:a + a", "f/g/o", "(a + f)**2", "a +\n b", "I(k^2L)", "I(.5*a + 100000*b)", "I(pi*a)",
     "factor(f, labels = c('p', 'q', 'q'))", "asin(sqrt(pos / 9)) + acos(pos / 9) + atan(a) + tan(b)",
     "as.numeric(o) + as.numeric(flag) + as.numeric(a)", "as.numeric(ifelse(flag, '1.5', '-2'))",
     "cut(pos, c(0, 3.25, 5, 123456))", "cut(pos, c(0, 5, Inf))", "cut(a, c(-Inf, 0, Inf))", "cut(k, c(10, 1, 3), include.lowest = TRUE)", "cut(k, c(1, 3, 10))",
     "cut(k, c(-Inf, 3, 10), right = FALSE, include.lowest = TRUE):a", "cut(a, c(-9, 0, 9), labels = FALSE)",
     "cut(a, c(-9, 0, 9), c('lo', 'hi'), ordered_result = TRUE)", "cut(pos + 1000, c(1000, 1004.5, 1004.75, 1e5))",
     "interaction(f, g)", "interaction(flag, o, k > 2, sep = '_')", "interaction(城市, f):a"],
)  # fmt: skip
def test_written_formula(R, right):
    check(R, f"y ~ {right}")


@pytest.mark.parametrize(
    ("formula", "subset"),
    [
        ("Direction ~ Lag1 + Lag2", "Year < 2005 & Lag1 > 0"),
        ("Direction ~ poly(Lag1, 3) + scale(Volume)", "Year %in% 2002:2003 | !(Today >= -1)"),
        ("d$Direction ~ d$Lag1 + d$Volume", "d$Year != 2003"),
        ("factor(Year) ~ Volume + Direction", "Lag1 < 1"),
        ("Year ~ Volume + Lag1", "Year > 2002"),
        ("ifelse(Today > 0.5, 'up', 'flat') ~ Lag1 * Lag2", "Direction == 'Up'"),
        ("Today > 0 ~ Lag1 + Lag2", "!is.na(Lag1)"),
    ],
)
def test_fits_with_a_subset(R, smarket, formula, subset):
    fit = rd.lda(formula, smarket, subset=subset)
    theirs = R.eval(
        f"fit <- lda({formula}, d, subset = {subset}); list(fit, predict(fit, d))", d=smarket
    )
    assert_matches([fit, fit.predict(smarket)], theirs, allow_near_ties=True)


def test_a_matrix_in_a_mapping_is_one_variable(R, iris):
    data = {"y": iris.Species, "X": iris.iloc[:, :4].to_numpy()}
    assert_matches(rd.lda("y ~ X", data), R.eval("lda(y ~ X)", **data))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ lgo(a)", 'could not find function "lgo"; did you mean log'),
        ("y ~ __import__('os')", "could not find function"),
        ("y ~ x_dot", "object 'x_dot' not found in data; did you mean x.dot"),
        ("y ~ my var", "unexpected 'var'.*backticks"),
        ("y ～ a", "half-width ~"),
        ("y ~ a +", "unexpected end of input"),
        ("~ a", "invalid formula"),
        ("y ~ 1", "no predictors"),
        ("y ~ d[, 1]", "Indexing is not supported"),
        ("y ~ poly(a, b, degree = 2)", "poly takes one variable"),
        ("y ~ ifelse(a > 0, g, 0)", "R would take the integer codes"),
        ("y ~ a * 2", "invalid term 2"),
        ("y ~ a^b", "invalid power"),
        ("y ~ a:y", "response y cannot be part of a predictor"),
        ("y ~ log(f)", "non-numeric argument in log"),
        ("y ~ poly(k, 5)", "less than number of unique points"),
        ("y ~ poly(a, degre = 2)", "did you mean degree"),
        ("y ~ I(k == c(1, 2))", "use %in%"),
        ("d$y ~ e$a", "several frames"),
        ("y ~ factor(a)", "like an identifier"),
        ("y ~ " + "(" * 5000 + "a" + ")" * 5000, "nested more than 50 deep"),
        ("y ~ " + "-" * 5000 + "a", "nested more than 50 deep"),
        ("y ~ " + "*".join(f"I(a + {i})" for i in range(60)), "too many terms"),
        ("y ~ .^13", "too many terms|expands to"),
        ("y ~ " + ":".join(f"poly(a + {i}, 9)" for i in range(9)), "expands to 387420489 columns"),
        ("y ~ a" + " + a" * 60_000, "longer than"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals(formula, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.lda(formula, frame(1, 40))


@pytest.mark.parametrize(
    ("subset", "message"),
    [("k = 1", "To compare, write =="), ("a > 0 and b > 0", "as &"), ("1:20", "not a condition")],
)
def test_bad_subsets(subset, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.lda("y ~ a", frame(1, 40), subset=subset)


def test_newdata_must_fit_the_design():
    fit, new = rd.lda("y ~ a + f", frame(1, 40)), frame(2, 7)
    for data, message in [
        (new.assign(f="other"), "factor f has new levels 'other'"),
        (new.drop(columns="a"), "object 'a' not found in newdata"),
        (new.assign(a="high"), "column 'a' holds text"),
    ]:
        with pytest.raises(rd.RDiscrimError, match=message):
            fit.predict(data)
    assert fit.predict(new.iloc[3]).posterior.equals(fit.predict(new.iloc[[3]]).posterior)


def test_a_long_sum_is_not_nesting():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(5, 2000))).add_prefix("v").assign(y=[1, 1, 2, 2, 2])
    assert formula_training("y ~ " + " + ".join(data.columns[:-1]), data, None, None).x.p == 2000


def test_a_column_of_only_f_is_still_female():
    fit = rd.lda("y ~ a + sex", frame(1, 40).assign(sex=["F", "M"] * 20))
    assert_matches(fit.predict(rd.read_csv(text="a,sex\n1,F")), fit.predict({"a": 1, "sex": "F"}))


@pytest.mark.parametrize(
    "right",
    [
        "cut(a, 4)",
        "cut(pos * 1e5, 3, dig.lab = 2)",
        "as.numeric(factor(k))",
        "interaction(f, g, o, drop = TRUE)",
    ],
)
def test_what_is_learnt_serves_any_new_rows(R, right):
    train = frame(1, 20)
    training = formula_training(f"y ~ {right}", train, None, None)
    theirs = R.eval(f"model.matrix(~ {right}, d)[, -1, drop = FALSE]", d=train)
    assert_matches(pd.DataFrame(training.x.rows[:], columns=training.x.names), theirs)
    assert_matches(training.design.apply(train[:2]).rows[:], theirs[:2].to_numpy())


@pytest.mark.parametrize(
    ("right", "message"),
    [("factor(k, c(1, 2), c('a', 'b'), 1)", "'exclude' is not supported"), ("cbind(a, deparse.level = 0)", "'deparse.level' is not"),
     ("interaction(f, g, lex.order = TRUE)", "'lex.order' is not"), ("cut(a, 1)", "invalid number of intervals"),
     ("cut(a, c(0, 0, 1))", "not unique"), ("interaction(a, b, pos)", "more than 2000 levels")],
)  # fmt: skip
def test_arguments_that_formulas_refuse(right, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        formula_training(f"y ~ {right}", frame(1, 40), None, None)


@pytest.mark.parametrize(
    ("right", "message"), [("town", "9000 levels"), ("a:b", "expands to 9000 columns")]
)
def test_thousands_of_levels_are_refused_before_they_are_expanded(right, message):
    row = np.arange(20_000)
    data = {
        "y": row % 2,
        **{
            name: [f"town{i}" for i in row % size]
            for name, size in (("town", 9000), ("a", 90), ("b", 100))
        },
    }
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.lda(f"y ~ {right}", data)


def test_a_column_may_be_named_as_an_indexed_variable(R):
    iris = rd.datasets.iris()
    data = {"d[, 5]": iris.Species, "d[[1]]": iris.iloc[:, 0], "d[2:3]": iris.iloc[:, 1:3]}
    formula = "d[, 5] ~ log(d[[1]]) + as.matrix(d[2:3])"
    assert_matches(rd.lda(formula, data), R.eval(f"lda({formula})", d=iris))
