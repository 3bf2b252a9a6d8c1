"""The child process in which a port runs."""

import pytest

from rdiscrim.migration.port.port_run import run_port
from rdiscrim.migration.run.running import Settings

DESTRUCTIVE = """
import glob, gzip, os, shutil, sqlite3
from pathlib import Path
import numpy as np, pandas as pd, polars, helper
HERE, REAL = Path(__file__).resolve().parent, Path(helper.REAL)
seen = [(HERE.parent / "above.txt").read_text(), *sorted(glob.glob("*.csv")), *os.listdir("out")]
for folder in (Path(), HERE, REAL):
    frame = pd.DataFrame({"a": [1]})
    frame.to_csv(folder / "a.csv")
    frame.to_parquet(folder / "b.csv")
    np.savetxt(folder / "c.csv", [1])
    gzip.open(folder / "b.csv", "wb").close()
    sqlite3.connect(folder / "new.db").execute("create table if not exists t (a)")
    with open(folder / "out" / "old.txt", "a") as file:
        file.write("+")
polars.DataFrame({"a": [1]}).write_csv(HERE / "c.csv")
polars.DataFrame({"a": [1]}).write_csv(Path(helper.__file__).with_name("a.csv"))
seen.append((REAL / "out" / "old.txt").read_text())
os.replace(REAL / "a.csv", REAL / "b.csv")
(HERE / "b.csv").unlink()
shutil.rmtree(REAL / "out")
seen += [str(os.path.exists(name)) for name in ("b.csv", "out", "c.csv")]
os.chdir(REAL.parent)
os.remove("above.txt")
"""


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_user_s_files_stay_as_they_are(tmp_path):
    project = tmp_path / "project"
    (project / "out").mkdir(parents=True)
    for name in ("a.csv", "b.csv", "c.csv", "out/old.txt", "../above.txt"):
        (project / name).write_text("mine")
    (project / "helper.py").write_text(f"REAL = {str(project)!r}")
    (project / "port.py").write_text(DESTRUCTIVE)
    before = contents(tmp_path)
    ran = run_port(project / "port.py", ["seen"], Settings(60))
    assert ran.error is None
    assert contents(tmp_path) == before
    seen = "mine a.csv b.csv c.csv old.txt mine+++ False False True"
    assert ran.history["seen"][-1].value.cells().tolist() == seen.split()


def test_a_change_through_a_function_is_seen(tmp_path):
    (tmp_path / "port.py").write_text("x = [1]\ndef grow(): x.append(2)\nprint(x)\ngrow()")
    history = run_port(tmp_path / "port.py", ["x"], Settings(60)).history["x"]
    assert [(each.line, each.value.shape) for each in history] == [(1, (1,)), (4, (2,))]


@pytest.mark.parametrize(
    ("code", "error"),
    [("raise SystemExit(3)", "line 1: it exited with 3"), ("while True: pass", "time limit"),
     ("def f():\n    open(__file__ + '.absent')\nf()", "line 2: FileNotFoundError")],
)  # fmt: skip
def test_why_a_port_stopped(tmp_path, code, error):
    (tmp_path / "port.py").write_text(code)
    found = run_port(tmp_path / "port.py", [], Settings(1 if "while" in code else 60)).error
    assert error in found
    assert "mirror" not in found


def test_what_a_port_wrote_and_printed(tmp_path):
    for name in ("read.txt", "same.txt"):
        (tmp_path / name).write_text("mine")
    code = """from pathlib import Path
for folder in map(Path, "ab"):
    folder.mkdir()
    (folder / "r.csv").write_text(folder.name)
Path("same.txt").write_text(Path("read.txt").read_text())
print("类别", 0.5)"""
    (tmp_path / "port.py").write_text(code, encoding="utf-8")
    ran = run_port(tmp_path / "port.py", [], Settings(60))
    written = {"a/r.csv": b"a", "b/r.csv": b"b", "same.txt": b"mine"}
    assert ran.outputs == {tmp_path / name: content for name, content in written.items()}
    assert ran.printed == "类别 0.5\n"


def test_a_port_starts_with_the_seed_and_data_that_it_is_given(tmp_path):
    (tmp_path / "a").write_text("first")
    (tmp_path / "b").write_text("other")
    code = f"""import rdiscrim as rd
print(open("a").read(), open({str(tmp_path / "a")!r}).read())
print(rd.runif(1).round(3))
rd.set_seed(0)
print(rd.runif(1).round(3))"""
    (tmp_path / "port.py").write_text(code, encoding="utf-8")
    replaced = {tmp_path / "a": tmp_path / "b"}
    settings = Settings(60, replaced=replaced, seed_offset=1)
    ran = run_port(tmp_path / "port.py", [], settings)
    assert (ran.printed, ran.outputs) == ("other other\n[0.185]\n[0.266]\n", {})
