"""Smoothing targets, calibration, metrics and agreement, in NumPy."""
