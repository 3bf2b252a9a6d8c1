"""Runs of R as files, so that the translator can be tested without R."""

import base64
import dataclasses
import gzip
import json
import shutil
from pathlib import Path

import numpy as np

import rdiscrim as rd
from rdiscrim.base import write_rdata
from rdiscrim.migration.run.run_records import Output, Run, Statement
from rdiscrim.resources import shipped
from rdiscrim.rlang.r_code import Call, Constant, Name
from tests.migrate import loans

HERE = Path(__file__).parent
STYLES = sorted((HERE / "styles").glob("*.R"))
FORMS = sorted((HERE / "forms").glob("*.R"))
_CLASSES = {each.__name__: each for each in (Run, Statement, Output, Call, Constant, Name)}


def with_data(folder):
    """The folder, with every file that the scripts read."""
    for name in ("discriminiant.R", "distinguish.R"):
        shutil.copy(shipped("r_reference") / name, folder)
    loans.loans().to_csv(folder / "loans.csv", index=False)
    iris = rd.datasets.iris()
    iris.to_csv(folder / "iris.csv", index=False)
    iris.to_excel(folder / "iris.xlsx", index=False)
    rd.save_rds(iris, folder / "iris.rds")
    write_rdata({"flowers": iris, "weights": np.array([1.5, 2.5])}, folder / "iris.RData")
    return folder


def _plain(value, folder):
    if dataclasses.is_dataclass(value):
        fields = {name: _plain(each, folder) for name, each in vars(value).items()}
        return {"=": type(value).__name__, **fields}
    if isinstance(value, Path):
        return {"=": "path", "text": value.relative_to(folder).as_posix()}
    if isinstance(value, bytes):
        return {"=": "bytes", "text": base64.b64encode(value).decode()}
    if isinstance(value, tuple):
        return {"=": "tuple", "items": _plain(list(value), folder)}
    if isinstance(value, list):
        return [_plain(each, folder) for each in value]
    if not hasattr(value, "items"):
        return value.tolist() if hasattr(value, "tolist") else value
    if all(isinstance(key, str) and key != "=" for key in value):
        return {key: _plain(each, folder) for key, each in value.items()}
    return {"=": "dict", "items": _plain(list(value.items()), folder)}


def _file(name):
    return HERE / "runs" / f"{name}.json.gz"


def record(name, run):
    run = dataclasses.replace(run, calls=[], other_calls=[])
    text = json.dumps(_plain(run, run.script.parent), separators=(",", ":"))
    _file(name).write_bytes(gzip.compress(text.encode(), mtime=0))


def replayed(name, folder):
    """The recorded run, as if it had been made in this folder."""
    makers = _CLASSES | {
        "path": lambda text: folder / text,
        "bytes": lambda text: base64.b64decode(text),
        "tuple": lambda items: tuple(items),
        "dict": lambda items: dict(items),
    }

    def restored(fields):
        return makers[fields.pop("=")](**fields) if "=" in fields else fields

    return json.loads(gzip.decompress(_file(name).read_bytes()), object_hook=restored)
