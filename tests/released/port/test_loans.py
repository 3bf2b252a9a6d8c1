"""The port gives what its R script gave. Written by rdiscrim.

The tests run the port and compare its variables with R's recorded values, so they need no R.
"""

from pathlib import Path

import pytest

from rdiscrim.migration.port.recorded import RecordedPort

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def port():
    return RecordedPort(
        HERE / "loans.py",
        HERE / "data/test_loans/variables.json",
        tolerance=1e-09,
        timeout=300,
    )


def test_the_port_runs_to_its_end(port):
    port.assert_finished()


def test_loans(port):
    "loans.R, line 2"
    port.assert_matches("loans")


def test_keep(port):
    "loans.R, line 4"
    port.assert_matches("keep")


def test_fit(port):
    "loans.R, line 5"
    port.assert_matches("fit")


def test_pred(port):
    "loans.R, line 6"
    port.assert_matches("pred")


def test_tab(port):
    "loans.R, line 7"
    port.assert_matches("tab")


def test_accuracy(port):
    "loans.R, line 8"
    port.assert_matches("accuracy")
