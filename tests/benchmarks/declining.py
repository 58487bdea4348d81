"""How often the models decline wrong material and blur, and how often right material.

    python -m tests.benchmarks.declining [PART...] [--tiles MODEL...]

The parts are thyroid, colorectal, blur, tile_blur and pen; only the first two depend on a model's
weights. The data is under HISTOGUI_TEST_DATA. Each picture is analysed from a file, as a slide of
its own, with no stain stated. The limits for blur were chosen on half of the groups, and are
measured here on the other half. The bundled colorectal model has seen every case, so right material
needs one from `tests.benchmarks.sibling`.
"""

import argparse
import os
import tempfile
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from histogui.analysis.run import analyse
from histogui.analysis.scan import request_for
from histogui.catalog.card import group_hash
from histogui.catalog.library import find_model
from histogui.examples.example import Examples
from histogui.examples.table import read_table
from histogui.results.area import Status
from histogui.results.reader import read_results
from histogui.slides import open_slide
from histogui.training.predict import predict
from tests.analysis.spoiling import INKS, UNGRADABLE_UM, defocused, inked

SKIN = "slides/CMU-1-Small-Region.svs"
FLAWED = Status.BLURRED, Status.PEN, Status.OPAQUE
STROKE_UM = 90, 120  # where it starts, and its width


def data(name):
    return Path(os.environ["HISTOGUI_TEST_DATA"]) / name


@cache
def table(name):
    return read_table(data(name)).items


def held_back(name):
    return [example for example in table(name) if zlib.crc32(example.group.encode()) % 2]


def unseen(name, model):
    return [each for each in table(name) if group_hash(each.group) not in model.card.seen_groups]


def analysed(path, model, mpp=None):
    with open_slide(path) as slide:
        request = request_for(slide.info, model, find_model("nuclei"), mpp)
    analyse(request)
    return read_results(request)


def photographed(example, model, spoil=None):
    """What was spoilt is saved as a camera would save it."""
    path = Path(os.environ["HISTOGUI_HOME"]) / ("field.jpg" if spoil else "field.bmp")
    pixels = example.load()
    Image.fromarray(spoil(pixels, example.mpp) if spoil else pixels).save(path, quality=85)
    return analysed(path, model, example.mpp)


def show(title, declined, examples=None):
    of = f"{len(examples)} images, {len({e.group for e in examples})} groups" if examples else ""
    share = f"{np.mean(declined):.1%}" if len(declined) else "none"
    print(f"  {title:50}{share:>7} of {len(declined):<7,}{of}", flush=True)


def unfamiliar(title, examples, model):
    declined = [each for example in examples for each in photographed(example, model).unfamiliar]
    show(title, declined, examples)


def thyroid(_):
    model = find_model("thyroid")
    print(f"Nuclei that {model.card.version} finds unfamiliar")
    unfamiliar("wrong: H&E tissue", table("histology-nuclei"), model)
    show("wrong: the skin slide", analysed(data(SKIN), model).unfamiliar)
    unfamiliar("right: unseen smear fields", unseen("thyroid-fields", model), model)


def colorectal(names):
    for name in names:
        tiles(find_model(name))


def tiles(model):
    print(f"Tiles that {model.card.version} finds unfamiliar")
    unfamiliar("wrong: smear fields", table("thyroid-fields"), model)
    show("wrong: the skin slide", analysed(data(SKIN), model).unfamiliar)
    if not (cases := unseen("colorectal", model)):
        print("  right: it has seen every case; name a sibling too, with --tiles")
        return
    unfamiliar("right: unseen cases, each image alone", cases, model)
    statuses = predict(Examples(model.card.task, tuple(cases)), model).statuses
    show("right: unseen cases, a case at a time", np.equal(statuses, "unfamiliar"), cases)


def fates(example, model, spoil=None):
    """The places, in µm, of the data set's own nuclei or of the one tile; and each one's status."""
    points = [np.divide(example.load().shape[:2], 2)]
    if example.load_instances:
        numbers = example.load_instances()
        points = ndimage.center_of_mass(numbers > 0, numbers, np.unique(numbers)[1:])
    pieces = photographed(example, model, spoil).coverage()
    return [
        (x * example.mpp, next(status for piece, status in pieces if piece.contains(x, y)))
        for y, x in points
    ]


def flawed(title, found, examples):
    statuses = [status for _, status in found]
    show(title, [status in FLAWED for status in statuses], examples)
    reasons = Counter(status.value for status in statuses if status in FLAWED)
    if len(reasons) > 1:
        print(f"    {dict(reasons)}")


def blurred(source, model):
    examples, limit = held_back(source), UNGRADABLE_UM[model.card.task.unit]
    flawed(f"{source}, sharp", [f for e in examples for f in fates(e, model)], examples)
    for disc_um in (limit / 2, limit, 2 * limit):

        def spoil(pixels, mpp, disc_um=disc_um):
            return defocused(pixels, disc_um, mpp)

        found = [fate for example in examples for fate in fates(example, model, spoil)]
        flawed(f"{source}, a disc of {disc_um:g} µm", found, examples)


def blur(_):
    print("Nuclei that are not examined")
    for source in ("thyroid-fields", "histology-nuclei"):
        blurred(source, find_model("nuclei"))


def tile_blur(names):
    print("Tiles that are not examined")
    blurred("colorectal", find_model(names[0]))


def pen(_):
    print(f"Nuclei of smears that are not examined, with a drawn stroke {STROKE_UM[1]} µm wide")
    examples, model = held_back("thyroid-fields"), find_model("nuclei")
    middle, half = STROKE_UM[0] + STROKE_UM[1] / 2, STROKE_UM[1] / 2
    for ink in INKS:

        def spoil(pixels, mpp, ink=ink):
            return inked(pixels, ink, *STROKE_UM, mpp)

        found = [fate for example in examples for fate in fates(example, model, spoil)]
        flawed(f"{ink}, under it", [f for f in found if abs(f[0] - middle) < half], examples)
        clear = [f for f in found if abs(f[0] - middle) > half + 50]
        flawed(f"{ink}, 50 µm or more away", clear, examples)


PARTS = {part.__name__: part for part in (thyroid, colorectal, blur, tile_blur, pen)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help="all by default")
    parser.add_argument("--tiles", nargs="+", default=["colorectal"], help="names or folders")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["HISTOGUI_HOME"] = home
        for part in options.parts:
            PARTS[part](options.tiles)
