"""`rdiscrim migrate` beside Rscript, and how its time and memory grow.

Without altered data its target is 3 times Rscript's time plus 2 s, and by default 3 times that.
"""

import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from verification import ROWS_R, seconds, write_rows

from rdiscrim.resources import shipped
from rdiscrim.testing.installation import r_home

MARKET_R = """library(MASS)
days <- read.csv("smarket.csv")
set.seed(4)
keep <- sample(nrow(days), 0.7 * nrow(days))
fit <- lda(Direction ~ Lag1 + Lag2, days[keep, ])
guess <- predict(fit, days[-keep, ])$class
mean(guess == days$Direction[-keep])
"""


def long_script(statements: int) -> str:
    steps = (
        f"a{k} <- d$Lag1 * {k}\nm{k} <- mean(a{k})\nd$z <- a{k} - m{k}\nprint(m{k} > 5)\n"
        for k in range(statements // 4)
    )
    return 'd <- head(read.csv("smarket.csv"), 100)\n' + "".join(steps)


def migrating(folder: Path, *options: str) -> float:
    shutil.rmtree(folder / "out", ignore_errors=True)
    command = [sys.executable, "-m", "rdiscrim", "migrate", "script.R", "-o", "out", *options]
    return seconds(command, folder)


def row(title: str, script: str, folder: Path, repeats: int, altered: bool = False) -> None:
    (folder / "script.R").write_text(script)
    rscript = [str(r_home() / "bin" / "Rscript"), "script.R"]
    r = statistics.median(seconds(rscript, folder) for _ in range(repeats))
    plain = statistics.median(migrating(folder, "--altered", "0") for _ in range(repeats))
    default = (
        f"{statistics.median(migrating(folder) for _ in range(repeats)):.1f} s" if altered else ""
    )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(
        f"| {title} | {r:.1f} s | {3 * r + 2:.1f} s | {plain:.1f} s | {default} | {peak:.2f} GB |"
    )


def main() -> None:
    print("| script | Rscript | target | `--altered 0` | by default | largest process so far |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(shipped("data") / "smarket.csv", folder)
        row("the README's", MARKET_R, folder, 3, altered=True)
        for count in (500, 5000):
            row(f"{count:,} statements", long_script(count), folder, 1)
        write_rows(folder / "rows.csv", 1_000_000)
        row("lda on 1,000,000 rows", ROWS_R, folder, 1)


if __name__ == "__main__":
    main()
