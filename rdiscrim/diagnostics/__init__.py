"""Tests of assumptions and of group differences, variable selection, and the report."""
