"""How far readers agree with each other and with the model, and settling where they do not."""

from PySide6.QtWidgets import QWidget

from histogui.gui.workbench import Workbench

AGREEMENT = "Agreement"


def plug_in(bench: Workbench) -> None:
    def build() -> QWidget:
        from histogui.gui.agreement.page import AgreementPage

        return bench.part(AgreementPage)

    bench.window.add_page(AGREEMENT, build)
