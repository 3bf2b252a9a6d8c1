"""The twins that a scheduled job uses for its log and its options, beside R's."""

from datetime import UTC, datetime, timedelta

import pytest

from rdiscrim import base

START = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize("seconds", [0, 0.25, 59.5, 60, 3599, 3600, -7200, 86400, 2e6])
@pytest.mark.parametrize("units", ["auto", "mins", "weeks"])
def test_a_time_difference_has_the_units_and_the_printout_of_r(R, seconds, units):
    theirs = R.eval(
        """d <- difftime(.POSIXct(seconds), .POSIXct(0), units = units)
        list(capture.output(d), capture.output(round(d, 1)), as.numeric(d, units = "hours"))""",
        seconds=float(seconds), units=units,
    )  # fmt: skip
    ours = base.difftime(START + timedelta(seconds=seconds), START, units)
    assert [str(ours), str(ours.rounded(1))] == theirs[:2]
    assert ours.in_units("hours") == pytest.approx(theirs[2], rel=1e-12)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "2026-03-01"), (10, "2026-03-01 00:00:10"), (600.25, "2026-03-01 00:10:00.25")],
)
def test_a_time_as_text_ends_in_no_needless_zero(seconds, text):
    assert base.time_text(START + timedelta(seconds=seconds)) == text


@pytest.mark.parametrize("arg", ["lda", "lda2", "q", "l", "", "x", None, ["lda", "qda"], ["lda", "lda2", "qda"]])  # fmt: skip
def test_an_option_is_matched_as_r_matches_it(R, arg):
    choices = ["lda", "lda2", "qda"]
    code = "tryCatch(match.arg(unlist(arg), unlist(choices)), error = function(e) 'stops')"
    try:
        ours = base.match_arg(arg, choices)
    except base.StopError:
        ours = "stops"
    assert ours == R.eval(code, arg=arg, choices=choices)


@pytest.mark.parametrize("current", [[1, 2], [1, 2 + 1e-8], [1, 2 + 1e-7], [1], [1, float("nan")]])
def test_numbers_are_all_equal_where_they_are_in_r(R, current):
    theirs = R.eval(
        "isTRUE(all.equal(c(1, 2), unlist(current)))", current=list(map(float, current))
    )
    assert base.all_equal([1, 2], current) == theirs


@pytest.mark.parametrize("p", [0.5, 0.0123456, 1.23456e-5, 1e-20, 0, float("nan")])
@pytest.mark.parametrize("digits", [1, 3, 4, 5])
def test_a_p_value_is_formatted_as_in_r(R, p, digits):
    for eps in (2.0**-52, 0.001):
        theirs = R.eval("format.pval(p, digits, eps)", p=float(p), digits=digits, eps=eps)
        assert base.format_pval(p, digits, eps) == theirs


def test_a_split_sink_shows_what_it_adds_to_its_file(tmp_path, capsys):
    (file := tmp_path / "log.txt").write_text("earlier\n")
    base.sink(file, append=True, split=True)
    print("判别")
    base.sink()
    print("after")
    assert (file.read_text("utf-8"), capsys.readouterr().out) == (
        "earlier\n判别\n",
        "判别\nafter\n",
    )
