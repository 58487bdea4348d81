"""The slide's facts and the pointer's place, in the status bar."""

from histogui.gui.state.observable import follow
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.widgets import Elided
from histogui.gui.workbench import Workbench


def add_position(bench: Workbench, viewer: Viewer) -> None:
    session, line = bench.session, Elided()
    bench.window.statusBar().addWidget(line, 1)

    def show() -> None:
        facts = []
        if slide := session.slide.value:
            info = slide.info
            facts = [info.path.name, f"{info.width:,} × {info.height:,} px"]
            if mpp := session.entered_mpp.value:
                facts.append(f"{mpp:.4g} µm/px (entered)")
            elif info.scale:
                facts.append(f"{info.scale.mpp:.4g} µm/px ({info.scale.origin})")
            if (at := viewer.pointer.value) and info.bounds.contains(at.x, at.y):
                facts.append(f"x {int(at.x):,}  y {int(at.y):,}")
        line.setText("   ·   ".join(facts))

    follow(show, session.slide, session.entered_mpp, viewer.pointer)
