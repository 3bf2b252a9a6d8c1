"""R names and their Python twins."""
