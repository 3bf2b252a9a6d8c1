"""What written tests hold of the user's data, and that they still catch a wrong cell."""

import json
import re
import runpy

import numpy as np
import pandas as pd
import pytest

from rdiscrim.comparison.policies import VERIFY
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.comparison.storing import Storer, restored
from rdiscrim.comparison.walk import faults
from rdiscrim.testing import RecordedPort, RecordingError, Replay
from rdiscrim.testing.recordings import recording_path
from tests.commands import run

TOKEN = "hunter-86420975"
SCRIPT = """d <- read.csv("../data/people.csv")
keep <- seq(1, nrow(d), 2)
fit <- MASS::lda(g ~ x + log(y), d[keep, ])
pred <- predict(fit, d)
pay <- d$salary[which.max(pred$x)]
print(pay)
write.csv(cbind(d, class = pred$class), "scored.csv", row.names = FALSE)
"""
SECRETS = """site <- Sys.getenv("SITE_TOKEN")
d$site <- toupper(site)
cat(site, mean(pred$class == d$g), "\\n")
writeLines(paste(site, fit$N), paste0(site, ".txt"))
log(get(site))
"""
PORT = """import os
import rdiscrim as rd

d = rd.read_csv("../data/people.csv")
fit = rd.lda("g ~ x + log(y)", d.iloc[::2])
pred = rd.predict(fit, d)
pay = d.salary[pred.x["LD1"].argmax()]
print(pay)
d.assign(**{"class": pred.class_}).to_csv("scored.csv", index=False)
site = os.environ["SITE_TOKEN"]
d["site"] = site.upper()
print(site, (pred.class_ == d.g).mean())
with open(site + ".txt", "w") as file:
    print(site, fit.N, file=file)
"""


@pytest.fixture
def people(tmp_path, monkeypatch):
    """The cells of the data, which lie outside the script's folder."""
    monkeypatch.setenv("SITE_TOKEN", TOKEN)
    random, n = np.random.default_rng(1), 2100
    data = pd.DataFrame(
        {
            "name": [f"person{i}x" for i in range(n)],
            "phone": random.integers(13_000_000_000, 14_000_000_000, n),
            "salary": random.integers(10**6, 10**7, n) / 100 + 0.001,
            "x": (random.normal(size=n) + np.arange(n) % 3).round(7),
            "y": random.uniform(1, 9, n).round(7),
            "g": np.array(["甲", "乙", "丙"])[np.arange(n) % 3],
        }
    )
    for folder in ("data", "code"):
        (tmp_path / folder).mkdir()
    data.to_csv(tmp_path / "data/people.csv", index=False, float_format="%.12g")
    rows = (tmp_path / "data/people.csv").read_text("utf-8").splitlines()[1:]
    return {cell for row in rows for cell in row.split(",") if len(cell) > 6}


def assert_holds_none(cells, *paths):
    files = [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]
    text = "".join(file.name + file.read_text("utf-8") for file in files)
    assert set(re.findall(r"-?[\w.]+", text)) & cells == set()
    assert not re.search("hunter|86420975", text, re.I)
    assert 0 < len(text) < 60_000


def run_port_tests(path):
    tests = runpy.run_path(str(path))
    (data,) = path.parent.rglob("variables.json")
    port = RecordedPort(tests["HERE"] / re.search(r'HERE / "(.*)"', path.read_text())[1], data)
    return [name for name, test in tests.items() if name.startswith("test_") and not test(port)]


@pytest.mark.needs_r
def test_a_port_s_tests(tmp_path, people):
    (tmp_path / "code/s.R").write_text(SCRIPT + SECRETS)
    (tmp_path / "code/s.py").write_text(PORT)
    done = run("verify", tmp_path / "code/s.R", tmp_path / "code/s.py", "--altered", 0, "--all", "--write-tests", tmp_path / "out")  # fmt: skip
    assert done.returncode == 0, done.stdout
    assert "No cell of the data is stored, nor text that depends on an env" in done.stderr
    assert "hunter" not in done.stdout.lower()
    assert_holds_none(people, tmp_path / "out")
    passed = run_port_tests(tmp_path / "out/test_s.py")
    assert {"test_pay", "test_print_line_10", "test_scored_csv", "test_file_line_11"} <= {*passed}


@pytest.mark.needs_r
def test_the_tests_of_calls_read_the_data_file(tmp_path, people):
    filled = "d$x[1] <- mean(d$x); MASS::lda(g ~ x, d)\n"
    (tmp_path / "code/s.R").write_text(SCRIPT + filled + SECRETS + "MASS::qda(g ~ y, d)")
    done = run("verify", tmp_path / "code/s.R", "--write-tests", tmp_path / "out")
    assert "1 would need cells of the data copied" in done.stderr
    assert "1 may depend on an environment variable" in done.stderr
    assert_holds_none(people, tmp_path / "out")
    path = tmp_path / "out/test_s.py"
    tests = runpy.run_path(str(path))
    tests["test_line_3_lda"](Replay(recording_path(path, "test_line_3_lda")))
    tests["test_line_4_predict"]()
    with (tmp_path / "data/people.csv").open("a") as file:
        file.write("\n")
    with pytest.raises(RecordingError, match="people.csv has changed"):
        tests["test_line_4_predict"]()


@pytest.mark.needs_r
def test_migrate_s_tests_and_report(tmp_path, people):
    secrets = SECRETS.replace("fit$N", "nrow(d)")  # or writeLines would keep the model in R
    (tmp_path / "code/s.R").write_text(SCRIPT + secrets)
    out = tmp_path / "out"
    done = run("migrate", tmp_path / "code/s.R", "-o", out)
    assert "No cell of the data is stored" in done.stdout, done.stdout + done.stderr
    assert_holds_none(people, out / "test_s.py", out / "data/test_s", out / "s_report.txt")
    assert {"test_fit", "test_pred", "test_print_line_6"} <= {*run_port_tests(out / "test_s.py")}


@pytest.mark.parametrize("kind", ["normal", "tails", "whole"])
def test_checksums_catch_one_wrong_cell_in_200_000(kind):
    random, n = np.random.default_rng(2), 200_000
    cells = random.normal(size=n)
    cells = {"normal": cells, "tails": np.exp(-20 * cells**2), "whole": (cells * 1e9).round()}[kind]
    text = json.dumps(Storer("key", set()).stored(from_python(cells)))
    assert len(text) < 15_000
    theirs = restored(json.loads(text), "key")
    rounded = cells * (1 + 1e-13 * random.normal(size=n))
    assert faults(from_python(rounded), theirs, VERIFY) == []
    for row, factor in ((np.abs(cells).argmax(), 1 + 1e-6), (np.abs(cells).argmin(), 1.05), (7, np.nan)):  # fmt: skip
        wrong = cells.copy()
        wrong[row] *= factor
        assert faults(from_python(wrong), theirs, VERIFY)
