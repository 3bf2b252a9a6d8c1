"""train's sampling, its steps that need the rows, and its methods lda2 and nb."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import outcome
from tests.resampling.test_train import assert_trains_as_in_caret, quiet, recorded
from tests.tolerances import YEO_JOHNSON_SEARCH

UNBALANCED = ["MASS::Pima.tr", "bankruptcy", "MASS::fgl"]


@recorded
@quiet
@pytest.mark.parametrize("sampling", ["down", "up"])
@pytest.mark.parametrize("name", UNBALANCED)
def test_sampling_on_twenty_seeds(r, name, sampling):
    in_r = f'trControl = trainControl("cv", 3, sampling = "{sampling}")'
    control = rd.train_control("cv", 3, sampling=sampling)
    assert_trains_as_in_caret(r, name, range(1, 21), in_r, "lda", trControl=control)


@recorded
@quiet
@pytest.mark.parametrize(("method", "resampling"), [("knn", "cv"), ("lda2", "boot"), ("glm", "LGOCV"), ("qda", "none")])  # fmt: skip
def test_sampling_comes_before_preprocessing_and_each_tuning(r, method, resampling):
    in_r = f'preProcess = c("BoxCox", "scale"), trControl = trainControl("{resampling}", 3, sampling = "down")'
    control = rd.train_control(resampling, 3, sampling="down")
    name, steps = "iris" if method == "lda2" else "MASS::Pima.tr", ["BoxCox", "scale"]
    assert_trains_as_in_caret(r, name, [1, 2], in_r, method, preProcess=steps, trControl=control)


@recorded
@quiet
@pytest.mark.parametrize("steps", ["zv", "nzv range", "BoxCox center", "medianImpute pca"])  # fmt: skip
@pytest.mark.parametrize("name", ["iris", *UNBALANCED[::2]])
def test_steps_inside_each_resample(r, name, steps):
    in_r = (
        f"preProcess = c({', '.join(map(repr, steps.split()))}), trControl = trainControl('cv', 4)"
    )
    arguments = {"preProcess": steps.split(), "trControl": rd.train_control("cv", 4)}
    assert_trains_as_in_caret(r, name, [1, 2], in_r, "lda", **arguments)


@recorded
@quiet
@pytest.mark.parametrize("name", ["iris", *UNBALANCED[::2]])
def test_lda2_on_twenty_seeds(r, name):
    control, in_r = rd.train_control("cv", 3), 'trControl = trainControl("cv", 3)'
    assert_trains_as_in_caret(r, name, range(1, 21), in_r, "lda2", trControl=control)


@recorded
@pytest.mark.filterwarnings("ignore:Numerical 0 probability")
@pytest.mark.parametrize("name", ["iris", "MASS::Pima.tr", "crabs"])
def test_nb_with_klar_on_twenty_seeds(r, name):
    if name == "crabs":
        r.eval("library(MASS); NULL")
    control, in_r = rd.train_control("cv", 3), 'trControl = trainControl("cv", 3)'
    assert_trains_as_in_caret(r, name, range(1, 21), in_r, "nb", trControl=control)


def test_the_final_model_of_lda2_keeps_every_discriminant(iris):
    rd.set_seed(1)
    trained = rd.train("Species ~ .", iris, "lda2", tuneGrid={"dimen": 1}, trControl=rd.train_control("none"))  # fmt: skip
    whole = rd.lda("Species ~ .", iris)
    assert_matches(trained.finalModel.predict().posterior, whole.predict().posterior)
    assert_matches(trained.predict(type="prob"), whole.predict(dimen=1).posterior)


def test_gaps_are_filled_in_training_and_after_saving(R, scratch):
    d = R.eval("transform(Pima.tr2, k = 1)").reset_index(drop=True)
    steps = ["zv", "BoxCox", "center", "medianImpute"]
    theirs = R.eval(
        """suppressMessages(library(caret)); set.seed(1)
        m <- train(type ~ ., d, "lda", na.action = na.pass, preProcess = steps, trControl = trainControl("cv", 3, sampling = "up"))
        list(m$results$Accuracy, unname(as.matrix(predict(m, d, type = "prob", na.action = na.pass))))""",
        d=d, steps=np.array(steps),
    )  # fmt: skip
    rd.set_seed(1)
    ours = rd.train("type ~ .", d, "lda", steps, trControl=rd.train_control("cv", 3, sampling="up"))
    assert_matches([ours.results.Accuracy[0], ours.predict(type="prob").to_numpy()], theirs)
    ours.save("model.json")
    assert rd.load("model.json").predict(d, "prob").equals(ours.predict(d, "prob"))
    with pytest.raises(rd.RDiscrimError, match="missing values"):
        rd.train("type ~ .", d, "lda", steps, na_action="fail")


def test_yeo_johnson_applies_with_a_formula_too_where_caret_skips_it(R, iris):
    theirs = R.eval(
        """suppressMessages(library(caret)); folds <- trainControl("cv", 3)
        fitted <- function(...) {set.seed(1); m <- train(..., method = "lda", trControl = folds); list(m$results$Kappa, m$finalModel$means)}
        list(fitted(iris[-5], iris$Species, preProcess = "YeoJohnson"), fitted(Species ~ ., iris, preProcess = "YeoJohnson"), fitted(Species ~ ., iris))"""
    )  # fmt: skip
    assert_matches(theirs[1], theirs[2])
    rd.set_seed(1)
    ours = rd.train("Species ~ .", iris, "lda", "YeoJohnson", trControl=rd.train_control("cv", 3))
    found = [ours.results.Kappa[0], ours.finalModel.means]
    assert_matches(found, theirs[0], tolerance=YEO_JOHNSON_SEARCH)


def test_a_fold_of_one_class_fails_where_caret_predicts_the_first_level(R):
    d = pd.DataFrame({"x": [*range(1, 10), 3.5], "y": pd.Categorical([*"aaaaaaaaa", "b"], ["b", "a"])})  # fmt: skip
    theirs = R.eval(
        """suppressMessages(library(caret)); control <- trainControl("cv", index = list(one = 1:5, both = 4:10), savePredictions = TRUE)
        with(suppressWarnings(train(y ~ x, d, "glm", trControl = control))$pred, as.character(pred[Resample == "one"]))""",
        d=d,
    )  # fmt: skip
    assert set(theirs) == {"b"}  # of which it saw no row
    control = rd.train_control("cv", index={"one": range(5), "both": range(3, 10)})
    ours, warnings = outcome(rd.train, "y ~ x", d, "glm", trControl=control)
    assert any("1 of 2 fits failed" in each and "two classes" in each for each in warnings)
    assert ours.resample.Accuracy.isna().tolist() == [True, False]


def test_other_sampling_is_refused_by_name():
    with pytest.raises(rd.RDiscrimError, match="'sampling' should be"):
        rd.train_control(sampling="smote")


@pytest.mark.r_mode("replay")
def test_leave_one_out_lists_the_options_in_the_order_of_klar(r, iris):
    control = rd.train_control("LOOCV")
    grid = {"lambda": [1, 0.5], "gamma": [0.5, 0]}
    ours = rd.train("Species ~ .", iris[4::5], "rda", tuneGrid=grid, trControl=control)
    theirs = r.eval(
        """suppressMessages(library(caret)); grid <- expand.grid(lambda = c(1, 0.5), gamma = c(0.5, 0))
        train(Species ~ ., iris[1:30 * 5, ], method = "rda", tuneGrid = grid, trControl = trainControl("LOOCV"))$results"""
    )
    assert_matches(ours.results, theirs.reset_index(drop=True))
