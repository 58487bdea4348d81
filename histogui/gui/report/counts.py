"""The model's counts on each slide of a case, and on all of them."""

import textwrap

from histogui.domain.lab import Case
from histogui.gui.activity import Activities
from histogui.gui.library.library import Library
from histogui.gui.question import Question
from histogui.gui.table import Table
from histogui.gui.widgets import Part, label
from histogui.gui.workbench import Workbench
from histogui.project.store import Project
from histogui.report.counts import NO_COUNT_MEANS, by_slide
from histogui.report.survey import Survey, survey_case
from histogui.results import wording

_MOST_ROWS = 6
_MOST_NAMED = 5


def show_counts(bench: Workbench, case: Case) -> None:
    session, folder = bench.session, bench.part(Library).folder.value
    models, card = session.models.value, session.card.value
    assert folder is not None
    assert card is not None
    report, end = bench.part(Activities).watch("Counting")

    def survey() -> Survey:
        with Project.read(folder) as project:
            return survey_case(project, case, models, report=report)

    def show(found: Survey) -> None:
        if session.model_shown.value:
            parts, title = _parts(found, card.task.name), f"Counts for {case.name}"
            Question(bench.window, title, *parts, confirm="Close", cancel=None, width=1080).open()

    bench.background.read(survey, show, ended=end)


def _parts(survey: Survey, task: str) -> list[Part]:
    findings = next((some for card, some in survey.by_model() if card.task.name == task), [])
    parts: list[Part] = []
    tables = by_slide(findings) if findings else []
    for counts in tables:
        table = Table(_MOST_ROWS)
        # The case comes first here, where the end of a long table is out of sight.
        header = [textwrap.fill(title, 13, break_long_words=False) for title in counts.header[1:]]
        *slides, whole = counts.rows
        table.fill([counts.title, *header], [whole, *slides] if slides[1:] else slides)
        parts.append(table)
    if any(counts.has_dash for counts in tables):
        parts.append(label(NO_COUNT_MEANS, "small", wrap=True))
    left_out = [s.entry.name for s in survey.slides if not set(s.findings) & set(findings)]
    if left_out:
        names = ", ".join(left_out[:_MOST_NAMED]) + "…" * (len(left_out) > _MOST_NAMED)
        count = wording.counted(len(left_out), survey.noun)
        parts.append(label(f"Missing or not analysed, {count}: {names}", "caution", wrap=True))
    return parts
