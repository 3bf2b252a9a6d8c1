"""SPSS, Stata and SAS files."""

import datetime
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

import rdiscrim as rd
from tests.files.test_readers import cells

pytestmark = pytest.mark.usefixtures("scratch")

DAY = datetime.date(2020, 2, 29)
DATA = pd.DataFrame({"g": [2, 1, 7, None], "x": [1.5, None, 3, 4], "day": DAY, "s": list("abéd")})
LABELS = {"g": {2: "high", 1: "low", 3: "top", 4: "top"}}


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_value_labels_are_levels_in_the_codes_order(kind):
    getattr(pyreadstat, f"write_{kind}")(DATA, "f", variable_value_labels=LABELS)
    found = getattr(rd, f"read_{kind}")("f", value_labels="labels")
    assert found.g.cat.categories.tolist() == ["low", "high", "top (3)", "top (4)", "7"]
    assert cells(found) == {**cells(DATA), "g": ["high", "low", "7", None], "day": [pd.Timestamp(DAY)] * 4}  # fmt: skip


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_a_partly_labelled_column_stays_numbers(kind):
    data = pd.DataFrame({"age": [23.0, 90, 41], "g": [2, 1, 2]})
    labels = {"age": {90: "90 or more"}, "g": {1: "low", 2: "high"}}
    getattr(pyreadstat, f"write_{kind}")(data, "f", variable_value_labels=labels)
    read = getattr(rd, f"read_{kind}")
    assert cells(read("f")) == {"age": [23, 90, 41], "g": ["high", "low", "high"]}
    assert cells(read("f", value_labels="codes")) == cells(data)


@pytest.mark.parametrize(("writer", "reader"), [("sav", "sav"), ("xport", "sas")])
def test_a_duration_may_be_longer_than_a_day(writer, reader):
    data = pd.DataFrame({"t": [90000.5, None]})
    getattr(pyreadstat, f"write_{writer}")(data, "f", variable_format={"t": "TIME8"})
    found = getattr(rd, f"read_{reader}")("f").t
    assert found.tolist() == [pd.Timedelta(hours=25, milliseconds=500), pd.NaT]


def test_a_date_beyond_pythons_years():
    data = pd.DataFrame({"t": [6306149606400.0, 13630867160]})
    pyreadstat.write_sav(data, "f", variable_format={"t": "DATETIME20"})
    found = rd.read_sav("f").t.to_numpy().astype("datetime64[s]").astype(str)
    assert found[0].startswith("201416-")
    assert found[1] == "2014-09-23T15:59:20"


def test_a_user_defined_missing_value_is_no_level():
    labels = {"g": {1: "low", 2: "high", 7: "refused"}}
    pyreadstat.write_sav(DATA, "f", variable_value_labels=labels, missing_ranges={"g": [7]})
    found = rd.read_sav("f").g
    assert (found.cat.categories.tolist(), found.isna().sum()) == (["low", "high"], 2)


@pytest.mark.parametrize(("writer", "reader"), [("sav", "sav"), ("dta", "dta"), ("xport", "sas")])
def test_the_wrong_reader_and_a_cut_file(writer, reader):
    getattr(pyreadstat, f"write_{writer}")(DATA[["x"]], "f")
    assert cells(getattr(rd, f"read_{reader}")("f")) == cells(DATA[["x"]])
    with pytest.raises(rd.RDiscrimError, match=f"Use read_{reader}"):
        rd.read_rds("f")
    Path("f").write_bytes(Path("f").read_bytes()[:150])
    with pytest.raises(rd.RDiscrimError, match="damaged"):
        getattr(rd, f"read_{reader}")("f")
