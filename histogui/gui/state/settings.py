"""This user's preferences, which outlast the window."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from histogui.domain.errors import HistoGUIError
from histogui.files import written_whole
from histogui.gui.state.observable import Value

SETTINGS_FORMAT = 1

T = TypeVar("T", bool, int, float, str, list[str], dict[str, str], dict[str, float])


class Settings:
    """`write` is given each write to the file, to carry out in order and off the UI thread."""

    def __init__(self, path: Path, write: Callable[[Callable[[], None]], object]) -> None:
        self._path, self._write = path, write
        self._stored: dict[str, object] = {"format": SETTINGS_FORMAT}
        self._values: dict[str, object] = {}
        self.problem: HistoGUIError | None = None
        """Why the file could not be used. It is then left as it is, and defaults apply."""
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > SETTINGS_FORMAT:
                self.problem = HistoGUIError(
                    f"{path} is from a newer HistoGUI, so defaults apply; upgrade to use it."
                )
            else:
                self._stored = stored
        except FileNotFoundError:
            pass
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            self.problem = HistoGUIError(
                f"{path} cannot be read, so default settings apply; delete it to start afresh."
            )

    def remembered(self, key: str, default: T) -> Value[T]:
        """The one value of that key, which is saved whenever it changes."""
        if key not in self._values:
            stored = self._stored.get(key)
            value = Value(stored if type(stored) is type(default) else default)
            value.on_change(lambda: self._store(key, value.value))
            self._values[key] = value
        return cast(Value[T], self._values[key])

    def _store(self, key: str, value: object) -> None:
        self._stored[key] = value
        if not self.problem:
            self._write(partial(self._save, json.dumps(self._stored, indent=1)))

    def _save(self, text: str) -> None:
        with written_whole(self._path) as draft:
            draft.write_text(text, encoding="utf-8")
