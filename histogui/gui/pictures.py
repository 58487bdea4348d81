"""Pictures that are made in the background, and kept within a budget."""

import os
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import partial

import numpy as np
from PySide6.QtGui import QImage

from histogui.domain.arrays import Pixels
from histogui.gui.background import Background

# So few that a change of view takes effect at once, and no cache starves another or the UI thread.
_AT_ONCE = 2 if (os.process_cpu_count() or 1) > 2 else 1


def to_image(pixels: Pixels) -> QImage:
    """A copy of RGB or premultiplied RGBA pixels, in the format that Qt paints fastest."""
    height, width, channels = pixels.shape
    formats = QImage.Format
    given, fastest = (
        (formats.Format_RGB888, formats.Format_RGB32)
        if channels == 3
        else (formats.Format_RGBA8888_Premultiplied, formats.Format_ARGB32_Premultiplied)
    )
    pixels = np.ascontiguousarray(pixels)
    return QImage(pixels.data, width, height, width * channels, given).convertToFormat(fastest)


class PictureCache[K: Hashable]:
    """Makes the pictures that were last wanted, and forgets those least recently used.

    A view that needs more than the budget, as on a very large display, gets what it needs.
    A null picture stands for "nothing to draw", and for one that could not be made.
    """

    def __init__(self, background: Background, budget_mb: int, arrived: Callable[[], object]):
        self._background, self._arrived = background, arrived
        self._budget = budget_mb << 20
        self._draw: Callable[[K], QImage] | None = None
        self._pictures: OrderedDict[K, QImage] = OrderedDict()
        self._stale: set[K] = set()
        self._wanted: list[K] = []
        self._needed = 0
        self._in_hand: set[K] = set()
        self.size_bytes = 0

    @property
    def busy(self) -> bool:
        return bool(self._wanted or self._in_hand)

    def reset(self, draw: Callable[[K], QImage] | None) -> None:
        """Forget everything. From now on `draw` makes the pictures, in background threads."""
        self._draw = draw
        self._pictures, self._stale, self._wanted, self._in_hand = OrderedDict(), set(), [], set()
        self.size_bytes = 0
        self._arrived()

    def refresh(self, draw: Callable[[K], QImage]) -> None:
        """Like `reset`, but the old pictures are shown until their successors arrive."""
        self._draw = draw
        self._stale = {*self._pictures, *self._in_hand}
        self._arrived()

    def get(self, key: K) -> QImage | None:
        if key in self._pictures:
            self._pictures.move_to_end(key)
        return self._pictures.get(key)

    def want(self, keys: Iterable[K]) -> None:
        """Make these, in this order, in place of whatever was wanted before."""
        needed = dict.fromkeys(keys)
        self._needed = len(needed)
        self._wanted = [key for key in needed if self.get(key) is None or key in self._stale]
        self._start()

    def _start(self) -> None:
        while self._draw and self._wanted and len(self._in_hand) < _AT_ONCE:
            key = self._wanted.pop(0)
            if key not in self._in_hand:
                self._in_hand.add(key)
                self._stale.discard(key)
                made: list[QImage] = []
                ended = partial(self._keep, self._in_hand, key, made)
                self._background.read(partial(self._draw, key), made.append, ended=ended)

    def _keep(self, in_hand: set[K], key: K, made: list[QImage]) -> None:
        if in_hand is not self._in_hand:  # there has been a reset
            return
        in_hand.remove(key)
        if key in self._pictures:
            self.size_bytes -= _cost(self._pictures.pop(key))
        self._pictures[key] = made[0] if made else QImage()
        self.size_bytes += _cost(self._pictures[key])
        while self.size_bytes > self._budget and len(self._pictures) > self._needed:
            oldest, picture = self._pictures.popitem(last=False)
            self._stale.discard(oldest)
            self.size_bytes -= _cost(picture)
        self._start()
        self._arrived()


def _cost(picture: QImage) -> int:
    return max(picture.sizeInBytes(), 1 << 16)  # null pictures must not pile up for free
