"""Photographs to open, and menus and dialogs to answer."""

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QAbstractButton

from histogui.gui.cases.tree import CaseTree
from histogui.gui.question import Question
from tests.gui.driving import LEFT, PINK


def photographs(folder, count):
    folder.mkdir()
    paths = [folder / f"field {number}.png" for number in range(count)]
    for number, path in enumerate(paths):
        Image.fromarray(np.full((600, 800, 3), PINK, np.uint8) + number).save(path)
    return paths


def asked(bench, qtbot):
    def shown():
        return [each for each in bench.window.findChildren(Question) if each.isVisible()]

    qtbot.waitUntil(lambda: len(shown()) == 1)
    return shown()[0]


def tick(dialog, text):
    for each in dialog.findChildren(QAbstractButton):
        if text in each.text():
            each.click()


def choose(menu, start):
    menu.aboutToShow.emit()
    next(entry for entry in menu.actions() if entry.text().startswith(start)).trigger()


def click_row(bench, qtbot, key):
    panel = bench.part(CaseTree)
    place = panel.tree.visualItemRect(panel.rows[key]).center()
    qtbot.mouseClick(panel.tree.viewport(), LEFT, pos=place)
