"""The two ways in which work ends early without being a bug."""


class HistoGUIError(Exception):
    """A failure for the user: one plain sentence with the file, the cause and the remedy."""


class Cancelled(Exception):
    """The user stopped the work."""
