"""Analysing drawn slides with the bundled models."""

from dataclasses import replace

import numpy as np
import psutil
import tifffile

from histogui.analysis import loaded
from histogui.analysis.nuclei import AREA_PX
from histogui.analysis.run import analyse
from histogui.analysis.scan import request_for
from histogui.catalog.library import find_model
from histogui.domain.progress import silent
from histogui.results.reader import read_results
from histogui.results.store import open_store
from histogui.sample import Cell, Smear, write_pyramid, write_smear
from histogui.slides import open_slide

AREA_UM = AREA_PX // 2


def smear_at(path, centres_um, width_um, height_um, mpp=0.5):
    cells = [Cell(x, y, seed=seed) for seed, (x, y) in enumerate(centres_um)]
    smear = Smear(width_um, height_um, cells)
    write_smear(path, smear, mpp)
    return smear


def write_pixels(path, pixels, mpp):
    height, width, _ = pixels.shape
    write_pyramid(path, width, height, mpp, lambda x, y, w, h: pixels[y : y + h, x : x + w])
    return path


def spoil_first_tile(path):
    with tifffile.TiffFile(path) as tiff:
        start, length = tiff.pages[0].dataoffsets[0], tiff.pages[0].databytecounts[0]
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(length))


def request(path, model="nuclei", **changes):
    chosen = find_model(model) if isinstance(model, str) else model
    segmenter = find_model("nuclei") if chosen.card.task.unit == "nucleus" else None
    with open_slide(path) as slide:
        return replace(request_for(slide.info, chosen, segmenter), **changes)


def analysed(path, model="nuclei", report=silent, **changes):
    asked = request(path, model, **changes)
    analyse(asked, report)
    return read_results(asked)


def all_outlines(results):
    return results.outlines(np.arange(len(results.ids)))


def findings(results):
    """All that an analysis has stored, to compare to the last bit."""
    with open_store(results.path) as store:
        tables = {n: (a.status, store.area(n).table.tobytes()) for n, a in results.areas.items()}
    return tables, [outline.tobytes() for outline in all_outlines(results)]


def analyse_until_killed(asked):
    """A job whose process is killed as soon as some areas are stored."""
    analyse(asked, lambda progress: progress.done and psutil.Process().kill())


def said_of(request, explanation):
    """The model's probabilities for the picture that it explained."""
    classifier = loaded.classifier(request.model, None)
    return classifier.predict(explanation.picture[None]).probabilities[0]
