"""Migrated programs beside their R scripts on a million rows, as whole commands.

Each script is migrated on a few rows. Then the file is replaced, and both must print one result.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from rdiscrim.testing.installation import r_home

SCRIPTS = sorted(Path(__file__).with_name("scripts").glob("*.R"))
FEW_ROWS, MANY_ROWS = 300, 1_000_000
MOST_SHARE = 0.5
R_DIGITS = 7


def write_loans(n: int, folder: Path) -> None:
    random = np.random.default_rng(1)
    grade = random.integers(0, 3, n)
    z = random.normal(size=(6, n)) + 0.4 * grade
    columns = {
        "income": np.exp(10.5 - 0.4 * z[0]).round(2),
        "debt": np.exp(9 + 0.5 * z[1]).round(2),
        "age": (45 - 8 * z[2]).astype(int),
        "score": (700 - 40 * z[3]).round(1),
        "rate": (6 + z[4]).round(3),
        "term": (48 + 6 * z[5]).astype(int),
        "region": random.choice(["north", "south", "east", "west"], n),
        "grade": np.array(["A", "B", "C"])[grade],
    }
    pd.DataFrame(columns).to_csv(folder / "loans.csv", index=False)


def run(folder: Path, *command: str | Path) -> tuple[float, str]:
    """The seconds that it takes, and the last word that it prints."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[-1]} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start, done.stdout.split()[-1]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_loans(FEW_ROWS, folder)
        for script in SCRIPTS:
            shutil.copy(script, folder)
            migrate = "-m", "rdiscrim", "migrate", "--altered", "0", "-o", "migrated"
            run(folder, sys.executable, *migrate, script.name)
        write_loans(MANY_ROWS, folder)
        print("| script | R, s | its program, s | share of R's time |\n|---|--:|--:|--:|")
        for script in SCRIPTS:
            in_r, wanted = run(folder, r_home() / "bin" / "Rscript", script.name)
            ours, found = run(folder, sys.executable, f"migrated/{script.stem}.py")
            if f"{float(found):.{R_DIGITS}g}" != wanted:
                sys.exit(f"{script.name} gives {wanted}, and its program {found}.")
            mark = "**" * (ours / in_r > MOST_SHARE)
            print(f"| `{script.name}` | {in_r:.1f} | {ours:.1f} | {mark}{ours / in_r:.2f}{mark} |")


if __name__ == "__main__":
    main()
