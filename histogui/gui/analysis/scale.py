"""Asking for a slide's scale, once."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit

from histogui.gui.library.library import Library
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import follow
from histogui.gui.state.session import Notice
from histogui.gui.widgets import button, column, label, row
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.slides import PLAUSIBLE_MPP, SlideInfo

_HELP = (
    "Nuclei are judged by their true size, so HistoGUI does not guess. A 40× scan has about 0.25 "
    "and a 20× scan about 0.5; for a photograph, take it from the camera’s software or a "
    "stage micrometer. Your answer is remembered for this slide."
)


def typed_mpp(text: str) -> float | None:
    """With a decimal point or comma; None unless it is a plausible scale."""
    try:
        mpp = float(text.replace(",", "."))
    except ValueError:
        return None
    return mpp if PLAUSIBLE_MPP[0] <= mpp <= PLAUSIBLE_MPP[1] else None


class ScaleQuestion(QDialog):
    def __init__(self, bench: Workbench, info: SlideInfo, answer: Callable[[float], None]) -> None:
        super().__init__(bench.window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Scale of the slide")
        self.setFixedWidth(470)
        self._answer = answer
        known = bench.session.mpp.value
        self.field = QLineEdit(f"{known:.6g}" if known else "")
        self.field.setAccessibleName("µm per pixel")
        self.field.setFixedWidth(110)
        self._complaint = label(role="caution", wrap=True)
        self._complaint.hide()
        said = info.scale_problem or f"records a scale of {info.mpp:.4g} µm/px"
        use = button("Use this scale", self._submit, "primary")
        use.setDefault(True)
        layout = column(
            label("How large is one pixel?", "title"),
            label(f"{info.path.name} {said}.", wrap=True),
            row(self.field, label("µm per pixel"), None),
            self._complaint,
            label(_HELP, "muted", wrap=True),
            row(None, button("Cancel", self.reject), use),
            gap=12,
            margin=22,
        )
        self.setLayout(layout)

    def _submit(self) -> None:
        if mpp := typed_mpp(self.field.text()):
            self.accept()
            self._answer(mpp)
        else:
            finest, coarsest = PLAUSIBLE_MPP
            self._complaint.setText(f"Type a number from {finest:g} to {coarsest:g}, such as 0.25.")
            self._complaint.show()
            self.adjustSize()


def ask_scale(bench: Workbench, then: Callable[[], object] = lambda: None) -> None:
    session, library = bench.session, bench.part(Library)
    slide = session.slide.value
    assert slide is not None

    def answer(mpp: float) -> None:
        library.use(lambda project: cases.record_scale(project, [slide.info.fingerprint], mpp))
        if session.slide.value is slide:
            session.entered_mpp.set(mpp)
            then()

    ScaleQuestion(bench, slide.info, answer).open()


def add_scale_question(bench: Workbench) -> None:
    session = bench.session

    def ask() -> None:
        ask_scale(bench)

    def notify() -> None:
        slide, notice = session.slide.value, None
        if slide and session.mpp.value is None:
            notice = Notice(f"This slide {slide.info.scale_problem}.", "Set the scale", ask)
        session.notify("scale", notice)

    bench.actions.add("Analyse", Action("Set the scale…", ask, (), bench.part(ReviewPage).active))
    follow(notify, session.slide, session.mpp)
