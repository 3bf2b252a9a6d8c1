"""What migrate takes for R's value."""

import numpy as np
import pandas as pd
import pytest

from rdiscrim.migration.migrate.same_as_r import disagreement, is_same_file


def doubles(*values, **attributes):
    return {"type": "double", "values": list(values), **attributes}


DAYS = doubles(1, None, **{"class": ["Date"]})
NOON = doubles(43200.5, **{"class": ["POSIXct", "POSIXt"]})
GROUPED = {"type": "list", "class": ["grouped_df", "tbl_df", "tbl", "data.frame"], "nrow": 2, "names": ["day", "ok"],
           "values": [DAYS, {"type": "logical", "values": [True, None]}]}  # fmt: skip
FRAME = pd.DataFrame(
    {"day": pd.to_datetime(["1970-01-02", None]), "ok": pd.array([True, None], "boolean")}
)

# R's value, one that is the same, and ones that are not.
CASES = [
    (doubles(1e-6, 2e-6, 1e9, 2e9, dim=[2, 2]), np.array([[1e-6, 1e9], [2e-6, 2e9 + 0.1]]),
     [np.array([[1.05e-6, 1e9], [2e-6, 2e9]])]),
    (doubles(1e-6, 1e9), np.array([1e-6, 1e9]), [np.array([1.05e-6, 1e9]), [1e-6, 1e9]]),
    (doubles(9e-16), 4e-16, [1e-11, 1e-24]),
    (doubles(1e-24), 1e-24 * (1 + 1e-12), [0.0, 2e-24]),
    (doubles(0.3, 1e-15), np.array([0.3, 1e-15]), [np.array([0.3, 0])]),
    (doubles(1, 0), np.array([1, 0]), [np.array([True, False]), pd.Series([1, 0], dtype="category")]),
    (DAYS, FRAME.day, [FRAME.day + pd.Timedelta(days=1), pd.Series(["1970-01-02", None])]),
    (NOON, pd.Timestamp("1970-01-01 20:00:00.5+08:00"), [pd.Timestamp("1970-01-01 12:00"), 43200.5]),
    (GROUPED, FRAME, [FRAME.fillna({"ok": False}), FRAME.astype({"ok": "Int64"})]),
]  # fmt: skip


@pytest.mark.parametrize(("theirs", "same", "different"), CASES)
def test_same_and_different(theirs, same, different):
    assert disagreement(same, theirs) is None
    assert [value for value in different if not disagreement(value, theirs)] == []


def test_a_tail_area_is_never_rounding():
    assert disagreement(0.0, doubles(3e-16), "mean(scores)") is None
    assert disagreement(0.0, doubles(3e-16), "pchisq(67, 1, lower.tail = FALSE)")


def test_files(tmp_path):
    def is_same_csv(ours, theirs):
        (tmp_path / "a.csv").write_text(ours)
        return is_same_file(tmp_path / "a.csv", theirs.encode())

    theirs = '"","id","p","ok"\n"1","007",1e-04,TRUE\n"2",NA,0.5,FALSE\n'
    ours = ",id,p,ok\n1,007,0.0001,True\n2,NA,0.5,False\n"
    assert is_same_csv(ours, theirs)
    for old, new in (("007", "7"), ("NA", ""), ("0.5", "0.6"), ("\n1,", "\n0,"), ("id", "no")):
        assert not is_same_csv(ours.replace(old, new), theirs)
