"""Asking for an annotation's name and note."""

from dataclasses import replace

from PySide6.QtWidgets import QPlainTextEdit

from histogui.gui.drawing.sheet import Sheet
from histogui.gui.question import Question, form, text_field
from histogui.gui.workbench import Workbench


def describe(bench: Workbench) -> None:
    sheet = bench.part(Sheet)
    annotation = sheet.editable.value
    if annotation is None:
        return
    name, note = text_field(annotation.name), QPlainTextEdit(annotation.note)
    note.setTabChangesFocus(True)
    note.setFixedHeight(110)

    def save() -> None:
        sheet.change(replace(annotation, name=name.text().strip(), note=note.toPlainText().strip()))

    fields = form({"Name": name, "Note": note})
    Question(bench.window, f"This {annotation.shape}", fields, confirm="Save", answer=save).open()
    name.setFocus()
    name.selectAll()
