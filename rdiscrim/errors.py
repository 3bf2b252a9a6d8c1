"""The root error, the root warning, and the wording that their messages share."""

from __future__ import annotations

import difflib
import importlib
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from types import FrameType, ModuleType

_PACKAGE = os.path.dirname(__file__) + os.sep
_COMMANDS = _PACKAGE + "cli" + os.sep


class RDiscrimError(ValueError):
    """Bad input. The message names the cause and, where there is one, the remedy."""


class StopError(RDiscrimError):
    """R stops here too, so this is what a migrated `tryCatch` catches."""


class ArgumentError(RDiscrimError, TypeError):
    """An argument that the function does not have."""


class MissingDependencyError(RDiscrimError, ImportError):
    """An optional package, or R itself, is needed and absent."""


class RDiscrimWarning(UserWarning):
    """A result was computed, but something about it needs the user's attention."""


class Interrupted(SystemExit):
    """A signal ends the command, where a plain exit may only end the user's code."""


def user_frame() -> tuple[FrameType, int]:
    """The nearest stack frame outside the library, and its level as seen by the caller."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and (file := frame.f_code.co_filename).startswith(_PACKAGE):
        if file.startswith(_COMMANDS):
            break
        frame, level = frame.f_back, level + 1
    return frame, level


def warn(message: str, category: type[RDiscrimWarning] = RDiscrimWarning) -> None:
    """Warn, pointing at the user's own line."""
    warnings.warn(message, category, stacklevel=user_frame()[1])


def listing(items: Iterable[object], most: int = 8) -> str:
    """Quoted names for a message, cut short when there are many."""
    names = [f"'{item}'" for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def suggestion(name: str, known: Iterable[object]) -> str:
    """`; did you mean x?` for the nearest known name, or nothing when none is near."""
    folded = {str(item).casefold(): str(item) for item in known}
    nearest = difflib.get_close_matches(name.casefold()[:200], folded, n=1, cutoff=0.55)
    return f"; did you mean {folded[nearest[0]]}?" if nearest else ""


def choose(argument: str, value: object, options: Sequence[str]) -> str:
    """R's `match.arg`: the one option that `value` spells or abbreviates."""
    if isinstance(value, str) and value:
        matches = [value] if value in options else [o for o in options if o.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    raise RDiscrimError(
        f"'{argument}' should be one of {listing(options)}, not {value!r}"
        + suggestion(str(value), options)
    )


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which command installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"this needs {module.partition('.')[0]} ({error}). "
            f'In the rdiscrim folder, run: pip install ".[{extra}]"'
        ) from error
