"""Each paired example gives the same value in both languages, and no twin lacks an entry."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.migration.entries import SETUP, elsewhere, entries, translated_entries
from rdiscrim.migration.reference import pages
from rdiscrim.testing import assert_matches
from tests.examples import run_python


def check_example(r, entry):
    rd.datasets.iris().to_excel("iris.xlsx", index=False)
    namespace = {}
    run_python(SETUP["python"], namespace)
    ours, _ = run_python(entry.python, namespace)
    code = f"{SETUP['r']}\n{entry.r}"
    if entry.needs:
        code = f"suppressWarnings(suppressMessages(loadNamespace('{entry.needs}')))\n{code}"
    if entry.draws:
        drawn = "pdf(NULL); dev.control('enable')\n{}\nsteps <- length(recordPlot()[[1]]); dev.off(); steps"
        assert r.eval(drawn.format(code)) > 0
        assert all(ax.has_data() for ax in np.ravel(ours))
    else:
        assert_matches(ours, r.eval(code))


# tests/migrate/test_programs.py checks the examples of migrate's rules against R.
EXAMPLES = [entry for entry in entries() if entry not in translated_entries()]


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("entry", [e for e in EXAMPLES if not e.needs], ids=lambda e: e.name)
def test_live_example(R, entry):
    check_example(R, entry)


@pytest.mark.r_mode("replay")
@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize(
    "entry", [e for e in EXAMPLES if e.needs], ids=lambda e: f"{e.needs}-{e.name}"
)
def test_recorded_example(r, entry):
    check_example(r, entry)


def test_every_public_twin_has_an_entry():
    public = {name for name in rd.__all__ if inspect.isfunction(getattr(rd, name))} - {"lookup"}
    public |= {
        f"{family}.{name}"
        for family in ("discriminiant", "distinguish")
        for name in getattr(rd, family).__all__
    }
    assert public == {entry.twin for entry in entries()} - {None}


def test_every_name_and_term_finds_its_own_entry():
    for entry in entries():
        for term in (entry.name, *entry.terms, *([f"rd.{entry.twin}"] if entry.twin else [])):
            assert rd.lookup(term) is entry, term


@pytest.mark.parametrize(
    ("typed", "name"),
    [("MASS::lda", "lda"), ("LDA()", "lda"), ("colmeans", "colMeans"), ("x[-train,]", "x[-train, ]"),
     ("qchisq(0.9, 2)", "qchisq"), ("biotools::boxM", "boxM"), ("rd.load", "fit.save(), rd.load()")],
)  # fmt: skip
def test_other_spellings(typed, name):
    assert rd.lookup(typed).name == name


@pytest.mark.parametrize(
    ("typed", "near"),
    [("mahalanobsi", "mahalanobis"), ("fisher", "discriminiant.fisher"), ("马氏", "mahalanobis"),
     ("怎么做距离判别", "discriminiant.distance"), ("多元方差", "manova"), ("cov.trob", "cov.rob"),
     ("mvshapiro.test", "mshapiro.test"), ("topicmodels::LDA", "lda"),
     ("rstatix::mahalanobis_distance", "mahalanobis"), ("", "")],
)  # fmt: skip
def test_only_a_real_twin_is_an_answer(typed, near):
    with pytest.raises(rd.RDiscrimError, match=f"no Python twin.*{near}"):
        rd.lookup(typed)


def test_every_entry_prints_on_any_console():
    assert [entry.name for entry in entries() if not repr(entry).isascii()] == []
    assert repr(rd.lookup()).isascii()


@pytest.mark.parametrize(
    ("typed", "python"),
    [("fit$scaling", "fit.scaling"), ("posterior", "prediction.posterior"), ("cm$byClass", "result.by_class"),
     ("判对率", "accuracy"), ("rpart", "DecisionTreeClassifier"), ("ggplot2::qplot", "p9.ggplot"), ("geom_bar", "p9.geom_bar"),
     ("pairs", "pairs(x"), ("inner_join", "inner"), ("!=", "!="), ("decision boundary", "partimat"), ("geom_count", "plotnine"),
     ("随机森林", "RandomForestClassifier"), ("forest <- randomForest(x, y)", "RandomForestClassifier"),
     ("library(MASS)", "import rdiscrim"), ('library("rpart")', "DecisionTreeClassifier"), ("library(own)", "pip install"),
     ("e$vectors", 'result["vectors"]'), ("step", "step("), ("data(iris)", "rd.datasets.iris()"), ('ggsave("a.png", p)', "p.save(")],
)  # fmt: skip
def test_fields_terms_and_what_stays_in_r(typed, python):
    assert python in rd.lookup(typed).spelling


def test_a_call_with_its_package_is_answered_for_each_function():
    assert [each.name for each in rd.lookup("car::vif(lm(y ~ a))")][:2] == ["vif", "lm"]


def test_a_field_says_what_holds_it():
    assert rd.lookup("pca$scores").difference == "From princomp, it is a DataFrame."


def test_each_function_in_some_code_is_answered():
    found = rd.lookup('table(d$truth, predict(fit, own(c(1, 2), "sd(x)"))$class)  # not cov(x)')
    assert [each.name for each in found] == ["table", "predict", "own", "$class"]
    assert found[2].spelling == "?"


def test_the_answers_for_some_code_name_what_to_import():
    shown = repr(rd.lookup("sum(rep(lda(g ~ ., d, CV = T)$posterior[, 1], 2))"))
    assert shown.endswith("\n\nfrom rdiscrim.base import rep, sum_")
    assert all(part in shown for part in ("rep(x, times", "CV=True", "is text", "count from 0"))


@pytest.mark.parametrize("typed", ["whale", "stairs", "faces", "gamma2"])
def test_a_name_that_only_looks_alike_is_not_suggested(typed):
    with pytest.raises(rd.RDiscrimError, match=r"'\. With no name"):
        rd.lookup(typed)


def test_nothing_with_a_twin_is_sent_elsewhere():
    ours = {name for entry in entries() for name in (entry.name, *entry.terms)}
    assert [name for row in elsewhere() for name in row["names"] if name in ours] == []


def test_the_docs_pages_are_the_registry():
    docs = Path(__file__).parents[2] / "docs"
    files = [docs / "r-to-python.md", *docs.glob("r-to-python/*")]
    assert {f.relative_to(docs).as_posix(): f.read_text("utf-8") for f in files} == pages()
