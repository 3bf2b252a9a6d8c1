"""One run of an R script, statement by statement, which `verify` and `migrate` share."""
