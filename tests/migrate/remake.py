"""Remake recorded runs, golden programs and examples: python -m tests.migrate.remake [NAME...]

A name is a style's, a file of forms', or "examples". With --replay, R is not run again.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from rdiscrim.migration.entries import examples
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.translate import rules
from tests.migrate import recorded, translations


def fill_in_examples(run):
    python = translations.python_of_examples(run)
    found = iter([python[row.name] for row in examples()])
    file = Path(rules.__file__).with_name("examples.toml")
    lines = re.compile(r"^python = .*$", re.MULTILINE)
    text = lines.sub(lambda _: f"python = {json.dumps(next(found))}", file.read_text("utf-8"))
    file.write_text(text, "utf-8")


def remake(name, code, folder, replay):
    if not replay:
        (folder / f"{name}.R").write_text(code, "utf-8")
        recorded.record(name, run_script(folder / f"{name}.R", Settings(collation="en_US")))
    run = recorded.replayed(name, folder)
    if name == "examples":
        fill_in_examples(run)
    else:
        script = next(each for each in (*recorded.STYLES, *recorded.FORMS) if each.stem == name)
        script.with_suffix(".py.txt").write_text(translations.program_of(run), "utf-8")


if __name__ == "__main__":
    scripts = {each.stem: each.read_text("utf-8") for each in (*recorded.STYLES, *recorded.FORMS)}
    scripts["examples"] = translations.examples_script(examples())
    with tempfile.TemporaryDirectory() as temporary:
        folder = recorded.with_data(Path(temporary).resolve())
        for name in [word for word in sys.argv[1:] if word != "--replay"] or scripts:
            try:
                remake(name, scripts[name], folder, "--replay" in sys.argv)
            except AssertionError as error:
                print(f"{name} is not wholly ported:", *error.args[0], sep="\n  ")
