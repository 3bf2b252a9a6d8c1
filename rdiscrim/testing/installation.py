"""Finding R, and checking that rpy2 fits it before rpy2 can crash the process."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from rdiscrim.errors import MissingDependencyError

_FOR_OLD_R = 'pip install "rpy2==3.6.6" "rpy2-rinterface==3.6.5"'
_FOR_NEW_R = 'pip install --upgrade "rpy2>=3.6.7" rpy2-rinterface'


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:3]))


def _registered_homes() -> Iterator[str]:
    """Where R's Windows installer says that it put R. It does not add R to the PATH."""
    try:
        winreg: Any = importlib.import_module("winreg")
    except ImportError:
        return
    for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
        with contextlib.suppress(OSError), winreg.OpenKeyEx(hive, r"Software\R-core\R") as key:
            yield winreg.QueryValueEx(key, "InstallPath")[0]


def _usual_homes() -> Iterator[str | Path]:
    yield Path(sys.prefix, "lib", "R")
    if program := shutil.which("R"):
        yield subprocess.run([program, "RHOME"], capture_output=True, text=True).stdout.strip()
    yield from _registered_homes()


def r_home() -> Path:
    """R_HOME, or else the R of this conda environment, of the PATH, or of Windows's registry."""
    given = os.environ.get("R_HOME")
    for place in map(Path, [given] if given else _usual_homes()):
        if (place / "library" / "base").is_dir():
            return place
    if given:
        raise MissingDependencyError(f"R was not found in R_HOME ({given}). Run: unset R_HOME")
    raise MissingDependencyError(
        "R was not found. On Debian or Ubuntu, run: sudo apt-get install r-base-core r-cran-mass\n"
        "With conda, run: conda install -c conda-forge r-base=4.5 r-mass\n"
        "If R is installed elsewhere, set R_HOME to the folder that R.home() gives."
    )


def check_rpy2(home: Path) -> str:
    """Refuse an rpy2 that is absent or cannot load this R. Returns the command for one that can."""
    description = (home / "library" / "base" / "DESCRIPTION").read_text(encoding="utf-8")
    r = _version(description.partition("Version:")[2])
    command = _FOR_OLD_R if r < (4, 5) else _FOR_NEW_R
    try:
        found = metadata.version("rpy2")
    except metadata.PackageNotFoundError:
        raise MissingDependencyError(f"this needs rpy2. For your R, run: {command}") from None
    interfaces = [_version(dist.version) for dist in metadata.distributions(name="rpy2-rinterface")]
    recent = interfaces[0] > (3, 6, 5) if interfaces else _version(found) >= (3, 6, 7)
    if (recent and r < (4, 5)) or (not recent and r >= (4, 6)):
        raise MissingDependencyError(
            f"rpy2 {found} as installed does not work with R {'.'.join(map(str, r))}. Run: "
            f"{command}"
        )
    return command
