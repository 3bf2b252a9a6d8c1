"""A port that is right on the user's data alone is caught on altered data."""

import shutil
from pathlib import Path

import pytest

from rdiscrim.migration.port.port_report import compare_port
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.altered_data import check_on_altered_data
from tests.commands import run, run_json

pytestmark = pytest.mark.needs_r

LOANS = Path(__file__).with_name("ports") / "loans.csv"
READ_R, READ = (
    'd <- read.csv("loans.csv")\n',
    'import rdiscrim as rd\nd = rd.read_csv("loans.csv")\n',
)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copy(LOANS, tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def altered(folder, r, python, count, port="s.py"):
    (folder / "s.R").write_text(r)
    (folder / port).write_text(python)
    ran = run_script(folder / "s.R", Settings(60))
    first = compare_port(ran, folder / port, (), Settings(60), {}, 1e-9)
    assert (first.differs, first.problem) == (False, None)
    return check_on_altered_data(ran, first, {}, (), count, 1)


def test_the_command_names_the_alteration_and_keeps_its_input(tmp_path):
    (tmp_path / "s.R").write_text(READ_R + "debts <- colSums(d[2:3])")
    (tmp_path / "s.py").write_text(READ + "debts = d.iloc[:, 1:3].sum()")  # which skips NA
    words = ["verify", tmp_path / "s.R", tmp_path / "s.py"]
    done = run(*words, "--altered", 2, "--write-tests", tmp_path / "tests")
    assert done.returncode == 1
    assert done.stdout.startswith("s.py against s.R: mismatch on altered data\n")
    assert "2 alterations of the data: 1 match, 1 mismatch," in done.stdout
    assert "  missing values\n    debts: mismatch (s.R, line 2; s.py, line 3)" in done.stdout
    (kept,) = tmp_path.glob("rdiscrim-*/loans.csv")
    assert f"the altered loans.csv is kept as {kept}" in done.stdout
    assert (tmp_path / "loans.csv").read_bytes() == LOANS.read_bytes()
    assert "on altered data: missing values" in (tmp_path / "tests/test_s.py").read_text()
    shutil.copy(kept, tmp_path)
    assert run_json(*words, status=1)["variable_counts"]["mismatch"] == 1


def test_it_is_on_by_default_and_changes_the_seed(tmp_path):
    (tmp_path / "s.R").write_text("set.seed(1); pick <- sample(100, 1)")
    (tmp_path / "s.py").write_text("pick = 68")
    words = ["verify", tmp_path / "s.R", tmp_path / "s.py"]
    (found,) = run_json(*words, status=1)["altered"]
    assert (found["data"], found["status"], found["seed_offset"]) == ("another seed", "mismatch", 1)
    assert run_json(*words, "--altered", 0)["altered"] == []


def test_an_error_is_no_mismatch_and_one_in_r_proves_nothing(tmp_path):
    r = READ_R + "stopifnot(!anyNA(d)); n <- nrow(d)"
    stopped, failed = altered(tmp_path, r, READ + "n = 60\nassert len(d) == n", 2)
    assert (stopped.status, failed.status) == ("stopped", "inconclusive")
    assert "s.py, line 4: AssertionError" in stopped.reason
    assert failed.reason.startswith("R fails at line 2")
    assert ([*stopped.kept.values()], failed.kept) == ([tmp_path / "loans.csv"], {})


def test_a_word_that_is_printed_wrongly(tmp_path):
    r = READ_R + 'cat(if (nrow(d) < 60) "few" else "all")'
    assert altered(tmp_path, r, "print('all')", 1)[0].status == "mismatch"


@pytest.mark.parametrize("path", ["own/copy.csv", "{}/loans.csv"])
def test_a_port_may_read_the_data_elsewhere(tmp_path, path):
    (tmp_path / "python/own").mkdir(parents=True)
    shutil.copy(LOANS, tmp_path / "python/own/copy.csv")
    python = READ.replace("loans.csv", path.format(tmp_path.as_posix())) + "n = len(d)"
    assert altered(tmp_path, READ_R + "n <- nrow(d)", python, 1, "python/s.py")[0].status == "match"


@pytest.mark.parametrize(("n", "status"), [("len(d)", "inconclusive"), ("60", "mismatch")])
def test_an_accident_of_r_excuses_only_what_rests_on_it(tmp_path, n, status):
    r = """n <- nrow(d); p <- if (n < 60) c(0.333333, 0.666666) else c(0.5, 0.5)
        fit <- MASS::lda(status ~ income, d, prior = p); first <- fit$prior[[1]]"""
    python = f"""n = {n}
fit = rd.lda("status ~ income", d, prior=[0.333333, 0.666666] if len(d) < 60 else [0.5, 0.5])
first = fit.prior.iloc[0]"""
    (found,) = altered(tmp_path, READ_R + r, READ + python, 1)
    assert found.status == status
    assert [each.expected.label for each in found.differing] == ["n"] * (status == "mismatch")
