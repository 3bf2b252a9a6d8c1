"""Which of Python's values are the same as one of R's, also once R's is a test's data."""

import json

import numpy as np
import pandas as pd
import pytest

from rdiscrim.comparison.policies import VERIFY
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.comparison.storing import Storer, restored
from rdiscrim.comparison.walk import faults
from rdiscrim.migration.run.running import Settings, run_script

pytestmark = pytest.mark.needs_r

Series, Frame, Factor = pd.Series, pd.DataFrame, pd.Categorical

# R code, values that are the same, and values that are not.
CASES = [
    ("c(1.5, NA)", [[1.5, None], Frame({"a": [1.5, np.nan]}), pd.array([1.5, None])],
     [[1.5, 0], [None, 1.5], [1.5], 1.5, ["1.5", None], [1.5 + 1e-7, None], None]),
    ("c(2, 2)", [(2, 2), np.array([[2, 2]]), [2, 2 + 1e-12]], [2, [2, 2, 2], [2, np.inf], [2, None]]),
    ("0", [0, np.float64(0), [0]], [1e-300, None, [], "0", {}]),
    ("Inf", [np.inf], [-np.inf, 1e308, np.nan]),
    ("12345678901234", [12345678901234], [12345678901235]),
    ("NULL", [None], [0, {"a": 1}]),
    ("c(TRUE, NA)", [[True, None]], [[True, False], [False, None]]),
    ("c('1', 'NA')", [["1", "NA"]], [["1", None], [1, np.nan]]),
    ("c(a = 1, b = 2)", [[1, 2], {"a": 1, "b": 2}, Series([1, 2], ["a", "b"])],
     [Series([1, 2], ["b", "a"]), {"a": 1, "c": 2}]),
    ("factor(c('x', 'y'), c('y', 'x'))", [["x", "y"], Factor(["x", "y"], ["y", "x"])],
     [Factor(["x", "y"]), [2, 1], ["y", "x"]]),
    ("factor(c(10, 20))", [[10, 20], Factor([10.0, 20.0])], [[1, 2], Factor([20, 10])]),
    ("table(c(1, 2, 2))", [Series([1, 2], [1, 2])], [Series([1, 2], [2, 1]), Series([1, 2], [2, 3])]),
    ("matrix(1:4, 2)", [[[1, 3], [2, 4]], Frame([[1, 3], [2, 4]])], [[[1, 2], [3, 4]], [1, 2, 3, 4]]),
    ("matrix(1:2, 1)", [[1, 2]], [np.array([[1], [2]])]),
    ("array(1:8, c(2, 2, 2))", [np.arange(1, 9).reshape(2, 2, 2).T], [np.arange(1, 9).reshape(2, 2, 2)]),
    ("data.frame(a.b = 1:2, id = c('p', 'q'), row.names = c('r', 's'))",
     [Frame({"a.b": [1, 2], "id": ["p", "q"]}), Frame({"a_b": [1, 2], "id": ["p", "q"]}, ["r", "s"])],
     [Frame({"c": [1, 2], "id": ["p", "q"]}), Frame({"a.b": [1, 2]}), Frame({"a.b": [1, 2], "id": ["p", "Q"]}),
      Frame({"a.b": [1, 2], "id": ["p", "q"]}, ["s", "r"])]),
    ("data.frame(a = 1, b = 'x')", [Series({"a": 1, "b": "x"})], [Series({"a": 1, "b": "y"})]),
    ("iris[0, 1:2]", [Frame(columns=["Sepal.Length", "Sepal.Width"])], [Frame(columns=["a", "b"]), []]),
    ("as.Date('2020-01-02')", [pd.Timestamp("2020-01-02"), np.array(["2020-01-02"], "M8[D]")], [pd.Timestamp("2020-01-03")]),
    ("list(a = 1, b = list(2:3, NULL))", [{"b": [[2, 3], None], "a": 1}],
     [{"a": 1}, {"a": 1, "b": [[2, 4], None]}, {"a": 1, "b": [[2, 3], 0]}, {"a": 1, "b": object()}]),
    ("list(a = NULL)", [{"a": None}], [{"a": {"x": 1}}, {"a": np.zeros((2, 2))}]),
    ("list(a = NULL, b = list(1))", [], [{"a": None, "b": np.zeros((2, 2))}]),
    ("cbind(u = 1:2, 3:4)", [Frame({"u": [1, 2], "v": [3, 4]})], [Frame({"u": [1, 2], "v": [4, 3]})]),
    ("y ~ x", [], ["y ~ x", object()]),
]  # fmt: skip


@pytest.fixture(scope="module")
def r_values(tmp_path_factory):
    script = tmp_path_factory.mktemp("values") / "values.R"
    script.write_text("\n".join(f"x{i} <- {code}" for i, (code, *_) in enumerate(CASES)))
    statements = run_script(script, Settings(60)).statements
    return [from_r(each.assigned[f"x{i}"]) for i, each in enumerate(statements)]


@pytest.mark.parametrize("at", range(len(CASES)), ids=[code for code, *_ in CASES])
def test_same_and_different(r_values, at):
    _, same, different = CASES[at]
    public = {"a.b", "id", "a", "b"}
    stored = Storer("key", public, result=False).stored(r_values[at])
    concealed = restored(json.loads(json.dumps(stored, allow_nan=False)), "key")
    for theirs in (r_values[at], concealed):
        assert [value for value in same if faults(from_python(value), theirs, VERIFY)] == []
        assert [
            value for value in different if not faults(from_python(value), theirs, VERIFY)
        ] == []


def test_the_worst_cell_is_named_as_in_r():
    theirs = from_python(Frame({"a": [1.0, 2.0], "b": [3.0, 4.0]}))
    (fault,) = faults(from_python([[1.1, 2], [2, 4]]), theirs, VERIFY)
    assert str(fault) == '2 of 4 differ; worst error 3.3e-01 at [1, "b"] the port 2, R 3'
