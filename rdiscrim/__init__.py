"""R's discriminant analysis in Python, with the same answers.

`__init__.pyi` lists the public names. Each loads on first use, so that importing the package, as
the pytest plugin and `rdiscrim --help` do, costs next to nothing.
"""

from rdiscrim.resources import lazy_names

__version__ = "0.3.0"
__all__, __getattr__, __dir__ = lazy_names(globals())
