"""How the queue and each of its slides stand, in words."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from histogui.gui.queue.entries import Entry, Key, Line, State

NEEDS_SCALE = "Needs a scale"
_COUNTED = {
    "Finished": "finished",
    "Waiting": "to do",
    NEEDS_SCALE: "without a scale",
    "Failed": "failed",
}


def standing(key: Key, entry: Entry, unscaled: Collection[Path]) -> str:
    if entry.state == State.WAITING and key.path in unscaled:
        return NEEDS_SCALE
    return entry.state.capitalize()


def tally(line: Line, unscaled: Collection[Path]) -> str:
    counts = Counter(standing(key, entry, unscaled) for key, entry in line.entries)
    return ", ".join(f"{counts[name]:,} {said}" for name, said in _COUNTED.items() if counts[name])
