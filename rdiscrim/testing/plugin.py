"""The pytest fixture `r`. pytest loads this in every project, so it imports next to nothing."""

from __future__ import annotations

import os
import shlex
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from rdiscrim.testing.evaluator import Evaluator

MODES = ("live", "record", "replay")
_PASSED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "how the fixture r answers: live, record or replay"
    parser.getgroup("rdiscrim").addoption("--r-mode", choices=MODES, help=about)
    parser.addini("r_mode", about, default="live")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "r_mode(mode): this test's default mode for the fixture r")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, Any, None]:
    outcome = yield
    item.stash[_PASSED] = outcome.excinfo is None


def _mode(request: pytest.FixtureRequest) -> str:
    marker = request.node.get_closest_marker("r_mode")
    mode = (
        request.config.getoption("--r-mode")
        or os.environ.get("RDISCRIM_R_MODE")
        or (marker and marker.args and marker.args[0])
        or request.config.getini("r_mode")
    )
    if mode not in MODES:
        raise pytest.UsageError(f"the R mode must be live, record or replay, not {mode!r}.")
    return str(mode)


@pytest.fixture
def r(request: pytest.FixtureRequest) -> Iterator[Evaluator]:
    """R for this test, as `r.eval(code, **inputs)`: live, recording, or replaying a recording."""
    from rdiscrim.testing.recordings import Recorder, Replay, recording_path

    mode = _mode(request)
    path = recording_path(request.path, request.node.nodeid.partition("::")[2])
    if mode == "replay":
        command = f"pytest --r-mode=record {shlex.quote(request.node.nodeid)}"
        yield Replay(path, f"Record it on a machine that has R: {command}")
    elif mode == "record":
        recorder = Recorder(path)
        yield recorder
        # A test that stopped early has made only some of its calls.
        if request.node.stash.get(_PASSED, False) or not path.exists():
            recorder.save()
    else:
        from rdiscrim.testing.session import RSession

        class Live(RSession):
            def depends_on(self, *files: str | os.PathLike[str]) -> None:
                """Live R cannot go stale, but the files must be there for a recording."""
                for file in files:
                    os.stat(file)

        yield Live()
