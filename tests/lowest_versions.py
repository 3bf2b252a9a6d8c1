"""Prints each requirement in pyproject.toml that users can have, pinned to its lowest version."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
wanted = [each for name in extras.keys() - {"r", "test", "lint"} for each in extras[name]]
print(*sorted(each.replace(">=", "==") for each in project["dependencies"] + wanted))
