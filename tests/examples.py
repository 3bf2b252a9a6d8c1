"""Running the examples that the docs and the registry show."""

import ast
import contextlib
import io


def run_python(code, namespace):
    """The value of the code's last expression, and what it printed."""
    tree = ast.parse(code)
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(tree, "<example>", "exec"), namespace)
        value = eval(
            compile(ast.fix_missing_locations(ast.Expression(last)), "<example>", "eval"), namespace
        )
    return value, printed.getvalue()
