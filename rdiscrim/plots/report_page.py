"""`summary().save`: the report as one HTML page that needs no other file."""

from __future__ import annotations

import base64
import os
from collections.abc import Sequence
from html import escape

import numpy as np

from rdiscrim.diagnostics.summary_sections import Section
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import as_path, replacing
from rdiscrim.models.model import Model
from rdiscrim.plots.report_figures import Picture, pictures_of

_STYLE = """
body { max-width: 54rem; margin: 2.5rem auto; padding: 0 1.25rem; color: #1d2329; background: #fff;
  font: 15px/1.5 system-ui, "Segoe UI", "PingFang SC", "Microsoft YaHei", sans-serif; }
h1 { font-size: 1.6rem; margin: 0 0 .75rem; }
h2 { font-size: 1.25rem; margin: 2.5rem 0 0; padding-bottom: .25rem; border-bottom: 2px solid; }
h3 { font-size: 1.02rem; margin: 1.75rem 0 .15rem; break-after: avoid; }
p { margin: .35rem 0; overflow-wrap: anywhere; }
pre { background: #f3f5f7; padding: .6rem .8rem; white-space: pre-wrap; overflow-wrap: anywhere;
  max-height: 12rem; overflow-y: auto; }
img { max-width: 100%; margin-top: .75rem; }
figure { margin: 0; break-inside: avoid; }
table { border-collapse: collapse; margin: .4rem 0; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .75rem; text-align: right; border-bottom: 1px solid #e3e7ea; }
td { white-space: nowrap; }
thead th { border-bottom: 1px solid #1d2329; }
tbody th { font-weight: normal; }
th:first-child { text-align: left; padding-left: 0; }
.scroll { overflow-x: auto; }
.guide { color: #55606b; }
.headline { display: flex; flex-wrap: wrap; gap: .75rem; }
.headline p { flex: 1 1 12rem; padding: .6rem .8rem; border-left: 4px solid #0072b2;
  background: #f3f5f7; }
.headline span { white-space: nowrap; }
.headline b { display: block; font-size: 1.7rem; line-height: 1.25; }
"""
_GUIDES = {
    "groups": "Each group's number of training rows, and the probability that the rule gives it "
    "before it sees a row.",
    "regularization": "lambda pulls each group's covariance towards the pooled one, and gamma "
    "towards a multiple of the identity; 0 is no pull, and 1 is all the way.",
    "deviance": "The further the residual deviance is below the null deviance, the more the "
    "variables explain.",
    "f_tests": "A large F and a small p-value mean that the groups differ in that variable, taken "
    "alone. The p-values are not adjusted for the number of tests.",
    "box_m": "A small p-value means that the groups' covariances differ, or that the data are not "
    "normal. lda assumes one covariance, and qda does not.",
    "eigenvalues": "Each discriminant's share of the separation. A canonical correlation near 1 "
    "means that the groups account for nearly all of its variance.",
    "wilks": "A small p-value means that the discriminants named in that row, together, still "
    "separate the groups.",
    "coefficients": "A row's score is the sum of its values times these, plus the constant. Their "
    "sizes depend on the variables' units.",
    "standardized": "The coefficients per within-group standard deviation, so that variables can "
    "be compared.",
    "structure": "A value near 1 or −1 marks a variable that moves with the discriminant.",
    "centroids": "Each group's mean score. Groups that are far apart are easy to tell apart.",
    "classification_functions": "Multiply a row's values by each column and add the constant. The "
    "row goes to the group with the largest total.",
    "resubstitution": "Counts on the diagonal are right. The rule has seen these rows, so new "
    "rows tend to do worse.",
    "leave_one_out": "Each row is classified by a fit to all the others, which is a fairer guide "
    "to new rows. Counts on the diagonal are right.",
    "folds": "Each fold is classified by a fit to the others. Counts on the diagonal are right.",
    "holdout": "These rows were set aside before fitting. Counts on the diagonal are right.",
    "misclassified": "The rows that the rule gets wrong, under the data's index, with any "
    "probabilities that it gives to the true and the predicted group.",
}
_REGRESSION_GUIDE = (
    "Each estimate is the change in the log odds of the group listed second above, for one unit "
    "of that term, with the others held fixed. A small Pr(>|z|) is evidence that it is not 0."
)
_ACCURACIES = {
    "holdout": "accuracy on the held-out rows",
    "folds": "cross-validated accuracy, over all folds together",
    "leave_one_out": "leave-one-out accuracy",
    "resubstitution": "accuracy on the training rows, which is optimistic",
}


