"""`rdiscrim migrate`: a script as a Python program, each statement checked against R."""
