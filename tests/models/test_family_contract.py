"""One class and one entry in the table give a new family everything."""

import json
import pickle
import subprocess
import sys
from dataclasses import dataclass, replace

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn import neighbors
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

import rdiscrim as rd
from rdiscrim.files import saved_models
from rdiscrim.models.families import FAMILIES
from rdiscrim.models.fit import as_fit, model_of
from rdiscrim.models.pipeline import fit_model
from rdiscrim.sklearn import Classifier
from rdiscrim.testing import assert_matches
from tests.commands import ROOT
from tests.models.centroid import NearestCentroid

ENTRY = "tests.models.centroid:NearestCentroid"
IRIS = rd.datasets.iris()
X, Y = IRIS.iloc[:, :4], IRIS.Species
EXPECTED = neighbors.NearestCentroid().fit(X, Y).predict(X).tolist()


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(FAMILIES, "centroid", ENTRY)


def test_formulas_predict_and_update():
    fit = fit_model(NearestCentroid, "Species ~ . + log(Petal.Width)", IRIS, variance=2)
    assert str(fit).startswith(
        "Call:\ncentroid(Species ~ . + log(Petal.Width), data = IRIS, variance = 2)"
    )
    plain = rd.update(fit, ". ~ . - log(Petal.Width)", variance=None)
    assert rd.predict(plain, IRIS).class_.tolist() == EXPECTED
    assert_matches(plain.means, X.groupby(Y, observed=True).mean())
    assert np.trace(plain.summary().resubstitution) == sum(Y == EXPECTED)
    assert_matches(
        fit_model(NearestCentroid, "Species ~ .", dd.from_pandas(IRIS, npartitions=3)), plain
    )
    with pytest.raises(
        rd.RDiscrimError, match="centroid.. has no argument 'varience'; did you mean variance"
    ):
        rd.update(fit, varience=3)


def test_leave_one_out():
    expected = cross_val_predict(neighbors.NearestCentroid(), X, Y, cv=LeaveOneOut()).tolist()
    assert expected != EXPECTED
    assert fit_model(NearestCentroid, X, Y, CV=True).class_.tolist() == expected


def test_save_and_load(tmp_path, monkeypatch):
    fit = fit_model(NearestCentroid, "Species ~ .", IRIS, variance=0.25)
    fit.save(tmp_path / "model.json")
    assert rd.load(tmp_path / "model.json").predict(IRIS).posterior.equals(fit.predict().posterior)
    monkeypatch.delitem(FAMILIES, "centroid")
    with pytest.raises(rd.RDiscrimError, match="no model family 'centroid'"):
        rd.load(tmp_path / "model.json")


def test_the_command_line(tmp_path):
    def run(*words):
        code = f"""from rdiscrim.models.families import FAMILIES; FAMILIES["centroid"] = "{ENTRY}"
from rdiscrim.cli.main import main; main()"""
        return subprocess.check_output([sys.executable, "-c", code, *words], cwd=ROOT)

    model, classified = tmp_path / "model.json", tmp_path / "classified.csv"
    report = json.loads(
        run(
            "fit",
            "data/iris.csv",
            "Species ~ .",
            "--model",
            "centroid",
            "--option",
            "variance=2.5",
            "--cv",
            "--save",
            model,
            "--json",
        )
    )
    assert (report["model"], report["accuracy"]) == ("centroid", np.mean(Y == EXPECTED))
    assert report["leave_one_out"]["accuracy"] == 0.92
    assert model_of(rd.load(model)).rule.options == {"variance": 2.5}
    run("predict", model, "data/iris.csv", "-o", classified)
    assert pd.read_csv(classified)["class"].tolist() == EXPECTED


@pytest.mark.filterwarnings("ignore")
def test_the_estimator():
    model = pickle.loads(pickle.dumps(Classifier("centroid", options={"variance": 3}).fit(X, Y)))
    assert model.predict(X).tolist() == EXPECTED
    results = check_estimator(Classifier("centroid"), on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []


def test_the_docs_show_this_class():
    source = (ROOT / "tests" / "models" / "centroid.py").read_text(encoding="utf-8")
    assert source.partition("\n\n")[2] in (ROOT / "docs" / "development.md").read_text(
        encoding="utf-8"
    )


@dataclass(frozen=True, eq=False)
class Holder(NearestCentroid):
    """Keeps any option, and any estimate that the test sets."""

    name = "holder"
    defaults = {"variance": 1.0, "setting": None}
    extra: object = 0


def reloaded(tmp_path, monkeypatch, extra=0, setting=None):
    monkeypatch.setattr(saved_models, "family_named", lambda name: Holder)
    model = model_of(fit_model(Holder, X, Y, setting=setting))
    as_fit(replace(model, rule=replace(model.rule, extra=extra))).save(tmp_path / "model.json")
    return model_of(rd.load(tmp_path / "model.json")).rule


@pytest.mark.parametrize(
    "extra",
    [
        np.array([2**60 + 1, 0]), np.array([[True], [False]]), np.array([0.1], "float32"), np.array([7], "uint8"),
        np.empty((0, 3)), np.empty(0, int), np.array([-np.inf, np.nan, 0.1]), np.float64(0.1), 0.1, 3, True, np.inf,
    ],
    ids=repr,
)  # fmt: skip
def test_estimates_keep_their_type_and_shape(tmp_path, monkeypatch, extra):
    restored = reloaded(tmp_path, monkeypatch, extra).extra
    np.testing.assert_array_equal(restored, extra, strict=True)
    assert np.isscalar(restored) == np.isscalar(extra)


@pytest.mark.parametrize(
    "setting",
    [np.int64(2), np.float32(0.5), np.True_, np.inf, (1, np.int8(2)), [None, "a"], np.arange(2)],
    ids=repr,
)
def test_options_are_saved(tmp_path, monkeypatch, setting):
    restored = reloaded(tmp_path, monkeypatch, setting=setting).options["setting"]
    np.testing.assert_equal(restored, setting)
    assert isinstance(setting, np.generic) or type(restored) is type(setting)


@pytest.mark.parametrize("given", [{"extra": "a"}, {"extra": X}, {"extra": None}, {"setting": len}])
def test_what_cannot_be_saved_is_refused_by_name(tmp_path, monkeypatch, given):
    with pytest.raises(rd.RDiscrimError, match=f"cannot save the .* '{next(iter(given))}'"):
        reloaded(tmp_path, monkeypatch, **given)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["prior", "subset", "CV", "na_action", "data", "varience"])
def test_the_estimator_takes_only_the_familys_options(name):
    model = Classifier("centroid", options={name: True})
    with pytest.raises(rd.RDiscrimError, match=f"centroid has no option '{name}'"):
        model.fit(X, Y)
    with pytest.raises(rd.RDiscrimError, match=f"centroid has no option '{name}'"):
        model.partial_fit(X, Y, classes=Y)
