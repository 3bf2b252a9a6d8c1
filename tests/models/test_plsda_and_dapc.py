"""caret's plsda, which is built on the pls package, and adegenet's dapc."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import outcome, rounded_problems, three_data_sets
from tests.tolerances import PARITY

# R's axes, turned so that each one's largest entry is positive.
SIGNS = """signs <- function(m) apply(m, 2, function(v) sign(v[which.max(abs(v))]))
turned <- function(m, s, margin = 2) sweep(unclass(as.matrix(m)), margin, s, "*")
"""


def markers():
    """Allele counts: more columns than rows, and one that does not vary."""
    counts = np.random.default_rng(1).integers(0, 3, (24, 30))
    return pd.DataFrame(counts).add_prefix("s").assign(s3=1), pd.Categorical(list("abc") * 8)


def samples(r):
    for formula, d in three_data_sets(r):
        yield d.select_dtypes("number"), d[formula.split()[0]]
    yield markers()


@pytest.mark.r_mode("replay")
def test_plsda_as_in_caret_with_the_pls_package(r):
    for x, y in samples(r):
        fit, new = rd.plsda(x, y, 3), x[:: len(x) // 3].reset_index(drop=True)
        theirs = r.eval(
            SIGNS + """f <- caret::plsda(x, y, 3); s <- signs(f$loading.weights)
            axes <- lapply(f[c("loadings", "loading.weights", "projection", "Yloadings")], turned, s)
            list(c(axes, f[c("ncomp", "Xmeans", "Ymeans", "Xvar", "Xtotvar", "coefficients")]), coef(f)[, , 1], turned(f$scores, s)[1:2, ],
                 predict(f, new), rbind(predict(f, new, type = "prob")[, , 1]), rbind(predict(f, new, 2, "raw")[, , 1]), capture.output(f))""",
            x=x, y=y, new=new,
        )  # fmt: skip
        found = [rd.predict(fit, new, "prob"), rd.predict(fit, new, ncomp=2, type="raw")]
        ours = [fit, rd.coef(fit), fit.scores[:2], fit.predict(new), *found, str(fit).splitlines()]
        assert_matches(ours, theirs)


@pytest.mark.r_mode("replay")
def test_an_empty_level_has_no_share_as_it_has_with_the_pls_package(r, iris):
    x, y = iris.iloc[50:, :4], iris.Species[50:]
    with pytest.warns(rd.RDiscrimWarning, match="'setosa' is empty"):
        ours = rd.plsda(x, y).predict(x[:3], type="prob")
    code = 'unname(predict(caret::plsda(x, y), x[1:3, ], type = "prob")[, , 1])'
    empty, others = np.hsplit(r.eval(code, x=x, y=y), [1])
    assert empty.min() > 0.1
    assert_matches(ours.to_numpy(), others / (1 - empty))


@pytest.mark.r_mode("replay")
def test_train_with_the_pls_package(r, iris):
    rd.set_seed(1)
    ours = rd.train(
        "Species ~ .", iris, "pls", "scale", tuneLength=9, trControl=rd.train_control("cv", 4)
    )
    theirs = r.eval(
        """suppressMessages(library(caret)); set.seed(1)
        f <- train(Species ~ ., iris, "pls", "scale", tuneLength = 9, trControl = trainControl("cv", 4))
        list(f$results, f$method, predict(f, iris[1:60 * 2, ]), runif(1), capture.output(f))"""
    )
    found = [ours.results, ours.method, ours.predict(iris[1:120:2]), rd.runif(1)]
    assert_matches([*found, str(ours).splitlines()], theirs)


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("cancels", [False, True])
def test_box_coxs_inf_in_train_with_the_pls_package(r, iris, cancels):
    d = iris.assign(**np.exp(2 * iris.iloc[:, :2]))
    d.iloc[[3, 53], 0] = d.iloc[[3 if cancels else 1, 51], 1] = 0
    index = {"meets": range(0, 150, 2), "learns": range(1, 150, 2)}
    control = rd.train_control("cv", index=index, savePredictions=True, classProbs=True)
    ours, warnings = outcome(rd.train, "Species ~ .", d, "pls", "BoxCox", trControl=control)
    results, *rows = r.eval(
        """suppressMessages(library(caret)); index <- list(meets = seq(1L, 150L, 2L), learns = seq(2L, 150L, 2L))
        control <- trainControl("cv", index = index, savePredictions = TRUE, classProbs = TRUE)
        f <- suppressWarnings(train(Species ~ ., d, "pls", "BoxCox", trControl = control))
        zeros <- subset(f$pred, rowIndex %in% c(2, 4, 52, 54))
        with(zeros[order(zeros$ncomp, zeros$rowIndex), ], list(f$results, as.character(pred), setosa, virginica))""",
        d=d,
    )  # fmt: skip
    assert_matches(ours.results, results)
    assert any("3 of 6 fits failed" in each and "no class" in each for each in warnings) == cancels
    if not cancels:
        zeros = ours.pred.query("rowIndex in [1, 3, 51, 53]").sort_values(["ncomp", "rowIndex"])
        assert zeros.setosa.isna().any()
        assert_matches([zeros.pred.tolist(), *zeros[["setosa", "virginica"]].to_numpy().T], rows)


@pytest.mark.r_mode("replay")
def test_dapc_as_in_adegenet(r):
    settings = {
        "n.pca = 3, n.da = 2": {"n_pca": 3, "n_da": 2},
        "n.pca = 12, n.da = 1, scale = TRUE": {"n_pca": 12, "n_da": 1, "scale": True},
        "perc.pca = 95, pca.select = 'percVar', n.da = 9": {"perc_pca": 95},
    }
    for x, y in samples(r):
        for given, options in settings.items():
            rd.set_seed(1)
            fit, new = rd.dapc(x, y, **options), x[:: len(x) // 3].reset_index(drop=True)
            theirs = r.eval(
                SIGNS + f"""set.seed(1); f <- adegenet::dapc(x, y, {given}, var.loadings = TRUE); s <- signs(f$pca.loadings)
                p <- predict(f, new); g <- unclass(f)[c("n.pca", "n.da", "var", "eig", "grp.coord", "prior", "pca.cent", "pca.norm", "pca.eig", "var.contr")]
                g$pca.loadings <- turned(f$pca.loadings, s); g$means <- turned(f$means, s); g$loadings <- turned(f$loadings, s, 1)
                list(g, p, runif(1), f$var.load, turned(f$tab, s)[1:2, ], head(f$ind.coord, 2), head(f$posterior, 2), table(f$assign))""",
                x=x, y=y, new=new,
            )  # fmt: skip
            ours = [fit, rd.predict(fit, new), rd.runif(1), fit.var_load, fit.tab[:2]]
            ours += [fit.ind_coord[:2], fit.posterior[:2], rd.table(fit.assign)]
            assert_matches(ours, theirs)


@pytest.mark.r_mode("replay")
@pytest.mark.filterwarnings("ignore:group .* is empty")
@pytest.mark.slow
def test_awkward_problems_in_adegenet_and_the_pls_package(r):
    """caret's softmax would give a share to a level without rows, so there it is dropped."""
    for _, d, new in rounded_problems():
        x, y = d.dropna().drop(columns="y"), d.dropna().y
        ncomp = min(2, int(np.linalg.matrix_rank(rd.scale(x))))
        ours = rd.plsda(x, y, ncomp).predict(new).posterior, rd.dapc(x, y, 2).predict(new).posterior
        theirs = r.eval(
            """rbind(predict(caret::plsda(x, droplevels(y), ncomp), new, type = "prob")[, , 1],
            predict(adegenet::dapc(x, y, 2, 2), new)$posterior)""",
            x=x, y=y, new=new, ncomp=ncomp,
        )  # fmt: skip
        np.testing.assert_allclose(np.vstack(ours), theirs, rtol=0, atol=PARITY)


