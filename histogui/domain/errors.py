"""The two ways in which work ends early without being a bug."""


class HistoGUIError(Exception):
    """A failure for the user: one plain sentence with the file, the cause and the remedy."""


class Cancelled(Exception):
    """The user stopped the work."""


def sentence(error: HistoGUIError | OSError) -> str:
    if isinstance(error, HistoGUIError):
        return str(error)
    return (
        f"{error.filename or 'A file'} could not be used ({error.strerror or error}); "
        "check the path, its permissions and the free disk space."
    )
