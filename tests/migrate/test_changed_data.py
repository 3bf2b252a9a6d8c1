"""A migrated program still agrees with its script, or raises, once the data and the seed change."""

import shutil
import warnings
from pathlib import Path

import pytest

from rdiscrim.migration.migrate.migrating import translate
from rdiscrim.migration.migrate.program import Program
from rdiscrim.migration.migrate.same_as_r import disagreement, printing_disagreement
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.resources import shipped
from tests.migrate import loans

pytestmark = [pytest.mark.needs_r, pytest.mark.slow]

STYLES = sorted(Path(__file__).with_name("styles").glob("*.R"))


def migrated(script):
    migration = translate(run_script(script, Settings()), Settings())
    Program(migration.run, script.with_name("program.py")).write(migration.outcomes, False)
    return migration


def differences(script, migration):
    """Where the program's variables and printing differ from those of a new run of the script."""
    printed, program = [], script.with_name("program.py")
    names = {"__file__": str(program)}
    names["print"] = lambda v="", end="\n": printed.append(v + end if isinstance(v, str) else (v,))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(program.read_text(encoding="utf-8"), names)
    statements = run_script(script, Settings()).statements
    ported = {(o.statement.file, o.statement.line): o for o in migration.outcomes}
    ported = {place: outcome for place, outcome in ported.items() if outcome.status == "ported"}
    statements = [s for s in statements if (s.file, s.line) in ported]
    python = {source.name: source.python for o in ported.values() for source in o.offers}
    theirs = {name: s.assigned[name] for s in statements for name in s.assigned if name in python}
    theirs = {
        name: value for name, value in theirs.items() if value
    }  # as after a loop of no rounds
    found = {name: disagreement(names[python[name]], value) for name, value in theirs.items()}
    found["printing"] = printing_disagreement(printed, [v for s in statements for v in s.shown])
    found |= {f"line {s.line}": s.error for s in statements}
    assert len(theirs) >= 2
    return {name: fault for name, fault in found.items() if fault}


def prepared(folder, style, data):
    shutil.copy(shipped("r_reference") / "discriminiant.R", folder)
    data.to_csv(folder / "loans.csv", index=False, na_rep="NA")
    return Path(shutil.copy(style, folder))


@pytest.mark.parametrize("style", STYLES, ids=lambda path: path.stem)
def test_agreement_after_the_data_and_the_seed_change(tmp_path, style):
    script = prepared(tmp_path, style, loans.loans())
    migration = migrated(script)
    assert [(o.statement.text, o.reason) for o in migration.analysis if o.status != "ported"] == []
    for path in (script, tmp_path / "program.py"):
        path.write_text(path.read_text("utf-8").replace("seed(4)", "seed(2025)"), "utf-8")
    for changed in (loans.other_rows, loans.other_level_order, loans.with_na):
        changed().to_csv(tmp_path / "loans.csv", index=False, na_rep="NA")
        if changed is loans.with_na and style.stem != "cleaning":
            with pytest.raises(ValueError, match="missing values"):
                differences(script, migration)
        else:
            assert differences(script, migration) == {}, changed.__name__


@pytest.mark.parametrize("style", STYLES, ids=lambda path: path.stem)
def test_agreement_when_only_another_column_had_na_at_first(tmp_path, style):
    """Then no guard stands at the file, and each statement must see to NA itself."""
    script = prepared(tmp_path, style, loans.loans().replace({"L005": None}))
    migration = migrated(script)
    loans.with_na().to_csv(tmp_path / "loans.csv", index=False, na_rep="NA")
    try:
        found = differences(script, migration)
    except (ValueError, TypeError):
        found = {}
    assert found == {}
