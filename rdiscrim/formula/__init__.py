"""R's model formulas, parsed and evaluated without `eval`."""
