"""Photographs of one folder that are opened together are offered as one case."""

from collections.abc import Sequence

from histogui.domain.lab import Case
from histogui.gui.cases.editing import CaseQuestion, Preset, saving_new
from histogui.gui.library.library import Library
from histogui.gui.photographs.calibration import start_measuring
from histogui.gui.widgets import label
from histogui.gui.workbench import Workbench
from histogui.slides import SlideInfo

_UNLIKE = (
    "These photographs are not all of one size. A preset holds only for one camera, objective "
    "and size of picture: set the scale of any others by itself."
)


def offer_case(bench: Workbench, infos: Sequence[SlideInfo]) -> None:
    shelf, folders = bench.part(Library).shelf.value, {info.path.parent for info in infos}
    fingerprints = list(dict.fromkeys(info.fingerprint for info in infos))
    scanned = any(len(info.downsamples) > 1 for info in infos)
    if (
        scanned
        or len(folders) > 1
        or len(fingerprints) < 2
        or any(map(shelf.case_of, fingerprints))
    ):
        return
    scaled = all(info.mpp for info in infos)

    def save(case: Case, preset: Preset) -> None:
        saving_new(bench, fingerprints)(case, preset)
        if case.pooled and not (preset or scaled):
            start_measuring(bench)

    sizes = {frozenset((info.width, info.height)) for info in infos}
    CaseQuestion(
        bench,
        f"Make one case of these {len(fingerprints)} photographs?",
        Case("", folders.pop().name, pooled=True),
        save,
        *([label(_UNLIKE, "caution", wrap=True)] if len(sizes) > 1 else []),
        no_preset="The scale that the files record" if scaled else "Measure a scale bar next",
    ).open()
