"""The time and peak memory of `rdiscrim predict` on 500,000 and on 5,000,000 rows."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DATA = Path(__file__).parents[1] / "data" / "iris.csv"
RDISCRIM = [sys.executable, "-m", "rdiscrim"]


def main() -> None:
    header, *lines = DATA.read_text().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        model, rows, out = (Path(folder, name) for name in ("model.json", "rows.csv", "out.csv"))
        subprocess.run(
            [*RDISCRIM, "fit", DATA, "Species ~ .", "--save", model],
            stdout=subprocess.DEVNULL,
            check=True,
        )
        times = []
        for n in (500_000, 5_000_000):
            with rows.open("w") as file:
                file.write(header)
                file.writelines(lines[i % len(lines)] for i in range(n))
            start = time.perf_counter()
            child = subprocess.Popen([*RDISCRIM, "predict", model, rows, "-o", out])
            _, status, usage = os.wait4(child.pid, 0)
            times.append(time.perf_counter() - start)
            with out.open() as file:
                assert (status, sum(1 for _ in file)) == (0, n + 1)
            print(f"{n} rows: {times[-1]:.1f} s, peak {usage.ru_maxrss / 1024:.0f} MB")
    print(f"Ten times the rows took {times[1] / times[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
