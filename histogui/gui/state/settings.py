"""This user's preferences, which outlast the window."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from histogui.domain.errors import HistoGUIError
from histogui.files import set_aside, written_whole
from histogui.gui.state.observable import Value

SETTINGS_FORMAT = 1


class Settings:
    """`write` is given each write to the file, to carry out in order and off the UI thread."""

    def __init__(self, path: Path, write: Callable[[Callable[[], None]], object]) -> None:
        self._path, self._write = path, write
        self._stored: dict[str, object] = {"format": SETTINGS_FORMAT}
        self._values: dict[str, object] = {}
        self.problem: HistoGUIError | None = None
        """Why the file could not be used. Defaults then apply."""
        self._may_write = False
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > SETTINGS_FORMAT:
                self.problem = HistoGUIError(
                    f"{path} is from a newer HistoGUI, so defaults apply; upgrade to use it."
                )
            else:
                self._stored, self._may_write = stored, True
        except FileNotFoundError:
            self._may_write = True
        except OSError, ValueError, LookupError, TypeError, RecursionError:
            self._start_afresh()

    def remembered[T: (bool, int, float, str, list[str], dict[str, str])](
        self, key: str, default: T
    ) -> Value[T]:
        """The one value of that key, which is saved whenever it changes."""
        if key not in self._values:
            stored = self._stored.get(key)
            value = Value(stored if _fits(stored, default) else default)
            value.on_change(lambda: self._store(key, value.value))
            self._values[key] = value
        return cast(Value[T], self._values[key])

    def _start_afresh(self) -> None:
        try:
            fate, self._may_write = f"it is kept as {set_aside(self._path).name}", True
        except OSError:
            fate = "check its permissions, or delete it"
        self.problem = HistoGUIError(
            f"{self._path} could not be read, so the layout and preferences start afresh; {fate}."
        )

    def _store(self, key: str, value: object) -> None:
        self._stored[key] = value
        if self._may_write:
            self._write(partial(self._save, json.dumps(self._stored, indent=1)))

    def _save(self, text: str) -> None:
        with written_whole(self._path) as draft:
            draft.write_text(text, encoding="utf-8")


def _fits(stored: object, default: object) -> bool:
    """Every list and mapping here holds text."""
    members = [*stored.values()] if isinstance(stored, dict) else stored
    if isinstance(members, list) and not all(isinstance(member, str) for member in members):
        return False
    return type(stored) is type(default)
