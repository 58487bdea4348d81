"""The features of the window, in the order in which their menus, tabs and panels appear.

To add one, give its module a `plug_in(workbench)` and name it here.
"""

from collections.abc import Iterable
from importlib import import_module

from histogui.gui.workbench import Workbench

FIRST_SCREEN = ("appearance", "home")
"""Plugged in before the window shows, so they import nothing but Qt."""

THE_REST = (
    "library",
    "projects",
    "cases",
    "viewer",
    "analysis",
    "detections",
    "drawing",
    "corrections",
    "summary",
    "declining",
    "gallery",
    "inspector",
    "voting",
    "tiles",
    "adequacy",
    "queue",
    "agreement",
    "training",
    "models",
    "photographs",
    "exchange",
    "report",
    "sample",
    "settings",
    "help",
)


def plug_in(bench: Workbench, features: Iterable[str]) -> None:
    for name in features:
        import_module(f"histogui.gui.{name}").plug_in(bench)
