"""Partial least squares discriminant analysis."""
