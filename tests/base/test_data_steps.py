"""What the generated expressions' small tables do not reach: long runs of ties, and the refusals."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import base


@pytest.mark.parametrize("rows", [9, 40, 400])
@pytest.mark.parametrize(
    ("in_r", "options"),
    [("by = 'k'", {"by": ["k"]}), ("sort = FALSE", {"sort": False}), ("all.y = FALSE", {}),
     ("all = TRUE", {"all_x": True, "all_y": True}),
     ("by = 'k', all.x = TRUE, sort = FALSE", {"by": ["k"], "all_x": True, "sort": False})],
)  # fmt: skip
def test_merge_gives_tied_rows_in_r_s_order(R, rows, in_r, options):
    draw = np.random.default_rng(rows)
    x, y = (
        pd.DataFrame({"k": draw.integers(low, low + 12, size), "g": draw.choice(["a", "b"], size)})
        for low, size in ((0, rows), (3, 50))
    )
    x["row"], y["other"] = range(1, rows + 1), range(1, 51)
    code = f"m <- merge(x, y, {in_r}); m[is.na(m)] <- 0; m$row * 100 + m$other"
    ours = base.merge(x, y, **options)[["row", "other"]].fillna(0)
    assert list(ours["row"] * 100 + ours["other"]) == list(R.eval(code, x=x, y=y))


TWICE = pd.DataFrame({"id": [1, 1], "name": ["a", "a"], "value": [1.0, 2.0]})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: base.pivot_wider(TWICE), "more than one value"),
        (lambda: base.pivot_longer(TWICE, ["name", "value"]), "cannot be combined"),
        (lambda: base.join(TWICE, TWICE, "left", {"id": "name"}), "cannot be combined"),
        (lambda: base.select(TWICE, ["id", "gone"]), "no column named 'gone'"),
        (lambda: base.aggregate(pd.Series([]), {"g": []}, base.mean), "no rows to aggregate"),
        (lambda: base.format_c([1.5], format="d"), "takes integers"),
        (lambda: base.format_text(["a\\b"]), "backslash"),
        (
            lambda: base.dcast(pd.DataFrame({"a": 1, "k": [0.3, 0.1 * 3], "v": 2}), "a", "k", "v"),
            "each name a column '0.3'",
        ),
        (lambda: base.choose(2.5, 1), "whole numbers"),
        (lambda: base.quantile([1, 2], type=1), "from 4 to 9"),
        (lambda: base.stack(pd.DataFrame({"a": ["p"]})), "columns of numbers"),
        (lambda: base.parse_date("3 Feb 24", "dmy"), "not a date"),
        (lambda: base.add_days(base.as_date("2024-01-01"), 0.5), "part of a day"),
        (lambda: base.strsplit("aab", "^a"), "anchor"),
        (lambda: base.str_detect("a", r"\p{L}"), "differently"),
    ],
)
def test_what_cannot_be_r_s_answer_is_refused(call, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        call()


def test_a_summary_of_a_column_without_values(R):
    frame = pd.DataFrame({"gone": [np.nan, np.nan]})
    assert list(base.frame_summary(frame).iloc[:, 0]) == list(R.eval("c(summary(d))", d=frame))


@pytest.mark.parametrize("missing", [0, 5, 50, 500])
def test_a_summary_is_rounded_as_in_this_r_and_by_its_count_of_missing_values(R, missing):
    random = np.random.default_rng(missing)
    cells = random.normal(size=(5, 30)) * 10 ** random.uniform(-5, 1, 30)
    frame = pd.DataFrame(cells).add_prefix("x").reindex(range(5 + missing))
    ours = base.frame_summary(frame, old_rounding=bool(R.eval('getRversion() < "4.5"')))
    assert list(ours.to_numpy().ravel("F")) == list(R.eval("c(summary(d))", d=frame))


def test_whole_numbers_with_decimals_are_doubles(R):
    text = "a,b,c\n2.0,2,1e3\n3.0,,4"
    ours = base.sapply(base.as_read(base.read_csv(text=text)), base.class_of)
    assert list(ours) == list(R.eval("sapply(read.csv(text = text), class)", text=text))


def test_a_summary_before_r_4_5_is_first_rounded_to_12_digits():
    frame = pd.DataFrame({"x": [32.77, 1193.2649999999999, 35937.75]})
    assert "1193.27" in base.frame_summary(frame, old_rounding=True).iloc[2, 0]


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_abbreviations(R, size):
    random = np.random.default_rng(size)
    words = ["".join(random.choice(list("abeistAB1-  "), 8)) for _ in range(200)]
    theirs = R.eval("unname(abbreviate(words, size))", words=words, size=size)
    assert list(base.abbreviate(np.array(words), size)) == list(theirs)


@pytest.mark.parametrize("exact", [True, False])
def test_the_correlated_columns_to_drop(R, exact):
    random = np.random.default_rng(1)
    for count in range(2, 10):
        x = np.corrcoef(random.normal(size=(count, 12)) + random.normal(size=12))
        theirs = R.eval("as.list(caret::findCorrelation(x, 0.5, exact = exact))", x=x, exact=exact)
        assert list(base.find_correlation(x, 0.5, exact)) == list(theirs)
    with pytest.raises(rd.RDiscrimError, match="rounding decides"):
        base.find_correlation(x[np.ix_([0, 0, 1], [0, 0, 1])])


@pytest.mark.parametrize("last", [[1, 1, 1], [1, np.nan, 1], pd.Categorical(["a"] * 3, ["a", "b"])])
@pytest.mark.parametrize("count", [30, 31, 32])
def test_spread_sorts_only_rows_that_have_few_combinations(R, count, last):
    rows = pd.DataFrame({f"id{j}": [2, 1, 2] for j in range(count)})
    rows = rows.assign(last=last, key=["a", "a", "b"], value=[1, 2, 3])
    theirs = R.eval("tidyr::spread(rows, key, value)$a", rows=rows)
    assert base.spread(rows, "key", "value")["a"].tolist() == list(theirs)
