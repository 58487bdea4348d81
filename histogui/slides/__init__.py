"""Pixels: whole-slide images and photographs of every format, behind one interface."""

from histogui.domain.region import PLAUSIBLE_MPP
from histogui.slides.errors import (
    NotBrightfield,
    ScaleNeeded,
    TooCoarse,
    UnreadableArea,
    UnreadableSlide,
)
from histogui.slides.finding import SUFFIXES, find_slides
from histogui.slides.info import SlideInfo
from histogui.slides.opening import open_slide
from histogui.slides.scale import Scale, analysis_scale
from histogui.slides.slide import Slide

__all__ = [
    "PLAUSIBLE_MPP",
    "SUFFIXES",
    "NotBrightfield",
    "Scale",
    "ScaleNeeded",
    "Slide",
    "SlideInfo",
    "TooCoarse",
    "UnreadableArea",
    "UnreadableSlide",
    "analysis_scale",
    "find_slides",
    "open_slide",
]
