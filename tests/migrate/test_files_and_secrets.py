"""A migration loses no file, and stores neither the user's cells nor their secrets."""

import os

import pandas as pd
import pytest

from rdiscrim.base import read_excel, write_xlsx
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.migrate import migrating
from rdiscrim.migration.migrate.same_as_r import is_same_file
from tests.commands import run
from tests.migrate import loans
from tests.migrate.migrations import READING, migrated, python

pytestmark = pytest.mark.needs_r


def contents(folder, but=()):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not set(path.parts) & {"out", *but}}


def test_only_the_files_that_the_script_writes_are_ever_changed(tmp_path):
    """The project's folder begins with the name of R's library."""
    project, library = tmp_path / "Research" / "loans", tmp_path / "R"
    planted = ["scored/keep.csv", "a/keep.csv", "b/keep.csv", "r.csv", "old.txt", "../x.dta", "../../R/notes", "../../R2/x"]  # fmt: skip
    for name in planted:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text("mine")
    loans.loans().to_csv(project / "loans.csv", index=False)
    (project / "analysis.R").write_text(f"""{READING}
        d$guess <- predict(lda(status ~ income, d))$class
        write.csv(d, "scored/loans.csv")
        write.csv(d[1:2, ], "a/r.csv")
        write.csv(d[3:4, ], "{project}/b/r.csv")
        foreign::write.dta(d, "{project}/../x.dta")
        unlink("{project}/old.txt")""")
    before = contents(tmp_path)
    environment = {"R_LIBS_USER": str(library)}
    done = run(
        "migrate", project / "analysis.R", "-o", project / "out", "--altered", 1, env=environment
    )
    assert done.returncode == 1, done.stdout
    tested = python(
        "-m", "pytest", "-p", "no:cacheprovider", "out", folder=project, with_r=True, **environment
    )
    assert tested.returncode == 0, tested.stdout
    assert contents(tmp_path) == before

    assert python("out/analysis.py", folder=project, with_r=True, **environment).returncode == 0
    after = contents(tmp_path)
    changed = {path for path in {*before, *after} if before.get(path) != after.get(path)}
    written = ["scored/loans.csv", "a/r.csv", "b/r.csv", "../x.dta", "old.txt"]
    assert changed == {(project / name).resolve() for name in written}
    assert after[project / "a/r.csv"] != after[project / "b/r.csv"]


def test_the_output_has_no_unused_cell_and_no_secret(folder, monkeypatch):
    data = loans.loans()
    phones = [13_800_000_000 + 7919 * row for row in range(len(data))]
    data.assign(phone=phones, salary=data.income * 1234.567).to_csv(
        folder / "loans.csv", index=False
    )
    monkeypatch.setenv("LOANS_PASSWORD", "hunter2-hunter2")
    code = """password <- Sys.getenv("LOANS_PASSWORD")
        login <- paste0("me:", password)
        hidden <- rev(strsplit(login, ":")[[1]])
        file(login, "r")
        d$smooth <- as.numeric(runmed(d$debt, 3))
        fit <- lda(status ~ income + smooth, d)
        old <- d[d$age > 60, ]
        print(head(d))
        write.csv(cbind(d, guess = predict(fit)$class), "scored.csv")"""
    migration = migrated(folder, READING + code, altered=1)
    assert migration.exit_status == 1
    assert "No cell of the data is stored" in str(migration)
    files = [path for path in (folder / "out").rglob("*") if path.is_file()]
    stored = "".join([*(path.read_text() for path in files), str(migration.as_json())])
    cells = [*map(str, phones), *(f"{each * 1234.567:.1f}"[:-2] + "." for each in data.income), *data.id]  # fmt: skip
    assert [text for text in ("hunter2", *cells) if text in stored] == []