@pytest.mark.r_mode("replay")
def test_signs_do_not_change_with_the_rows_order_as_in_adegenet_and_the_pls_package(r, iris):
    assert r.eval(
        """set.seed(1); d <- replicate(30, MASS::Pima.tr[sample(200), ], simplify = FALSE)
        pls <- lapply(d, function(d) sign(caret::plsda(d[1:7], d$type, 4)$loadings[1, ]))
        pca <- lapply(d, function(d) sign(adegenet::dapc(d[1:7], d$type, 7, 1)$pca.loadings[1, ]))
        length(unique(pls)) > 1 && length(unique(pca)) > 1"""
    )
    for function in (rd.plsda, rd.dapc):
        fits = [function("Species ~ .", iris.sample(frac=1, random_state=s), 4) for s in range(5)]
        axes = [fit.loadings if function is rd.plsda else fit.pca_loadings for fit in fits]
        assert_matches(axes[1:], axes[:-1])


def test_dapc_of_every_component_is_lda(iris):
    lda, dapc = rd.lda("Species ~ .", iris), rd.dapc("Species ~ .", iris, 4, scale=True)
    for method in ("plug-in", "debiased", "predictive"):
        assert_matches(dapc.predict(method=method).posterior, lda.predict(method=method).posterior)
    assert_matches(rd.coef(dapc), rd.coef(lda), allow_sign_flips=True)
    assert_matches(dapc.summary().classification_functions, lda.summary().classification_functions)


@pytest.mark.parametrize("function", [rd.plsda, rd.dapc])
def test_saving_dask_and_plots(function, iris, tmp_path):
    fit = function("Species ~ .", iris, 3)
    fit.save(tmp_path / "model.json")
    expected = fit.predict().posterior
    assert rd.load(tmp_path / "model.json").predict(iris).posterior.equals(expected)
    parts = dd.from_pandas(iris, npartitions=3)
    assert_matches(function("Species ~ .", parts, 3).predict(parts).posterior.compute(), expected)
    assert fit.plot().has_data()


def test_dapc_draws_and_tunes_on_markers():
    rd.set_seed(1)
    x, y = markers()
    fit = rd.dapc(x, y, 5)
    assert np.allclose(fit.plot().collections[0].get_offsets(), fit.ind_coord[y == "a"])
    assert rd.dapc(x.drop(columns="s3"), y, 5).biplot().has_data()
    assert rd.train(x, y, "dapc", trControl=rd.train_control("cv", 2)).results.n_pca.tolist() == [
        1,
        2,
        4,
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda x, y: rd.plsda(x, y, 24), "allow 23"), (lambda x, y: rd.plsda(x, y, probMethod="Bayes"), "'Bayes' is not supported"),
     (lambda x, y: rd.plsda(x, y).predict(x, 3), "only 2 components"), (lambda x, y: rd.plsda(x[["s1"]].assign(t=x.s1 * 2), y), "only 1 "),
     (lambda x, y: rd.plsda(x, ["a"] * 24), "at least two groups"), (lambda x, y: rd.dapc(x, y), "needs either n_pca"),
     (lambda x, y: rd.dapc(x, y, 3, perc_pca=50), "needs either n_pca"), (lambda x, y: rd.dapc(x, y, 22), "Keep at most 21"),
     (lambda x, y: rd.dapc(x, y, 3, center=False), "center=False"), (lambda x, y: rd.dapc(x * 0, y, 1), "every column is constant"),
     (lambda x, y: rd.dapc(x, y, 3, pca_select="percVar"), "goes with")],
)  # fmt: skip
def test_bad_input(call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(*markers())
