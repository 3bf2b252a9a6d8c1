"""rdiscrim beside live MASS and scikit-learn, on the same data in one run.

Each time is the best of several runs of the public call, validation included. A ratio is the
other's time over ours on the same input. Every answer is checked against R's before it is timed.
"""

from __future__ import annotations

import os
import platform
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

import rdiscrim as rd
from rdiscrim.resources import shipped
from rdiscrim.testing import RSession, assert_matches

SHAPES = {"tall": (1_000_000, 20, 3), "wide": (100_000, 200, 10)}
CHECKED = 2000  # rows of each prediction that are compared with R's
SOLVERS = ("svd", "lsqr", "eigen")
R = RSession()


def race(*works: Callable[[], Any], rounds: int = 5) -> list[float]:
    """Each work's best time. They take turns, so that a slow spell of the machine hits them all."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            time.sleep(0.15)  # lets the previous call's BLAS threads stop spinning
            turn = time.perf_counter()
            while (start := time.perf_counter()) < turn + 0.2:
                work()
                taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def best_in_r(code: str, repeats: int = 1, runs: int = 2) -> float:
    """Runs `code` in R's global environment, and leaves its value there as `value`."""
    timed = f"system.time(for (i in 1:{repeats}) value <- {{ {code} }})[['elapsed']] / {repeats}"
    return min(R.eval(f"evalq({timed}, globalenv())") for _ in range(runs))


def peak(work: Callable[[], Any]) -> int:
    tracemalloc.start()
    work()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


