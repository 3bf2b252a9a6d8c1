"""R Markdown and Quarto: the run evaluates what knitr does, at the file's own lines."""

import subprocess

import pytest

from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.testing import wire
from rdiscrim.testing.installation import r_home

pytestmark = pytest.mark.needs_r

DOCUMENT = """\
```{r}
said <- character(); say <- function(id) said <<- c(said, id); off <- FALSE
# knitr::opts_chunk$set(eval = FALSE)
```
```{r, eval=off}
say("twice")
```
```{r, eval=!off, cache=TRUE}
say("twice")
```
```{r}
#| echo=FALSE, eval=FALSE
say("no")
```
```{r}
#| eval: !expr 1 < 2

say("yaml")
```
```{r one, eval=FALSE}
say("shared")
```
```{r, ref.label="one"}
```
```{r}
say("before")
<<one>>
say("after")
```
````{verbatim}
```{r}
say("no")
```
````
```{r, eval=c(1, 3)}
say("first")
say("no")
say("third")
```
Inline `r say("inline")` code.

> ```{r}
> say("quoted")
> ```

```{r, child="parts/child.Rmd"}
```
```{r, file="parts/code.R"}
```
```{r, error=TRUE}
stop("shown")
knitr::opts_chunk$set(
  eval = FALSE
)
```
```{r}
say("no")
```
```{r, eval=TRUE}
say("last"); knitr::knit_exit()
```
```{r, eval=TRUE}
say("no")
```
"""


def ran(folder, text, name="notes.Rmd"):
    (folder / name).write_text(text, encoding="utf-8")
    return run_script(folder / name, Settings(60))


def test_the_code_that_knitr_runs(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "child.Rmd").write_text('Text.\n\n```{r}\nsay("child")\n```\n')
    (tmp_path / "parts" / "code.R").write_text('\nsay("file")\n')
    run = ran(tmp_path, DOCUMENT)
    assert (run.error, run.outputs) == (None, {})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.Rmd", "parts"]
    knit = 'invisible(knitr::knit("notes.Rmd", quiet = TRUE)); cat(said)'
    command = [r_home() / "bin" / "Rscript", "-e", knit]
    by_knitr = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.split()
    saying = [each for each in run.statements if each.text.startswith("say(")]
    assert wire.decode(saying[-1].assigned["said"]) == by_knitr
    places = [each.line if each.file == "notes.Rmd" else (each.file, each.line) for each in saying]
    elsewhere = [("parts/child.Rmd", 4), ("parts/code.R", 2)]
    assert places == [9, 18, 21, 26, 21, 28, 36, 38, 40, 43, *elsewhere, 60]
    assert run.inputs == [tmp_path / file for file, _ in elsewhere]


def test_front_matter_calls_and_other_languages(tmp_path):
    text = """---
params:
  k: 2
execute:
  eval: false
---
```{r}
skipped <- 1
```
```{r, eval=TRUE}
fit <- MASS::lda(Species ~ ., iris) # a note
k <- params$k
```
```{bash, eval=TRUE}
echo 1
```
"""
    run = ran(tmp_path, text, "notes.qmd")
    assert [(each.line, list(each.assigned), each.error) for each in run.statements] == [
        (2, ["params"], None), (11, ["fit"], None), (12, ["k"], None),
        (15, [], "this chunk is in bash, and only R's are run."),
    ]  # fmt: skip
    assert [(call.name, call.line, call.obstacle) for call in run.calls] == [("lda", 11, None)]
    assert run.comments["notes.qmd"] == {11: "# a note"}


@pytest.mark.parametrize(
    ("chunk", "error"),
    [("{r, eval=absent}\n1", "'absent' not found"), ("{r}\nstop('no')", "line 2")],
)
def test_a_document_that_knitr_cannot_finish(tmp_path, chunk, error):
    assert error in ran(tmp_path, f"```{chunk}\n```\n").error
