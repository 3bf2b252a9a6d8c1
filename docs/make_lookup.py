"""Remake the R → Python pages from the registry: python docs/make_lookup.py"""

from pathlib import Path

from rdiscrim.migration.reference import pages

for name, text in pages().items():
    (Path(__file__).parent / name).write_text(text, encoding="utf-8")
