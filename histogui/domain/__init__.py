"""The words of the field, as plain values. Nothing here reads a file."""
