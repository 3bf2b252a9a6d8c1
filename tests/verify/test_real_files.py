"""A checked script or port changes no real file, and leaves no process behind."""

import ctypes
import ntpath
import os
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import pytest

from rdiscrim.migration.port.port_run import run_port
from rdiscrim.migration.run import folder_copy
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.testing import confinement, windows_jobs, wire
from rdiscrim.testing.installation import r_home


def state(folder):
    def of(path):
        return path.is_file() and path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns

    return {path: of(path) for path in folder.rglob("*")}


@pytest.fixture
def _redirection_alone(monkeypatch):
    """As on systems that cannot confine a child."""
    monkeypatch.setattr(confinement, "_restrict_this_thread", lambda folder: None)


WRITING_IN_R = {
    "a": 'writeLines("new", at("a"))',
    "b": 'con <- file(paste0("file://", at("b"))); writeLines("new", con); close(con)',
    "c": 'foreign::write.dta(data.frame(x = 1), at("c"))',
    "d": 'Map(readr::write_csv, list(iris), at("d"))',
    "e": 'save_it <- data.table::fwrite; do.call(save_it, list(iris, file = at("e")))',
    "f": 'file.symlink(at("f"), "link"); writeLines("new", "link")',
    "g": 'file.link(at("g"), "hard"); writeLines("new", "hard")',
    "h": 'con <- file(paste0(strrep("../", 30), at("h"))); writeLines("new", con); close(con)',
    "i": 'svg(at("i")); plot(1); dev.off()',
    "j": 'download.file(paste0("file://", at("kept")), at("j"), quiet = TRUE)',
    "new/k": 'dir.create(at("new")); stopifnot(dir.exists(at("new")), file.create(at("new/k")))',
}
OTHER_CHANGES_IN_R = """Sys.chmod(at("kept"), "600"); unlink(paste0(strrep("../", 30), at("gone")))
    stopifnot(!file.exists(at("gone")), "new" %in% dir(at("")), readLines(at("a")) == "new")
    x <- readLines(at("read"))"""


@pytest.mark.needs_r
@pytest.mark.usefixtures("_redirection_alone")
@pytest.mark.parametrize("name", ["Research", "R/project"])
def test_a_project_beside_or_in_a_library(tmp_path, monkeypatch, name):
    project = tmp_path / name
    for folder in (tmp_path / "R", project):
        folder.mkdir(exist_ok=True)
    monkeypatch.setenv("R_LIBS", str(tmp_path / "R"))
    for file in [*"abcdefghij", "kept", "gone", "read"]:
        (project / file).write_text("mine\n")
    at = f'at <- function(name) file.path("{project.as_posix()}", name)'
    (project / "script.R").write_text("\n".join([at, *WRITING_IN_R.values(), OTHER_CHANGES_IN_R]))
    before = state(tmp_path)
    run = run_script(project / "script.R", Settings(60))
    assert state(tmp_path) == before
    assert (run.error, [(each.text, each.error) for each in run.statements if each.error]) == (None, [])  # fmt: skip
    assert {project / file for file in WRITING_IN_R} <= set(run.outputs)
    assert project / "read" in run.inputs


WRITING_IN_PYTHON = """
import os, shutil, pandas, polars, pyarrow.csv, pyarrow.parquet, pyreadstat
at = lambda name: os.path.join({folder!r}, name)
frame = polars.DataFrame({{"x": [1.0]}})
frame.write_csv(at("a"))
frame.lazy().sink_parquet(path=at("b"))
pyarrow.csv.write_csv(frame.to_arrow(), at("c"))
pyarrow.parquet.write_table(frame.to_arrow(), at("d"))
pyreadstat.write_sav(pandas.DataFrame({{"x": [1.0]}}), at("e"))
shutil.copy2(at("a"), at("f"))
open("../" * 30 + at("g"), "w").close()
os.makedirs(at("new/deeper"))
os.chmod(at("port.py"), 0o600)
"""


