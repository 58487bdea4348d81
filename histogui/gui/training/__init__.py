"""The Training page, and the run that goes on behind it."""

from PySide6.QtWidgets import QWidget

from histogui.domain.task import Task
from histogui.gui.analysis.models import ModelChoice
from histogui.gui.models.shelf import TRAINING, ModelShelf
from histogui.gui.training.runs import Runs
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    def build() -> QWidget:
        from histogui.gui.training.page import TrainingPage

        return bench.part(TrainingPage)

    def offer_training(task: Task) -> None:
        bench.part(ModelShelf).task_name.set(task.name)
        bench.window.page.set(TRAINING)

    bench.window.add_page(TRAINING, build)
    bench.part(ModelChoice).wanted.listen(offer_training)
    bench.part(Runs)
