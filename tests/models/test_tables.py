import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.stats.tables import table_text
from rdiscrim.testing import assert_matches

A = pd.Series(["b", "A", "a", None, "b", "破产"], index=[15, 14, 13, 12, 11, 10])
B = pd.Series(pd.Categorical([2, 10, 2, 2, None, 10], [10, 2, 7]))


@pytest.mark.parametrize(
    ("python", "r"),
    [
        (lambda t: t, "t"),
        (rd.prop_table, "prop.table(t)"),
        (lambda t: rd.prop_table(t, 1), "prop.table(t, 1)"),
        (rd.addmargins, "addmargins(t)"),
        (lambda t: rd.addmargins(t, 1), "addmargins(t, 1)"),
    ],
)
def test_tables_pair_by_position(R, python, r):
    assert_matches(python(rd.table(A, B)), R.eval(f"t <- table(a, b); {r}", a=A, b=B))
    assert_matches(
        python(rd.table(B.dropna().astype(int))),
        R.eval(f"t <- table(b[, drop = TRUE])[2:1]; {r}", b=B),
    )


def test_column_shares_and_column_sums(R):
    counts = rd.table(A, B)
    assert_matches(rd.prop_table(counts, 2), R.eval("prop.table(table(a, b), 2)", a=A, b=B))
    assert_matches(rd.addmargins(counts, 2), R.eval("addmargins(table(a, b), 2)", a=A, b=B))


def test_text_is_rs(R):
    printed = R.eval("capture.output(table(t = a, predicted = b))", a=A, b=B)
    assert table_text(rd.table(t=A, predicted=B)).splitlines() == printed


def test_accuracy_matches_labels_as_r_does():
    assert rd.accuracy(["1", "2", "2", None], [1.0, 2.0, 1.0, 1.0]) == 2 / 3
    with pytest.warns(rd.RDiscrimWarning, match="1 of 2 rows have no predicted class"):
        assert rd.accuracy(["a", "b"], ["a", None]) == 1
    with pytest.raises(rd.RDiscrimError, match="cannot be compared"):
        rd.accuracy(["a", "b"], [1, 2])


@pytest.mark.parametrize("use", ["no", "ifany", "always"])
def test_missing_values_can_be_counted(R, use):
    for a in (A, A.fillna("a")):
        theirs = R.eval("table(a, b, useNA = use)", a=a, b=B, use=use)
        assert_matches(rd.table(a, B, useNA=use), theirs)


def test_a_prediction_s_frame_spells_numbered_classes_as_r_does():
    iris = rd.datasets.iris()
    found = rd.lda(iris.iloc[:, :2], (iris["Petal.Width"] > 1) * 1.0).predict().to_frame()
    assert list(found) == ["class", "posterior.0", "posterior.1", "x.LD1"]
