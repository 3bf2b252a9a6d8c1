"""`r.depends_on`, in a test that the user wrote."""

import pytest

TEST = """
def test_limit(r):
    r.depends_on("limit.R")
    assert r.eval('source("limit.R", local = TRUE); limit') == 2
"""


@pytest.mark.needs_r
def test_a_recording_goes_stale_with_its_file(pytester):
    pytester.makepyfile(TEST)
    script = pytester.makefile(".R", limit="limit <- 2")
    for mode in ("live", "record", "replay"):
        pytester.runpytest_subprocess(f"--r-mode={mode}").assert_outcomes(passed=1)
    script.write_text("limit <- 3")
    stale = pytester.runpytest_subprocess("--r-mode=replay")
    stale.assert_outcomes(failed=1)
    stale.stdout.fnmatch_lines(["*is stale: *limit.R has changed*"])
    script.write_text("limit<-2  # as before")
    pytester.runpytest_inprocess("--r-mode=replay").assert_outcomes(passed=1)
    script.unlink()
    pytester.runpytest_inprocess("--r-mode=replay").assert_outcomes(passed=1)
