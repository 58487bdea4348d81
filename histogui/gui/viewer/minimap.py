"""The whole slide in small, with the field in view. A click or drag goes there."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from histogui.gui.pictures import to_image
from histogui.gui.state.camera import Camera
from histogui.gui.state.observable import follow
from histogui.gui.theme import colour
from histogui.gui.viewer.parts import screen_rectangle
from histogui.gui.workbench import Workbench

_ROOM = Camera(width=150, height=120)
_LEAST_PX = 6


class Minimap(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._background, self._session = bench.background, bench.session
        self._picture, self._camera, self._asked = QImage(), _ROOM, False
        self.setAccessibleName("Overview")
        follow(self._begin, self._session.slide, self._session.colour_managed)
        self._session.camera.on_change(self._follow_camera)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._picture)
            painter.setPen(QPen(colour("muted"), 2))
            painter.drawRect(self.rect())
            field = screen_rectangle(self._session.camera.value.region, self._camera)
            least = QRectF(0, 0, _LEAST_PX, _LEAST_PX)
            least.moveCenter(field.center())
            for pen in (QPen(Qt.GlobalColor.white, 4), QPen(QColor("#0B6E8A"), 2)):
                painter.setPen(pen)
                painter.drawRect(field.united(least))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._camera.to_slide(event.position().x(), event.position().y())
        self._session.look(self._session.camera.value.centred_on(*place))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _begin(self) -> None:
        self._background.drop(self)
        self._picture, self._asked = QImage(), False
        self.hide()
        if slide := self._session.slide.value:
            bounds = slide.info.bounds
            zoom = _ROOM.fitting(bounds).zoom
            width, height = (max(1, round(side * zoom)) for side in (bounds.width, bounds.height))
            self._camera = Camera(*bounds.centre, zoom, width, height)
            self.setFixedSize(width, height)
            self._background.post(self._follow_camera)  # by when the camera is on this slide

    def _show(self, picture: QImage) -> None:
        # Scaled once, since it is painted again in every frame.
        size = self.size() * self.devicePixelRatio()
        self._picture = picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        self._follow_camera()

    def _follow_camera(self) -> None:
        slide, seen = self._session.slide.value, self._session.camera.value.region
        in_part = (
            slide is not None
            and (slide.info.bounds.intersection(seen.grown(seen.width / 100)) or seen).area
            < 0.99 * slide.info.bounds.area
        )
        if slide and in_part and not self._asked:  # only now, not to delay the first picture
            self._asked, managed = True, self._session.colour_managed.value
            self._background.read(
                lambda: to_image(slide.thumbnail(2 * _ROOM.width, managed)), self._show, topic=self
            )
        self.setVisible(in_part and not self._picture.isNull())
        self.update()
