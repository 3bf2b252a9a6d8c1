"""`rdiscrim fit` with rda, naive_bayes and glm, `--folds` and `--report`."""

from pathlib import Path

import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.commands import ROOT, run, run_json

pytestmark = pytest.mark.usefixtures("scratch")

FIRMS = ROOT / "data" / "bankruptcy.csv"
KNOWN = rd.read_csv(FIRMS).dropna()


@pytest.mark.parametrize(
    ("model", "words", "grid"),
    [("lda", [], None), ("naive_bayes", [], None), ("glm", [], None),
     ("rda", ["--option", "gamma=0.1", "--option", "lambda=0.5"], {"gamma": 0.1, "lambda": 0.5})],
)  # fmt: skip
@pytest.mark.filterwarnings("ignore::rdiscrim.RDiscrimWarning")
@pytest.mark.slow
def test_folds_report_and_saved_model(model, words, grid):
    outputs = "--report", "report.html", "--save", "model.json"
    found = run_json(
        "fit", FIRMS, "class ~ .", "--model", model, *words, "--folds", 5, "--seed", 3, *outputs
    )
    rd.set_seed(3)
    trained = rd.train(
        "class ~ .", KNOWN, model, trControl=rd.train_control("cv", 5), tuneGrid=grid
    )
    assert_matches(
        [found["folds"][name] for name in ("accuracy", "kappa")],
        trained.results.loc[0, ["Accuracy", "Kappa"]].tolist(),
    )
    assert Path("report.html").read_text(encoding="utf-8").count("data:image/png") >= 2
    run("predict", "model.json", FIRMS, "-o", "out.csv")
    assert (
        pd.read_csv("out.csv")["class.1"].tolist() == trained.predict(rd.read_csv(FIRMS)).tolist()
    )
    assert (
        "Mean of 5 folds"
        in run(
            "fit", FIRMS, "class ~ .", "--model", model, *words, "--folds", 5, "--summary"
        ).stdout
    )


def test_folds_tune_rda():
    found = run_json(
        "fit", FIRMS, "class ~ .", "--model", "rda", "--folds", 5, "--report", "page.html"
    )
    page = Path("page.html").read_text(encoding="utf-8")
    assert "which also chose gamma" in page
    assert (
        f"({sum(found['folds']['table'][k][k] for k in (0, 1))} of 38)"
        in page.partition("cross-validated")[2][:99]
    )
    rd.set_seed(1)
    trained = rd.train("class ~ .", KNOWN, "rda", trControl=rd.train_control("cv", 5), tuneLength=5)
    assert found["folds"]["tuned"] == found["regularization"] == trained.bestTune.iloc[0].to_dict()


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--model", "rda"], "--option gamma=VALUE --option lambda=VALUE. Or pass --folds"), (["--report", "report.pdf", "--save", "model.json"], "must end in .html"),
     (["--report", FIRMS], "bankruptcy.csv"), (["--model", "glm", "--prior", "0.5,0.5"], "--prior needs --model"), (["--folds", 1], "--folds")],
)  # fmt: skip
def test_refusals_write_nothing(words, message):
    done = run("fit", FIRMS, "class ~ .", *words)
    assert (done.returncode, list(Path().iterdir())) == (2, [])
    assert message in done.stderr


@pytest.mark.parametrize("model", ["lda", "naive_bayes", "glm", "rda"])
def test_an_infinite_cell_is_named_before_any_fold_is_fitted(model):
    Path("firms.csv").write_text(FIRMS.read_text().replace("-0.45", "Inf", 1))
    done = run("fit", "firms.csv", "class ~ .", "--model", model, "--folds", 5)
    assert done.returncode == 2
    assert "'cash_flow_to_debt' is inf in line 2" in done.stderr
