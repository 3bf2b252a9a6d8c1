"""Written tests once the R is gone, and `rdiscrim accept`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.port.accepting import accept
from rdiscrim.migration.port.written_tests import read_tests
from rdiscrim.testing import RecordedPort, RecordingError
from rdiscrim.testing.recordings import code_digest
from tests.commands import ROOT, run
from tests.verify.test_outputs import failing
from tests.verify.test_ports import edit

SCRIPT = """source("limits.R")
d <- read.csv("loans.csv")
fit <- MASS::lda(status ~ income + debt, d)
pred <- predict(fit)
flagged <- pred$posterior[, "late"] > limit
pay <- mean(d$income[flagged])
cat("Rows:", fit$N, "\\n")
cat("Flagged:", sum(flagged), "\\n")
print(table(flagged))
write.csv(d[flagged, ], "flagged.csv", row.names = FALSE)
"""
PORT = """import os, time
import rdiscrim as rd
d = rd.read_csv("loans.csv")
fit = rd.lda("status ~ income + debt", d)
pred = rd.predict(fit)
flagged = pred.posterior["late"] > 0.3
pay = d.income[flagged].mean()
print("rows", fit.N)
print("flagged", flagged.sum())
print(rd.table(flagged))
d[flagged].to_csv("flagged.csv", index=False)
"""
FROM_FLAGGED = ["flagged", "pay", "print:8", "print:9", "flagged.csv"]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outliving")
    shutil.copy(Path(__file__).with_name("ports") / "loans.csv", folder)
    for name, text in {"s.R": SCRIPT, "s.py": PORT, "limits.R": "limit <- 0.3"}.items():
        (folder / name).write_text(text)
    done = run("verify", "s.R", "s.py", "--altered", 0, "--write-tests", "tests", cwd=folder)
    assert done.returncode == 0, done.stdout
    return folder


@pytest.fixture
def project(written, tmp_path, monkeypatch):
    """A copy in which R is not to be found, as the working folder."""
    monkeypatch.chdir(shutil.copytree(written, tmp_path / "project"))
    monkeypatch.setenv("R_HOME", "nowhere")


TESTS, DATA = Path("tests/test_s.py"), Path("tests/data/test_s/variables.json")


def delete_r():
    for file in Path().glob("*.R"):
        file.unlink()


def accepted_labels():
    return [
        each["label"] for each in json.loads(DATA.read_text())["variables"] if "accepted" in each
    ]


def assert_holds_no_cell():
    rows = Path("loans.csv").read_text().splitlines()[1:]
    cells = {cell.strip('"') for row in rows for cell in row.split(",")[:2]}
    words = {word.removesuffix(".0") for word in re.findall(r"[\w.-]+", DATA.read_text())}
    assert cells & words == set()


@pytest.mark.needs_r
@pytest.mark.usefixtures("project")
class TestWithoutR:
    def test_comments_layout_and_deleted_r_files_do_not_matter(self):
        edit(Path("s.R"), "debt, d)", "debt,  # the ratio\n    d\n)\n")
        Path("limits.R").unlink()
        assert failing(TESTS) == []
        delete_r()
        edit(Path("s.py"), "d.income[", "d.debt[")
        assert failing(TESTS) == ["pay"]

    def test_an_intended_change_of_the_python(self):
        delete_r()
        edit(Path("s.py"), "> 0.3", "> 0.6")
        edit(Path("s.py"), "flagged.sum())", "flagged.sum(), 'at', time.time())")
        done = run("accept", "tests")
        assert done.returncode == 0, done.stderr
        assert "accepted 5 of 9 values, which are no longer R's" in done.stdout
        assert re.search(r"  pay\n    the port [\d.]+, R [\d.]+\n", done.stdout), done.stdout
        assert (accepted_labels(), failing(TESTS)) == (FROM_FLAGGED, [])
        assert_holds_no_cell()
        edit(Path("s.py"), "> 0.6", "> 0.3")
        assert failing(TESTS) == FROM_FLAGGED
        message = r"the port [\d.]+, the baseline [\d.]+\n  The baseline is no longer R's"
        with pytest.raises(AssertionError, match=message):
            RecordedPort("s.py", DATA).assert_matches("pay")

    def test_new_data_in_a_new_file(self):
        rows = Path("loans.csv").read_text().splitlines(keepends=True)
        Path("loans.csv").unlink()
        Path("new.csv").write_text("".join(rows[:-9]))
        edit(Path("s.py"), "loans.csv", "new.csv")
        found = accept(read_tests(TESTS))
        assert "loans.csv is gone" in str(found)
        assert found.accepted["d"] == "sizes differ: the port 51 x 4, R 60 x 4"
        assert (len(accepted_labels()), failing(TESTS)) == (9, [])
        edit(Path("s.py"), "> 0.3", "> 0.6")
        assert failing(TESTS) == FROM_FLAGGED
        Path("new.csv").write_text("".join(rows))
        with pytest.raises(RecordingError, match="new.csv has changed.*rdiscrim accept"):
            RecordedPort("s.py", DATA).assert_finished()

    def test_no_cell_or_secret_is_stored_or_shown(self, monkeypatch):
        monkeypatch.setenv("SITE_TOKEN", "hunter-86420975")
        edit(Path("s.py"), "[flagged].mean()", ".max()\nd[os.environ['SITE_TOKEN']] = 1")
        found = accept(read_tests(TESTS))
        assert list(found.accepted) == ["d", "pay", "flagged.csv"]
        assert "hunter" not in DATA.read_text() + str(found)
        assert_holds_no_cell()
        edit(Path("s.py"), ".max()", ".min()")
        assert failing(TESTS) == ["pay"]

    @pytest.mark.parametrize(
        ("file", "old", "new", "words"),
        [("s.py", "pay =", "1 / 0; pay =", "ZeroDivisionError"),
         ("s.py", ".mean()", ".mean() + time.time() % 1000", "did not repeat 'pay'"),
         ("limits.R", "0.3", "0.6", "limits.R has changed"),
         (TESTS, "HERE / \"../s.py\"", "find()", "not a port's tests")],
    )  # fmt: skip
    def test_a_refusal_keeps_the_old_values(self, file, old, new, words):
        before = DATA.read_bytes()
        edit(Path("s.py"), "> 0.3", "> 0.6")
        edit(Path(file), old, new)
        with pytest.raises(RDiscrimError, match=words):
            accept(read_tests(TESTS))
        assert DATA.read_bytes() == before

    def test_a_value_that_is_gone_still_fails(self):
        before = DATA.read_bytes()
        edit(Path("s.py"), "pay =", "wage =")
        done = run("accept", TESTS)
        assert (done.returncode, DATA.read_bytes()) == (1, before)
        assert "pay still fails: the port has no top-level variable pay." in done.stdout


def test_the_release_s_tests(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/released/port", tmp_path / "port"))
    delete_r()
    edit(Path("loans.py"), "accuracy = rd", "accuracy = 2 * rd")
    assert list(accept(read_tests(Path("test_loans.py"))).accepted) == ["accuracy"]
    port = RecordedPort("loans.py", "data/test_loans/variables.json")
    for label in ("loans", "keep", "fit", "pred", "tab", "accuracy"):
        port.assert_matches(label)


DOCUMENT = (
    "---\ntitle: a\nparams:\n  k: 1\n---\nIt's `r k`.\n```{r one}\n#| eval: true\nx <- 1\n```\n"
)


@pytest.mark.parametrize(
    ("name", "old", "new", "same"),
    [("a.R", "x <- f(a, 'b')", "# it's\r\nx<-f(\n  a,  # (\n  \"b\"\n);\n\n", True),
     ("a.R", "a %>% b + 1; c", "a %>%\n  b +\n  1\nc", True),
     ("a.R", "f <- function(x) { if (x) 1 else 2 }", "f <- function(x)\n{\n if (x)\n 1\n else\n 2\n}", True),
     ("a.R", "a - b", "a\n- b", False), ("a.R", "f({a (b)})", "f({a\n(b)})", False),
     ("a.R", "x <- 1", "x < - 1", False), ("a.R", "'a b'", "'a  b'", False),
     ("a.R", "'\\'#1'", "'\\'#2'", False), ("a.R", "`#1`", "`#2`", False),
     ("a.R", 'r"(a"#1)"', 'r"(a"#2)"', False), ("a.R", "a %#1% b", "a %#2% b", False),
     ("a.R", "1e-3", "1e - 3", False), ("a.R", "x <- 1", "# x <- 1", False),
     ("a.R", "if (a) b\nelse c", "if (a) b else c", False),
     *[("a.Rmd", DOCUMENT, DOCUMENT.replace(old, new), same) for old, new, same in
       [("title: a", "title: b", True), ("It's", "# Was", True), ("<- 1", "<- 1 # a", True), ("k: 1", "k: 2", False),
        ("r k", "r j", False), ("true", "false", False), ("one", "one, eval=FALSE", False), ("<- 1", "<- 2", False)]]],
)  # fmt: skip
def test_only_a_change_of_code_changes_its_digest(tmp_path, name, old, new, same):
    digests = set()
    for text in (old, new):
        (tmp_path / name).write_bytes(text.encode())
        digests.add(code_digest(tmp_path / name))
    assert (len(digests) == 1) == same
