"""Discriminant analysis of principal components."""
