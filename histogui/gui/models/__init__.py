"""The Models page: versions, how they compare, and which one is in use."""

from PySide6.QtWidgets import QWidget

from histogui.gui.models.shelf import MODELS
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    def build() -> QWidget:
        from histogui.gui.models.page import ModelsPage

        return bench.part(ModelsPage)

    bench.window.add_page(MODELS, build)
