"""Running the user's Python port, and comparing its variables with the R script's."""
