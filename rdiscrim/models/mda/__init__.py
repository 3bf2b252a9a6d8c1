"""Mixture discriminant analysis."""
