"""`verify` and `migrate` on the models and tests that they know from a declaration alone."""

import subprocess
from pathlib import Path

import pytest

from rdiscrim.migration.migrate.migrating import migrate
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.checking import check
from rdiscrim.migration.verify.twin_calls import TwinCall
from rdiscrim.testing.installation import r_home
from tests.verify.test_workflow_calls import report_of, statuses_when_altered

pytestmark = pytest.mark.needs_r

CALLS = """set.seed(1); x <- iris[1:4]; y <- iris$Species
near <- class::knn(x[c(TRUE, FALSE), ], x, y[c(TRUE, FALSE)], k = 4)
left_out <- class::knn.cv(x, y, 4)
line <- lm(Ozone ~ Wind + factor(Month), airquality, subset = Temp > 60)
bounds <- predict(line, airquality[1:3, ], interval = "confidence")
terms <- aov(yield ~ block + N, npk)
both <- manova(cbind(Sepal.Length, Sepal.Width) ~ Species, iris)
t.test(extra ~ group, sleep, var.equal = TRUE)
t.test(x[[1]], mu = 6)
shapiro.test(x[[2]])
bartlett.test(Sepal.Width ~ Species, iris)
var.test(extra ~ group, sleep)
wilcox.test(x[[1]], x[[3]], paired = TRUE)
kruskal.test(Sepal.Width ~ Species, iris)
cor.test(x[[1]], x[[2]], method = "kendall")
chisq.test(y, x[[2]] > 3)
binom.test(c(140, 10), p = 0.9)
mcnemar.test(x[[1]] > 6, x[[2]] > 3)
axes <- prcomp(~ Sepal.Length + Petal.Width, iris)
tuned <- train(x, y, "lda2", "BoxCox", trControl = trainControl("cv", 2, sampling = "up"))"""


def test_each_call_matches_and_a_planted_error_in_it_does_not(tmp_path):
    report = report_of(tmp_path, CALLS)
    assert sorted(site.as_json()["line"] for site in report.sites) == list(range(3, 22))
    assert (dict(report.counts), report.problem) == ({"match": 19}, None)
    assert list(statuses_when_altered(report)) == ["mismatch"] * 19


# Neither Debian nor conda-forge has these packages. The stand-ins give what their help pages list.
STAND_INS = {
    "Hotelling": (
        "export(hotelling.test); S3method(hotelling.test, default)",
        """hotelling.test <- function(x, ...) UseMethod("hotelling.test")
        hotelling.test.default <- function(x, y, ...) {
          nx <- nrow(x); ny <- nrow(y); p <- ncol(x); gap <- colMeans(x) - colMeans(y)
          pooled <- ((nx - 1) * stats::cov(x) + (ny - 1) * stats::cov(y)) / (nx + ny - 2)
          t2 <- nx * ny / (nx + ny) * sum(gap * solve(pooled, gap)); df <- c(p, nx + ny - p - 1); m <- df[2] / p / (nx + ny - 2)
          structure(list(stats = list(statistic = t2, m = m, df = df, nx = nx, ny = ny, p = p), pval = 1 - stats::pf(m * t2, df[1], df[2])), class = "hotelling.test")
        }""",
    ),
    "biotools": (
        "export(D2.dist)",
        "D2.dist <- function(data, cov, inverted = FALSE) stats::dist(as.matrix(data) %*% solve(chol(cov)))^2",
    ),
}


def test_hotellings_test_and_d2_dist(tmp_path, monkeypatch):
    (library := tmp_path / "library").mkdir()
    for name, (exports, code) in STAND_INS.items():
        (folder := tmp_path / name / "R").mkdir(parents=True)
        (folder / "code.R").write_text(code)
        (folder.parent / "NAMESPACE").write_text(exports)
        (folder.parent / "DESCRIPTION").write_text(f"Package: {name}\nVersion: 1.0\n")
        install = [r_home() / "bin" / "R", "CMD", "INSTALL", "--no-test-load", "-l", library]
        subprocess.run([*install, folder.parent], check=True, capture_output=True)
    monkeypatch.setenv("R_LIBS", str(library))
    script = Path(tmp_path, "script.R")
    script.write_text(
        """x <- iris[1:4]
        fit <- MASS::lda(x, iris$Species)
        found <- Hotelling::hotelling.test(x[51:75, ], x[76:100, ])
        found$pval
        gaps <- biotools::D2.dist(fit$means, cov(x))"""
    )
    run = run_script(script, Settings())
    report = check(script.name, run)
    assert dict(report.counts) == {"match": 3}
    assert list(statuses_when_altered(report)) == ["mismatch"] * 3
    assert migrate(script, tmp_path / "out", Settings(), altered=0).exit_status == 0


def test_what_a_twin_prints_stays_out_of_the_report(iris, capsys):
    arguments = {
        "x": "Species ~ .",
        "data": iris,
        "method": "lda",
        "start_vars": "Petal.Width",
        "direction": "backward",
    }
    assert TwinCall("stepclass", None, arguments).result.formula == "Species ~ Petal.Width"
    assert capsys.readouterr().out == ""
