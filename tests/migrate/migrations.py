"""Migrating a script, and running what that wrote, as a user does."""

import os
import subprocess
import sys

from rdiscrim.migration.migrate.migrating import migrate
from rdiscrim.migration.run.running import Settings
from tests.commands import ROOT

READING = 'library(MASS)\nd <- read.csv("loans.csv")\n'


def migrated(folder, code, name="analysis.R", altered=0, **settings):
    (folder / name).write_text(code, encoding="utf-8")
    return migrate(folder / name, folder / "out", Settings(**settings), altered)


def statuses(migration):
    found = {outcome.statement.line: outcome.status for outcome in migration.outcomes}
    return {line: status for line, status in found.items() if status != "not needed"}


def lines_in_r(migration):
    return [line for line, status in statuses(migration).items() if status == "left in R"]


def python(*words, folder, with_r=False, **variables):
    """Python in this folder, by default with no R to be found."""
    environment = {**os.environ} if with_r else {"PATH": "", "R_HOME": str(folder)}
    environment |= {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHONPATH": str(ROOT), **variables}
    command = [sys.executable, *map(str, words)]
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", env=environment
    )


def rscript(*words, folder):
    return subprocess.run(["Rscript", *words], cwd=folder, capture_output=True, encoding="utf-8")


def assert_passes_ruff(folder):
    linted = python("-m", "ruff", "check", "--isolated", "--no-cache", "out", folder=folder)
    assert linted.returncode == 0, linted.stdout
    programs = (folder / "out").rglob("*.py")
    assert [path for path in programs if "noqa" in path.read_text("utf-8")] == []
