"""Types, scopes and the walk over a statement. Only this package sees the values of a run."""
