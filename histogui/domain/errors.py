"""The ways in which work ends early without being a bug."""

import errno
import re

NO_SPACE = (errno.ENOSPC, errno.EDQUOT)
# torch and OpenCV have no one class for it, and neither may be imported here.
_NO_MEMORY = re.compile(r"(out of|allocate|not enough|insufficient) memory|bad_alloc", re.I)


class HistoGUIError(Exception):
    """A failure for the user: one plain sentence with the file, the cause and the remedy."""


class Cancelled(Exception):
    """The user stopped the work."""


def sentence(error: HistoGUIError | OSError) -> str:
    if isinstance(error, HistoGUIError):
        return str(error)
    if error.errno in NO_SPACE:
        return (
            f"{error.filename or 'A file'} could not be written, since its disk is full; "
            "free some space and try again."
        )
    return (
        f"{error.filename or 'A file'} could not be used ({error.strerror or error}); "
        "check the path, its permissions and the free disk space."
    )


def is_out_of_memory(error: BaseException) -> bool:
    """Of the computer or of its GPU."""
    native = isinstance(error, RuntimeError) or type(error).__module__ == "cv2"
    return isinstance(error, MemoryError) or (native and bool(_NO_MEMORY.search(str(error))))
