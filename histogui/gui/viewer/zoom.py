"""Zooming by steps and by objective."""

import math
from functools import partial

from PySide6.QtWidgets import QFrame

from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.state.session import Session
from histogui.gui.widgets import button, label, row, styled
from histogui.gui.workbench import Workbench

OBJECTIVES = (2, 4, 10, 20, 40)


def fit(session: Session) -> None:
    if slide := session.slide.value:
        session.look(session.camera.value.fitting(slide.info.bounds))


def magnify(session: Session, objective: float) -> None:
    if mpp := session.mpp.value:
        session.look(session.camera.value.at_magnification(objective, mpp))


def step(session: Session, factor: float) -> None:
    if slide := session.slide.value:
        camera = session.camera.value
        session.look(camera.zoomed(factor, camera.width / 2, camera.height / 2, slide.info.bounds))


def add_zoom_actions(bench: Workbench, active: Value[bool]) -> None:
    session = bench.session
    scaled = derived(lambda: active.value and bool(session.mpp.value), active, session.mpp)
    bench.actions.add(
        "View",
        Action("Zoom in", partial(step, session, 1.5), ("+", "="), active),
        Action("Zoom out", partial(step, session, 1 / 1.5), ("-",), active),
        Action("Fit the slide", partial(fit, session), ("Ctrl+0",), active),
    )
    objectives = (
        Action(f"{objective}×", partial(magnify, session, objective), (f"Ctrl+{place}",), scaled)
        for place, objective in enumerate(OBJECTIVES, 1)
    )
    bench.actions.add("View", *objectives, submenu="Objective")
    bench.actions.describe("View", "Wheel", "Zoom at the pointer")
    bench.actions.describe("View", "Space + drag", "Pan with any tool")
    bench.actions.describe("View", "Arrows", "Pan")


class ZoomBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._now = label(role="strong")
        self._now.setFixedWidth(46)
        self._now.setIndent(6)
        self._buttons = {
            objective: button(f"{objective}×", partial(self._choose, objective), "segment")
            for objective in OBJECTIVES
        }
        for choice in self._buttons.values():
            choice.setCheckable(True)
        whole = button("Fit", partial(fit, session), "segment")
        layout = row(self._now, whole, *self._buttons.values(), gap=0, margin=2)
        styled(self, "floating").setLayout(layout)
        zoom = derived(lambda: session.camera.value.zoom, session.camera)
        follow(self._show, zoom, session.mpp)

    def _choose(self, objective: int) -> None:
        magnify(self._session, objective)
        self._show()

    def _show(self) -> None:
        camera, mpp = self._session.camera.value, self._session.mpp.value
        now = camera.magnification(mpp) if mpp else 0
        self._now.setText(f"{now:.{0 if now >= 9.95 else 1}f}×" if mpp else f"{camera.zoom:.0%}")
        for objective, choice in self._buttons.items():
            choice.setVisible(bool(mpp))
            choice.setChecked(math.isclose(now, objective, rel_tol=0.01))
