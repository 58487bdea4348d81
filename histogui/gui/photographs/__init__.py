"""Photographs from a microscope's camera: one case, one gallery, and a scale from a preset."""

from functools import partial

from histogui.gui.library.opener import Opener
from histogui.gui.photographs.calibration import add_calibration
from histogui.gui.photographs.feed import AlbumFeed
from histogui.gui.photographs.offer import offer_case
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    bench.part(AlbumFeed)
    bench.part(Opener).listed.listen(partial(offer_case, bench))
    add_calibration(bench)
    analyse = bench.actions["Analyse the whole slide"]
    bench.session.album.watch(
        lambda album: analyse.setIconText("Analyse case" if album else "Analyse slide")
    )
