"""The time of `summary()`, with its printout, against that of the fit: lda on 60 × 20,000."""

from __future__ import annotations

import statistics
import time
import warnings

import numpy as np

import rdiscrim as rd

ROWS, COLUMNS, ROUNDS = 60, 20_000, 5


def main() -> None:
    warnings.filterwarnings("ignore", "variables are collinear")
    y = np.arange(ROWS) % 3
    x = np.random.default_rng(1).normal(size=(ROWS, COLUMNS))
    x[:, :200] += 0.8 * y[:, None]
    fits, summaries = [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        fit = rd.lda(x, y)
        fitted = time.perf_counter()
        printout = str(fit.summary())
        summaries.append(time.perf_counter() - fitted)
        fits.append(fitted - start)
        assert printout.count("Accuracy") == 2
    fit_time, summary_time = statistics.median(fits), statistics.median(summaries)
    print(f"Medians of {ROUNDS} rounds: fit {fit_time:.2f} s, summary {summary_time:.2f} s.")
    print(f"The summary took {summary_time / fit_time:.1f} times as long as the fit.")


if __name__ == "__main__":
    main()
