"""fit and predict on files as people keep them, and beside files that they must not touch."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner

import rdiscrim as rd
from rdiscrim.cli.main import cli

pytestmark = pytest.mark.usefixtures("scratch")


def command(*words):
    return CliRunner().invoke(cli, words, catch_exceptions=False).output


@pytest.fixture
def data():
    x = np.random.default_rng(0).uniform(1, 9, 20).round(2)
    frame = pd.DataFrame({"name": [f"f{i}" for i in range(20)], "x": x, "g": ["a", "b"] * 10})
    frame.to_csv("d.csv", index=False)
    command("fit", "d.csv", "g ~ x", "--save", "model.json")
    return frame


@pytest.mark.parametrize(
    ("option", "name"),
    [("--save", "m.csv"), ("--save", "m.rds"), ("--report", "r.html"), ("-o", "out.csv"),
     *(("--plot", f"p.{kind}") for kind in ("png", "pdf", "svg", "jpg", "eps"))],
)  # fmt: skip
@pytest.mark.filterwarnings("ignore:The PostScript backend")
def test_only_an_earlier_output_is_replaced(data, option, name):
    words = ("predict", "model.json", "d.csv") if option == "-o" else ("fit", "d.csv", "g ~ x")
    rd.save_rds(data, name) if name == "m.rds" else Path(name).write_text("a,class\n1,2\n")
    before = Path(name).read_bytes()
    with pytest.raises(rd.RDiscrimError, match=f"{name} exists.*--overwrite"):
        command(*words, option, name)
    assert Path(name).read_bytes() == before
    command(*words, option, name, "--overwrite")
    assert Path(name).read_bytes() != before
    command(*words, option, name)


@pytest.mark.parametrize("formula", ["g ~ x", "g ~ . - votes - name"])
def test_a_column_that_is_not_used_may_hold_anything(data, formula):
    data.assign(votes=["1,881", "950"] * 10).to_csv("d.csv", index=False)
    assert "20 used" in command("fit", "d.csv", formula)


def test_fit_and_predict_both_take_numbers_stored_as_text(data):
    data.astype(str).to_excel("d.xlsx", index=False)
    command("fit", "d.xlsx", "g ~ x", "--save", "sheet.json")
    assert command("predict", "sheet.json", "d.xlsx") == command("predict", "model.json", "d.csv")


def test_a_few_numbers_stored_as_text_are_not_made_a_factor_in_silence(data):
    data.assign(score=list("12345") * 4).to_excel("d.xlsx", index=False)
    with pytest.warns(rd.RDiscrimWarning, match="'score' stores its numbers as text"):
        assert "score5" in command("fit", "d.xlsx", "g ~ x + score")
    assert "score5" not in command("fit", "d.xlsx", "g ~ x + as.numeric(score)")
    command("fit", "d.xlsx", "g ~ x + factor(score)")


def test_a_predictors_lookalike_levels_stop_the_command(data):
    data.assign(region=["north"] * 9 + ["south"] * 10 + ["SOUTH"]).to_csv("d.csv", index=False)
    with pytest.raises(rd.RDiscrimError, match="line 21, column 'region': 'SOUTH' differs"):
        command("fit", "d.csv", "g ~ x + region")
    assert "regionSOUTH" in command("fit", "d.csv", "g ~ x + factor(region)").replace(
        "factor(region)", "region"
    )


@pytest.mark.parametrize("title", ["Total", "合计", ""])
def test_a_row_of_totals_is_named(data, title):
    with open("d.csv", "a", encoding="utf-8") as file:
        file.write(f"{title},{5 if title else data.x.sum():.1f},\n")
    for words in (("fit", "d.csv", "g ~ x"), ("predict", "model.json", "d.csv")):
        with pytest.warns(rd.RDiscrimWarning, match="line 22 looks like a row of totals"):
            command(*words)


def test_value_labels_can_be_left_as_codes(data):
    labels = {"g": {0: "no", 1: "yes"}}
    pyreadstat.write_sav(data.assign(g=[0, 1] * 10), "d.sav", variable_value_labels=labels)
    command("fit", "d.sav", "g ~ x", "--value-labels", "codes", "--save", "model.json")
    assert rd.load("model.json").lev == [0, 1]
