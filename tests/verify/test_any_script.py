"""A script without a discriminant call, whose variables, printing and files are all results."""

import json
import shutil
from pathlib import Path

import pytest

from rdiscrim.migration.port.accepting import accept
from rdiscrim.migration.port.port_report import compare_port
from rdiscrim.migration.port.written_tests import read_tests
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.checking import check
from rdiscrim.migration.verify.verification import Verification
from tests.commands import run
from tests.verify.test_outputs import failing, faulty, written

pytestmark = pytest.mark.needs_r

SCRIPT = """d <- read.csv("loans.csv")
d$cents <- d$income * 100 + 0.5
risky <- d$debt > 0.3
richest <- max(d$cents)
cat("Risky:", sum(risky), "\\n")
write.csv(d[risky, ], "risky.csv", row.names = FALSE)
"""
PORT = """import pandas as pd
d = pd.read_csv("loans.csv")
d["cents"] = d.income * 100 + 0.5
richest = d.cents.max()
print("risky loans", (d.debt > 0.3).sum())
d[d.debt > 0.3].to_csv("risky.csv", index=False)
"""
RESULTS = ["richest", "print:5", "risky.csv"]


def folder_with(folder, script):
    shutil.copy(Path(__file__).with_name("ports") / "loans.csv", folder)
    (folder / "s.R").write_text(script)
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    aside = "suppressMessages(library(no.such.package))\nplot(no_such_variable)"
    folder = folder_with(tmp_path_factory.mktemp("any"), SCRIPT + aside)
    return folder, run_script(folder / "s.R", Settings(60))


def verified(project, port):
    folder, ran = project
    (folder / "s.py").write_text(port)
    ported = compare_port(ran, folder / "s.py", (), Settings(60), {}, 1e-9)
    return Verification(check("s.R", ran), ported)


def test_a_right_port_is_verified_and_a_wrong_one_fails_its_tests(project):
    found = verified(project, PORT)
    assert (found.exit_status, found.lasting_problem) == (0, None), found
    path = written(project, found, "tests")
    stored = json.loads((path.parent / "data/test_s/variables.json").read_text())
    assert '"numbers": [' not in json.dumps(stored["variables"][:2])  # the data, and a cell of them
    found = verified(project, PORT.replace("max()", "min()").replace("> 0.3", "> 0.4"))
    assert (found.exit_status, faulty(found)) == (1, dict.fromkeys(RESULTS, "mismatch"))
    assert failing(path) == RESULTS


def test_the_final_results_are_required(project):
    found = verified(project, PORT.partition("richest")[0])
    assert (found.exit_status, faulty(found)) == (2, dict.fromkeys(RESULTS, "missing"))


def test_a_step_that_fails_in_r_is_no_success(tmp_path):
    (tmp_path / "s.R").write_text("x <- 1\nwrite.csv(y, 'y.csv')")
    found = verified((tmp_path, run_script(tmp_path / "s.R", Settings(60))), "x = 1")
    assert (found.exit_status, found.problem[:34]) == (2, "the analysis failed in R at line 2")
    assert found.lasting_problem


def test_the_tests_that_migrate_writes(tmp_path):
    out = folder_with(tmp_path, SCRIPT) / "out"
    done = run("migrate", tmp_path / "s.R", "-o", out, "--altered", 0)
    assert done.returncode == 0, done.stdout
    (tmp_path / "s.R").unlink()
    text = (out / "s.py").read_text()
    (out / "s.py").write_text(text.replace("0.3", "0.4").replace("max_(", "sum_("))
    assert failing(out / "test_s.py", "s.py") == ["risky", *RESULTS]
    assert list(accept(read_tests(out / "test_s.py")).accepted) == ["risky", *RESULTS]
