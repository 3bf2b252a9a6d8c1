"""The cost of a live call to R, beside that of starting Rscript. A small call's target is 5 ms."""

import statistics
import subprocess
import timeit

import numpy as np
import pandas as pd

import rdiscrim as rd
from rdiscrim.base.live_r import r
from rdiscrim.testing.installation import r_home


def main() -> None:
    iris, random = rd.datasets.iris(), np.random.default_rng(0)
    large = pd.DataFrame(random.normal(size=(200_000, 10))).add_prefix("x")
    large["group"] = random.choice(["a", "b", "c"], len(large))
    rscript = [r_home() / "bin" / "Rscript", "-e", "NULL"]
    cases = {
        "Rscript, doing nothing": (lambda: subprocess.run(rscript, capture_output=True), 5),
        "a number, there and back": (lambda: r("x + 1", x=1.0), 200),
        "the same with a draw": (lambda: (rd.runif(1), r("x + runif(1)", x=1.0)), 200),
        "iris, there and back": (lambda: r("d", d=iris), 200),
        "200,000 rows of 11 columns, there": (
            lambda: r("1", d=large.assign(x0=random.random())),
            5,
        ),
        "the same, unchanged since": (lambda: r("1", d=large), 5),
        "the same, back": (lambda: r("d"), 5),
    }
    rd.set_seed(1)
    print("| call | median | of Rscript's start |\n|---|---|---|")
    times = []
    for title, (call, repeats) in cases.items():
        times.append(statistics.median(timeit.repeat(call, number=1, repeat=repeats)))
        print(f"| {title} | {1000 * times[-1]:.1f} ms | {times[-1] / times[0]:.3f} |")


if __name__ == "__main__":
    main()
