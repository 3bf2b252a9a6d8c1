"""The R → Python pages of the docs: an index, and a page for each topic."""

from __future__ import annotations

from rdiscrim.migration.entries import (
    SETUP,
    Entry,
    Example,
    elsewhere,
    entries_in,
    examples,
    translated_entries,
)
from rdiscrim.migration.translate.core.arguments import RULES

# Each page's title, and the packages of rdiscrim whose twins it has.
_TWINS = {
    "models": ("Models and their fields", "models"),
    "statistics": ("Means, covariances, tables and preprocessing", "stats inputs"),
    "tests": ("Tests, diagnostics and pictures", "diagnostics plots"),
    "resampling": ("Random draws and resampling", "random resampling"),
    "files": ("Files", "files"),
}
# Each page's title, and the modules whose rules it has. The last page takes all others.
_RULES = {
    "vectors": ("Vectors", "vectors sequences ordering naming coercion indexing replacement logic"),
    "numbers": ("Arithmetic, summaries and matrices", "arithmetic summaries matrices draws"),
    "clusters": ("Distances and clusters", "clustering"),
    "frames": ("Data frames and applying", "frames applying aggregating describing"),
    "dplyr": ("dplyr and tidyr", "verbs across grouping slicing joining reshaping windows"),
    "text": ("Text, factors and dates", "text strings factors dates"),
    "language": ("The language, and everything else", ""),
}
_INDEX = """\
# R → Python

A dot in an R name becomes an underscore, camelCase becomes snake_case, and `$field` becomes
`.field`. `rd.lookup(text)` and `rdiscrim lookup TEXT` answer for a name on these pages, a field, a
term in Chinese or English, or each function in a line of R. `python docs/make_lookup.py` writes the
pages.

{topics}

A function that is none of Python's, pandas', NumPy's or `rd`'s is imported from
[`rdiscrim.base`](base.md). The textbook functions are in `r_reference/`.
The examples start from this:

```r
{r}
```

```python
{python}
```
"""


def _cell(code: str) -> str:
    return "<br>".join(f"`{line.strip()}`" for line in code.replace("|", "\\|").splitlines())


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _twins_by_topic() -> dict[str, list[Entry]]:
    """An entry for a method or an argument goes with the function before it."""
    found, topic = {name: list[Entry]() for name in _TWINS}, "models"
    for entry in entries_in("functions"):
        if entry.twin:
            package = entry.function.__module__.split(".")[1]
            topic = next(name for name, (_, own) in _TWINS.items() if package in own.split())
        found[topic].append(entry)
    found["models"] += entries_in("fields")
    return found | {"idioms": list(entries_in("idioms"))}


def _topic_of(example: Example) -> str:
    name = next((each for each in (example.name, *example.also) if each in RULES), None)
    module = RULES[name][0].lower.__module__.rpartition(".")[2] if name else "language"
    return next((topic for topic, (_, own) in _RULES.items() if module in own.split()), "language")


def _of_rules(topic: str) -> str:
    listed, rows = {entry.name for entry in translated_entries()}, []
    for each in examples():
        if each.name in listed and _topic_of(each) == topic:
            names = ", ".join(map(_cell, [each.name, *each.also]))
            rows.append([names, _cell(each.r), _cell(each.python), each.note])
    return _table(["R", "example", "as `migrate` writes it", "note"], rows)


def _of_others() -> str:
    rows = [
        [", ".join(map(_cell, row["names"])), row["python"], row["difference"]]
        for row in elsewhere()
    ]
    return _table(["R", "the usual Python", "how it differs"], rows)


def pages() -> dict[str, str]:
    """The text of each, by its path under docs/."""
    titles = {topic: title for topic, (title, _) in (_TWINS | _RULES).items()}
    titles |= {"idioms": "Idioms that pandas serves", "elsewhere": "What other libraries have"}
    twins = _twins_by_topic()
    bodies = {topic: "\n".join(each.markdown() for each in twins[topic]) for topic in twins}
    bodies |= {topic: _of_rules(topic) for topic in _RULES} | {"elsewhere": _of_others()}
    links = "\n".join(f"- [{title}](r-to-python/{topic}.md)" for topic, title in titles.items())
    found = {"r-to-python.md": _INDEX.format(topics=links, **SETUP)}
    for topic, title in titles.items():
        head = f"# {title}\n\nPart of [R → Python](../r-to-python.md), which sets up `x` and `y`."
        found[f"r-to-python/{topic}.md"] = f"{head}\n\n{bodies[topic].rstrip()}\n"
    return found
