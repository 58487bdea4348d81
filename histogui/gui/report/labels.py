"""A slide's label and macro images, for as long as the reader keeps them open."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap

from histogui.domain.arrays import Pixels
from histogui.gui.pictures import to_image
from histogui.gui.question import Question
from histogui.gui.widgets import Part, label
from histogui.gui.workbench import Workbench
from histogui.slides.labels import label_images

_ROOM = QSize(596, 220)


def show_labels(bench: Workbench) -> None:
    assert bench.session.slide.value is not None
    info = bench.session.slide.value.info

    def show(images: dict[str, Pixels]) -> None:
        if not images:
            bench.window.messages.tell(f"{info.path.name} holds no label or macro image.")
            return
        parts: list[Part] = []
        for title, pixels in images.items():
            picture, smooth = label(), Qt.TransformationMode.SmoothTransformation
            fitted = to_image(pixels).scaled(_ROOM, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            picture.setPixmap(QPixmap.fromImage(fitted))
            parts += [label(title.upper(), "heading"), picture]
        Question(
            bench.window, info.path.name, *parts, confirm="Hide", cancel=None, width=640
        ).open()

    bench.background.read(partial(label_images, info.path), show, topic=show_labels)
