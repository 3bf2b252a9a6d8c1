"""Linear models, and the tables that compare models."""
