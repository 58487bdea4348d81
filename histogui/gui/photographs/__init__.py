"""Photographs from a microscope's camera: one case, one gallery, and a scale from a preset."""

from functools import partial

from PySide6.QtGui import QAction

from histogui.gui.library.opener import Opener
from histogui.gui.photographs.calibration import add_calibration
from histogui.gui.photographs.feed import AlbumFeed
from histogui.gui.photographs.offer import offer_case
from histogui.gui.state.album import Album
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    bench.part(AlbumFeed)
    bench.part(Opener).listed.listen(partial(offer_case, bench))
    add_calibration(bench)
    bench.session.album.watch(partial(_name_the_whole, bench.actions["Analyse the whole slide"]))


def _name_the_whole(analyse: QAction, album: Album | None) -> None:
    whole = "case" if album else "slide"
    analyse.setText(f"Analyse the whole {whole}")
    analyse.setIconText(f"Analyse {whole}")
