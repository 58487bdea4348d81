"""The slide on screen: its tiles, the tools and overlays on it, and the ways to move about."""

from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import switch
from histogui.gui.state.observable import derived
from histogui.gui.viewer.canvas import Corner, Viewer
from histogui.gui.viewer.minimap import Minimap
from histogui.gui.viewer.notices import Notices
from histogui.gui.viewer.scale_bar import ScaleBar
from histogui.gui.viewer.status import add_position
from histogui.gui.viewer.zoom import ZoomBar, add_zoom_actions
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    session, viewer, page = bench.session, bench.part(Viewer), bench.part(ReviewPage)
    page.add("centre", viewer)
    viewer.add_tool(viewer.hand, "Move", "M", "hand")
    viewer.add_widget(Notices(session), Corner.TOP_LEFT)
    viewer.add_widget(Minimap(bench), Corner.TOP_RIGHT)
    for bar, corner in ((ScaleBar, Corner.BOTTOM_LEFT), (ZoomBar, Corner.BOTTOM_RIGHT)):
        viewer.add_widget(widget := bar(session), corner)
        session.has_slide.watch(widget.setVisible)
    add_zoom_actions(bench, page.active)
    add_position(bench, viewer)
    page.active.on_change(viewer.setFocus)

    managed = bench.settings.remembered("colour_managed", True)
    managed.watch(session.colour_managed.set)
    has_profile = derived(
        lambda: bool((slide := session.slide.value) and slide.info.has_colour_profile),
        session.slide,
    )
    bench.actions.add("View", switch("Scanner’s colour profile (ICC)", managed, (), has_profile))
