"""The frame that features plug into: the window, its actions and its messages."""
