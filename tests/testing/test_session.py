"""Values and conditions crossing between R and Python."""

import contextlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.testing import RError, RWarning, installation
from tests.commands import start
from tests.tolerances import PARITY


def test_the_kits_default_is_the_parity_tolerance():
    assert TOLERANCE == PARITY


def test_doubles_cross_exactly(R):
    bits = np.random.default_rng(0).integers(0, 2**64, 5000, dtype=np.uint64).view(float)
    x = np.append(bits[~np.isnan(bits)], [0.0, -0.0, np.inf, -np.inf, 5e-324, 0.1, 1.0, 1e22])
    assert R.eval("x", x=x).tobytes() == x.tobytes()
    assert R.eval('sprintf("%a", x)', x=0.1) == "0x1.999999999999ap-4"


def test_a_frame_survives(R):
    frame = pd.DataFrame(
        {
            "双精度": [1.5, np.nan, 3.0],
            "whole": pd.array([1, None, -(2**31) + 1], dtype="Int64"),
            "flag": pd.array([True, None, False], dtype="boolean"),
            "text": ['"NA"\\\n\t', None, "NA"],
            "codes": pd.Categorical([10, None, 2], [10, 2, 7]),
            "truth": pd.Categorical([True, False, True]),
            "类别": pd.Categorical(["破产", "正常", None], ["破产", "正常"], ordered=True),
        },
        index=["甲", "b", "c"],
    )
    pd.testing.assert_frame_equal(R.eval("d", d=frame), frame)
    classes = R.eval("unname(sapply(d, function(column) class(column)[1]))", d=frame)
    assert classes == ["numeric", "integer", "logical", "character", "factor", "factor", "ordered"]
    assert R.eval("unname(colSums(is.na(d)))", d=frame).tolist() == [1, 1, 1, 1, 1, 0, 1]
    assert R.eval(
        'nchar(names(d)[1]) == 3 && identical(levels(d$codes), c("10", "2", "7"))', d=frame
    )


def test_shapes(R):
    assert R.eval("m[1, 3]", m=[[1, 2, 3], [4, 5, 6]]) == 3
    assert R.eval("array(1:24, 2:4)")[1, 2, 3] == 24
    assert R.eval('array(1:2, c(1, 1, 2), list("a", NULL, c("x", "y")))').dimnames == [
        ["a"],
        None,
        ["x", "y"],
    ]
    counts = R.eval('table(真 = c("a", "b"), guess = c("c", "c"))')
    assert (counts.index.name, counts.columns.tolist(), counts.index.tolist()) == (
        "真",
        ["c"],
        ["a", "b"],
    )
    assert R.eval("list(a = NULL, b = list(1L, NA, NA_character_), f = y ~ x)") == {
        "a": None,
        "b": [1, None, None],
        "f": "y ~ x",
    }
    assert R.eval("x + 1", x=2**40) == 2**40 + 1
    assert R.eval("length(x)", x=np.array([])) == 0
    assert R.eval("data.frame(a = 1:1e5)").shape == (100_000, 1)
    with pytest.raises(rd.RDiscrimError, match="no number that equals"):
        R.eval("x", x=[2**60 + 1])


def test_conditions_and_a_fresh_environment(R):
    with pytest.warns(RWarning, match="小心"):
        assert R.eval('made_here <- 1; warning("小心"); 2') == 2
    with pytest.raises(RError, match="made_here"):
        R.eval("made_here")
    with pytest.raises(RError, match="unexpected"):
        R.eval("1 +* 2")


def test_threads(R):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: R.eval("i * 2L", i=i), range(20))) == list(range(0, 40, 2))


@pytest.mark.needs_r
def test_chinese_in_the_c_locale():
    code = "from rdiscrim.testing import RSession; print(ascii(RSession().eval('paste(x, nchar(x), \"\\u4e2d\")', x='\\u7834')))"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env={**os.environ, "LC_ALL": "C"}, text=True
    )
    assert printed.strip() == ascii("破 1 中")


@pytest.mark.needs_r
def test_starting_r_leaves_child_processes_their_libraries():
    code = """import os; from rdiscrim.testing import RSession
os.system('echo "[$LD_LIBRARY_PATH]"'); RSession(); os.system('echo "[$LD_LIBRARY_PATH]"')"""
    before, after = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert before == after


def test_missing_r_gives_the_command(monkeypatch, tmp_path):
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(rd.RDiscrimError, match="apt-get install r-base-core r-cran-mass"):
        installation.r_home()


@pytest.mark.parametrize(
    ("r", "rpy2", "interface", "command"),
    [("4.2.2", "3.6.8", "3.6.7", "rpy2-rinterface==3.6.5"), ("4.2.2", "3.6.6", "3.6.7", "rpy2-rinterface==3.6.5"),
     ("4.6.0", "3.6.6", "3.6.5", "rpy2>=3.6.7"), ("4.5.3", None, None, "needs rpy2.*rpy2>=3.6.7")],
)  # fmt: skip
def test_an_unfit_rpy2_gives_the_command(monkeypatch, tmp_path, r, rpy2, interface, command):
    files = {"library/base/DESCRIPTION": f"Package: base\nVersion: {r}\n"}
    for name, version in (("rpy2", rpy2), ("rpy2_rinterface", interface)) if rpy2 else ():
        files[f"{name}-{version}.dist-info/METADATA"] = f"Name: {name}\nVersion: {version}\n"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [str(tmp_path)])
        with pytest.raises(rd.RDiscrimError, match=command):
            installation.check_rpy2(tmp_path)


@pytest.mark.parametrize("code", ["quit()", "q('no', 0)", "base::quit()"])
def test_r_cannot_end_python(R, code):
    with pytest.raises(RError, match="would end Python"):
        R.eval(code)


@pytest.mark.needs_r
@pytest.mark.parametrize("wait", ["repeat try(sqrt(2))", "Sys.sleep(600)"])
def test_ctrl_c_interrupts_r(wait):
    code = f"""from rdiscrim.testing import RSession
try:
    RSession().eval('system(paste("(sleep 0.3; kill -INT", Sys.getpid(), ") &")); {wait}')
except KeyboardInterrupt:
    print("interrupted", RSession().eval("1 + 1"))"""
    with start([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.communicate(timeout=60)[0].split() == ["interrupted", "2.0"]
        finally:
            child.kill()


def test_r_is_found_in_the_windows_registry(monkeypatch, tmp_path):
    def open_key(hive, path):
        if hive == "user":
            raise FileNotFoundError
        return contextlib.nullcontext(path)

    values = {(r"Software\R-core\R", "InstallPath"): (str(tmp_path / "R-4.5"), 1)}
    winreg = SimpleNamespace(
        HKEY_CURRENT_USER="user",
        HKEY_LOCAL_MACHINE="machine",
        OpenKeyEx=open_key,
        QueryValueEx=lambda *key: values[key],
    )
    (tmp_path / "R-4.5" / "library" / "base").mkdir(parents=True)
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert installation.r_home() == tmp_path / "R-4.5"
