"""A fit from Parquet on two worker processes, of data three times their combined memory limit."""

from __future__ import annotations

import resource
import tempfile
import time
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

import rdiscrim as rd
from rdiscrim.testing import assert_matches

LIMIT = 600_000_000  # bytes for each worker
ROWS, COLUMNS, FILES = 100_000, 20, 230


def part(number: int) -> pd.DataFrame:
    rng = np.random.default_rng(number)
    y = rng.integers(0, 3, ROWS)
    shifts = np.random.default_rng(0).normal(size=(3, COLUMNS)) / 4
    return pd.DataFrame(rng.normal(size=(ROWS, COLUMNS)) + shifts[y]).add_prefix("x").assign(y=y)


def high_water_mark() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main() -> None:
    size = ROWS * FILES * COLUMNS * 8
    with tempfile.TemporaryDirectory() as folder:
        for number in range(FILES):
            part(number).to_parquet(Path(folder, f"{number:03}.parquet"), use_dictionary=False)
        options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": LIMIT}
        with (
            LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
            Client(cluster) as client,
        ):
            start = time.perf_counter()
            fit = rd.lda("y ~ .", dd.read_parquet(folder))
            seconds = time.perf_counter() - start
            most = max(client.run(high_water_mark).values())
        assert_matches(fit, rd.lda("y ~ .", pd.read_parquet(folder)))
    print(
        f"{fit.N} rows, {size / 1e9:.2f} GB: {size / (2 * LIMIT):.2f} times the workers' combined "
        f"limit. Fitted in {seconds:.1f} s; a worker's peak was {most / 1e6:.0f} MB; equal to the "
        "in-memory fit."
    )


if __name__ == "__main__":
    main()
