"""Running the real command line."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
RDISCRIM = [sys.executable, "-m", "rdiscrim"]


def run(*words, env=None, **options):
    """Run `rdiscrim WORDS`. Whatever happens, there must be no traceback."""
    done = subprocess.run(
        [*RDISCRIM, *map(str, words)],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_json(*words, status=0, **options):
    done = run(*words, "--json", **options)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def start(command, **options):
    """A child process that Ctrl-C can reach, even when the tests run in the background."""
    return subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options
    )