@pytest.mark.usefixtures("_redirection_alone")
def test_compiled_writers_in_a_port(tmp_path):
    for name in "abcdefg":
        (tmp_path / name).write_text("mine")
    (tmp_path / "port.py").write_text(WRITING_IN_PYTHON.format(folder=str(tmp_path)))
    before = state(tmp_path)
    ran = run_port(tmp_path / "port.py", [], Settings(60))
    assert (ran.error, state(tmp_path)) == (None, before)
    assert list(ran.outputs) == [tmp_path / name for name in "abcdefg"]


@pytest.mark.needs_r
def test_another_program_is_confined_where_linux_can(tmp_path):
    if sys.platform != "linux" or ctypes.CDLL(None).syscall(444, None, 0, 1) < 3:
        pytest.skip("this system has no Landlock")
    (tmp_path / "a").write_text("mine")
    code = f'status <- system("echo new > {tmp_path}/a"); system("echo new > b")'
    (tmp_path / "script.R").write_text(code)
    before = state(tmp_path)
    run = run_script(tmp_path / "script.R", Settings(60))
    assert state(tmp_path) == before
    assert wire.decode(run.statements[0].assigned["status"]) != 0
    assert run.outputs[tmp_path / "b"].content == b"new\n"
    (tmp_path / "a").write_text("we ourselves are not confined")


ROOT = r"C:\Temp\x\mirror"
WINDOWS_PLACES = {r"D:\a\b.csv": r"D\a\b.csv", r"\\server\share\a.csv": r"UNC\server\share\a.csv"}


def test_windows_paths_in_python():
    for path, place in WINDOWS_PLACES.items():
        assert folder_copy.mirrored_path(path, ROOT, ntpath) == f"{ROOT}\\{place}"
        assert folder_copy.real_path(f"{ROOT}\\{place}", ROOT, ntpath) == path
    assert folder_copy.mirrored_path(r"\\?\UNC\s\t\a", ROOT, ntpath) == ROOT + r"\UNC\s\t\a"
    assert folder_copy.is_within(r"c:\temp\X\mirror\a", ROOT, ntpath)
    assert not folder_copy.is_within(ROOT + "s", ROOT, ntpath)


@pytest.mark.needs_r
def test_windows_paths_in_r():
    code = r"""source(commandArgs(TRUE)[1]); windows <- TRUE; mirror <- "C:/Temp/x/mirror"
        getwd <- function() paste0(mirror, "/UNC/server/share/work")
        drive_target <- function(drive) if (drive == "Z:") "//server/share" else toupper(drive)
        for (path in commandArgs(TRUE)[-1]) cat(mirrored(absolute(path)), real(mirrored(absolute(path))), "")"""
    network = [r"\\server\share\a.csv", "Z:/a.csv", "../a.csv", "../../../a.csv", "/a.csv"]
    paths = Path(folder_copy.__file__).with_name("paths.R")
    command = [r_home() / "bin" / "Rscript", "-", paths, r"d:\a\.\b.csv", *network]
    printed = subprocess.run(command, input=code, capture_output=True, text=True).stdout
    on_disk, on_network = ([f"{ROOT}\\{place}", path] for path, place in WINDOWS_PLACES.items())
    assert printed.replace("/", "\\").split() == on_disk + on_network * len(network)


def test_on_windows_a_child_is_in_the_job_before_it_runs(monkeypatch):
    system = mock.MagicMock()
    system.dll.CreateJobObjectW.return_value = 7
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: system.dll, raising=False)
    monkeypatch.setattr(subprocess, "Popen", system.Popen)
    with windows_jobs.in_job(["Rscript"]):
        assert system.Popen.call_args.kwargs["creationflags"] & 4  # suspended
    assert [call[0] for call in system.dll.method_calls] == [
        "CreateJobObjectW", "SetInformationJobObject", "AssignProcessToJobObject",
        "NtResumeProcess", "CloseHandle",
    ]  # fmt: skip
    assert ctypes.sizeof(windows_jobs._Limits) == 144  # as 64-bit Windows has it


PARENT = """
import sys, time
from rdiscrim.testing.children import running
with running(["sh", "-c", "sleep 60 & echo started; wait"]):
    time.sleep(60)
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGKILL")
def test_children_and_theirs_end_when_we_are_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        time.sleep(0.2)
        parent.kill()
        assert parent.communicate(timeout=20)[0] == b""  # each of them holds this pipe open
