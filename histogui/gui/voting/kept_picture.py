"""An item as the project keeps it, which needs neither its slide nor an analysis."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from histogui.domain.geometry import halo
from histogui.domain.task import Task
from histogui.domain.vote import Item
from histogui.gui.library.library import Library
from histogui.gui.pictures import PictureCache, to_image
from histogui.gui.portrait import paint_rounded
from histogui.gui.state.camera import Camera
from histogui.gui.viewer.parts import screen_rectangle, stroke
from histogui.gui.workbench import Workbench
from histogui.project.patches import load_picture
from histogui.project.store import Project

_FINEST_MPP = 0.085
"""On screen, at about 120×. All nuclei that fit are shown at this one scale."""


class KeptPicture(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._folder = bench.part(Library).folder
        self._pictures = PictureCache[str](bench.background, 256, self.update)
        self._item: Item | None = None
        self._nucleus = False
        self.setAccessibleName("The item among its neighbours")
        self.setMinimumSize(160, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._folder.watch(lambda _: self._pictures.reset(self._load))

    @property
    def picture(self) -> QImage | None:
        return self._pictures.get(self._item.picture) if self._item else None

    def show_items(self, task: Task, items: Sequence[Item]) -> None:
        """Show the first, and have the others ready."""
        self._item, self._nucleus = next(iter(items), None), task.unit == "nucleus"
        self._pictures.want(item.picture for item in items)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        item, picture = self._item, self.picture
        if item is None or picture is None or picture.isNull():
            return
        patch = item.patch
        zoom = min(self.width() / patch.width, self.height() / patch.height)
        zoom = min(zoom, item.mpp / _FINEST_MPP) if item.mpp else zoom
        camera = Camera(*patch.centre, zoom, self.width(), self.height())
        with QPainter(self) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            paint_rounded(painter, QRectF(screen_rectangle(patch, camera)), picture)
            if not item.imported_as:
                outline = np.array(item.outline)
                stroke(
                    painter, halo(outline) if self._nucleus else outline, camera, QColor("white")
                )

    def _load(self, key: str) -> QImage:
        if self._folder.value is None:
            return QImage()
        with Project.read(self._folder.value) as project:
            return to_image(load_picture(project, key))
