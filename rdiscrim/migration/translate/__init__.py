"""From R's code tree to Python's. Nothing is run here: types say what holds for any data."""
