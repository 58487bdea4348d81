"""Notices over a slide that the model declines, each with its remedy."""

from functools import partial

from histogui.gui.analysis.models import ModelChoice
from histogui.gui.state.observable import follow
from histogui.gui.state.session import Notice
from histogui.gui.summary import SummaryPanel
from histogui.gui.workbench import Workbench
from histogui.results.area import Status
from histogui.results.results import Results
from histogui.results.summary import Summary, other_stain

_UNLIKE = "unlike the material that this model learnt from, so it makes no call there."
_TEACH = "To teach it, vote on such cases, then retrain and check it."
_REMEDIES = {
    Status.BLURRED: "is too blurred to examine. Refocus, and scan or photograph it again.",
    Status.PEN: "is under pen marks, or too thick. Clean off any ink and scan it again.",
    Status.UNREADABLE: "cannot be read from its file. Copy it again, or rescan it.",
}
_MUCH = 0.25


def plug_in(bench: Workbench) -> None:
    session, of_slide = bench.session, bench.part(SummaryPanel).of_slide

    def notify() -> None:
        slide, summary, results = session.slide.value, of_slide.value, session.results.value
        text = slide.info.not_examined_note if slide else None
        unfamiliar = None
        if summary and results:
            text = _spoilt(summary)
            if session.model_shown.value and (why := _unfamiliar(summary, results)):
                teach = partial(bench.part(ModelChoice).wanted.emit, results.card.task)
                unfamiliar = Notice(f"{why} {_TEACH}", "Teach it", teach)
        wanted = {"not examined": Notice(text) if text else None, "unfamiliar": unfamiliar}
        for topic, notice in wanted.items():
            shown = session.notices.value.get(topic)
            if (shown and shown.text) != (notice and notice.text):  # or its button would flicker
                session.notify(topic, notice)

    follow(notify, session.slide, of_slide, session.model_shown)


def _unfamiliar(summary: Summary, results: Results) -> str | None:
    familiar = summary.assessed + sum(summary.not_applicable.values())
    if familiar == summary.count:
        return None
    where = "Part of this slide" if familiar else "This slide"
    return other_stain(results.request) or f"{where} is {_UNLIKE}"


def _spoilt(summary: Summary) -> str | None:
    """A little blur or ink is on every slide, and is left to the summary."""
    gaps = summary.not_examined_mm2
    spoilt = {reason: gaps.get(reason, 0.0) for reason in _REMEDIES}
    seen = summary.examined_mm2 + gaps.get(Status.UNFAMILIAR, 0.0)
    worst = max(spoilt, key=spoilt.__getitem__)
    if spoilt[worst] <= _MUCH * (seen + sum(spoilt.values())):
        return None
    return f"{'Much of this' if seen else 'This'} slide {_REMEDIES[worst]}"
