"""The classical tests of one variable or one table."""
