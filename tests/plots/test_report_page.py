"""The report as a page, and its tables cut to size."""

import re
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.diagnostics.summary import Summary
from rdiscrim.models.families import FAMILIES, NOT_REPORTED, family_named
from rdiscrim.models.fit import model_of
from rdiscrim.models.pipeline import fit_model
from tests.commands import ROOT
from tests.models.centroid import NearestCentroid
from tests.problems import outcome


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(source)
        self.text = "".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def saved(tmp_path):
    def save(summary):
        outcome(summary.save, tmp_path / "report.html")
        return Page((tmp_path / "report.html").read_text(encoding="utf-8"))

    return save


def test_the_page_is_complete_and_self_contained(iris, saved):
    fit = rd.lda("Species ~ .", iris)
    rd.set_seed(1)
    page = saved(fit.summary())
    assert rd.runif(1)[0] == 0.2655086631421
    assert fit.call in page.texts
    assert "98.0% leave-one-out accuracy (147 of 150)" in page.text
    assert page.tags.count("table") == len(fit.summary().parts)
    assert [link[:22] for link in page.links] == ["data:image/png;base64,"] * 3
    assert page.tags.count("figcaption") == 3


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_has_a_page(name, saved):
    options = {"rda": {"gamma": 0.1, "lambda_": 0.5}, "dapc": {"n_pca": 2}}.get(name, {})
    summary = fit_model(
        family_named(name), "class ~ .", rd.datasets.bankruptcy(), **options
    ).summary()
    page = saved(summary)
    assert (page.tags.count("table"), page.tags.count("img")) == (len(summary.parts), 2)


@pytest.mark.filterwarnings("ignore:Glyph")
def test_labels_stay_text(iris, saved):
    names, groups = ["<script>", "a &amp; b", "$x^$", "负债率"], ['"><i>', "_a", "$y^$"]
    x = iris.iloc[:, :4].set_axis(names, axis=1).rename_axis("<u>").rename(lambda i: f"<s>{i}")
    summary = rd.lda(x, np.repeat(groups, 50)).summary()
    for page in (saved(summary), Page(summary._repr_html_())):
        assert {"script", "i", "u", "s"}.isdisjoint(page.tags)
        assert {*names, *groups, "<u>", "<s>70"} <= set(page.texts)


def test_headers_are_words_but_groups_keep_their_labels(iris, saved):
    page = saved(rd.lda(iris.iloc[:, :4], np.repeat(["n", "p_value", "z"], 50)).summary())
    assert {"p-value of F", "Canonical correlation", "Wilks' lambda"} <= set(page.texts)
    assert {text for text in page.texts if re.fullmatch(r"\w+_\w+", text)} == {"p_value"}
    assert page.text.count("np_valuez") == 3  # the functions and the two confusion tables


def test_rounding_residue_leaves_a_table_in_fixed_notation(iris, saved):
    x = rd.scale(iris.iloc[:, :4]) + 1e-15
    summary = rd.lda(x, iris.Species).summary()
    assert 0 < abs(summary.coefficients.LD1["(Constant)"]) < 1e-13
    assert {"0.68678", "0.00000"} <= set(saved(summary).texts)
    assert re.search(r"\(Constant\) +0\.0+ +0\.0+\n", str(summary))
    in_large_units = str(rd.lda(x * [1, 1e15, 1, 1], iris.Species).summary())
    assert re.search(r"Sepal.Length +0.68678 .*\nSepal.Width +6.6883e-16", in_large_units)


def test_a_loaded_model_keeps_the_tables_that_need_no_rows(iris, saved, tmp_path):
    rd.lda("Species ~ .", iris).save(tmp_path / "model.json")
    page = saved(rd.load(tmp_path / "model.json").summary())
    assert "no figures: this model holds no training rows" in page.text
    assert (page.tags.count("table"), page.links) == (6, [])


