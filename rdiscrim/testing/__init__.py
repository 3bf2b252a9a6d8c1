"""Regression tests across the two languages: run R, compare, record and replay.

Names load on first use, so that pytest pays nothing for finding the plugin in this package.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from rdiscrim.resources import lazy_names

_HOMES = {
    "testing.comparison": "Comparison assert_matches compare",
    "testing.evaluation": "RError RWarning",
    "testing.recordings": "Recorder RecordingError Replay",
    "testing.session": "RSession",
    "testing.stored": "read_values resume_stream",
}

if TYPE_CHECKING:
    from rdiscrim.testing.comparison import Comparison, assert_matches, compare
    from rdiscrim.testing.evaluation import RError, RWarning
    from rdiscrim.testing.recordings import Recorder, RecordingError, Replay
    from rdiscrim.testing.session import RSession
    from rdiscrim.testing.stored import read_values, resume_stream
else:
    __all__, __getattr__, __dir__ = lazy_names(globals(), _HOMES)
