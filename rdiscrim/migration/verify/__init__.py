"""`rdiscrim verify`: run an R script, and repeat each discriminant call in Python."""