def test_without_matplotlib(iris, saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    page = saved(rd.lda("Species ~ .", iris).summary())
    assert "tables only, and no figures: this needs matplotlib" in page.text
    assert (page.tags.count("table"), page.links) == (13, [])


def test_pyplot_and_the_backend_are_left_alone(tmp_path):
    code = """import sys, matplotlib, rdiscrim as rd
matplotlib.use("svg")
rd.lda("Species ~ .", rd.datasets.iris()).summary().save(sys.argv[1])
print("matplotlib.pyplot" in sys.modules, matplotlib.get_backend())"""
    command = [sys.executable, "-c", code, tmp_path / "report.HTM"]
    assert subprocess.check_output(command, cwd=ROOT, text=True).split() == ["False", "svg"]


def test_bad_paths_are_refused(iris, tmp_path):
    summary = rd.qda("Species ~ .", iris).summary()
    with pytest.raises(rd.RDiscrimError, match="must end in .html or .htm"):
        summary.save(tmp_path / "report.pdf")
    with pytest.raises(rd.RDiscrimError, match="cannot write"):
        summary.save(tmp_path / "absent" / "report.html")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_many_rows_make_a_small_page(tmp_path):
    y = np.arange(200_000) % 3
    x = np.random.default_rng(0).normal(size=(len(y), 3)) + np.eye(3)[y]
    rd.lda(x, y).summary().save(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 1_500_000


def test_wide_tables_show_their_largest_rows(saved):
    y = np.arange(24) % 3
    summary = outcome(rd.lda, np.random.default_rng(0).normal(size=(24, 100)), y)[0].summary()
    assert (len(summary.f_tests), len(summary.coefficients)) == (100, 101)
    for text in (str(summary), Page(summary._repr_html_()).text, saved(summary).text):
        assert text.count("70 left out") == 5
        assert text.count("(Constant)") == 2
        assert "the 30 of 100 rows with the largest F" in text
    for title, sizes in (
        ("Tests of equal group", summary.f_tests.F),
        ("Structure", summary.structure.abs().max(axis=1)),
    ):
        block = next(b for b in str(summary).split("\n\n") if b.startswith(title))
        assert re.findall(r"^V\d+", block, re.M) == sizes.nlargest(30).index.tolist()


class Regression(NearestCentroid):
    def report_tables(self, axes):
        z = np.array([0, *range(1, 40), np.nan])
        columns = {"Estimate": 1 / (1 + z), "Std. Error": 1.0, "z value": z, "Pr(>|z|)": 10**-z}
        terms = ["(Intercept)", *(f"t{j}" for j in range(1, 41))]
        deviance = pd.DataFrame({"deviance": [9.5, np.nan]}, ["null", "residual"])
        return {"coefficients": pd.DataFrame(columns, terms), "deviance": deviance}


def test_a_familys_own_tables(iris, saved, monkeypatch):
    monkeypatch.setitem(NOT_REPORTED, Regression.name, ("f_tests", "box_m", "leave_one_out"))
    summary = fit_model(Regression, "Species ~ .", iris).summary()
    assert list(summary.parts)[:4] == ["groups", "coefficients", "deviance", "resubstitution"]
    assert summary.deviance is summary["deviance"]
    assert (summary.unavailable, summary.box_m) == ({}, None)
    assert re.search(r"\nCoefficients:\n.*\n\(Intercept\) .*\nt39 .* < 2.2e-16\n", str(summary))
    assert re.search(r"residual +NA", str(summary))
    page = saved(summary)
    assert "largest absolute z value" in page.text
    assert "Leave-one-out" not in page.text


def test_training_rows_with_na_give_reasons(iris, saved):
    model = model_of(fit_model(NearestCentroid, "Species ~ .", iris))
    rows = iris.iloc[:, :4].to_numpy(copy=True)
    rows[3, 1] = np.nan
    training = replace(model.training(), x=replace(model.training().x, rows=rows))
    summary = Summary(replace(model, origin=replace(model.origin, rows=training)))
    assert "'Sepal.Width' is NA" in summary.unavailable["f_tests"]
    assert re.search("no figures: .*'Sepal.Width' is NA", saved(summary).text)
