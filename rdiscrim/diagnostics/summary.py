"""`fit.summary()`: the report's tables together, as text and as HTML."""

from __future__ import annotations

import html
import os
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import serial_blas
from rdiscrim.diagnostics.summary_sections import Section, section_of
from rdiscrim.diagnostics.summary_tables import SummaryTables
from rdiscrim.errors import RDiscrimError, suggestion
from rdiscrim.models.families import NOT_REPORTED
from rdiscrim.models.model import Model

_TITLES = {
    "groups": "Groups",
    "f_tests": "Tests of equal group means, one variable at a time",
    "box_m": "Test of equal covariance matrices",
    "eigenvalues": "Eigenvalues and canonical correlations",
    "wilks": "Sequential Wilks tests",
    "coefficients": "Raw coefficients",
    "standardized": "Standardised coefficients",
    "structure": "Structure matrix (within-group correlations with the discriminants)",
    "centroids": "Group centroids",
    "classification_functions": "Classification functions (the largest wins)",
    "resubstitution": "Training rows",
    "leave_one_out": "Leave-one-out",
    "misclassified": "Misclassified training rows",
}
_OF_DISCRIMINANTS = (
    "eigenvalues",
    "wilks",
    "coefficients",
    "standardized",
    "structure",
    "centroids",
    "classification_functions",
)
_OF_SOME_FAMILIES = ("regularization", "deviance")


class Summary:
    """A fit's report. Each part is a DataFrame, in `parts` and as an attribute.

    A part that could not be computed is None, and `unavailable` has the reason under its name.
    """

    @serial_blas
    def __init__(self, model: Model) -> None:
        self.heading = f"{model.rule.title} of {model.n} rows"
        if model.dropped:
            self.heading += f" ({model.dropped} more had missing values)"
        self.parts: dict[str, pd.DataFrame] = {}
        self.unavailable: dict[str, str] = {}
        self._model, rule, source = model, model.rule, SummaryTables(model)
        own = rule.report_tables(model.axes)
        left_out = [*NOT_REPORTED.get(rule.name, ()), *own]
        if rule.discriminants is None:
            left_out += _OF_DISCRIMINANTS
        self._titles: dict[str, str] = {}
        for name, title in _TITLES.items():
            if name not in left_out:
                self._titles[name] = title
                self._compute(name, source)
            if name == "groups":
                self._titles |= {each: each.replace("_", " ").capitalize() for each in own}
                self.parts |= own

    def _compute(self, name: str, source: SummaryTables) -> None:
        try:
            with np.errstate(all="ignore"):
                self.parts[name] = getattr(source, name)()
        except RDiscrimError as error:
            self.unavailable[name] = str(error)

    def __getattr__(self, name: str) -> pd.DataFrame | None:
        known = [*_TITLES, *_OF_SOME_FAMILIES, *vars(self).get("parts", ())]
        if name not in known:
            raise AttributeError(f"a summary has no part '{name}'{suggestion(name, known)}")
        return self.parts.get(name)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.parts:
            raise KeyError(
                self.unavailable.get(name) or f"no part '{name}'{suggestion(name, self.parts)}"
            )
        return self.parts[name]

    def __dir__(self) -> list[str]:
        return ["parts", "unavailable", "save", *self._titles]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report as one self-contained HTML page, with its tables and figures.

        The figures need matplotlib and the training rows. Without them, the page says so.

        Parameters
        ----------
        path : the file, which must end in .html or .htm. A failure leaves an older one as it was.

        Returns
        -------
        None.
        """
        self._save(path, [])

    def _save(self, path: str | os.PathLike[str], estimates: Sequence[Section]) -> None:
        """With further `estimates` of the accuracy, before the misclassified rows."""
        from rdiscrim.plots.report_page import save_page

        *tables, misclassified = self._sections()
        save_page(self._model, self.heading, [*tables, *estimates, misclassified], path)

    def _sections(self) -> list[Section]:
        return [
            Section(name, title, None, f"Not available: {self.unavailable[name]}")
            if name in self.unavailable
            else section_of(name, title, self.parts[name], self._model.n)
            for name, title in self._titles.items()
        ]

    def __repr__(self) -> str:
        return "\n\n".join([self.heading, *(section.text() for section in self._sections())])

    def _repr_html_(self) -> str:
        # These classes keep a notebook from typesetting a label such as $x$.
        blocks = ['<div class="tex2jax_ignore mathjax_ignore">']
        blocks.append(f"<h3>{html.escape(self.heading)}</h3>")
        for section in self._sections():
            blocks += [f"<h4>{html.escape(section.title)}</h4>", section.html_table()]
            if section.remark:
                blocks.append(f"<p>{html.escape(section.remark)}</p>")
        return "\n".join([*blocks, "</div>"])
