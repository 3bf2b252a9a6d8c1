"""`verify` on caret, glm, naiveBayes, prcomp, pROC and mvrnorm."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.checking import Checker, check
from rdiscrim.resources import shipped
from rdiscrim.testing.installation import r_home
from tests.commands import run_json

pytestmark = pytest.mark.needs_r

WORKFLOW = Path(__file__).with_name("scripts") / "workflow.R"
LIBRARIES = "library(MASS); library(caret); library(e1071)\n"


def report_of(folder, code):
    (folder / "script.R").write_text(LIBRARIES + code, encoding="utf-8")
    return check("script.R", run_script(folder / "script.R", Settings()))


def altered(value):
    """R's result with its numbers a millionth off, and its labels and positions moved."""
    if not isinstance(value, dict):
        return value
    cells = value["values"]
    if value["type"] == "list":
        cells = [altered(cell) for cell in cells]
    elif value["type"] == "double":
        cells = [cell * (1 + 1e-6) if isinstance(cell, float) else cell for cell in cells]
    elif value["type"] == "integer":
        cells = (
            [cells[0] % len(value["levels"]) + 1 if "levels" in value else cells[0] + 1, *cells[1:]]
            if len(cells)
            else cells
        )
    return {**value, "values": cells}


def statuses_when_altered(report):
    """Of each call in turn, while the others keep R's result."""
    captures = sorted((verdict.capture for verdict in report.verdicts), key=lambda c: c.number)
    for target in captures:
        checker = Checker()
        for capture in captures[: captures.index(target)]:
            checker.verdict(capture)
        yield checker.verdict(replace(target, result=altered(target.result))).status


@pytest.fixture(scope="module")
def workflow():
    return check(WORKFLOW.name, run_script(WORKFLOW, Settings()))


def test_every_call_matches(workflow):
    lines = [site.as_json()["line"] for site in workflow.sites]
    assert lines == [4, 5, 6, *range(8, 27)]
    assert (dict(workflow.counts), workflow.problem) == ({"match": 22}, None)


def test_a_planted_error_in_any_call_is_a_mismatch(workflow):
    assert list(statuses_when_altered(workflow)) == ["mismatch"] * 22


def test_watching_leaves_the_scripts_draws_alone(workflow):
    code = f"suppressMessages(source('{WORKFLOW}')); cat(sprintf('%.17g', drawn))"
    plain = subprocess.check_output([r_home() / "bin" / "Rscript", "-e", code], text=True)
    (drawn,) = (
        each.assigned["drawn"] for each in workflow.run.statements if "drawn" in each.assigned
    )
    assert list(drawn["values"]) == [float(word) for word in plain.split()]


ACCIDENTS = {
    "underflow": (
        "predict(naiveBayes(Species ~ ., droplevels(iris[51:150, ])), transform(iris[70:71, ], Petal.Length = c(90, 4.8))[1:4], 'raw')",
        "underflowed",
    ),
    "dropped": (
        "predict(train(Species ~ ., iris, 'lda', trControl = trainControl('none')), transform(iris[69:71, ], Petal.Length = c(4, NA, 5)), 'prob')",
        "dropped the rows",
    ),
}


@pytest.mark.parametrize("name", ACCIDENTS)
def test_a_known_difference_hides_no_other_error(tmp_path, name):
    code, reason = ACCIDENTS[name]
    report = report_of(tmp_path, code)
    last = max(report.verdicts, key=lambda verdict: verdict.capture.number)
    assert (last.status, reason in last.reason) == ("known difference", True)
    assert list(statuses_when_altered(report))[-1] == "mismatch"


def negated(value, first_cells):
    cells = value["values"]
    return {**value, "values": [*(-cell for cell in cells[:first_cells]), *cells[first_cells:]]}


@pytest.mark.parametrize("code", ["prcomp(iris[1:4])", "mvrnorm(150, c(0, 0), diag(2:1))"])
def test_an_axis_of_the_other_sign_is_a_known_difference(tmp_path, code):
    (capture,) = (verdict.capture for verdict in report_of(tmp_path, code).verdicts)
    if "names" in capture.result:
        sdev, rotation, center, scale, x = capture.result["values"]
        flipped = {
            **capture.result,
            "values": [sdev, negated(rotation, 4), center, scale, negated(x, 150)],
        }
    else:
        flipped = negated(capture.result, 150)
    statuses = [
        Checker().verdict(replace(capture, result=result)).status
        for result in (flipped, altered(flipped))
    ]
    assert statuses == ["known difference", "mismatch"]


