"""Cases, their slides, and the scales that people gave them."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import (
    CameraPreset,
    Case,
    Location,
    Membership,
    RecordedScale,
    name_key,
)
from histogui.domain.progress import Progress, Report, silent
from histogui.project.identity import Identities
from histogui.project.store import Edit, Project, new_id

type Fingerprint = Callable[[Path], str]
"""Of the slide at a path. It raises `HistoGUIError` or `OSError` for what is no slide."""


@dataclass(frozen=True)
class SlideEntry:
    fingerprint: str
    paths: tuple[str, ...]
    """Everywhere that it has been seen, on any workstation; the latest first."""
    case: str | None
    """The id of one of `cases`."""
    scale: RecordedScale | None
    stain: str = ""
    """That of its case."""

    @property
    def name(self) -> str:
        return PureWindowsPath(self.paths[0]).name  # It knows both kinds of separator.


def cases(project: Project) -> list[Case]:
    """Each case once, by name."""
    identity = Identities(project)
    found: dict[str, Case] = {}
    for case in project.all(Case):
        id = identity(case.id)
        earlier = found.get(id, case)
        found[id] = Case(id, case.name, case.stain or earlier.stain, case.pooled or earlier.pooled)
    return sorted(found.values(), key=lambda case: (name_key(case.name), case.id))


def find_case(project: Project, name_or_id: str) -> Case:
    """Two cases of one name may be two patients, so neither is guessed at."""
    wanted = name_key(name_or_id)
    found = [case for case in cases(project) if wanted in (name_key(case.name), case.id)]
    if not found:
        raise HistoGUIError(
            f"{project.folder} has no case called {name_or_id}; give its name as it is listed."
        )
    if len(found) > 1:
        raise HistoGUIError(
            f"{project.folder} has {len(found)} cases called {name_or_id}; rename one in the "
            "window, or say there that they are the same."
        )
    return found[0]


def case_of_slides(project: Project) -> dict[str, str]:
    """The case's id by fingerprint, for the slides that are in a case."""
    identity = Identities(project)
    known = {case.id for case in project.all(Case)}
    return {m.slide: identity(m.case) for m in project.all(Membership) if m.case in known}


def slides(project: Project) -> list[SlideEntry]:
    """By name."""
    paths = defaultdict(list)
    for location in reversed(project.all(Location)):
        paths[location.slide].append(location.path)
    case_of = case_of_slides(project)
    scales = {scale.slide: scale for scale in project.all(RecordedScale)}
    stains: dict[str | None, str] = {case.id: case.stain for case in cases(project)}
    entries = (
        SlideEntry(s, tuple(seen), case_of.get(s), scales.get(s), stains.get(case_of.get(s), ""))
        for s, seen in paths.items()
    )
    return sorted(entries, key=lambda entry: (name_key(entry.name), entry.fingerprint))


def add_slide(project: Project, fingerprint: str, path: Path) -> None:
    """Note a slide that was opened. One that is known under another path is thereby relinked."""
    if project.get(Location, _location(fingerprint, path).id) is None:
        with project.edit("open slide") as edit:
            edit.put(_location(fingerprint, path), undoable=False)


def _location(fingerprint: str, path: Path) -> Location:
    return Location(fingerprint, os.fsencode(path.resolve()).decode(errors="replace"))


def paths_ever(project: Project, fingerprint: str) -> set[str]:
    """Everywhere that a slide has been seen, even if it has been taken off the list."""
    records = project.database.records("scope = ? AND kind = 'Location'", fingerprint)
    return {seen.path for record in records if isinstance(seen := record.value(), Location)}


def remove_slides(project: Project, fingerprints: Iterable[str]) -> None:
    """Take slides off the list. The work on one stays, and shows when it is opened again."""
    with project.edit("remove slide") as edit:
        for fingerprint in fingerprints:
            for location in project.all(Location, fingerprint):
                edit.delete(location)


