"""What R did silently that a script's author is unlikely to have meant."""

from __future__ import annotations

from collections.abc import Iterator

from rdiscrim.errors import suggestion
from rdiscrim.migration.run.run_records import Capture
from rdiscrim.models.families import FAMILIES
from rdiscrim.twins.registry import twin_of


def mistakes(capture: Capture) -> Iterator[str]:
    function = capture.name.partition(".")[0]
    for name in (
        capture.swallowed if function in (*FAMILIES, "predict") and not capture.workflow else ()
    ):
        if function == "predict" and name == "data" and "newdata" not in capture.values:
            yield "R ignored data= and classified the training rows. The argument is newdata=."
        else:
            ignored = f"the argument {name}=" if name else "an unnamed argument"
            hint = suggestion(name, twin_of(function).parameters) or "."
            yield f"R's {function} ignored {ignored}{hint}"
    if capture.ignored_newdata:
        yield (
            "R ignored newdata, because the formula's variables are not its columns, as with "
            "frame$column. Fit with bare names and data=."
        )
