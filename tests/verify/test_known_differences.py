"""Each known difference is demonstrated, so it cannot excuse an unrelated error beside it."""

import copy
from dataclasses import replace

import pytest

from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.checking import check
from rdiscrim.migration.verify.differences import REASONS
from tests.commands import ROOT

pytestmark = pytest.mark.needs_r

SETUP = "library(MASS); x <- iris[1:4]; y <- iris$Species; d <- iris\n"
SUBTRACTING = """distinguish.bayes <- function(TrnX, TrnG) apply(sapply(split(TrnX, TrnG), function(g)
    mahalanobis(TrnX, colMeans(g), cov(g)) - log(det(cov(g)))), 1, which.min)\n"""
NAMED = "c(virginica = .5, setosa = .25, versicolor = .25)"

# The last call of each script shows the reasons.
SCRIPTS = [
    ("as_printed", SUBTRACTING + "distinguish.bayes(x, y)"),
    ("prior_names", f"lda(x, y, {NAMED})"),
    ("prior_names", f"predict(qda(x, y, {NAMED}))"),
    ("prior_sum", "lda(x, y, rep(0.333333, 3))"),
    ("prior_sum", "qda(x, y, rep(0.333333, 3))"),
    ("prior_sum", "predict(lda(x, y, rep(0.333333, 3)))"),
    ("prior_sum", "predict(lda(x, y), prior = rep(0.333333, 3))"),
    ("prior_sum", "lda(x[1:100, ], y[1:100], c(.2, .3, .5))"),
    ("columns", "predict(lda(x, y), x[4:1])"),
    ("columns", "mahalanobis(x, rev(colMeans(x)), cov(x))"),
    ("columns prior_sum", "predict(lda(x, y, rep(0.333333, 3)), x[4:1])"),
    ("center", "mahalanobis(c(3, 4), 1, diag(2))"),
    ("text", "lda(cbind(x, side = c('a', 'B', 'c')), y)"),
    ("newdata", "predict(lda(d$Species ~ d$Petal.Width), d[1:5, ])"),
    ("reread", "fit <- lda(x, y); x <- x * 2; predict(fit)"),
    ("ties", "RNGkind('Knuth-TAOCP'); predict(lda(cbind(c(-1, 0, 1, 3, 4, 5)), gl(2, 3)), matrix(2, 60))"),
    ("underflow", "lda(cbind(c(-1, 0, 1, 4, 5, 100)), gl(2, 3), CV = TRUE)"),
    ("underflow", "predict(lda(x, y), x[149:150, ] * c(1, 1000), method = 'predictive')"),
    ("underflow", "predict(lda(x, y), x[147:150, ] * c(1, 1000, 1, 1), method = 'predictive')"),
    ("underflow", "lda(cbind(c(-1, 0, 1, -0.9, 0.1, 1.1, 38.6)), gl(2, 3, 7, labels = 2:1), CV = TRUE)"),
    ("row_names", "m <- as.matrix(x); rownames(m) <- paste0('r', 1:150); predict(lda(m, y, subset = c(1:150, 1)))"),
]  # fmt: skip


def run(folder, code):
    (folder / "script.R").write_text(SETUP + code, encoding="utf-8")
    found = run_script(folder / "script.R", Settings(60))
    assert found.error is None
    return found


def last_call(found, change=None):
    """The last call's report, after `change` has edited the numbers in R's result."""
    result = copy.deepcopy(found.calls[-1].result)
    if change:
        is_list = result["type"] == "list"
        change(dict(zip(result["names"], result["values"], strict=True)) if is_list else result)
    edited = replace(found, calls=[*found.calls[:-1], replace(found.calls[-1], result=result)])
    return check("script.R", edited).as_json()["calls"][-1]


def nudge(name):
    def change(result):
        field = result.get(name, result)
        size = max(abs(cell) for cell in field["values"] if isinstance(cell, int | float))
        field["values"][0] += 1 if field["type"] == "integer" else 1e-6 * (size or 1)

    return change


def negate_first_column(fields):
    cells, rows = fields["scaling"]["values"], fields["scaling"]["dim"][0]
    cells[:rows] = [-cell for cell in cells[:rows]]


@pytest.mark.parametrize(("reasons", "code"), SCRIPTS)
def test_an_unrelated_error_beside_a_known_difference(tmp_path, reasons, code):
    found = run(tmp_path, code)
    if reasons == "row_names":  # R names a repeated row twice; here it is given other names
        found.calls[-1].result["values"][1]["dimnames"][0][0] = "other"
    call = last_call(found)
    assert call["status"] == "known difference"
    assert {name for name, text in REASONS.items() if text in call["reason"]} == {*reasons.split()}
    result = found.calls[-1].result
    fields = result["names"] if result["type"] == "list" else ["the value"]
    for name in set(fields) - {"class", "lev"}:
        assert last_call(found, nudge(name))["status"] == "mismatch", name


def test_a_flipped_sign_is_called_that_and_excuses_nothing_else(tmp_path):
    found = run(tmp_path, "lda(x, y)")
    assert last_call(found, negate_first_column)["reason"] == REASONS["signs"]
    for name in ("scaling", "means", "svd"):

        def both(fields, name=name):
            negate_first_column(fields)
            nudge(name)(fields)

        assert last_call(found, both)["status"] == "mismatch"


def test_two_groups_leave_no_sign_to_chance(tmp_path):
    found = run(tmp_path, "lda(x[51:150, ], droplevels(y[51:150]))")
    assert last_call(found, negate_first_column)["status"] == "mismatch"


@pytest.mark.parametrize("code", ["predict(lda(x, y))", "lda(x, y, CV = TRUE)"])
def test_nan_in_an_ordinary_row_is_no_underflow(tmp_path, code):
    def lose_a_row(fields):
        fields["posterior"]["values"][::150] = ["NaN"] * 3

    assert last_call(run(tmp_path, code), lose_a_row)["status"] == "mismatch"


def test_ties_in_mve_leave_a_call_unchecked_rather_than_excused(tmp_path):
    found = run(tmp_path, "lda(cbind(c(1:6, 1:6 + 9)), gl(2, 6), method = 'mve')")
    call = last_call(found, nudge("svd"))
    assert (call["status"], "rows tie" in call["reason"]) == ("unsupported", True)
    assert last_call(found, nudge("means"))["status"] == "mismatch"


def test_every_reason_is_tested_and_listed():
    assert {name for names, _ in SCRIPTS for name in names.split()} | {"signs"} == set(REASONS)
    page = (ROOT / "docs" / "differences.md").read_text(encoding="utf-8")
    assert [text for text in REASONS.values() if text not in page] == []
