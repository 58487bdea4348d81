"""The annotations of the slide in view, to and from other programs."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from histogui.domain.region import Region
from histogui.gui.library.library import Library
from histogui.gui.paths import choose_file, choose_new_file
from histogui.gui.question import Question
from histogui.gui.shell.actions import Action
from histogui.gui.widgets import label
from histogui.gui.workbench import Workbench
from histogui.project.store import Project
from histogui.results import wording
from histogui.slides import SlideInfo

type Origin = tuple[float, float]
_KINDS = "QuPath, ASAP or ImageScope (*.geojson *.json *.xml)"
_OFFSET_HELP = (
    "QuPath counts from the corner of the scanned area, which on this slide lies at {:,.0f}, "
    "{:,.0f}. Untick this only if shapes land in the wrong place. XML is never shifted."
)


def add_annotation_exchange(bench: Workbench) -> None:
    session, library, window = bench.session, bench.part(Library), bench.window

    def take() -> None:
        slide = session.slide.value
        if slide and (path := choose_file(window, "Import annotations", _KINDS)):
            transfer(_import, slide.info, path, "Import")

    def give() -> None:
        if slide := session.slide.value:
            name = f"{slide.info.name} annotations.geojson"
            if path := choose_new_file(window, "Export annotations for QuPath", name):
                transfer(_export, slide.info, path, "Export")

    def transfer(
        work: Callable[[Project, SlideInfo, Path, Origin], str],
        info: SlideInfo,
        path: Path,
        verb: str,
    ) -> None:
        def start(origin: Origin) -> None:
            library.use_at_length(
                f"{verb}ing annotations",
                lambda project, _: work(project, info, path, origin),
                window.messages.tell,
            )

        _ask_origin(bench, (info.bounds.x, info.bounds.y), verb, start)

    into = Action("Annotations from QuPath, ASAP or ImageScope…", take, (), session.has_slide)
    out = Action("Annotations for QuPath…", give, (), session.has_slide)
    bench.actions.add("File", into, submenu="Import")
    bench.actions.add("File", out, submenu="Export")


def _ask_origin(
    bench: Workbench, corner: Origin, verb: str, then: Callable[[Origin], object]
) -> None:
    """There is nothing to ask on a slide that was scanned from its very corner."""
    if corner == (0, 0):
        then(corner)
        return
    shift = QCheckBox("Use QuPath’s offset")
    shift.setChecked(True)
    Question(
        bench.window,
        f"{verb} annotations",
        shift,
        label(_OFFSET_HELP.format(*corner), "muted", wrap=True),
        confirm=verb,
        answer=lambda: then(corner if shift.isChecked() else (0, 0)),
    ).open()


def _import(project: Project, info: SlideInfo, path: Path, origin: Origin) -> str:
    from histogui.exchange.annotations_in import import_annotations

    extent = Region(0, 0, info.width, info.height)
    return f"{path.name}: {import_annotations(project, info.fingerprint, path, extent, origin)}"


def _export(project: Project, info: SlideInfo, path: Path, origin: Origin) -> str:
    from histogui.exchange.qupath_out import export_geojson

    count = export_geojson(project, info.fingerprint, path, origin)
    return f"Wrote {wording.counted(count, 'object')} to {path}."
