"""caret's train: its figures, printout, final model and random stream."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import outcome, real

recorded = pytest.mark.r_mode("replay")
quiet = pytest.mark.filterwarnings("ignore::rdiscrim.RDiscrimWarning")

CONTROLS = {
    "cv": ({}, ""),
    "repeatedcv": ({"number": 3, "repeats": 2}, ", number = 3, repeats = 2"),
    "boot": ({"number": 7}, ", number = 7"),
    "LGOCV": ({"number": 4, "p": 0.7}, ", number = 4, p = 0.7"),
    "LOOCV": ({}, ""),
}
IN_R = """suppressMessages(library(caret)); d[[1]] <- factor(d[[1]])
lapply(seeds, function(seed) {{
  set.seed(seed); m <- suppressWarnings(train({formula}, d, {arguments})); after <- runif(1)
  list(results = `row.names<-`(m$results, NULL), best = `row.names<-`(m$bestTune, NULL), after = after,
       resample = if (!is.null(m$resample)) `row.names<-`(m$resample[order(m$resample$Resample), ], NULL),
       printed = if (seed == seeds[1]) paste(capture.output(m), collapse = "\\n"),
       prob = if (seed == seeds[1]) predict(m, d[1:8, ], type = "prob"))
}})"""


def data_set(r, name):
    formula, data = real(r, name)
    response = formula.split()[0]
    data = data.dropna().reset_index(drop=True)
    return formula, data[[response, *data.columns.drop(response)]].astype({response: "category"})


def assert_trains_as_in_caret(r, name, seeds, in_r, method, **arguments):
    formula, data = data_set(r, name)
    found = r.eval(
        IN_R.format(formula=formula, arguments=f'method = "{method}", {in_r}'),
        d=data,
        seeds=list(seeds),
    )
    for seed, theirs in zip(seeds, found, strict=True):
        rd.set_seed(seed)
        ours = rd.train(formula, data, method=method, **arguments)
        assert rd.runif(1)[0] == theirs["after"]
        if len(theirs["results"]):
            assert_matches(ours.results, theirs["results"])
        assert len(ours.results) == len(theirs["results"])
        assert_matches(ours.bestTune.reset_index(drop=True), theirs["best"])
        if theirs["resample"] is None:
            assert ours.resample is None
        else:
            assert_matches(
                ours.resample.sort_values("Resample", ignore_index=True), theirs["resample"]
            )
        if seed == seeds[0]:
            assert str(ours) == theirs["printed"].rstrip("\n")
            assert_matches(
                {"class": 0, "posterior": rd.predict(ours, data[:8], "prob")},
                {"class": 0, "posterior": theirs["prob"]},
            )


@recorded
@quiet
@pytest.mark.parametrize("resampling", CONTROLS)
@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("iris", "lda"),
        ("bankruptcy", "qda"),
        pytest.param("MASS::fgl", "lda", marks=pytest.mark.slow),
    ],
)
def test_every_method_on_twenty_seeds(r, name, method, resampling):
    options, in_r = CONTROLS[resampling]
    control = rd.train_control(resampling, **options)
    in_r = f'trControl = trainControl("{resampling}"{in_r})'
    assert_trains_as_in_caret(r, name, range(1, 21), in_r, method, trControl=control)


@recorded
@quiet
@pytest.mark.parametrize("resampling", ["cv", "boot"])
@pytest.mark.parametrize(
    "steps", [["center", "scale"], ["pca"], ["scale", "center", "pca"]], ids="-".join
)
@pytest.mark.parametrize(
    ("name", "method"), [("iris", "qda"), ("MASS::fgl", "lda"), ("bankruptcy", "glm")]
)
def test_preprocessing_inside_each_resample(r, name, method, steps, resampling):
    listed = ", ".join(map(repr, steps))
    in_r = f"preProcess = c({listed}), trControl = trainControl('{resampling}', 5)"
    control = rd.train_control(resampling, 5)
    assert_trains_as_in_caret(r, name, [1, 2, 3], in_r, method, preProcess=steps, trControl=control)


@recorded
@quiet
@pytest.mark.parametrize("resampling", CONTROLS)
@pytest.mark.parametrize("name", ["MASS::Pima.tr", "bankruptcy"])
def test_logistic_regression(r, name, resampling):
    options, in_r = CONTROLS[resampling]
    in_r = f'family = "binomial", trControl = trainControl("{resampling}"{in_r})'
    control = rd.train_control(resampling, **options)
    assert_trains_as_in_caret(r, name, [1, 2], in_r, "glm", family="binomial", trControl=control)


GRIDS = {
    "default": ({}, ""),
    "crossed": (
        {"tuneGrid": {"lambda": [1, 0.5, 0.0], "gamma": [0.1, 0.01]}},
        "tuneGrid = expand.grid(lambda = c(1, .5, 0), gamma = c(.1, .01)),",
    ),
    "one_varies": (
        {"tuneGrid": pd.DataFrame({"gamma": 0.05, "lambda_": [0.3, 0.9]})},
        "tuneGrid = data.frame(gamma = .05, lambda = c(.3, .9)),",
    ),
    "single": (
        {"tuneGrid": {"gamma": 0.05, "lambda": 0.3}},
        "tuneGrid = data.frame(gamma = .05, lambda = .3),",
    ),
}


@recorded
@pytest.mark.parametrize(
    ("grid", "resampling"),
    [*((grid, "cv") for grid in GRIDS), ("crossed", "boot"), ("one_varies", "LOOCV")],
)
@pytest.mark.parametrize("name", ["iris", "bankruptcy", "MASS::Pima.tr"])
def test_tuning_klar_rda(r, name, grid, resampling):
    arguments, in_r = GRIDS[grid]
    in_r += f' trControl = trainControl("{resampling}", 4)'
    seeds = [1] if resampling == "LOOCV" else range(1, 7)
    assert_trains_as_in_caret(
        r, name, seeds, in_r, "rda", trControl=rd.train_control(resampling, 4), **arguments
    )


@recorded
@pytest.mark.parametrize("name", ["iris", "bankruptcy", "MASS::Pima.tr"])
def test_naive_bayes_as_with_the_naivebayes_package(r, name):
    in_r = 'tuneGrid = data.frame(laplace = 0, usekernel = FALSE, adjust = 1), trControl = trainControl("cv", 5)'
    assert_trains_as_in_caret(
        r, name, [1, 2, 3], in_r, "naive_bayes", trControl=rd.train_control("cv", 5)
    )


@recorded
@quiet
@pytest.mark.parametrize(
    ("name", "method", "in_r", "arguments"),
    [
        ("iris", "lda", "trControl = trainControl()", {}),
        ("iris", "lda", 'trControl = trainControl("none")', {"trControl": rd.train_control("none")}),
        ("iris", "lda", 'trControl = trainControl("none", classProbs = TRUE)', {"trControl": rd.train_control("none", classProbs=True)}),
        ("iris", "lda", 'prior = c(.1, .1, .8), trControl = trainControl("cv")', {"prior": [0.1, 0.1, 0.8], "trControl": rd.train_control("cv")}),
        ("iris", "qda", "trControl = trainControl(index = list(a = 2L * 1:75 - 1L, b = 2L * 1:75))", {"trControl": rd.train_control(index={"a": range(0, 150, 2), "b": range(1, 150, 2)})}),
        ("iris", "qda", 'preProcess = "pca", trControl = trainControl("cv", preProcOptions = list(pcaComp = 3))', {"preProcess": "pca", "trControl": rd.train_control("cv", preProcOptions={"pcaComp": 3})}),
        ("MASS::Pima.tr", "lda", 'metric = "ROC", trControl = trainControl("cv", classProbs = TRUE, summaryFunction = twoClassSummary)', {"metric": "ROC", "trControl": rd.train_control("cv", classProbs=True, summaryFunction="twoClassSummary")}),
        ("bankruptcy", "qda", 'trControl = trainControl("LGOCV", 8, p = 0.3)', {"trControl": rd.train_control("LGOCV", 8, p=0.3)}),
    ],
    ids=["default", "none", "none_probs", "prior", "index", "pcaComp", "ROC", "small"],
)  # fmt: skip
def test_other_settings(r, name, method, in_r, arguments):
    assert_trains_as_in_caret(r, name, range(1, 9), in_r, method, **arguments)


@recorded
def test_factors_failed_folds_and_saved_predictions(r):
    days = rd.datasets.smarket()[::10].reset_index(drop=True)
    days["Year"], days["Lag5"] = days.Year.astype("category"), np.where(days.index == 7, 1.0, 0)
    theirs = r.eval(
        """set.seed(5); m <- suppressWarnings(caret::train(Direction ~ Year + Lag1 + Lag5, d, method = "lda",
          trControl = caret::trainControl("cv", 4, savePredictions = TRUE, classProbs = TRUE)))
        list(m$results, `row.names<-`(na.omit(m$pred), NULL), m$finalModel$scaling, runif(1))""",
        d=days,
    )
    rd.set_seed(5)
    control = rd.train_control("cv", 4, savePredictions=True, classProbs=True)
    ours, warnings = outcome(
        rd.train, "Direction ~ Year + Lag1 + Lag5", days, "lda", trControl=control
    )
    assert_matches(
        [
            ours.results,
            ours.pred.assign(rowIndex=ours.pred.rowIndex + 1),
            ours.finalModel.scaling,
            rd.runif(1)[0],
        ],
        theirs,
    )
    assert "1 of 4 fits failed" in warnings[0]
    assert "'Lag5' appears to be constant" in warnings[0]


@pytest.mark.parametrize("method", ["lda", "qda", "rda", "naive_bayes"])
@pytest.mark.parametrize("steps", [None, "pca"])
def test_merged_moments_give_what_the_rows_give(iris, method, steps):
    rd.set_seed(1)
    x, y = iris.iloc[:, :4] + 1e4, iris.Species
    options = {"classProbs": True, "savePredictions": True}
    merged = rd.train(
        x, y, method, steps, trControl=rd.train_control("cv", 7, **options), tuneLength=2
    )
    folds = merged.pred.groupby("Resample").rowIndex.unique()
    index = {name: np.setdiff1d(range(150), rows) for name, rows in folds.items()}
    by_rows = rd.train(
        x, y, method, steps, trControl=rd.train_control(index=index, **options), tuneLength=2
    )
    assert_matches(merged.pred, by_rows.pred)


def noise(seed):
    data = pd.DataFrame(np.random.default_rng(seed).normal(size=(45, 200))).add_prefix("x")
    return data.assign(g=np.repeat(["a", "b", "c"], 15))


@quiet
@pytest.mark.parametrize(("niveau", "hopeful"), [(0.2, 0.6), (0.01, 0.45)])
def test_selection_inside_the_folds_is_near_chance_on_noise(niveau, hopeful):
    accuracies, flattered = [], []
    for seed in range(5):
        data = noise(seed)
        selection = rd.greedy_wilks("g ~ .", data, niveau)
        flattered.append(rd.accuracy(data.g, rd.lda(selection.formula, data, CV=True).class_))
        rd.set_seed(seed)
        honest = eval(str(selection).splitlines()[-1].strip())
        assert list(honest.finalModel.columns) == selection.results["vars"].tolist()
        accuracies.append(honest.results.Accuracy[0])
    assert np.mean(flattered) > hopeful
    assert abs(np.mean(accuracies) - 1 / 3) < 0.1  # three standard errors of 225 guesses


def test_selection_in_a_resample_is_greedy_wilks_on_its_rows(firms):
    rd.set_seed(1)
    data = firms.dropna().reset_index(drop=True)
    kept = np.arange(0, len(data), 2)
    control = rd.train_control(index=[kept], classProbs=True, savePredictions=True)
    found = rd.train("类别 ~ .", data, "lda", select="greedy_wilks", niveau=0.02, trControl=control)
    fit = rd.lda(rd.greedy_wilks("类别 ~ .", data.iloc[kept], niveau=0.02).formula, data.iloc[kept])
    assert len(fit.columns) < 4
    assert_matches(
        found.pred[found.levels].to_numpy(), fit.predict(data.drop(index=kept)).posterior.to_numpy()
    )


@pytest.mark.parametrize(
    "arguments",
    [{}, {"preProcess": "scale"}, {"preProcess": "pca", "select": "greedy_wilks"}],
    ids=str,
)
@pytest.mark.parametrize("method", ["lda", "qda", "rda", "naive_bayes", "glm"])
def test_a_saved_model_keeps_its_preprocessing(tmp_path, smarket, method, arguments):
    rd.set_seed(1)
    control = rd.train_control("none")
    trained = rd.train(
        "Direction ~ factor(Year) + log(Volume) + Lag1",
        smarket,
        method,
        trControl=control,
        **arguments,
    )
    trained.save(tmp_path / "model.json")
    loaded = rd.predict(rd.load(tmp_path / "model.json"), smarket, type="prob")
    assert rd.predict(rd.load(tmp_path / "model.json"), smarket).equals(trained.predict(smarket))
    assert loaded.equals(rd.predict(trained, smarket, type="prob"))
    assert_matches(rd.predict(trained).posterior, loaded)
    assert "<table" in rd.load(tmp_path / "model.json").summary()._repr_html_()


def test_a_row_with_na_keeps_its_place(iris):
    rd.set_seed(1)
    trained = rd.train(
        iris.iloc[:, :4], iris.Species, "lda", "pca", trControl=rd.train_control("none")
    )
    new = iris.iloc[:3, ::-1].copy()
    new.loc[1, "Petal.Width"] = np.nan
    assert rd.predict(trained, new).isna().tolist() == [False, True, False]


def test_without_a_seed_no_stream_is_started(iris):
    rd.train("Species ~ .", iris, "lda", trControl=rd.train_control("cv", 2))
    assert rd.random.stream.seeded() is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"method": None}, "needs a method"), ({"method": "rf"}, "no model family 'rf'"), ({"preProcess": "expoTrans"}, "'expoTrans' is not supported"),
     ({"method": "rda", "gamma": 0.1}, "give the values in tuneGrid"), ({"method": "rda", "tuneGrid": {"gamma": [0]}}, "should have the columns 'gamma', 'lambda'"),
     ({"method": "rda", "tuneGrid": {"gamma": [2], "lambda": [0]}}, "invalid 'gamma'"), ({"tuneGrid": {"tol": [0]}}, "nothing to tune"),
     ({"method": "rda", "tuneLength": 10**6}, "may have 1 to"), ({"metric": "ROC"}, "twoClassSummary"), ({"trControl": "cv"}, "must come from train_control"),
     ({"trControl": rd.train_control(summaryFunction="twoClassSummary")}, "needs two classes"), ({"niveau": 0.1}, "no effect without select"),
     ({"trControl": rd.train_control(index=[range(1, 151)])}, "subtract 1"), ({"method": "glm"}, "any resample.*two classes"),
     ({"prior": [0.5, 0.5]}, "prior"), ({"weights": [1]}, "'weights' is not supported"), ({"tool": 1}, "did you mean tol"),
     ({"method": "naive_bayes", "tuneGrid": {"laplace": 0, "usekernel": True, "adjust": 1}}, "has no kernel densities")],
    ids=str,
)  # fmt: skip
def test_bad_input(iris, arguments, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.train("Species ~ .", iris, **{"method": "lda", **arguments})


def test_na_is_refused_unless_omitted(firms):
    rd.set_seed(1)
    with pytest.raises(rd.RDiscrimError, match="missing values in object: 类别 is NA"):
        rd.train("类别 ~ .", firms, "lda")
    assert rd.train("类别 ~ .", firms, "lda", na_action="omit").finalModel.N == 38


def test_a_contrast_may_have_a_columns_name(iris):
    rd.set_seed(1)
    data = iris.assign(f=pd.Categorical(np.arange(150) % 2), f1=iris.index % 7)
    control = rd.train_control(index=[range(0, 150, 3)])
    for method in ("lda", "naive_bayes"):
        clashing = rd.train("Species ~ .", data, method, "scale", trControl=control)
        apart = rd.train(
            "Species ~ .", data.rename(columns={"f1": "g"}), method, "scale", trControl=control
        )
        assert_matches(clashing.predict(data, "prob"), apart.predict(type="prob"))


def test_dask_rows_give_the_same_classes(iris):
    rd.set_seed(1)
    trained = rd.train("Species ~ .", iris, "qda", "pca", trControl=rd.train_control("none"))
    assert (
        trained.predict(dd.from_pandas(iris, npartitions=2)).compute().equals(trained.predict(iris))
    )
