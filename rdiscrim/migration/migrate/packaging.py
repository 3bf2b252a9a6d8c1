"""The pyproject.toml of a migrated project."""

from __future__ import annotations

import importlib.metadata
import json
import re
from collections.abc import Iterable
from pathlib import Path

from rdiscrim.migration.migrate.modules import Module

_EXTRAS = {
    "plot": "import matplotlib",
    "plotnine": "import plotnine",
    "excel": "read_excel|read_xlsx|write_xlsx",
}
_NOT_ON_AN_INDEX = """\
# rdiscrim is on no package index, so it is named by the place that it was installed from.
"""
_TEXT = """\
[build-system]
requires = ["setuptools>=68"]
build-backend = "setuptools.build_meta"

[project]
name = {name}
version = "1"
requires-python = ">=3.11"
{remark}dependencies = {dependencies}

[tool.setuptools]
py-modules = {modules}

[tool.pytest.ini_options]
pythonpath = ["."]
testpaths = ["tests"]
"""


def _origin() -> str | None:
    """Where pip took rdiscrim from, if it noted that."""
    for distribution in importlib.metadata.distributions(name="rdiscrim"):
        if note := distribution.read_text("direct_url.json"):
            origin = json.loads(note)
            vcs = origin.get("vcs_info")
            return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return None


def pyproject(title: str, folder: Path, modules: Iterable[Module]) -> str:
    """It lists what the programs and notebooks in `folder` need."""
    code = "".join(path.read_text("utf-8") for path in folder.glob("*.py"))
    extras = ",".join(name for name, sign in _EXTRAS.items() if re.search(sign, code))
    own = f"rdiscrim[{extras}]" if extras else "rdiscrim"
    others = ["pytest", *(["ipykernel", "nbclient"] if any(folder.glob("*.ipynb")) else [])]
    origin = _origin()
    return _TEXT.format(
        name=json.dumps(re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-") or "analysis"),
        remark=_NOT_ON_AN_INDEX if origin else f"# First install {own} from its own folder.\n",
        dependencies=json.dumps([f"{own} @ {origin}", *others] if origin else others),
        modules=json.dumps(
            [each.name for each in modules if not each.is_empty], ensure_ascii=False
        ),
    )
