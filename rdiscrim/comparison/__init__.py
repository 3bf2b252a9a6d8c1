"""Comparing Python's values with R's: one walk, and a policy each for tests, verify and migrate."""
