"""Splitting rows, and judging a model on rows that it was not fitted to."""
