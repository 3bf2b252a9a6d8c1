"""Checking a call against a function's signature, and against its R twin's."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Any, ParamSpec, TypeVar

from rdiscrim.errors import ArgumentError, listing, suggestion
from rdiscrim.twins.registry import python_name, twin_of, usage_parameters

P = ParamSpec("P")
T = TypeVar("T")


class _Signature:
    def __init__(self, function: Callable[..., Any], r_name: str | None) -> None:
        parameters = inspect.signature(function).parameters.values()
        kinds = {each.kind for each in parameters}
        variadic = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
        self.name, self.r_name = function.__name__, r_name
        self.known = frozenset(each.name for each in parameters if each.kind not in variadic)
        self.positional = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
        self.takes_any_number, self.takes_any_name = (kind in kinds for kind in variadic)

    def too_many(self) -> ArgumentError:
        """The error for an argument past the last position, with what R would take it for."""
        count = len(self.positional)
        order = list(usage_parameters(twin_of(self.r_name).usage[0])) if self.r_name else []
        message = f"{self.name}() takes at most {count} arguments by position."
        if self.r_name and count < len(order) and "..." not in order[: count + 1]:
            ours = twin_of(self.r_name).in_python(order[count])
            fate = f"write {ours}=" if ours in self.known else "it is not supported"
            message += f" The next one in R is '{order[count]}'; {fate}."
        return ArgumentError(message)

    def in_our_spelling(self, keyword: str, given: Collection[str]) -> str:
        """Our name for a keyword that is not one of ours. R's other arguments are refused."""
        if self.r_name:
            twin = twin_of(self.r_name)
            for argument in (*twin.renamed, *twin.parameters):
                if keyword not in (argument, python_name(argument)):
                    continue
                if (ours := twin.in_python(argument)) not in self.known:
                    raise ArgumentError(
                        f"{self.name}(): R's argument '{argument}' is not supported."
                    )
                if ours in given:
                    raise ArgumentError(f"{self.name}() got both '{keyword}' and '{ours}'.")
                return ours
        if self.takes_any_name:
            return keyword
        known = sorted(self.known - {"self"})
        hint = suggestion(keyword, known) or f"; it takes {listing(known, 20)}"
        raise ArgumentError(f"{self.name}() has no argument '{keyword}'{hint}")


def checked_arguments(r_name: str | None = None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Refuse unknown arguments by name, and accept the spellings of the R twin `r_name`."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        signature = _Signature(function, r_name)

        @functools.wraps(function)
        def checked(*args: P.args, **kwargs: P.kwargs) -> T:
            if len(args) > len(signature.positional) and not signature.takes_any_number:
                raise signature.too_many()
            for keyword in kwargs.keys() - signature.known:
                given = [*signature.positional[: len(args)], *kwargs.keys()]
                if (ours := signature.in_our_spelling(keyword, given)) != keyword:
                    kwargs[ours] = kwargs.pop(keyword)
            return function(*args, **kwargs)

        return checked

    return decorate
