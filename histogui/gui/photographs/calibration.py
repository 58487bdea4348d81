"""A camera preset, from a line that is drawn along a scale bar or a stage micrometer."""

import math

from PySide6.QtWidgets import QCheckBox

from histogui.domain.arrays import Floats
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import name_key
from histogui.gui.analysis.scale import MEASURE
from histogui.gui.drawing.tools import Drag
from histogui.gui.library.library import Library
from histogui.gui.question import Question, form, text_field, typed_number
from histogui.gui.state.observable import follow
from histogui.gui.state.session import Notice
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.widgets import label
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.project.store import Project
from histogui.slides import PLAUSIBLE_MPP

_SHORTEST_PX = 20
"""One pixel's slip on a shorter line would change every size by over 5%."""
_HOW = "Drag a line from end to end of the scale bar, or along a micrometer. Zoom in to be exact."


def start_measuring(bench: Workbench) -> None:
    bench.actions[MEASURE].trigger()


def add_calibration(bench: Workbench) -> None:
    session, viewer = bench.session, bench.part(Viewer)

    def drawn(ends: Floats) -> None:
        line_px = math.dist(*ends.tolist())
        if line_px < _SHORTEST_PX:
            bench.window.messages.tell("That line is too short to give a scale; drag a longer one.")
        else:
            question = PresetQuestion(bench, line_px)
            question.accepted.connect(lambda: viewer.put_down(tool))
            question.open()

    def instruct() -> None:
        measuring = viewer.tool.value is tool and session.slide.value
        notice = Notice(_HOW, "Cancel", lambda: viewer.put_down(tool))
        session.notify("measuring", notice if measuring else None)

    tool = Drag(session, "ruler", drawn)
    viewer.add_tool(tool, MEASURE, "", "")
    follow(instruct, viewer.tool, session.slide)


class PresetQuestion(Question):
    def __init__(self, bench: Workbench, line_px: float) -> None:
        self._bench, self._line_px, self._warned_of = bench, line_px, ""
        slide, album = bench.session.slide.value, bench.session.album.value
        assert slide is not None
        self._slides = album.fingerprints if album else (slide.info.fingerprint,)
        self.length = text_field(example="50")
        self.name = text_field(example="Room 2 camera, 40×")
        these = f"all {len(self._slides)} photographs of this case" if album else "this picture"
        self._use = QCheckBox(f"Use it for {these}")
        self._use.setChecked(True)
        super().__init__(
            bench.window,
            "How long is this line?",
            label(f"It spans {line_px:,.1f} pixels.", "muted"),
            form({"Length in µm": self.length, "Name of the preset": self.name}),
            self._use,
            confirm="Save the preset",
            answer=self._save,
        )

    def _save(self) -> None:
        library, line_px = self._bench.part(Library), self._line_px
        line_um, name = typed_number(self.length), self.name.text().strip()
        shortest, longest = (mpp * line_px for mpp in PLAUSIBLE_MPP)
        if not shortest <= line_um <= longest:
            raise HistoGUIError(f"Type its length in µm, from {shortest:,.1f} to {longest:,.0f}.")
        if not name:
            raise HistoGUIError("Name the preset after its camera and objective.")
        taken = any(preset.id == name_key(name) for preset in library.shelf.value.presets)
        if taken and name != self._warned_of:
            self._warned_of = name
            raise HistoGUIError(
                f"There is a preset {name} already; type another name, or save again to replace "
                "it, which leaves the scales of other cases as they are."
            )
        slides = self._slides if self._use.isChecked() else ()

        def save(project: Project) -> str:
            preset = cases.save_preset(project, name, line_px, line_um)
            cases.apply_preset(project, slides, preset)
            return f"Saved the camera preset {preset.name}: {preset.mpp:.4g} µm per pixel."

        library.use(save, self._bench.window.messages.tell)
