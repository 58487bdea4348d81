"""The switch for blind reading, and watching for every way in which the model comes into view."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from histogui.domain.region import Region
from histogui.gui.detections.drawing import COARSEST_OUTLINES_MPP
from histogui.gui.gallery.panel import Gallery
from histogui.gui.inspector.panel import Inspector
from histogui.gui.library.library import Library
from histogui.gui.review import ReviewPage
from histogui.gui.state.item import Item
from histogui.gui.state.observable import follow
from histogui.gui.voting.on_slide import place_of
from histogui.gui.voting.witness import Witness
from histogui.gui.widgets import button, tooltip
from histogui.gui.workbench import Workbench
from histogui.results.ranking import MEASUREMENTS
from histogui.results.results import Results

_VIEW_GRID_UM = 64
"""Views are widened to this grid, so that panning makes few notes."""


def add_blind_switch(bench: Workbench) -> None:
    """It outlasts the window, or starting again would show what a reader meant not to see."""
    shown, remembered = bench.session.model_shown, bench.settings.remembered("model_shown", True)
    shown.set(remembered.value)
    shown.watch(remembered.set)
    switch = button("Blind", lambda: shown.set(not shown.value), "compact")
    switch.setCheckable(True)
    switch.setToolTip(tooltip("Hide the model and the other readers until you have answered (H)"))
    shown.watch(lambda is_shown: switch.setChecked(not is_shown))
    bench.part(Gallery).add_control(switch)


def watch_the_model(bench: Workbench) -> None:
    """An item's opinion shows on its card, in the inspector, and in its colour on the slide."""
    session, witness = bench.session, bench.part(Witness)
    inspection, active = bench.part(Inspector).inspection, bench.part(ReviewPage).active
    reader = bench.part(Library).reader

    def saw(results: Results, place: Region) -> None:
        if results.card.task.labels:
            witness.saw("model", results.request.fingerprint, results.card.task.unit, place)

    def on_card(painter: QPainter, picture: QRectF, item: Item) -> None:
        if session.model_shown.value:
            saw(item.results, place_of(item))

    def in_inspector() -> None:
        item = inspection.item.value
        if item and active.value and (session.model_shown.value or revealed.value == item.id):
            saw(item.results, place_of(item))

    def in_viewer() -> None:
        results, camera = session.results.value, session.camera.value
        shown = active.value and session.model_shown.value and session.detections_shown.value
        if results and shown and session.feature.value not in MEASUREMENTS:
            mpp = results.request.mpp
            if results.card.task.unit == "tile" or mpp / camera.zoom <= COARSEST_OUTLINES_MPP:
                saw(results, _widened(camera.region, _VIEW_GRID_UM / mpp))

    revealed = inspection.revealed
    bench.part(Gallery).grid.add_badge(on_card, reader)
    follow(in_inspector, inspection.item, revealed, session.model_shown, active, reader)
    sources = session.results, session.model_shown, session.detections_shown, session.feature
    follow(in_viewer, session.camera, *sources, active, reader)


def _widened(region: Region, step: float) -> Region:
    x, y = (step * math.floor(edge / step) for edge in (region.x, region.y))
    right, bottom = (step * math.ceil(edge / step) for edge in (region.right, region.bottom))
    return Region(x, y, right - x, bottom - y)
