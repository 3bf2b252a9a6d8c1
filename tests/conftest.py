import os
import sys

import pytest
from hypothesis import HealthCheck, settings

import rdiscrim as rd
from rdiscrim.resources import shipped
from rdiscrim.testing import RSession

os.environ["MPLBACKEND"] = "agg"
pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def unseeded():
    rd.set_seed(None)
    rd.set_collation(None)
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def _oracle():
    session = RSession()
    session.eval(
        "library(MASS); for (file in files) sys.source(file, globalenv())",
        files=[
            str(shipped("r_reference") / name)
            for name in ("discriminiant.R", "distinguish.R", "diagnostics.R")
        ],
    )
    return session


@pytest.fixture
def R(_oracle):
    """Live R with MASS and the textbook functions. Without R, a test that asks for it fails."""
    _oracle.eval('set.seed(0, sample.kind = "Rejection")')
    return _oracle


@pytest.fixture
def iris():
    return rd.datasets.iris()


@pytest.fixture
def firms():
    return rd.datasets.bankruptcy(lang="zh")


@pytest.fixture
def smarket():
    return rd.datasets.smarket()


def pytest_collection_modifyitems(items):
    """Marks the tests that ask live R, so that `-m "not needs_r"` leaves them out."""
    for item in items:
        replays = item.get_closest_marker("r_mode") is not None
        if "R" in item.fixturenames or ("r" in item.fixturenames and not replays):
            item.add_marker("needs_r")
