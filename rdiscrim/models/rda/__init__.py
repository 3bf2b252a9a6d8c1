"""Regularized discriminant analysis."""
