"""The table of docs/performance.md: rdiscrim beside live R and the fastest Python peer, in one run.

A time is the best of several calls of the public function, validation included. A ratio is the
other's time over ours on the same data. Our answer is checked against R's before R's time is used.
"""

from __future__ import annotations

import argparse
import functools
import os
import platform
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cases import CASES
from cases.case import SMALL, Case
from cases.models import MODELS
from samples import Sample

from rdiscrim.resources import shipped
from rdiscrim.testing import RSession, assert_matches

R_PACKAGES = ["adegenet", "caret", "class", "e1071", "klaR", "mda", "pls", "pROC"]
ROUNDS = 3
TURN = 0.05  # seconds for which a call is repeated in each round
REST = 0.12  # seconds in which the last turn's BLAS threads stop spinning
ENOUGH = 1.0  # seconds spent on a call, after which it sits out the remaining rounds
MOST_MEMORY, MOST_GROWTH = 1, 12
HEADER = (
    "| work | small: ms | × R | × Python | large: size | ms | × R | × Python | peer "
    "| memory | 10× rows |\n|---|--:|--:|--:|---|--:|--:|--:|---|--:|--:|"
)
IN_R = """run <- function() eval(code, globalenv()); code <- parse(text = text); times <- c()
while (sum(times) < 0.15 || (length(times) < 2 && sum(times) < 1)) {
  start <- Sys.time(); value <<- run(); times <- c(times, as.numeric(Sys.time() - start, "secs"))
}
min(times)"""


class Times(NamedTuple):
    """In seconds. `peer` is the fastest of the case's peers."""

    ours: float
    r: float | None
    python: float | None
    peer: str


def race(works: list[Callable[[], Any]], rest: float) -> list[float]:
    """Each work's best time. They take turns, so that a slow spell of the machine hits them all."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(ROUNDS):
        for work, taken in zip(works, times, strict=True):
            if len(taken) < 2 or sum(taken) < ENOUGH:
                time.sleep(rest)
                turn = time.perf_counter()
                while (start := time.perf_counter()) < turn + TURN:
                    work()
                    taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def peak(work: Callable[[], Any]) -> int:
    tracemalloc.start()
    work()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


def figure(value: float | None, falls_short: bool = False) -> str:
    if value is None:
        return ""
    text = f"{value:.0f}" if value >= 10 else f"{value:.{1 if value >= 2 else 2}f}"
    return f"**{text}**" if falls_short else text


def cells(times: Times, aim_r: float, aim: float) -> list[str]:
    r, python = (other and other / times.ours for other in (times.r, times.python))
    return [
        figure(1000 * times.ours),
        figure(r, (r or aim_r) < aim_r),
        figure(python, (python or aim) < aim),
    ]


class Benchmark:
    def __init__(self, folder: Path) -> None:
        self.sample = functools.cache(functools.partial(Sample, folder=folder))
        self.r, self._in_r = RSession(), None
        textbook = str(shipped("r_reference") / "discriminiant.R")
        self.r.eval("for (name in names) loadNamespace(name)", names=np.array(R_PACKAGES))
        self.r.eval("library(MASS); sys.source(file, globalenv()); NULL", file=textbook)

    def _time_in_r(self, case: Case, sample: Sample) -> float | None:
        if case.r is None or case.agree is None:
            return None
        if self._in_r is not sample:
            sample.send(self.r)
            self._in_r = sample
        self.r.eval("eval(parse(text = text), globalenv()); NULL", text=case.r_before)
        seconds = self.r.eval(IN_R, text=case.r)
        code, answer = case.agree
        assert_matches(answer(case.ours(sample)), self.r.eval(code))
        return seconds

    def times(self, case: Case, shape: tuple[int, int]) -> Times:
        sample = self.sample(*shape)
        in_r = self._time_in_r(case, sample)
        works = [functools.partial(work, sample) for work in (case.ours, *case.peers.values())]
        ours, *others = race(works, 0 if shape == SMALL else REST)
        python, peer = min(zip(others, case.peers, strict=True), default=(None, ""))
        return Times(ours, in_r, python, peer)

    def row(self, case: Case, small: Times, large: Times) -> str:
        (n, p), memory, growth = case.large, None, None
        if case.in_process:
            whole, tenth = self.sample(n, p), self.sample(n // 10, p)
            memory = peak(lambda: case.ours(whole)) / whole.x.nbytes
            growth = large.ours / race([lambda: case.ours(tenth)], 0)[0]
        line = [
            case.name,
            *cells(small, 0, 1 if case.fit or case in MODELS else 0),
            f"{n:,} × {p}",
            *cells(large, case.aim_r, case.aim),
            large.peer,
            figure(memory, case.fit and (memory or 0) > MOST_MEMORY),
            figure(growth, (growth or 0) > MOST_GROWTH),
        ]
        return f"| {' | '.join(line)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose name has one of these")
    words = parser.parse_args().words
    if unknown := [word for word in words if not any(word in case.name for case in CASES)]:
        parser.error(f"no row has {unknown[0]!r}. There are: {'; '.join(c.name for c in CASES)}")
    cases = [case for case in CASES if not words or any(word in case.name for word in words)]
    with tempfile.TemporaryDirectory() as folder:
        benchmark, load = Benchmark(Path(folder)), os.getloadavg()[0]
        packages = ("numpy", "pandas", "scipy", "scikit-learn", "statsmodels")
        print(f"{os.cpu_count()} cores, {platform.machine()}, load {load:.1f} at the start")
        in_r = benchmark.r.versions()
        versions = {name: version(name) for name in packages}
        versions |= {name: in_r[name] for name in ("R", "MASS", *R_PACKAGES)}
        print(", ".join(f"{name} {number}" for name, number in versions.items()))
        print(f"\n{HEADER}")
        small = [benchmark.times(case, SMALL) for case in cases]
        for case, times in zip(cases, small, strict=True):
            print(benchmark.row(case, times, benchmark.times(case, case.large)), flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)  # the peers' own
    main()
