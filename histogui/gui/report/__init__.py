"""The case as a whole: its counts, the reader's conclusion and the PDF; and a slide's label."""

from histogui.gui.library.library import Library
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.summary import SummaryPanel
from histogui.gui.widgets import button
from histogui.gui.workbench import Workbench

REPORT = "Conclude and report the case…"
COUNTS = "Counts for the case…"
LABELS = "Label and macro images…"


def plug_in(bench: Workbench) -> None:
    session, shelf = bench.session, bench.part(Library).shelf
    active = bench.part(ReviewPage).active
    case = derived(
        lambda: shelf.value.case_of(s.info.fingerprint) if (s := session.slide.value) else None,
        session.slide,
        shelf,
    )

    # The dialogs are imported when they are asked for, or they would hold up the first picture.
    def report() -> None:
        from histogui.gui.report.concluding import ask_for_case, ask_to_report

        if case.value:
            ask_to_report(bench, case.value)
        else:
            ask_for_case(bench)

    def counts() -> None:
        from histogui.gui.report.counts import show_counts

        if case.value:
            show_counts(bench, case.value)

    def labels() -> None:
        from histogui.gui.report.labels import show_labels

        show_labels(bench)

    countable = derived(
        lambda: bool(case.value and session.model_shown.value and session.card.value),
        case,
        session.model_shown,
        session.card,
    )
    bench.actions.add(
        "File", Action(REPORT, report, ("Ctrl+P",), active, icon="file-text", caption="Report")
    )
    bench.actions.add(
        "View", Action(COUNTS, counts, (), countable), Action(LABELS, labels, (), active)
    )
    link = button(COUNTS, counts, "link")
    bench.part(SummaryPanel).add_section(link)
    countable.watch(link.setVisible)
