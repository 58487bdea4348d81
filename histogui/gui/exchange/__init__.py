"""Human work in and out of the project. Each import is all or nothing, and says what it took.

The readers and writers are imported only when they are used: they would slow every start.
"""

from histogui.gui.exchange.annotations import add_annotation_exchange
from histogui.gui.exchange.tables import add_table_exchange
from histogui.gui.exchange.work import add_work_exchange
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    add_annotation_exchange(bench)
    add_table_exchange(bench)
    add_work_exchange(bench)
