"""Remake docs/r-to-python.md from the registry: python docs/make_lookup.py"""

from pathlib import Path

from rdiscrim.migration.entries import page

Path(__file__).with_name("r-to-python.md").write_text(page(), encoding="utf-8")
