"""Each paired example gives the same value in both languages, and no twin lacks an entry."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from rdiscrim.twins.registry import SETUP, entries, page
from tests.examples import run_python


def check_example(r, entry):
    rd.datasets.iris().to_excel("iris.xlsx", index=False)
    namespace = {}
    run_python(SETUP["python"], namespace)
    ours, _ = run_python(entry.python, namespace)
    code = f"{SETUP['r']}\n{entry.r}"
    if entry.package:
        code = f"suppressWarnings(suppressMessages(loadNamespace('{entry.package}')))\n{code}"
    if entry.draws:
        drawn = "pdf(NULL); dev.control('enable')\n{}\nsteps <- length(recordPlot()[[1]]); dev.off(); steps"
        assert r.eval(drawn.format(code)) > 0
        assert all(ax.has_data() for ax in np.ravel(ours))
    else:
        assert_matches(ours, r.eval(code))


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("entry", [e for e in entries() if not e.package], ids=lambda e: e.name)
def test_live_example(R, entry):
    check_example(R, entry)


@pytest.mark.r_mode("replay")
@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize(
    "entry", [e for e in entries() if e.package], ids=lambda e: f"{e.package}-{e.name}"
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
        for term in (entry.name, *entry.terms, *filter(None, [entry.twin])):
            assert rd.lookup(term) is entry, term


@pytest.mark.parametrize(
    ("typed", "name"),
    [("MASS::lda", "lda"), ("LDA()", "lda"), ("mahalanobsi", "mahalanobis"), ("colmeans", "colMeans"),
     ("discriminant.bays", "discriminiant.bayes"), ("fisher", "discriminiant.fisher"), ("马氏", "mahalanobis"),
     ("怎么做距离判别", "discriminiant.distance"), ("x[-train,]", "x[-train, ]"), ("qchisq(0.9, 2)", "qchisq")],
)  # fmt: skip
def test_near_spellings(typed, name):
    assert rd.lookup(typed).name == name


@pytest.mark.parametrize("name", ["glm", "randomForest", "lm", "ggplot", ""])
def test_what_has_no_twin_is_not_guessed(name):
    with pytest.raises(rd.RDiscrimError, match="no Python twin"):
        rd.lookup(name)


def test_the_docs_page_is_the_registry():
    assert (Path(__file__).parents[2] / "docs" / "r-to-python.md").read_text(
        encoding="utf-8"
    ) == page()
