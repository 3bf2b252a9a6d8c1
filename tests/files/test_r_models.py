"""Models that other packages than MASS saved. R's bytes are kept as recordings."""

import io

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches

recorded = pytest.mark.r_mode("replay")
DATA = """d <- transform(MASS::Pima.tr[1:60, c("type", "glu", "bmi", "ped")], f = gl(3, 1, 60, c("u", "v", "w")), old = MASS::Pima.tr$age[1:60] > 28, k = 1)
d$three <- factor(ifelse(d$type == "Yes", "c", c("a", "b"))); d$twice <- 2 * d$bmi; row.names(d) <- NULL; d"""


def saved(r, code, predicted):
    """The model that R's code gives, the data, and R's predictions."""
    content, d, theirs = r.eval(
        f"""suppressMessages(library(caret)); {DATA}; set.seed(1); none <- trainControl("none"); m <- suppressWarnings({code})
        expected <- suppressWarnings({predicted}); m$modelInfo <- m$control <- m$preProcess$knnSummary <- NULL
        inert <- function(x) if (is.function(x) || is.environment(x)) "" else if (is.list(x)) `attributes<-`(lapply(x, inert), attributes(x)) else if (inherits(x, "formula")) `environment<-`(x, globalenv()) else x
        list(paste(memCompress(serialize(inert(m), NULL), "xz"), collapse = ""), d, unname(as.matrix(expected)))"""
    )  # fmt: skip
    return rd.read_rds(io.BytesIO(bytes.fromhex(content))), d, theirs


def assert_predicts(model, d, theirs, tmp_path):
    ours = model.predict(d).posterior
    assert_matches({"class": 0, "posterior": ours.to_numpy()}, {"class": 0, "posterior": theirs})
    model.save(tmp_path / "model.json")
    assert rd.load(tmp_path / "model.json").predict(d).posterior.equals(ours)
    assert "Call" in str(model)
    assert list(model.summary().groups.index) == model.lev


@pytest.mark.filterwarnings("ignore:variables are collinear", "ignore:non-integer")
@pytest.mark.parametrize(
    ("formula", "weights"),
    [("type ~ poly(glu, 2) + f * log(bmi) + old", None), ("old ~ glu - 1", None), ("I(1 * old) ~ bmi + twice + ped", "glu"), ("type ~ 1", None)],
)  # fmt: skip
def test_glm(R, tmp_path, formula, weights):
    code = f"glm({formula}, binomial, d, weights = {weights or 'NULL'})"
    model, d, theirs = saved(R, code, "predict(m, d, type = 'response')")
    assert_predicts(model, d, np.hstack([1 - theirs, theirs]), tmp_path)
    ours = rd.glm(formula, "binomial", d, weights=weights)
    assert_matches([model, model.summary(), model.lev], [ours, ours.summary(), ours.lev])


@pytest.mark.parametrize("code", ["three ~ glu + f + old, d, laplace = 1", "d[c('bmi', 'f', 'k')], d$type"])  # fmt: skip
def test_naive_bayes(R, tmp_path, code):
    assert_predicts(*saved(R, f"e1071::naiveBayes({code})", "predict(m, d, 'raw')"), tmp_path)


@pytest.mark.parametrize("code", ["d[2:4], scale. = TRUE, rank. = 2", "~ glu + bmi, d, center = FALSE"])  # fmt: skip
def test_prcomp(R, code):
    model, d, theirs = saved(R, f"prcomp({code})", "predict(m, d)")
    assert_matches([model.predict(d).to_numpy(), model.x.to_numpy()], [theirs, theirs])


@pytest.mark.parametrize(
    "code",
    ["type ~ glu + f + ped, d, 'glm', preProcess = c('center', 'scale')", "d[2:4], d$type, 'glm', 'pca'", "three ~ glu + bmi + ped, d, 'lda2', tuneGrid = data.frame(dimen = 1)",
     "type ~ k + glu + f + ped, d, 'lda', preProcess = c('zv', 'BoxCox', 'pca')", "d[c(2, 7, 3)], d$type, 'qda', c('nzv', 'YeoJohnson', 'range', 'medianImpute')", "type ~ glu + bmi, d, 'lda', preProcess = 'YeoJohnson'"],
)  # fmt: skip
def test_train(R, tmp_path, code):
    assert_predicts(
        *saved(R, f"train({code}, trControl = none)", "predict(m, d, 'prob')"), tmp_path
    )


@recorded
@pytest.mark.parametrize(
    ("code", "predicted"),
    [("klaR::rda(three ~ log(glu) + bmi + f, d, gamma = 0.1, lambda = 0.4)", "predict(m, d)$posterior"),
     ("klaR::NaiveBayes(three ~ glu + f + old, d, prior = c(0.2, 0.3, 0.5))", "predict(m, d)$posterior"),
     ("klaR::NaiveBayes(type ~ f + bmi, d, usekernel = TRUE)", "predict(m, d)$posterior"),
     ("mda::fda(three ~ glu + log(ped) + old, d)", "predict(m, d, 'posterior')"), ("mda::fda(type ~ bmi + ped, d, degree = 2)", "predict(m, d, 'posterior')"),
     ("mda::mda(three ~ glu + bmi + ped, d, subclasses = c(2, 1, 3))", "predict(m, d, 'posterior')"),
     ("train(three ~ glu + f, d, 'rda', preProcess = 'scale', tuneGrid = data.frame(gamma = 0.2, lambda = 0.5), trControl = none)", "predict(m, d, 'prob')"),
     ("train(type ~ glu + f, d, 'nb', tuneGrid = data.frame(fL = 0, usekernel = FALSE, adjust = 1), trControl = none)", "predict(m, d, 'prob')"),
     ("train(d[c('glu', 'f')], d$type, 'nb', tuneGrid = data.frame(fL = 1, usekernel = FALSE, adjust = 1), trControl = none)", "predict(m, d, 'prob')"),
     ("train(type ~ glu + bmi + ped, d, 'mda', preProcess = 'range', trControl = none)", "predict(m, d, 'prob')")],
    ids=["rda", "normal", "kernel", "fda", "quadratic", "mda", "train_rda", "train_nb", "train_factors", "train_mda"],
)  # fmt: skip
def test_klar_and_the_mda_package(r, tmp_path, code, predicted):
    assert_predicts(*saved(r, code, predicted), tmp_path)


@pytest.mark.parametrize(
    ("code", "reason"),
    [("glm(type ~ glu + offset(ped), binomial, d)", "offset"), ("glm(three ~ glu, binomial, d)", "not two classes"), ("glm(cbind(glu, k) ~ bmi, binomial, d)", "one class for each row"),
     ("glm(type ~ splines::ns(glu, 2), binomial, d)", "splines|::"), ("glm(type ~ f, binomial, d, contrasts = list(f = 'contr.sum'))", "other contrasts")],
)  # fmt: skip
def test_what_would_not_predict_as_in_r_stays_a_list_and_says_why(R, code, reason):
    with pytest.warns(rd.RDiscrimWarning, match=f"read as a list.*({reason})"):
        assert "coefficients" in saved(R, code, "0")[0]


def test_another_link_is_only_a_list(R):
    assert saved(R, "glm(type ~ glu, binomial('probit'), d)", "0")[0]["family"]["link"] == "probit"