def sample(n: int, p: int, groups: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(1)
    y = rng.integers(0, groups, n)
    mixing = np.eye(p) + rng.normal(size=(p, p)) * 0.3 / np.sqrt(p)
    return (rng.normal(size=(n, p)) + rng.normal(size=(groups, p))[y] / np.sqrt(p)) @ mixing + 5, y


def layouts(x: np.ndarray) -> dict[str, Any]:
    columns = {f"x{j}": column.copy() for j, column in enumerate(x.T)}
    return {"C": x, "Fortran": np.asfortranarray(x), "frame": pd.DataFrame(columns, copy=False)}


def fields(prediction: Any) -> tuple[Any, ...]:
    return prediction.class_, prediction.posterior, prediction.x


def check_rows(ours: Any) -> None:
    theirs = R.eval(
        f"lapply(value[names(ours)], head, {CHECKED})", ours={"class": 0, "posterior": 0}
    )
    head = {"class": ours.class_[:CHECKED], "posterior": ours.posterior[:CHECKED]}
    assert_matches(head, theirs, allow_near_ties=True)


@dataclass
class Row:
    """Our times by input, and each rival's times with the ratio that we aim for."""

    work: str
    ours: np.ndarray
    rivals: dict[str, tuple[Any, float]]

    def __str__(self) -> str:
        cells = []
        for name, (times, target) in self.rivals.items():
            ratios = np.array(times) / self.ours
            met = "" if ratios.min() >= target else " **missed**"
            figures = " / ".join(f"{ratio:.{2 if ratio < 1 else 1}f}" for ratio in ratios)
            cells.append(f"{name + ' ' if name != 'R' else ''}{figures} ({target:g}){met}")
        milliseconds = " / ".join(
            f"{1000 * each:.3g}" if each < 1 else f"{1000 * each:.0f}" for each in self.ours
        )
        return f"| {self.work} | {milliseconds} | {cells[0]} | {'; '.join(cells[1:])} |"


def measure(
    work: str,
    inputs: list[Any],
    ours: Callable[[Any], Any],
    r: tuple[float, float],
    **python: tuple[Callable[[Any], Any], float],
) -> None:
    works = [ours, *(rival for rival, _ in python.values())]
    own, *others = np.array([race(*(partial(each, x) for each in works)) for x in inputs]).T
    rivals = {name: (times, python[name][1]) for name, times in zip(python, others, strict=True)}
    print(Row(work, own, {"R": ([r[0]], r[1]), **rivals}), flush=True)


def models(shape: str, x: np.ndarray, y: np.ndarray, inputs: list[Any]) -> None:
    def fastest(estimators: list[Any]) -> Any:
        return min(estimators, key=lambda estimator: race(partial(estimator.fit, x, y), rounds=2))

    seconds = best_in_r("linear <- lda(x, y)")
    linear = rd.lda(x, y)
    assert_matches(linear, R.eval("linear"), allow_sign_flips=True)
    rival = fastest([LinearDiscriminantAnalysis(solver=solver) for solver in SOLVERS])
    gram = (lambda _: x.T @ x), 0.25
    measure(
        f"lda fit, {shape}",
        inputs,
        lambda x: rd.lda(x, y),
        (seconds, 20),
        **{rival.solver: (lambda x: rival.fit(x, y), 3), "`X.T @ X`": gram},
    )
    if shape == "tall":
        seconds = best_in_r("predict(linear, x)")
        check_rows(linear.predict(x))
        rival.fit(x, y)
        measure(
            "lda predict, tall",
            inputs,
            lambda x: fields(linear.predict(x)),
            (seconds, 20),
            predict_proba=(rival.predict_proba, 1.3),
        )
        seconds = best_in_r("lda(x, y, CV = TRUE)")
        check_rows(rd.lda(x, y, CV=True))
        measure(
            "lda `CV=True`, tall", inputs, lambda x: fields(rd.lda(x, y, CV=True)), (seconds, 15)
        )

    seconds = best_in_r("quadratic <- qda(x, y)")
    quadratic = rd.qda(x, y)
    assert_matches(quadratic, R.eval("quadratic"))
    solvers = ("svd", "eigen") if "solver" in QuadraticDiscriminantAnalysis().get_params() else ()
    other = fastest(
        [QuadraticDiscriminantAnalysis(solver=s) for s in solvers]
        or [QuadraticDiscriminantAnalysis()]
    )
    measure(
        f"qda fit, {shape}",
        inputs,
        lambda x: rd.qda(x, y),
        (seconds, 8),
        **{getattr(other, "solver", "svd"): (lambda x: other.fit(x, y), 3)},
    )
    seconds = best_in_r("predict(quadratic, x)")
    check_rows(quadratic.predict(x))
    other.fit(x, y)
    targets = (8, 3) if shape == "tall" else (4, 2)
    measure(
        f"qda predict, {shape}",
        inputs,
        lambda x: fields(quadratic.predict(x)),
        (seconds, targets[0]),
        predict_proba=(other.predict_proba, targets[1]),
    )


def distances(x: np.ndarray, y: np.ndarray, inputs: list[Any]) -> None:
    centre, cov = x.mean(axis=0), np.cov(x.T)
    R.eval(
        "centre <<- m; spread <<- s; first <<- x[y == 0, ]; second <<- x[y != 0, ]; NULL",
        m=centre,
        s=cov,
    )
    seconds = best_in_r("mahalanobis(x, centre, spread)")
    assert_matches(rd.mahalanobis(x, centre, cov)[:CHECKED], R.eval(f"head(value, {CHECKED})"))

    def plain(x: Any) -> Any:
        centred = np.asarray(x) - centre
        return ((centred @ np.linalg.inv(cov)) * centred).sum(axis=1)

    measure(
        "`mahalanobis`, tall",
        inputs,
        lambda x: rd.mahalanobis(x, centre, cov),
        (seconds, 8),
        NumPy=(plain, 1.5),
    )
    seconds = best_in_r("discriminiant.bayes(first, second)")
    pairs = list(zip(layouts(x[y == 0]).values(), layouts(x[y != 0]).values(), strict=True))
    assert_matches(rd.discriminiant.bayes(*pairs[0]), R.eval("c(value)"))
    measure(
        "`discriminiant.bayes`, tall",
        pairs,
        lambda pair: rd.discriminiant.bayes(*pair),
        (seconds, 6),
    )


def small() -> None:
    iris = rd.datasets.iris()
    frame, species = iris.iloc[:, :4], iris.Species
    x, y = frame.to_numpy(), species.cat.codes.to_numpy()
    R.eval("x <<- as.matrix(iris[1:4]); y <<- iris$Species; NULL")
    cases = [
        (
            "formula",
            "predict(lda(Species ~ ., iris), iris)",
            lambda _: rd.lda("Species ~ .", iris).predict(iris),
            frame,
            species,
        ),
        ("matrix", "predict(lda(x, y), x)", lambda _: rd.lda(x, y).predict(x), x, y),
    ]
    for name, code, ours, rows, labels in cases:
        seconds = best_in_r(code, 200, 5)
        assert_matches(ours(None).posterior.to_numpy(), R.eval("unname(value$posterior)"))

        def rival(_: Any, rows: Any = rows, labels: Any = labels) -> Any:
            return LinearDiscriminantAnalysis().fit(rows, labels).predict(rows)

        measure(
            f"iris fit and predict, {name}",
            [None],
            lambda _, ours=ours: ours(None).class_,
            (seconds, 1.5),
            **{"scikit-learn": (rival, 1.5)},
        )


def footprint(shape: str, x: np.ndarray, y: np.ndarray, inputs: list[Any]) -> list[str]:
    lines = []
    for model, rival in (
        (rd.lda, LinearDiscriminantAnalysis),
        (rd.qda, QuadraticDiscriminantAnalysis),
    ):
        name = model.__name__
        ours = " / ".join(
            f"{peak(lambda x=each, model=model: model(x, y)) / x.nbytes:.2f}" for each in inputs
        )
        theirs = peak(lambda rival=rival: rival().fit(x, y)) / x.nbytes
        in_r = (
            R.eval(
                f"before <- gc(reset = TRUE)[2, 1]; {name}(x, y); 8 * (gc()[2, 'max used'] - "
                "before)"
            )
            / x.nbytes
        )
        tenth = len(y) // 10
        whole, part = race(partial(model, x, y), partial(model, x[:tenth], y[:tenth]))
        growth = whole / part
        lines.append(f"| {name} fit, {shape} | {ours} | {in_r:.1f} | {theirs:.1f} | {growth:.1f} |")
    return lines


def import_time(code: str) -> float:
    timed = (
        f"import pandas; from time import perf_counter as now; t = now(); {code}; print(now() - t)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", timed])) for _ in range(5))


