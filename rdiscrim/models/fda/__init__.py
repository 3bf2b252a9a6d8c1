"""Flexible discriminant analysis."""
