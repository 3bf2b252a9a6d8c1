"""`rdiscrim verify` beside Rscript. Its target is at most 4 times Rscript's time, plus 3 s."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from rdiscrim.testing.installation import r_home

REPEATS = 3

LOOP_R = """library(MASS)
set.seed(1)
accuracy <- numeric(1000)
for (round in 1:1000) {
  keep <- sample(150, 100)
  fit <- lda(Species ~ ., iris[keep, ])
  accuracy[round] <- mean(predict(fit, iris[-keep, ])$class == iris$Species[-keep])
}
"""
LOOP_PYTHON = """import rdiscrim as rd
iris, accuracy = rd.datasets.iris(), []
rd.set_seed(1)
for _ in range(1000):
    keep = rd.sample(range(150), 100)
    fit, rest = rd.lda("Species ~ .", iris.iloc[keep]), iris.drop(index=keep)
    accuracy.append(rd.accuracy(rest.Species, fit.predict(rest).class_))
"""
ROWS_R = """library(MASS)
d <- read.csv("rows.csv")
fit <- lda(group ~ ., d)
pred <- predict(fit, d)
tab <- table(d$group, pred$class)
"""
ROWS_PYTHON = """import rdiscrim as rd
d = rd.read_csv("rows.csv")
fit = rd.lda("group ~ .", d)
pred = rd.predict(fit, d)
tab = rd.table(d.group, pred.class_)
"""
CASES = {"1,000-round loop": (LOOP_R, LOOP_PYTHON), "200,000 rows": (ROWS_R, ROWS_PYTHON)}


def write_rows(path: Path, count: int) -> None:
    random = np.random.default_rng(0)
    group = random.integers(3, size=count)
    x = random.normal(size=(len(group), 10)) + group[:, None] * np.linspace(0, 1, 10)
    x[:, 0] += group == 1
    frame = pd.DataFrame(x.round(5)).add_prefix("x")
    frame.assign(group=np.array(["a", "b", "c"])[group]).to_csv(path, index=False)


def seconds(command: list[str], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - started


def main() -> None:
    verify = [sys.executable, "-m", "rdiscrim", "verify", "script.R"]
    commands = [
        [str(r_home() / "bin" / "Rscript"), "script.R"],
        verify,
        [*verify, "port.py", "--altered", "0"],
    ]
    print("| script | Rscript | target | `verify` | with a port and `--altered 0` |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_rows(folder / "rows.csv", 200_000)
        for title, (script, port) in CASES.items():
            (folder / "script.R").write_text(script)
            (folder / "port.py").write_text(port)
            rounds = [[seconds(command, folder) for command in commands] for _ in range(REPEATS)]
            r, *ours = map(statistics.median, zip(*rounds, strict=True))
            print(f"| {title} |", *(f"{time:.1f} s |" for time in (r, 4 * r + 3, *ours)))


if __name__ == "__main__":
    main()
