"""What becomes of an error in the window's process."""

import sys
import threading
from functools import partial

from histogui import log
from histogui.gui.background import Background
from histogui.gui.shell.messages import MessageBar


def show_failures(background: Background, messages: MessageBar) -> None:
    """A failure goes to the message bar. A bug goes to the log and to a dialog, once each."""
    met: set[str] = set()

    def show(error: BaseException) -> None:
        if not log.is_bug(error):
            messages.warn(log.explain(error))
        elif (details := log.outline(error)) in met:
            # A dialog for a bug in painting would come back as soon as it was closed.
            messages.warn(f"The same unexpected error happened again; it is in {log.path()}.")
        else:
            met.add(details)
            background.read(partial(log.explain, error), partial(messages.own_up, details=details))

    background.failed.listen(show)


def catch_strays(background: Background) -> None:
    """From now on, what nothing else catches, in any thread, is a failure like any other."""

    def caught(error: BaseException) -> None:
        background.post(partial(background.failed.emit, error))

    sys.excepthook = lambda _kind, error, _trace: caught(error)
    threading.excepthook = lambda stray: caught(stray.exc_value or stray.exc_type())