def test_a_file_that_appears_during_the_run_is_not_replaced(folder, monkeypatch):
    def with_a_new_file(*arguments):
        os.makedirs(folder / "out")
        (folder / "out" / "analysis.py").write_text("mine")
        return run_script(*arguments)

    run_script = migrating.run_script
    monkeypatch.setattr(migrating, "run_script", with_a_new_file)
    with pytest.raises(RDiscrimError, match="already exists"):
        migrated(folder, READING)
    assert (folder / "out" / "analysis.py").read_text() == "mine"


def test_data_outside_the_script_s_folder_get_their_test(folder):
    (folder / "code").mkdir()
    code = 'd <- read.csv("../loans.csv")\nfit <- MASS::lda(status ~ income, d)'
    assert migrated(folder / "code", code).exit_status == 0
    assert "3 passed" in python("-m", "pytest", "out", folder=folder / "code").stdout


def test_r_s_order_of_chinese_levels_goes_into_the_program(folder):
    labels = {"bad": "破产", "late": "关注", "good": "正常"}
    loans.loans().replace(labels).to_csv(folder / "loans.csv", index=False)
    code = "fit <- lda(status ~ income, d, prior = c(0.8, 0.1, 0.1))\ncat(names(fit$prior)[1])"
    assert migrated(folder, READING + code, collation="zh_CN").exit_status == 0
    assert python("out/analysis.py", folder=folder).stdout == "关注"


def test_a_workbook_is_the_same_only_with_the_same_cells(tmp_path):
    rows = pd.DataFrame({"text": ["=1+1", "007"], "n": [1.5, None]})
    write_xlsx({"a": rows}, ours := tmp_path / "ours.xlsx")
    assert read_excel(ours)["text"].tolist() == ["=1+1", "007"]
    others = {
        "rounding": {"a": rows.assign(n=[1.5 + 1e-13, None])},
        "a number": {"a": rows.assign(n=[1.6, None])},
        "text for a number": {"a": rows.assign(n=["1.5", None])},
        "a sheet's name": {"b": rows},
        "a row": {"a": rows[:1]},
    }
    same = []
    for name, sheets in others.items():
        write_xlsx(sheets, theirs := tmp_path / "theirs.xlsx")
        same += [name] * is_same_file(ours, theirs.read_bytes())
    assert same == ["rounding"]


def test_computed_paths_from_another_machine_lead_to_the_files_at_hand(folder):
    code = r"""root <- "C:/Users/someone/study"
        d <- read.csv(file.path(root, "loans.csv"))
        read <- function(name) read.csv(paste0("/Users/someone/", name))
        path <- "D:\\数据\\loans.csv"
        cat(nrow(d), nrow(read("loans.csv")), nrow(read.csv(path)))"""
    assert migrated(folder, code).exit_status == 0
    loans.loans(5, 120).to_csv(folder / "loans.csv", index=False)
    assert python("out/analysis.py", folder=folder).stdout == "120 120 120"


def test_the_program_makes_a_folder_that_the_script_takes_for_granted(folder):
    code = """write.csv(d[1:3, ], "results/tables/first.csv")
        place <- "results"
        setwd(place)
        write.csv(d[4:5, ], "second.csv")"""
    assert migrated(folder, READING + code).exit_status == 0
    assert not (folder / "results").exists()
    assert python("out/analysis.py", folder=folder).returncode == 0
    written = (folder / "results" / name for name in ("tables/first.csv", "second.csv"))
    assert [len(pd.read_csv(each)) for each in written] == [3, 2]


def test_a_tilde_is_the_home_folder(folder, monkeypatch):
    (home := folder / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    code = """kept <- "~/kept"
        dir.create(kept)
        write.csv(d, file.path(kept, "all.csv"))
        writeLines("done", "~/notes/log.txt")
        saveRDS(d, "~/kept/all.rds")
        cat(file.exists("~/kept/all.csv"), list.files(kept), readLines("~/notes/log.txt"))
        setwd(kept)
        cat("", nrow(readRDS("all.rds")))"""
    assert migrated(folder, READING + code).exit_status == 0
    done = python("out/analysis.py", folder=folder, HOME=str(home))
    assert done.stdout == "TRUE all.csv all.rds done 90"
    assert not (folder / "~").exists()
