"""R's code as a tree, and that tree as text."""
