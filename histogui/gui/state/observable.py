"""Values that tell their watchers when they change."""

from collections.abc import Callable
from typing import Protocol


class Event[T]:
    def __init__(self) -> None:
        self._listeners: list[Callable[[T], object]] = []

    def listen(self, listener: Callable[[T], object]) -> None:
        self._listeners.append(listener)

    def emit(self, payload: T) -> None:
        for listener in self._listeners:
            listener(payload)


class Value[T]:
    """Holds something immutable that `!=` can compare. Watchers stay for the window's life."""

    def __init__(self, value: T) -> None:
        self._value = value
        self._changed = Event[None]()

    @property
    def value(self) -> T:
        return self._value

    def set(self, value: T) -> None:
        if value != self._value:
            self._value = value
            self._changed.emit(None)

    def on_change(self, react: Callable[[], object]) -> None:
        self._changed.listen(lambda _: react())

    def watch(self, show: Callable[[T], object]) -> None:
        """Call `show` with the value now, and after each change."""
        self.on_change(lambda: show(self._value))
        show(self._value)


class Changing(Protocol):
    def on_change(self, react: Callable[[], object]) -> None: ...


def follow(react: Callable[[], object], *sources: Changing) -> None:
    """Call `react` now, and after each change of any source."""
    for source in sources:
        source.on_change(react)
    react()


def derived[T](compute: Callable[[], T], *sources: Changing) -> Value[T]:
    """A value that is computed afresh after each change of any source."""
    result = Value(compute())
    for source in sources:
        source.on_change(lambda: result.set(compute()))
    return result
