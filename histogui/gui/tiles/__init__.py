"""A task of tiles on the slide: its map, heatmaps in place, drawn regions and fragments."""

from histogui.gui.inspector.panel import Inspector
from histogui.gui.summary import SummaryPanel
from histogui.gui.tiles.fragments import FragmentList, FragmentNumbers
from histogui.gui.tiles.heat import HeatOverlay
from histogui.gui.tiles.legend import MapLegend
from histogui.gui.tiles.map import MapOverlay
from histogui.gui.tiles.region_panel import RegionPanel
from histogui.gui.viewer.canvas import Corner, Viewer
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    session, viewer = bench.session, bench.part(Viewer)
    tinted, heat = bench.part(MapOverlay), bench.part(HeatOverlay)
    viewer.add_overlay(tinted, tinted.shown, tinted.opacity, heat.laid, height=1)
    viewer.add_overlay(heat, heat.laid, heat.opacity, height=4)
    numbers = FragmentNumbers(bench)
    viewer.add_overlay(numbers, numbers.fragments, tinted.shown, session.slide, height=4)
    viewer.add_widget(bench.part(MapLegend), Corner.BOTTOM_LEFT)
    bench.part(SummaryPanel).add_section(bench.part(FragmentList), first=True)
    bench.part(Inspector).add_header(bench.part(RegionPanel))
