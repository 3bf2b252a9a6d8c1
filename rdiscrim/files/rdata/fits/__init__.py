"""The rule in each class of fit that R saves."""
