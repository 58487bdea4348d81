"""Why a piece of a picture is not examined."""

from enum import IntEnum


class Flaw(IntEnum):
    """A map of flaws cuts a rectangle into equal cells, and holds one of these for each.

    The numbers are stored in results.
    """

    NONE = 0
    UNREADABLE = 1
    BLURRED = 2
    PEN = 3
    OPAQUE = 4
    GLASS = 5
    """No flaw, but nothing to examine either."""