def add_case(
    project: Project,
    name: str,
    stain: str = "",
    slides: Mapping[str, Path | None] | None = None,
    preset: CameraPreset | None = None,
    pooled: bool = False,
) -> Case:
    """Make a case, or take the one of that name, and put `slides` (by fingerprint) in it.

    A slide that is listed already needs no path. Photographs come with their camera's `preset`.
    """
    with project.edit("add case") as edit:
        case = case_named(project, edit, name, stain, pooled)
        for fingerprint, path in (slides or {}).items():
            if path:
                edit.put(_location(fingerprint, path))
            edit.put(Membership(fingerprint, case.id))
        _put_preset(edit, slides or (), preset)
    return case


def case_named(
    project: Project, edit: Edit, name: str, stain: str = "", pooled: bool = False
) -> Case:
    for case in cases(project):
        if name_key(case.name) == name_key(name):
            return case
    case = Case(new_id(), _named(name, "case"), stain, pooled=pooled)
    edit.put(case)
    return case


def change_case(project: Project, case: Case) -> None:
    """Save a case's new name or stain."""
    identity = Identities(project)
    with project.edit("change case") as edit:
        for copy in project.all(Case):
            if identity(copy.id) == identity(case.id):
                edit.put(replace(case, id=copy.id, name=_named(case.name, "case")))


def move_slides(project: Project, fingerprints: Iterable[str], case: Case | None) -> None:
    with project.edit("move slide") as edit:
        for fingerprint in fingerprints:
            if case:
                edit.put(Membership(fingerprint, case.id))
            else:
                edit.delete(Membership(fingerprint, ""))


def record_scale(project: Project, fingerprints: Iterable[str], mpp: float) -> None:
    with project.edit("set scale") as edit:
        for fingerprint in fingerprints:
            edit.put(RecordedScale(fingerprint, _positive(mpp), "entered by hand"))


def apply_preset(project: Project, fingerprints: Iterable[str], preset: CameraPreset) -> None:
    with project.edit("set scale") as edit:
        _put_preset(edit, fingerprints, preset)


def _put_preset(edit: Edit, fingerprints: Iterable[str], preset: CameraPreset | None) -> None:
    if preset:
        for fingerprint in fingerprints:
            edit.put(RecordedScale(fingerprint, preset.mpp, f"camera preset {preset.name}"))


def save_preset(project: Project, name: str, line_px: float, line_um: float) -> CameraPreset:
    """Keep a camera's scale, from a line of known length on a scale bar or micrometer."""
    preset = CameraPreset(_named(name, "camera preset"), _positive(line_um) / _positive(line_px))
    with project.edit("save camera preset") as edit:
        edit.put(preset)
    return preset


def _named(name: str, what: str) -> str:
    if not name.strip():
        raise HistoGUIError(f"A {what} needs a name; type one.")
    return name.strip()


def _positive(value: float) -> float:
    if not 0 < value < math.inf:
        raise HistoGUIError(f"{value:g} cannot give a scale; use a length above zero.")
    return value


def locate(entry: SlideEntry, fingerprint: Fingerprint) -> Path | None:
    """The known path that still holds this very slide, if any."""
    paths = map(Path, entry.paths)
    return next((path for path in paths if _try(fingerprint, path) == entry.fingerprint), None)


def relink(
    project: Project, candidates: Iterable[Path], fingerprint: Fingerprint, report: Report = silent
) -> dict[str, Path]:
    """Look for the project's missing slides among files, whatever they are called now."""
    missing = {e.fingerprint for e in slides(project) if locate(e, fingerprint) is None}
    paths = list(candidates)
    found: dict[str, Path] = {}
    for done, path in enumerate(paths):
        if len(found) == len(missing):
            break
        report(Progress("Looking for moved slides", done, len(paths)))
        if (content := _try(fingerprint, path)) and content in missing:
            found[content] = path
            add_slide(project, content, path)
    return found


def _try(fingerprint: Fingerprint, path: Path) -> str | None:
    try:
        return fingerprint(path)
    except HistoGUIError, OSError:
        return None
