"""The dialog for a case: its name, stain, and for photographs their camera."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import CameraPreset, Case, name_key
from histogui.gui.library.library import Library
from histogui.gui.question import Question, form, text_field
from histogui.gui.state.observable import Value
from histogui.gui.widgets import Choice, Part
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.project.cases import SlideEntry

type Preset = CameraPreset | None


class CaseQuestion(Question):
    """`save` is given the case as it was filled in, and the preset chosen for its slides."""

    def __init__(
        self,
        bench: Workbench,
        title: str,
        case: Case,
        save: Callable[[Case, Preset], object],
        *notes: Part,
        no_preset: str = "Leave the scales as they are",
    ) -> None:
        self._case, self._save, self._shelf = case, save, bench.part(Library).shelf
        self.name = text_field(case.name, "Accession number")
        self.stain = text_field(case.stain, "Giemsa, Papanicolaou, H&E…")
        self.pooled = QCheckBox("Photographs of one specimen: one gallery and one summary")
        self.pooled.setChecked(case.pooled)
        self.preset = Value[Preset](None)
        camera = Choice("Camera preset", self.preset)
        camera.offer([(no_preset, None), *self._shelf.value.titled_presets])
        camera.setEnabled(case.pooled)
        self.pooled.toggled.connect(camera.setEnabled)
        fields: dict[str, QWidget] = {"Name": self.name, "Stain": self.stain, "Camera": camera}
        parts = form(fields), self.pooled, *notes
        super().__init__(bench.window, title, *parts, confirm="Save the case", answer=self._check)
        self.name.selectAll()

    def _check(self) -> None:
        name, pooled = self.name.text().strip(), self.pooled.isChecked()
        if not name:
            raise HistoGUIError("A case needs a name; type one.")
        # Two patients' folders may both be called "40x", and must not become one case.
        others = (case for case in self._shelf.value.cases if case.id != self._case.id)
        renamed = not self._case.id or name_key(name) != name_key(self._case.name)
        if renamed and any(name_key(case.name) == name_key(name) for case in others):
            raise HistoGUIError(
                f"There is a case {name} already; type another name, or cancel and move the "
                "slides into that case."
            )
        case = replace(self._case, name=name, stain=self.stain.text().strip(), pooled=pooled)
        self._save(case, self.preset.value if pooled else None)


def ask_new_case(bench: Workbench, entries: Sequence[SlideEntry]) -> None:
    fingerprints = [entry.fingerprint for entry in entries]
    CaseQuestion(bench, "New case", Case("", ""), saving_new(bench, fingerprints)).open()


def saving_new(bench: Workbench, fingerprints: Sequence[str]) -> Callable[[Case, Preset], None]:
    def save(case: Case, preset: Preset) -> None:
        bench.part(Library).use(
            lambda project: cases.add_case(
                project, case.name, case.stain, dict.fromkeys(fingerprints), preset, case.pooled
            )
        )

    return save


def ask_change(bench: Workbench, case: Case) -> None:
    library = bench.part(Library)

    def save(changed: Case, preset: Preset) -> None:
        fingerprints = [entry.fingerprint for entry in library.shelf.value.slides_of(case)]
        library.use(lambda project: cases.change_case(project, changed))
        if preset:
            library.use(lambda project: cases.apply_preset(project, fingerprints, preset))

    CaseQuestion(bench, "Edit the case", case, save).open()
