"""Files from outside, opened within limits: text, zip archives and pictures."""
