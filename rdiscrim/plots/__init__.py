"""Plots in matplotlib. Each draws on the given axes, or on new ones, and returns them."""
