"""A class has one colour, in the window and in QuPath."""

from histogui.domain.task import Task

Colour = tuple[int, int, int]

GREY = (128, 128, 128)
# Okabe and Ito's colours, which readers with any common colour blindness tell apart.
COLOURS = (
    (0, 158, 115),
    (86, 180, 233),
    (240, 228, 66),
    (230, 159, 0),
    (204, 121, 167),
    (213, 94, 0),
    (0, 114, 178),
)


def colour_of(task: Task, key: str) -> Colour:
    """Of two classes the positive one is vermilion, as the last of a graded series is."""
    colours = (COLOURS[1], COLOURS[5]) if len(task.keys) == 2 else COLOURS
    return colours[task.keys.index(key) % len(colours)]
