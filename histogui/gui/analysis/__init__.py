"""Choosing a model, analysing with it, and exporting what it found."""

from histogui.gui.activity import Activities
from histogui.gui.analysis.export import add_export
from histogui.gui.analysis.feed import ResultsFeed
from histogui.gui.analysis.models import add_model_choice
from histogui.gui.analysis.runs import Analyses
from histogui.gui.analysis.scale import add_scale_question
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    session, active, analyses = bench.session, bench.part(ReviewPage).active, bench.part(Analyses)
    bench.part(ResultsFeed)
    bench.part(Activities)  # now, to stand left of the device in the status bar
    add_model_choice(bench)
    ready = derived(lambda: active.value and not analyses.busy.value, active, analyses.busy)
    busy = analyses.field_busy
    field = derived(lambda: active.value and not busy.value, active, busy)
    marked = derived(lambda: field.value and bool(session.marked.value), field, session.marked)
    bench.actions.add(
        "Analyse",
        Action(
            "Analyse the visible field",
            lambda: analyses.start(session.camera.value.region),
            ("F5",),
            field,
            icon="crosshair-simple",
            caption="Field",
        ),
        Action(
            "Analyse the rectangle",
            lambda: analyses.start(session.marked.value),
            ("F6",),
            marked,
            icon="bounding-box",
            caption="Rectangle",
        ),
        Action(
            "Analyse the whole slide",
            lambda: analyses.start(None),
            ("F7",),
            ready,
            icon="play-fill",
            caption="Analyse slide",
            primary=True,
        ),
        Action("Cancel the analysis", analyses.cancel, ("F8",), analyses.busy),
    )
    add_scale_question(bench)
    add_export(bench)
