import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.formula.test_design import frame

pytestmark = pytest.mark.usefixtures("scratch")

FORMULA = "y ~ poly(a, 2) + scale(收入) * 城市 + o + flag + factor(g, labels = c(7, 8)) + log(`my var` + 9)"
LABELS = [
    ["no", "yes"],
    [3, 1],
    [0.5, 2.0],
    [True, False],
    [pd.Interval(0, 1), pd.Interval(1, 2)],
    list(pd.date_range("2020", periods=2)),
]


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("model", [rd.lda, rd.qda])
def test_a_loaded_model_predicts_bit_for_bit(model, labels):
    train, new = frame(1, 200).assign(y=pd.Categorical(labels * 100, labels)), frame(2, 30)
    for fit, rows in (
        (model(FORMULA, train), new),
        (model(train[["a", "b"]].to_numpy(), train.y, method="t"), new[["a", "b"]]),
    ):
        fit.save("m.json")
        loaded = rd.load("m.json")
        assert str(loaded) == str(fit)
        assert [(level, type(level)) for level in loaded.lev] == [
            (level, type(level)) for level in labels
        ]
        for method in ("plug-in", "predictive", "debiased"):
            pd.testing.assert_frame_equal(
                *(m.predict(rows, method=method).to_frame() for m in (loaded, fit)),
                check_exact=True,
            )


def test_the_file_holds_no_training_rows():
    data = frame(1, 200)
    rd.qda("y ~ a + b", data, subset=list(range(190))).save("m.json")
    text = Path("m.json").read_text()
    assert not any(repr(value) in text for value in data[["a", "b"]].to_numpy().ravel().tolist())
    with pytest.raises(rd.RDiscrimError, match="holds no training rows"):
        rd.load("m.json").predict()


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_format_1_still_opens(R, iris, model):
    loaded = rd.load(Path(__file__).with_name("format_1") / f"{model}.json")
    formula = "Species ~ poly(Sepal.Length, 2) + scale(Petal.Width) + I(Sepal.Width > 3)"
    theirs = R.eval(f"fit <- {model}({formula}, iris); list(fit, predict(fit, iris))")
    assert_matches([loaded, loaded.predict(iris)], theirs)


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda t: t[:900], "truncated"), (lambda t: "", "empty"), (lambda t: '{"a": 1}', "not an rdiscrim model"),
     (lambda t: "x,y\n1,2", "not an rdiscrim model"), (lambda t: t.replace('"version": 1', '"version": 4'), "newer"),
     (lambda t: t.replace("5.006", "5.007"), "checksum"), (lambda t: "[" * 100_000, "not an rdiscrim model")],
)  # fmt: skip
def test_a_bad_file_gets_a_clear_error(iris, change, message):
    rd.lda("Species ~ .", iris).save("m.json")
    Path("m.json").write_text(change(Path("m.json").read_text()))
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.load("m.json")


def test_a_failed_save_leaves_the_old_file(iris, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("m.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(rd.RDiscrimError, match="No space left"):
        rd.lda(np.array(iris.iloc[:, :4]), iris.Species).save("m.json")
    assert (os.listdir(), Path("m.json").read_text()) == (["m.json"], "old")
