"""Asking for a file or a folder, or for one to be made."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", f"{kinds};;All files (*)")
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str, start: str = "") -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, start)
    return Path(name) if name else None


def choose_new_file(parent: QWidget, title: str, suggestion: str) -> Path | None:
    """A name that is typed without a suffix gets the suggestion's, before any file is replaced."""
    suffix = Path(suggestion).suffix
    dialog = _saving(parent, title, suggestion)
    dialog.setNameFilter(f"*{suffix}")
    dialog.setDefaultSuffix(suffix)
    return _chosen(dialog)


def choose_new_folder(parent: QWidget, title: str, suggestion: str) -> Path | None:
    dialog = _saving(parent, f"{title}: name a new folder", suggestion)
    dialog.setOptions(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setLabelText(QFileDialog.DialogLabel.FileName, "New folder:")
    dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Create")
    return _chosen(dialog)


def _saving(parent: QWidget, title: str, suggestion: str) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(suggestion)
    return dialog


def _chosen(dialog: QFileDialog) -> Path | None:
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
