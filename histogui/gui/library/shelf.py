"""The project's cases, slides and camera presets, as the window lists them."""

from dataclasses import dataclass

from histogui.domain.lab import CameraPreset, Case, Location, Membership, RecordedScale, Sameness
from histogui.project import cases
from histogui.project.cases import SlideEntry
from histogui.project.store import Project

SHELVED = Case, Location, Membership, RecordedScale, Sameness, CameraPreset
"""The kinds of thing that a shelf is read from."""


@dataclass(frozen=True)
class Shelf:
    """Each is in the order of the names."""

    cases: tuple[Case, ...] = ()
    slides: tuple[SlideEntry, ...] = ()
    presets: tuple[CameraPreset, ...] = ()

    @property
    def titled_presets(self) -> list[tuple[str, CameraPreset]]:
        return [(f"{preset.name} ({preset.mpp:.3g} µm/px)", preset) for preset in self.presets]

    def entry(self, fingerprint: str) -> SlideEntry | None:
        return next((entry for entry in self.slides if entry.fingerprint == fingerprint), None)

    def case_of(self, fingerprint: str) -> Case | None:
        entry = self.entry(fingerprint)
        return next((case for case in self.cases if entry and case.id == entry.case), None)

    def slides_of(self, case: Case) -> list[SlideEntry]:
        return [entry for entry in self.slides if entry.case == case.id]


def read_shelf(project: Project) -> Shelf:
    presets = sorted(project.all(CameraPreset), key=lambda preset: preset.id)
    return Shelf(tuple(cases.cases(project)), tuple(cases.slides(project)), tuple(presets))
