"""Synthetic thyroid smears with known outlines, for the demo and for tests."""

from histogui.sample.cell import Cell
from histogui.sample.demo import is_sample, sample_slide
from histogui.sample.layout import random_smear
from histogui.sample.smear import Smear
from histogui.sample.writer import write_pyramid, write_smear

__all__ = [
    "Cell",
    "Smear",
    "is_sample",
    "random_smear",
    "sample_slide",
    "write_pyramid",
    "write_smear",
]
