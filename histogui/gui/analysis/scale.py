"""Asking for a slide's scale, once."""

from collections.abc import Callable, Collection

from PySide6.QtWidgets import QCheckBox, QWidget

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import CameraPreset
from histogui.gui.library.library import Library
from histogui.gui.library.opener import Opener
from histogui.gui.question import Question, form, text_field, typed_number
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value, follow
from histogui.gui.state.session import Notice
from histogui.gui.widgets import Choice, button, label, row
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.slides import PLAUSIBLE_MPP, SlideInfo

MEASURE = "Measure a scale bar for a camera preset"
_HELP = (
    "Nuclei are judged by their true size, so HistoGUI does not guess. A 40× scan has about 0.25 "
    "and a 20× scan about 0.5. Your answer is remembered."
)


class ScaleQuestion(Question):
    def __init__(
        self,
        bench: Workbench,
        info: SlideInfo,
        known: float | None,
        others: Collection[str],
        which: str,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """`others` are the fingerprints of slides that may share the answer; `which` names them."""
        self._bench, self._info, self._then = bench, info, then
        self._others, shelf = set(others) - {info.fingerprint}, bench.part(Library).shelf.value
        self._all = QCheckBox(f"Also for the other {len(self._others)} {which}")
        self._all.setChecked(True)
        self.field = text_field(f"{known:.6g}" if known else "")
        self.preset = Value[CameraPreset | None](None)
        self.preset.watch(lambda each: self.field.setText(f"{each.mpp:.6g}") if each else None)
        self.field.textEdited.connect(lambda: self.preset.set(None))
        fields: dict[str, QWidget] = {"µm per pixel": self.field}
        if shelf.presets:
            fields["Camera preset"] = camera = Choice("Camera preset", self.preset)
            camera.offer([("None", None), *shelf.titled_presets])
        said = info.scale_problem or f"records a scale of {info.mpp:.4g} µm/px"
        super().__init__(
            bench.window,
            "How large is one pixel?",
            label(f"{info.path.name} {said}.", wrap=True),
            form(fields),
            *([self._all] if self._others else []),
            label(_HELP, "muted", wrap=True),
            row(button("Measure a scale bar or micrometer instead", self._measure, "link"), None),
            confirm="Use this scale",
            answer=self._use,
        )

    def _measure(self) -> None:
        self.reject()
        measure = self._bench.actions[MEASURE].trigger
        if self._in_view() and self._bench.part(ReviewPage).active.value:
            measure()
        else:
            self._bench.part(Opener).open([self._info.path], measure)

    def _in_view(self) -> bool:
        return self._bench.session.shows(self._info.fingerprint)

    def _use(self) -> None:
        session, library, preset = self._bench.session, self._bench.part(Library), self.preset.value
        mpp, (finest, coarsest) = preset.mpp if preset else typed_number(self.field), PLAUSIBLE_MPP
        if not finest <= mpp <= coarsest:
            raise HistoGUIError(f"Type a number from {finest:g} to {coarsest:g}, such as 0.25.")
        slides = [self._info.fingerprint, *(self._others if self._all.isChecked() else ())]
        if preset:
            library.use(lambda project: cases.apply_preset(project, slides, preset))
        else:
            library.use(lambda project: cases.record_scale(project, slides, mpp))
        if self._in_view():
            session.entered_mpp.set(mpp)
            self._then()


def ask_scale(bench: Workbench, then: Callable[[], object] = lambda: None) -> None:
    session, shelf = bench.session, bench.part(Library).shelf.value
    if slide := session.slide.value:
        # Where nothing is known of one photograph of a case, the same is likely of the others.
        album = None if session.mpp.value else session.album.value
        entries = (shelf.entry(other) for other in (album.fingerprints if album else ()))
        others = {entry.fingerprint for entry in entries if entry and not entry.scale}
        which = "of this case’s photographs"
        ScaleQuestion(bench, slide.info, session.mpp.value, others, which, then).open()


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
