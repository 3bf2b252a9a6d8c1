"""From an R script to Python: looking up twins, and checking a script against them."""
