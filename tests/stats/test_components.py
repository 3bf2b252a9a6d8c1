"""prcomp, and caret's preProcess."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import REAL, outcome, real
from tests.tolerances import LAST_BIT, PARITY, YEO_JOHNSON_SEARCH


def measurements(r, name):
    return real(r, name)[1].dropna().select_dtypes("number")


def unsteady_signs(R, x, in_r, ours):
    """The flips from R's signs to ours, if R makes them itself when the last bits of `x` change."""

    def signs(rows):
        theirs = R.eval(f"unname(prcomp(x{in_r})$rotation)", x=rows)
        return np.sign((theirs * ours.to_numpy()).sum(axis=0))

    rng, flips = np.random.default_rng(0), signs(x)
    nearby = (x * (1 + LAST_BIT * rng.integers(-1, 2, x.shape)) for _ in range(300))
    if (flips < 0).any() and not any((signs(rows) > 0).all() for rows in nearby):
        return np.ones(len(flips))
    return flips


@pytest.mark.parametrize(
    ("options", "in_r"),
    [({}, ""), ({"scale_": True}, ", scale. = TRUE"), ({"center": False, "scale": True}, ", center = FALSE, scale = TRUE"),
     ({"rank_": 2}, ", rank. = 2"), ({"tol": 0.2, "scale_": True}, ", tol = 0.2, scale. = TRUE")],
    ids=str,
)  # fmt: skip
@pytest.mark.parametrize("name", REAL)
def test_prcomp_as_in_r(R, name, options, in_r):
    x = measurements(R, name)
    ours = rd.prcomp(x, **options)
    theirs = R.eval(
        f"""p <- prcomp(x{in_r}); for (part in c("rotation", "x")) p[[part]] <- sweep(p[[part]], 2, flips, "*")
        list(unclass(p), unname(summary(p)$importance), predict(p, rev(x[1:3, ])),
        paste(capture.output(p), collapse = "\\n"), paste(capture.output(summary(p)), collapse = "\\n"))""",
        x=x,
        flips=unsteady_signs(R, x, in_r, ours.rotation),
    )
    assert_matches(
        [
            ours,
            ours.summary().importance.to_numpy(),
            rd.predict(ours, x.iloc[:3, ::-1].assign(note="a")),
            str(ours),
            str(ours.summary()),
        ],
        theirs,
    )


@pytest.mark.parametrize(("data", "formula"), [("iris", "~ . - Species"), ("airquality", "~ Ozone + log(Wind) + Temp"), ("fgl", "~ RI + Na * Al")])  # fmt: skip
def test_prcomp_of_a_formula(R, data, formula):
    d = R.eval(data).reset_index(drop=True)
    ours = rd.prcomp(formula, d, scale_=True, subset=np.arange(5, len(d)))
    code = f"p <- prcomp({formula}, d, subset = 6:nrow(d), scale. = TRUE); list(p$sdev, p$center, abs(p$rotation), abs(unname(p$x)))"
    found = [ours.sdev, ours.center, ours.rotation.abs(), ours.x.abs().to_numpy()]
    assert_matches(found, R.eval(code, d=d))
    assert_matches(ours.predict(d).loc[ours.x.index], ours.x)


STEPS = ["BoxCox", "YeoJohnson", "zv", "nzv range", "range", "medianImpute", "medianImpute center scale zv", "BoxCox YeoJohnson zv",
         "pca medianImpute BoxCox nzv", "medianImpute range YeoJohnson"]  # fmt: skip


@pytest.mark.filterwarnings("ignore:no variation")
@pytest.mark.parametrize("data", ["transform(iris, k = 1, rare = 1:150 > 147) |> transform(rare = +rare)", "airquality", "fgl", "cbind(Boston, UScrime[1, ] * 0 + 1, row.names = NULL)[1:99, 1:17]"])  # fmt: skip
def test_each_step_as_in_caret(R, data):
    d = R.eval(data).reset_index(drop=True)
    for steps in map(str.split, STEPS):
        ours = rd.pre_process(d, steps)
        theirs, powers, changed, printed = R.eval(
            """p <- suppressWarnings(caret::preProcess(d, steps)); row.names(d) <- NULL
            list(Filter(length, p[c("mean", "std", "ranges", "median", "yj")]), unlist(lapply(p$bc, `[[`, "lambda")), predict(p, d), capture.output(p))""",
            d=d, steps=np.array(steps),
        )  # fmt: skip
        found = ours.predict(d)
        if "pca" in steps:
            components = list(ours.rotation.columns)
            found[components] *= np.sign((found[components] * changed[components].to_numpy()).sum())
        tolerance = YEO_JOHNSON_SEARCH if "YeoJohnson" in steps else PARITY
        assert_matches(found, changed, tolerance=tolerance)
        if len(theirs):
            assert_matches({name: ours[name] for name in theirs}, theirs, tolerance=tolerance)
        if powers is not None:
            assert_matches(ours.bc, powers)
        assert str(ours) == "\n".join(printed).rstrip("\n")


def test_a_row_with_na_in_an_ignored_column_is_not_complete(R):
    d = R.eval("survey[c('Sex', 'Wr.Hnd', 'M.I', 'Pulse', 'Height', 'Smoke')]")
    ours = rd.pre_process(d, "pca")
    code = "p <- caret::preProcess(d, 'pca'); list(p$std, abs(p$rotation), capture.output(p)[1])"
    assert_matches([ours.std, ours.rotation.abs(), str(ours).splitlines()[0]], R.eval(code, d=d))


