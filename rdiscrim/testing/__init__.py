"""Regression tests across the two languages: run R, compare, record and replay.

`__init__.pyi` lists the public names. They load on first use, so that pytest pays nothing for
finding the plugin in this package.
"""

from rdiscrim.resources import lazy_names

__all__, __getattr__, __dir__ = lazy_names(globals())
