"""The fixture `r`, as another project would use it."""

import json
import subprocess
import sys

import pytest

TEST = """
import sys
import pytest
from rdiscrim.testing import RError, RWarning

def test_mean(r, request):
    assert r.eval("MASS::ginv(2)[1] + mean(x)", x=[0.1, 0.7]) == 0.5 + (0.1 + 0.7) / 2
    with pytest.warns(RWarning), pytest.raises(RError, match="halt"):
        r.eval('warning("first"); stop("halt")')
    assert ("rpy2" in sys.modules) == (request.config.getoption("--r-mode") != "replay")
"""


@pytest.mark.needs_r
def test_record_then_replay(pytester):
    def outcome(*options):
        return pytester.runpytest_subprocess(*options)

    file = pytester.makepyfile(test_user=TEST)
    recording = pytester.path / "recordings" / "test_user" / "test_mean.json"
    outcome().assert_outcomes(passed=1)
    missing = outcome("--r-mode=replay")
    missing.stdout.fnmatch_lines(
        ["*is missing*", "*pytest --r-mode=record test_user.py::test_mean*"]
    )

    outcome("--r-mode=record").assert_outcomes(passed=1)
    text = recording.read_text()
    assert {"R", "MASS"} <= json.loads(text)["versions"].keys()
    outcome("--r-mode=replay").assert_outcomes(passed=1)

    file.write_text(TEST.replace("== 0.5", "== 0.75"))
    outcome("--r-mode=record").assert_outcomes(failed=1)
    assert recording.read_text() == text

    for source, content, message in [
        (TEST.replace("x=[0.1, 0.7]", "x=[0.1, 0.8]"), text, "*stale*other values of 'x'*"),
        (TEST.replace("mean(x)", "median(x)"), text, "*stale*other code*"),
        (TEST, text[:300], "*truncated or damaged*"),
        (TEST, text.replace('"version": 1', '"version": 3'), "*newer*"),
    ]:
        file.write_text(source)
        recording.write_text(content)
        failed = outcome("--r-mode=replay")
        failed.assert_outcomes(failed=1)
        failed.stdout.fnmatch_lines([message, "*--r-mode=record*"])


def test_the_plugin_and_the_command_line_import_nothing_heavy():
    code = """import sys, rdiscrim.testing.plugin, rdiscrim.cli.main
print(*{"numpy", "pandas", "scipy", "rpy2"} & set(sys.modules))
rdiscrim.lda("Species ~ .", rdiscrim.datasets.iris()).predict()
import rdiscrim.base, rdiscrim.cli.analysis
print(*{"scipy", "statsmodels", "matplotlib", "sklearn", "dask", "rpy2"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
