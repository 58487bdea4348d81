"""Whole-slide review with calibrated probabilities, Grad-CAM and a lab's own votes."""

__version__ = "0.1.0"
