"""R code as Python code.

Each piece of Python is run as soon as it is written, so the type and shape of its value are known
when the next piece is chosen. What must also hold for other data is tracked as facts on a `Value`.
"""
