"""The package as users get it: installed outside the checkout, with neither R nor rpy2."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.commands import ROOT, run


def call(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, encoding="utf-8", **options)


@pytest.mark.needs_r
@pytest.mark.sweep
def test_wheel_and_git_url(tmp_path):
    clone, venv, work = tmp_path / "clone", tmp_path / "clone" / ".venv", tmp_path / "work"
    shutil.copytree(
        ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "dist")
    )
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t"],
    ):
        call("git", *words, cwd=clone, check=True)
    call(sys.executable, "-m", "build", "--outdir", tmp_path, clone, check=True)
    first_command = re.search(r"```sh\n(.*)", (ROOT / "README.md").read_text(encoding="utf-8"))[1]
    assert "accuracy 0.8684211" in call("bash", "-c", first_command, cwd=clone).stdout
    work.mkdir()
    without_r = {
        "cwd": work,
        "env": {"PATH": str(venv / "bin"), "HOME": os.environ.get("HOME", str(work))},
    }

    for source in (next(tmp_path.glob("*.whl")), f"git+{clone.as_uri()}"):
        call(venv / "bin" / "pip", "uninstall", "--yes", "rdiscrim")
        installed = call(venv / "bin" / "pip", "install", "--no-compile", source, "pytest")
        assert installed.returncode == 0, installed.stderr
        assert "accuracy 0.5595238" in call("rdiscrim", "demo", **without_r).stdout
        (package,) = venv.glob("lib/*/site-packages/rdiscrim")
        assert (package / "r_reference" / "worked_examples.R").is_file()
        fitted = call(
            "rdiscrim",
            "fit",
            package / "data" / "bankruptcy.csv",
            "class ~ .",
            "--json",
            **without_r,
        )
        assert json.loads(fitted.stdout)["accuracy"] == 33 / 38

    assert call("python", "-c", "import rpy2", **without_r).returncode == 1
    for extra, code in {
        "plot": "rd.ldahist([1, 2], [1, 2])",
        "excel": "rd.read_excel('x')",
        "spss": "rd.read_sav('x')",
        "sklearn": "import rdiscrim.sklearn",
    }.items():
        assert (
            f'pip install ".[{extra}]"'
            in call("python", "-c", f"import rdiscrim as rd; {code}", **without_r).stderr
        )

    run("verify", package / "r_reference" / "worked_examples.R", "--write-tests", work, check=True)
    assert " 20 passed" in call("pytest", **without_r).stdout
    recording = work / "recordings" / "test_worked_examples" / "test_line_32_predict.json"
    document = json.loads(recording.read_text())
    document["calls"][0]["result"]["values"][1]["values"][0] += 1e-7
    recording.write_text(json.dumps(document))
    printed = call("pytest", **without_r).stdout
    assert "1 failed, 19 passed" in printed
    assert "posterior  mismatch" in printed


@pytest.mark.parametrize("route", ["conda", "system"])
def test_the_test_command_says_what_to_install(tmp_path, route):
    for tool in ("dirname", "id"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    done = call(
        shutil.which("bash"),
        ROOT / "tests" / "run",
        env={"PATH": str(tmp_path), "RDISCRIM_ROUTE": route},
    )
    assert done.returncode == 1
    assert "micromamba" in done.stderr
