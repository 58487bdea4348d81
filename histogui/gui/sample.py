"""Try the sample: a drawn smear, opened and analysed like any other slide."""

from pathlib import Path

from histogui.domain.task import THYROID
from histogui.gui.activity import Activities
from histogui.gui.analysis.runs import Analyses
from histogui.gui.home import TRY_SAMPLE
from histogui.gui.library.opener import Opener
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value
from histogui.gui.state.session import Notice
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.sample import is_sample
from histogui.slides import Slide


def plug_in(bench: Workbench) -> None:
    session, idle = bench.session, Value(True)

    def draw() -> None:
        idle.set(False)
        job = Job("Drawing the sample", "histogui.sample:sample_slide")
        bench.part(Activities).run(job, show, lane="sample", ended=lambda: idle.set(True))

    def show(path: Path) -> None:
        bench.part(Opener).open([path], then=analyse)

    def analyse() -> None:
        session.choose_task(THYROID.name)
        bench.part(Analyses).start(None)

    def label(slide: Slide | None) -> None:
        if slide and is_sample(slide.info.path):
            session.notify(
                "sample", Notice("Synthetic sample: drawn by HistoGUI, not a patient’s.")
            )

    bench.actions.add("Help", Action(TRY_SAMPLE, draw, enabled=idle))
    session.slide.watch(label)
