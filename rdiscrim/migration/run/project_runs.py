"""R's runs of a project's scripts, in the order that the files they read and write call for."""

from __future__ import annotations

import hashlib
import os
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.run.running import Settings, run_script

DOCUMENTS = (".rmd", ".qmd", ".rmarkdown")
_NOT_THE_TEAM_S = ("renv", "packrat", "node_modules", "venv")
_KEEPING = threading.Lock()


@dataclass(eq=False)
class Job:
    """A script's run. `needs` are the jobs whose files it reads."""

    run: Run
    settings: Settings
    needs: list[Job] = field(default_factory=list)

    @property
    def script(self) -> Path:
        return self.run.script

    @property
    def reads(self) -> set[Path]:
        """The files that it read, or looked for."""
        folder = self.settings.folder_of(self.script)
        files = [each for statement in self.run.statements for each in statement.files]
        asked = {Path(os.path.abspath(folder / name)) for name, _ in files}
        return asked | {path for _, path in files if path}

    def upstream(self) -> list[Job]:
        """All that must run before it, in order."""
        return list(dict.fromkeys(each for job in self.needs for each in (*job.upstream(), job)))


def is_test(script: Path) -> bool:
    """Whether it is a file of testthat's."""
    return script.name.startswith("test") and b"test_that(" in script.read_bytes()


def _usual_place(script: Path) -> tuple[bool, bool, list[tuple[int, str]]]:
    """Tests last, documents before those, and 2_fit before 10_score."""
    parts = re.findall(r"(\d*)(\D*)", script.as_posix())
    numbered = [(int(number or 0), text) for number, text in parts]
    return is_test(script), script.suffix.lower() in DOCUMENTS, numbered


def _named_files(script: Path, verbs: bytes) -> set[bytes]:
    """The names of the files that its text gives to functions with one of these words."""
    calls = re.findall(rb"(?:%b)[\w.]*\((.*)" % verbs, script.read_bytes())
    return {name for call in calls for name in re.findall(rb"([^/'\"]+\.\w+)['\"]", call)}


def _likely_order(scripts: list[Path]) -> list[Path]:
    """Each after those that seem to write what it reads. That saves runs, and the runs decide."""
    writes = {each: _named_files(each, b"write|save") for each in scripts}
    reads = {each: _named_files(each, b"read|load") - writes[each] for each in scripts}
    found = list[Path]()
    while waiting := [each for each in scripts if each not in found]:
        ready = (a for a in waiting if not any(reads[a] & writes[b] for b in waiting))
        found.append(next(ready, waiting[0]))
    return found


def scripts_in(root: Path) -> list[Path]:
    found = []
    for folder, below, names in os.walk(root):
        below[:] = [each for each in below if each[0] != "." and each not in _NOT_THE_TEAM_S]
        paths = (Path(folder, name) for name in names if name != "testthat.R")
        found += [path for path in paths if path.suffix.lower() in (".r", *DOCUMENTS)]
    if not found:
        raise RDiscrimError(f"{root} has no R script or document.")
    return _likely_order(sorted(found, key=_usual_place))


def kept(contents: Mapping[Path, bytes], scratch: Path) -> dict[Path, Path]:
    """For each path, a file with this content. Equal contents are one file."""
    files = {}
    for path, content in contents.items():
        files[path] = scratch / (hashlib.sha256(content).hexdigest()[:24] + path.suffix)
        with _KEEPING:
            if not files[path].exists():
                files[path].write_bytes(content)
    return files


def written_by(run: Run, scratch: Path) -> dict[Path, Path]:
    return kept({path: output.content for path, output in run.outputs.items()}, scratch)


def _run(script: Path, settings: Settings) -> Job:
    try:
        return Job(run_script(script, settings), settings)
    except RDiscrimError as error:
        return Job(Run(script, error=str(error)), settings)


def _strays(job: Job, root: Path) -> int:
    """How many of its paths lead to no file from its folder, or out of the project."""
    folder, count = job.settings.folder_of(job.script), 0
    for asked, path in (each for statement in job.run.statements for each in statement.files):
        meant = (folder / asked).resolve()
        count += meant != path.resolve() if path else meant not in job.run.outputs
    return count + sum(not path.is_relative_to(root) for path in job.run.outputs)


def _first_run(script: Path, root: Path, settings: Settings) -> Job:
    """A script runs in the project's folder, unless its paths are written from its own."""
    if is_test(script) or script.suffix.lower() in DOCUMENTS:
        return _run(script, replace(settings, folder=None))
    job = _run(script, replace(settings, folder=settings.folder or root))
    if settings.folder or script.parent == root or not _strays(job, root):
        return job
    return min(job, _run(script, settings), key=lambda each: _strays(each, root))


def _in_turn(
    scripts: list[Path], root: Path, settings: Settings, jobs: dict[Path, Job], scratch: Path
) -> list[Job]:
    """Each script with the files of those before it. One of `jobs` is reused if it still holds."""
    done, files, writers = list[Job](), dict[Path, Path](), dict[Path, Job]()
    for script in scripts:
        if any(script in job.reads for job in jobs.values() if job.script != script):
            continue  # it is sourced
        job, given = jobs.get(script), replace(settings, replaced=dict(files))
        if not job or any(files.get(path) != job.settings.replaced.get(path) for path in job.reads):
            job = jobs[script] = _first_run(script, root, given)
        job.run.handed_on = [path for path in files if path in job.reads]
        job.needs = list(dict.fromkeys(writers[path] for path in job.run.handed_on))
        files |= written_by(job.run, scratch)
        writers |= dict.fromkeys(job.run.outputs, job)
        done.append(job)
    return [
        job for job in done if not any(job.script in each.reads for each in done if each != job)
    ]


def _misplaced(jobs: list[Job]) -> tuple[Job, Job] | None:
    """A job that reads what only a later one writes, with that one."""
    for at, job in enumerate(jobs):
        wanted = job.reads - {*job.run.handed_on, *job.run.outputs}
        for later in jobs[at + 1 :]:
            if wanted & later.run.outputs.keys() and job not in later.upstream():
                return job, later
    return None


def run_project(root: Path, settings: Settings, scratch: Path) -> list[Job]:
    """A job for each script that no other sources. What they write is kept in `scratch`."""
    scripts, known = scripts_in(root), dict[Path, Job]()
    for _ in range(len(scripts) ** 2):
        jobs = _in_turn(scripts, root, settings, known, scratch)
        if not (pair := _misplaced(jobs)):
            return jobs
        scripts.remove(pair[0].script)
        scripts.insert(scripts.index(pair[1].script) + 1, pair[0].script)
    raise RDiscrimError(f"the scripts in {root} read one another's files in a circle.")