def _headline(model: Model, sections: Sequence[Section]) -> list[str]:
    by_name = {section.name: section for section in sections}
    lines, reason = [], "Not available for this family."
    for name, words in _ACCURACIES.items():
        if name not in by_name:
            continue
        counts = by_name[name].table
        if counts is None:
            reason = by_name[name].remark
            continue
        right, total = np.trace(counts), counts.to_numpy().sum()
        lost = (
            f", and {model.n - total} unclassified" if total < model.n and name != "holdout" else ""
        )
        tally = f"<span>({right} of {total}{lost})</span>"
        lines.append(f"<p><b>{right / total:.1%}</b> {words} {tally}</p>")
    if not lines:
        return [f"<p>Accuracy. {escape(reason)}</p>"]
    share = model.rule.counts.max() / model.n
    lines.append(f"<p><b>{share:.1%}</b> from always choosing the largest group</p>")
    return ['<div class="headline">', *lines, "</div>"]


def _figure(picture: Picture) -> list[str]:
    title, note = escape(picture.title), escape(picture.note)
    if not picture.png:
        return [f"<h3>{title}</h3>", f"<p>{note}</p>"]
    source = f"data:image/png;base64,{base64.b64encode(picture.png).decode()}"
    return [
        f"<h3>{title}</h3>",
        f'<figure><figcaption class="guide">{note}</figcaption>',
        f'<img alt="{title}" width="{picture.width}" src="{source}"></figure>',
    ]


def _figures(model: Model) -> list[str]:
    try:
        pictures = pictures_of(model)
    except RDiscrimError as error:
        return [f"<p>This page has tables only, and no figures: {escape(str(error))}</p>"]
    lines = []
    if model.rule.discriminants is None:
        lines.append(
            f"<p>{escape(model.rule.name)} has no discriminants, so the figures use lda's of the "
            "same data. They show the data, and not this rule's boundaries.</p>"
        )
    if model.rule.reading.keeps_missing and (complete := model.complete_rows().x.n) < model.n:
        lines.append(f"<p>The figures and the tests use the {complete} rows without NA.</p>")
    for picture in pictures:
        lines += _figure(picture)
    return lines


def _table(section: Section) -> list[str]:
    lines = [f"<h3>{escape(section.title)}</h3>"]
    if section.table is not None:
        guide = _GUIDES.get(section.name)
        if section.name == "coefficients" and "z value" in section.table.columns:
            guide = _REGRESSION_GUIDE
        if guide:
            lines.append(f'<p class="guide">{escape(guide)}</p>')
        lines.append(f'<div class="scroll">{section.html_table()}</div>')
    if section.remark:
        lines.append(f"<p>{escape(section.remark)}</p>")
    return lines


def save_page(
    model: Model, heading: str, sections: Sequence[Section], path: str | os.PathLike[str]
) -> None:
    name = as_path(path)
    if not name.lower().endswith((".html", ".htm")):
        raise RDiscrimError(
            f"the report is an HTML page, so its path must end in .html or .htm, unlike '{name}'."
        )
    lines = [
        "<!DOCTYPE html>",
        '<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(heading)}</title>",
        f"<style>{_STYLE}</style></head><body>",
        f"<h1>{escape(heading)}</h1>",
        f"<pre>{escape(model.call)}</pre>",
        *_headline(model, sections),
        "<h2>Figures</h2>",
        *_figures(model),
        "<h2>Tables</h2>",
    ]
    for section in sections:
        lines += _table(section)
    with replacing(name) as file:
        file.write("\n".join([*lines, "</body></html>\n"]).encode(errors="replace"))
