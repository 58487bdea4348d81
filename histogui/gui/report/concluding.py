"""The reader's conclusion of a case, and from there its report."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QPlainTextEdit, QWidget

from histogui.domain.conclusion import BETHESDA, POLYP, SCHEMES, Conclusion
from histogui.domain.lab import Case
from histogui.gui.activity import Activities
from histogui.gui.cases.editing import CaseQuestion, Preset
from histogui.gui.library.library import Library
from histogui.gui.paths import choose_new_file
from histogui.gui.question import Question, form
from histogui.gui.state.observable import Value
from histogui.gui.widgets import Choice, button, label, row
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.project import cases
from histogui.project.conclusions import check_comment, conclude, own_conclusion

_NO_CASE = "A report is of a case, and this slide is in none yet."
_ENDS_BLINDNESS = (
    "You are reading blind. What this report shows counts as seen, so your later votes on it "
    "will not be blind."
)
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def ask_to_report(bench: Workbench, case: Case) -> None:
    bench.part(Library).use(
        lambda project: own_conclusion(project, case),
        lambda earlier: ConclusionQuestion(bench, case, earlier).open(),
    )


def ask_for_case(bench: Workbench) -> None:
    """For the slide in view, and then go on to its report."""
    assert bench.session.slide.value is not None
    info = bench.session.slide.value.info

    def save(case: Case, preset: Preset) -> None:
        slides = {info.fingerprint: info.path}
        bench.part(Library).use(
            lambda project: cases.add_case(
                project, case.name, case.stain, slides, preset, case.pooled
            ),
            partial(ask_to_report, bench),
        )

    note = label(_NO_CASE, "muted", wrap=True)
    CaseQuestion(bench, "Name the case", Case("", info.name), save, note).open()


class ConclusionQuestion(Question):
    """It closes only once the conclusion is on disk, so that a failure loses no typing."""

    def __init__(self, bench: Workbench, case: Case, earlier: Conclusion | None) -> None:
        self._bench, self._case, self._open = bench, case, True
        self.category = Value(earlier.category if earlier else "")
        self.comment = QPlainTextEdit(earlier.comment if earlier else "")
        self.comment.setPlaceholderText("In your own words; any other diagnosis goes here")
        self.comment.setTabChangesFocus(True)
        self.comment.setFixedHeight(110)
        blind = not bench.session.model_shown.value
        self.everything = QCheckBox("Include the model’s output and the other readers’ work")
        self.everything.setChecked(not blind)
        self.with_labels = QCheckBox("Include label and macro images, which can name the patient")
        warning = label(_ENDS_BLINDNESS, "caution", wrap=True)
        only = button("Save the conclusion only", self._save_only, "link")
        only.setAutoDefault(False)
        fields = form({**self._choices(), "Comment": self.comment})
        super().__init__(
            bench.window, f"Your conclusion of {case.name}",
            fields, row(None, only), self.everything, warning, self.with_labels,
            confirm="Save, and write the PDF…", width=540,
            answer=lambda: check_comment(self.comment.toPlainText()),
        )  # fmt: skip
        self._then_report = True
        self.finished.connect(self._closed)

        def warn(everything: bool) -> None:
            warning.setVisible(blind and everything)
            self._fit()

        self.everything.toggled.connect(warn)
        warn(False)

    def _choices(self) -> dict[str, QWidget]:
        model, chosen = self._bench.session.model.value, self.category.value
        likely = POLYP if model and model.card.task.unit == "tile" else BETHESDA
        self.scheme = Value(next((name for name in SCHEMES if chosen in SCHEMES[name]), likely))
        kind, category = Choice("Specimen", self.scheme), Choice("Category", self.category)
        kind.offer([(name, name) for name in SCHEMES])
        self.scheme.on_change(lambda: self.category.set(""))
        self.scheme.watch(
            lambda name: category.offer([("None chosen", ""), *((x, x) for x in SCHEMES[name])])
        )
        return {"Specimen": kind, "Category": category}

    def _save_only(self) -> None:
        self._then_report = False
        self.confirm.click()
        self._then_report = True

    def _closed(self) -> None:
        self._open = False

    def accept(self) -> None:
        bench, case, then_report = self._bench, self._case, self._then_report
        words = self.category.value, self.comment.toPlainText()
        blind, with_labels = not self.everything.isChecked(), self.with_labels.isChecked()

        def saved(_: None) -> None:
            if self._open:
                QDialog.accept(self)
                if then_report:
                    bench.background.post(partial(_write, bench, case, blind, with_labels))
                else:
                    bench.window.messages.tell(f"Saved your conclusion of {case.name}.")

        def ended() -> None:
            if self._open:
                self.confirm.setEnabled(True)

        self.confirm.setEnabled(False)
        bench.part(Library).use(lambda project: conclude(project, case, *words), saved, ended=ended)


def _write(bench: Workbench, case: Case, blind: bool, with_labels: bool) -> None:
    library, last_folder = bench.part(Library), bench.settings.remembered("report_folder", "")
    name = f"{_NOT_IN_FILE_NAMES.sub('-', case.name)[:60]} report.pdf"
    out = choose_new_file(bench.window, "Write the report", str(Path(last_folder.value, name)))
    if out is None:
        return
    last_folder.set(str(out.parent))

    def tell(notes: list[str]) -> None:
        more = [f"({len(notes) - 1} more such notes are in it.)"] * (len(notes) > 1)
        bench.window.messages.tell(" ".join([f"Wrote {out}.", *notes[:1], *more]))

    arguments = {"project": library.folder.value, "case": case.id, "out": out}
    options = {"reader": library.reader.value, "blind": blind, "with_labels": with_labels}
    job = Job("The report", "histogui.report.write:write_report", {**arguments, **options})
    bench.part(Activities).run(job, tell, lane="export")