def test_other_models_neither_pass_nor_fail_a_discriminant_analysis(tmp_path):
    report = report_of(
        tmp_path,
        """x <- predict(preProcess(iris[1:4], "spatialSign"), iris[1:4])
        fit <- lda(x, iris$Species)
        line <- predict(glm(Sepal.Length ~ Sepal.Width, data = iris))
        near <- predict(train(x, iris$Species, "knn", tuneGrid = data.frame(k = 3), trControl = trainControl("none")))
        probit <- glm(Sepal.Length > 6 ~ Sepal.Width, binomial("probit"), iris)
        weighted <- glm(Sepal.Length > 6 ~ Sepal.Width, binomial, iris, weights = rep(1:2, 75))
        gaps <- transform(iris, Sepal.Width = replace(Sepal.Width, 3, NA))
        padded <- glm(Sepal.Length > 6 ~ Sepal.Width, binomial, gaps, na.action = na.exclude)
        again <- predict(prcomp(scale(iris[1:4])), iris[1:4])
        inner <- pROC::multiclass.roc(iris$Species, iris$Petal.Width)""",
    )
    found = sorted(
        (site.as_json()["line"], site.as_json()["function"], site.worst.status)
        for site in report.sites
    )
    assert found == [
        (2, "preProcess", "unsupported"),
        (2, "predict", "unsupported"),
        (3, "lda", "match"),
        (5, "predict", "match"),
        (5, "train", "match"),
        (6, "glm", "unsupported"),
        (7, "glm", "unsupported"),
        (9, "glm", "unsupported"),
        (10, "prcomp", "match"),
        (10, "predict", "unsupported"),
    ]
    assert report.problem is None


@pytest.mark.parametrize(
    ("code", "problem"),
    [("prcomp(iris[1:4])", "nothing was verified"), ("glm(type ~ glu, binomial, Pima.tr)", None),
     ("train(Species ~ ., iris, method = 'lda', preProcess = 'spatialSign', trControl = trainControl('cv', 2))", "could not be repeated"),
     ("train(Species ~ ., iris, method = 'lda', trControl = trainControl('cv', 2, selectionFunction = 'oneSE'))", "could not be repeated"),
     ("train(Species ~ ., nonesuch, method = 'lda')", "failed in R")],
)  # fmt: skip
def test_what_counts_as_verified(tmp_path, code, problem):
    found = report_of(tmp_path, code).problem
    assert found is None if problem is None else problem in found


PORT = """import rdiscrim as rd
iris = rd.datasets.iris()
rd.set_seed(1)
control = rd.train_control("cv", 5)
tuned = rd.train("Species ~ .", iris, "lda", "pca", trControl=control)
odds = rd.glm("Sepal.Length > 6 ~ Sepal.Width", "binomial", iris)
pca = rd.prcomp(iris.iloc[:, :4])
scaled = rd.prcomp(rd.scale(iris.iloc[:, :4]))
rd.set_seed(7)
folds = rd.create_folds(iris.Species, 3)
untuned = rd.train("Species ~ .", iris, "qda", trControl=rd.train_control("none"))
distances = rd.discrim_dist(iris.iloc[:, :4], iris.Species, iris.iloc[:3, :4])
"""


@pytest.mark.parametrize(
    ("old", "new", "wrong"),
    [("", "", []), ("seed(1)", "seed(2)", ["tuned"]), ('"cv", 5', '"cv", 4', ["control", "tuned"]), ("> 6", "< 6", ["odds"]),
     ('"cv", 5', '"cv", 5, preProcOptions={"thresh": 0.96}', ["control", "tuned"]), ('"cv", 5', '"cv", 5, savePredictions=True', ["control"]), ('"qda"', '"lda"', ["untuned"]),
     ("prcomp(iris.iloc[:, :4]", "prcomp(iris.iloc[:, :4], scale_=True", ["pca"])],
)  # fmt: skip
def test_a_port(tmp_path, old, new, wrong):
    (tmp_path / "port.py").write_text(PORT.replace(old, new))
    (tmp_path / "script.R").write_text(
        f"""{LIBRARIES}for (file in c("discriminiant.R", "distinguish.R")) source(file.path("{shipped("r_reference")}", file))
        set.seed(1)
        control <- trainControl("cv", 5)
        tuned <- train(Species ~ ., iris, method = "lda", preProcess = "pca", trControl = control)
        odds <- glm(Sepal.Length > 6 ~ Sepal.Width, binomial, iris)
        pca <- prcomp(iris[1:4])
        scaled <- prcomp(scale(iris[1:4]))
        set.seed(7); folds <- createFolds(iris$Species, 3)
        untuned <- train(Species ~ ., iris, method = "qda", trControl = trainControl("none"))
        distances <- discrim.dist(iris[1:4], iris$Species, iris[1:3, 1:4])"""
    )
    found = run_json(
        "verify",
        tmp_path / "script.R",
        tmp_path / "port.py",
        "--altered",
        0,
        status=int(bool(wrong)),
    )
    assert {each["name"]: each["status"] for each in found["variables"]} == {
        name: "mismatch" if name in wrong else "match"
        for name in ("control", "tuned", "odds", "pca", "scaled", "folds", "untuned", "distances")
    }
    assert found["counts"]["match"] == 7