@pytest.mark.parametrize("seed", range(5))
def test_scaled_scores_are_rs_to_the_last_bit_so_that_the_same_rows_tie(R, seed):
    draw = np.random.default_rng(seed)
    x = pd.DataFrame(draw.integers(1, 8, (150, 12)) / 10).add_prefix("x")
    x = x.mask(draw.random(x.shape) < 0.02)
    np.testing.assert_array_equal(rd.scale(x), R.eval("scale(x)[, ]", x=x))
    for steps in (["center", "scale"], ["scale"]):
        theirs = R.eval("predict(caret::preProcess(x, steps), x)", x=x, steps=np.array(steps))
        np.testing.assert_array_equal(rd.pre_process(x, steps).predict(x), theirs)


def test_a_value_without_a_logarithm_warns_and_is_not_imputed(iris):
    learnt = rd.pre_process(iris, ["BoxCox", "medianImpute"])
    with pytest.warns(rd.RDiscrimWarning, match="above 0, and 'Sepal.Length' has"):
        changed = learnt.predict(iris[:2].assign(**{"Sepal.Length": [-1, np.nan]}))
    assert changed["Sepal.Length"].isna().tolist() == [True, False]


@pytest.mark.parametrize("seed", range(30))
def test_prcomps_signs_in_any_shape(R, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.integers(3, 120), rng.integers(1, 60)))
    rank = min(x.shape[0] - 1, x.shape[1])  # beyond it, an axis is only rounding
    ours, in_r = rd.prcomp(x, rank_=rank).rotation, f", rank. = {rank}"
    theirs = R.eval(f"unname(prcomp(x{in_r})$rotation)", x=x)
    assert_matches(ours.to_numpy(), theirs * unsteady_signs(R, x, in_r, ours))


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize(
    ("options", "in_r"),
    [({}, ""), ({"method": "scale"}, ', "scale"'), ({"method": "pca"}, ', "pca"'), ({"method": ["center", "pca"], "thresh": 0.5}, ', c("center", "pca"), thresh = .5'),
     ({"method": "pca", "pcaComp": 3}, ', "pca", pcaComp = 3')],
    ids=["default", "scale", "pca", "thresh", "pcaComp"],
)  # fmt: skip
@pytest.mark.parametrize("name", ["iris", "bankruptcy", "smarket", "gaps"])
def test_pre_process_as_in_caret(r, name, options, in_r):
    data = real(r, name.replace("gaps", "iris"))[1].dropna()
    if name == "gaps":
        data.iloc[1, 0] = data.iloc[60, 2] = np.nan
    ours = rd.pre_process(data, **options)
    theirs = r.eval(
        f"""p <- caret::preProcess(d{in_r})
        list(list(mean = p$mean, std = p$std, rotation = p$rotation), predict(p, d[1:4, ]), paste(capture.output(p), collapse = "\\n"))""",
        d=data,
    )
    assert_matches(ours, {name: value for name, value in theirs[0].items() if value is not None})
    assert_matches(rd.predict(ours, data[:4]), theirs[1])
    assert str(ours) == theirs[2].rstrip()


def test_pre_process_leaves_a_constant_column_and_the_users_frame(iris):
    data = iris.assign(k=7)
    learnt, warnings = outcome(rd.pre_process, data)
    assert "zero variances: 'k'" in warnings[0]
    shuffled = data.iloc[:, ::-1]
    assert_matches(
        learnt.predict(shuffled),
        rd.scale(iris.iloc[:, :4]).assign(Species=iris.Species, k=0.0).iloc[:, ::-1],
    )
    assert shuffled.k.eq(7).all()
    assert_matches(rd.pre_process(np.eye(3)).predict(np.eye(3)), rd.scale(np.eye(3)))


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda d: rd.prcomp(d), "Species"), (lambda d: rd.prcomp("~ ."), "needs data"), (lambda d: rd.prcomp("~ .", d), "not to 'Species'"), (lambda d: rd.prcomp("Species ~ .", d), "response not allowed"), (lambda d: rd.prcomp([[1, 2], [1, 3]], scale_=True), "constant/zero column.*column 1"),
     (lambda d: rd.prcomp([[1, None], [2, 3]]), "NA"), (lambda d: rd.prcomp(d.iloc[:, :4]).predict(d.iloc[:, :3]), "lacks 'Petal.Width'"),
     (lambda d: rd.prcomp(d.iloc[:, :4], False).predict(), "retx=True"), (lambda d: rd.pre_process(d, "ica"), "'ica' is not supported"),
     (lambda d: rd.pre_process(d, ["range", "center"]), "inconsistent with 'center'"), (lambda d: rd.pre_process([[1], [1]], "zv"), "none would be left"),
     (lambda d: rd.pre_process(d.assign(k=1), "pca"), "zero variances: 'k'"), (lambda d: rd.pre_process(d).predict(d.iloc[:, 1:]), "lacks the columns 'Sepal.Length'"),
     (lambda d: rd.pre_process(d[["Species"]]), "no numeric column"), (lambda d: rd.pre_process(d, "pca").predict(d.assign(PC1=0)), "already has a column 'PC1'"),
     (lambda d: rd.pre_process([[1, np.inf], [2, 3]]), "inf"), (lambda d: rd.predict(rd.pre_process(d), d, type="prob"), "no argument 'type'")],
)  # fmt: skip
def test_bad_input(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris)