def main() -> None:
    R.eval(
        "library(MASS); sys.source(file, globalenv())",
        file=str(shipped("r_reference") / "discriminiant.R"),
    )
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", "scikit-learn"))
    print(f"{os.cpu_count()} cores, {platform.machine()}; {packages}; {R.versions()}")
    print("R's BLAS:", os.path.basename(R.eval("extSoftVersion()[['BLAS']]")), "\n")
    print(
        "| work | ours, ms | times faster than R (aim) | times faster than Python (aim) "
        "|\n|---|---|---|---|"
    )
    small()
    memory = []
    for shape in sys.argv[1:] or SHAPES:
        x, y = sample(*SHAPES[shape])
        R.eval("x <<- rows; y <<- factor(labels); NULL", rows=x, labels=y)
        inputs = list(layouts(x).values())
        models(shape, x, y, inputs)
        if shape == "tall":
            distances(x, y, inputs)
        memory += footprint(shape, x, y, inputs)
    print(
        "\n| work | our peak memory / data | R's | scikit-learn's | time for 10× the rows "
        "|\n|---|---|---|---|---|"
    )
    print(*memory, sep="\n")
    bare, loaded = (
        import_time("import rdiscrim"),
        import_time("from rdiscrim import lda, discriminiant"),
    )
    print(
        f"\nAfter pandas, importing rdiscrim takes {bare:.3f} s, and {loaded:.3f} s with its "
        "models loaded."
    )


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "X has feature names")
    main()
