"""Every example in the docs and docstrings runs, and prints what it shows."""

import doctest
import importlib
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.rformat import number
from rdiscrim.testing import assert_matches
from tests.commands import ROOT
from tests.examples import run_python

pytestmark = pytest.mark.usefixtures("scratch")

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"])
MODULES = [
    m.name for m in pkgutil.walk_packages(rd.__path__, "rdiscrim.") if m.name != "rdiscrim.__main__"
]
BLOCK = re.compile(r"(?:`([-\w/]+\.\w+)`:\n\n)?^```(\w+)\n(.*?)^```", re.M | re.S)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    """Each one's language and text, after the name of the file that it is, if any."""
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def check(test):
    report = []
    assert (
        not doctest.DocTestRunner(optionflags=FLAGS)
        .run(test, out=report.append, clear_globs=False)
        .failed
    ), "".join(report)


def check_console(text):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        done = subprocess.run(
            command,
            shell=True,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "PATH": path},
        )
        assert done.returncode == 0, done.stdout + done.stderr
        shown = shown.replace("\n\n", "\n<BLANKLINE>\n")
        assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), done.stdout


# The R → Python page is the registry, whose examples tests/twins runs in both languages.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p) and p.name != "r-to-python.md"], ids=lambda p: p.name
)
def test_page(page, r, scratch, monkeypatch):
    monkeypatch.syspath_prepend(scratch)
    for folder in ("data", "r_reference"):
        shutil.copytree(ROOT / folder, folder)
    namespace = {"__name__": "example"}
    for name, language, text in blocks(page):
        if name and language in ("r", "py"):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(
                re.sub(r"\n\n", "\n<BLANKLINE>\n", text), {}, page.name, None, 0
            )
            test.globs = namespace
            check(test)
        elif language == "python":
            run_python(text, namespace)
            for name in re.findall(r"^def (test_\w+)", text, re.M):
                namespace[name](r)
        elif language == "console":
            check_console(text)
        else:
            # Set-up, which test_installed and the worked examples' test run.
            assert language in ("sh", "r")


def test_the_worked_examples_in_both_languages(R):
    page = ROOT / "docs" / "by-hand.md"
    setup = {language: text for _, language, text in blocks(page)}
    rows = re.findall(r"^\| `(.*?)` \| `(.*?)` \|(.*?)\|$", page.read_text(encoding="utf-8"), re.M)
    code = f"""before <- setwd(folder); on <- tryCatch({{ {setup["r"]}
        lapply(lines, function(line) eval(str2lang(line), scope))
    }}, finally = setwd(before))"""
    theirs = R.eval(
        f"scope <- new.env(); {code}",
        folder=str(ROOT / "r_reference"),
        lines=[row[0] for row in rows],
    )
    namespace = {}
    run_python(setup["python"], namespace)
    compared = 0
    for (_, python, gives), expected in zip(rows, theirs, strict=True):
        ours, _ = run_python(python, namespace)
        if gives.strip():
            assert_matches(ours, expected)
            assert [number(value) for value in np.ravel(ours)] == gives.split()
            compared += 1
    assert compared == 13


@pytest.mark.needs_r
def test_docstrings():
    found = [
        test
        for name in MODULES
        for test in doctest.DocTestFinder().find(
            importlib.import_module(name), extraglobs={"rd": rd, "np": np, "pd": pd}
        )
        if test.examples
    ]
    assert len(found) > 40
    for test in found:
        rd.set_seed(None)
        check(test)


def test_every_public_function_has_an_example():
    functions = [
        getattr(rd, name) for name in rd.__all__ if name.islower() and callable(getattr(rd, name))
    ]
    assert [function.__name__ for function in functions if ">>>" not in function.__doc__] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"\]\(([^)#]+)[^)]*\)",
        re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S),
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_script_remakes_every_picture(scratch):
    subprocess.run([sys.executable, ROOT / "docs" / "make_images.py", scratch], check=True)
    assert sorted(os.listdir()) == sorted(os.listdir(ROOT / "docs" / "images"))
