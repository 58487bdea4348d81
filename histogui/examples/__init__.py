"""Labelled pictures: tables of labels, the crop of a nucleus and the tile."""
