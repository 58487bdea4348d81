"""A model of tiles on a slide assembled from images of known class, and against a plain loop.

    python -m tests.benchmarks.tiles MODEL TABLE [--regions N] [--foci N] [--mpp A B] [--device D]

Only images of cases that the model has not seen are used. A region is two by two images of one
class; a focus is one serrated image amid 24 benign ones. The images are enlarged to each scanner
scale, so the slides have a scanner's size and layout but not its detail.

HistoGUI is timed from the file to stored results, glass included. The plain loop is handed the
places of the same tiles; it reads each from OpenSlide's best level and runs a ResNet-18 with
random weights at 224 px.
"""

import argparse
import os
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import openslide
import torch
from torchvision.models import resnet18

from histogui.analysis.run import analyse
from histogui.analysis.scan import request_for
from histogui.catalog.library import find_model
from histogui.domain.region import Region
from histogui.examples.crop import example_view
from histogui.examples.example import count_votes, picture
from histogui.examples.table import read_table
from histogui.networks.device import choose_device
from histogui.results.fragments import fragments
from histogui.results.reader import read_results
from histogui.sample import write_pyramid
from histogui.slides import open_slide
from histogui.training.splits import unseen
from tests.benchmarks.speed import BATCH, in_turns, seconds, storing_s

GLASS, REGION, FRAGMENT = 243, 2, 5


def unseen_by_class(table, card):
    items, keys = read_table(table, card.task).items, card.task.keys
    classes, found = count_votes(items, card.task, keys)[0].argmax(axis=1), defaultdict(list)
    for number in np.flatnonzero(unseen(items, [card])):
        found[keys[classes[number]]].append(items[number])
    return found


def assemble(by_class, task, options):
    """The mosaic at the task's scale; its regions and its foci, as (class, box in images)."""
    chance, view = np.random.default_rng(0), example_view(task)
    side, regions, foci, cells = view.size_px, [], [], {}

    def lay(key, left, top, across):
        pool = by_class[key]
        drawn = chance.choice(len(pool), across**2, replace=len(pool) < across**2)
        for place, number in enumerate(drawn):
            cells[top + place // across, left + place % across] = picture(pool[number], task, view)
        return key, Region(left, top, across, across)

    for line, key in enumerate(by_class):
        for n in range(options.regions):
            regions.append(lay(key, 1 + n * (REGION + 1), 1 + line * (REGION + 1), REGION))
    top = 1 + len(by_class) * (REGION + 1)
    for n in range(options.foci):
        left = 1 + n * (FRAGMENT + 1)
        lay(options.benign, left, top, FRAGMENT)
        foci.append(lay(options.focus, left + FRAGMENT // 2, top + FRAGMENT // 2, 1))
    mosaic = np.full((*((np.max(list(cells), axis=0) + 2) * side), 3), GLASS, np.uint8)
    for (row, column), pixels in cells.items():
        mosaic[row * side : (row + 1) * side, column * side : (column + 1) * side] = pixels
    return mosaic, regions, foci


def scan(path, mosaic, step, mpp):
    """`step` is the mosaic's pixels to one of the slide's."""

    def draw(x, y, width, height):
        shift = (np.array([x, y]) + 0.5) * step - 0.5
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        matrix = np.column_stack([np.eye(2) * step, shift])
        return cv2.warpAffine(mosaic, matrix, (width, height), None, flags, cv2.BORDER_REPLICATE)

    write_pyramid(path, round(mosaic.shape[1] / step), round(mosaic.shape[0] / step), mpp, draw)


def in_pixels(box, results):
    side = example_view(results.card.task).side_um / results.request.mpp
    return Region(box.x * side, box.y * side, box.width * side, box.height * side), side


def judge_regions(results, regions):
    """For each, the likeliest class of most of the tiles that lie wholly in it."""
    keys, verdicts, right, tiles = results.card.task.keys, [], 0, 0
    for key, box in regions:
        region, side = in_pixels(box, results)
        rows = results.inside(region.grown(-0.4 * side))
        said = Counter(keys[n] for n in results.probabilities[rows].argmax(axis=1))
        verdicts.append(said.most_common(1)[0][0] if said else "no tissue")
        right, tiles = right + said[key], tiles + len(rows)
    print(f"  {right} of {tiles} tiles are likeliest to be their region's class")
    for key in dict.fromkeys(key for key, _ in regions):
        own = [said for said, (truth, _) in zip(verdicts, regions, strict=True) if truth == key]
        wrong = ", ".join(said for said in own if said != key)
        print(f"  {key:18}{own.count(key)} of {len(own)} regions{wrong and f'; else {wrong}'}")
    return verdicts


def judge_foci(results, foci):
    found = fragments(results)
    for key, box in foci:
        region, _ = in_pixels(box, results)
        (fragment,) = (each for each in found if each.bounds.contains(*region.centre))
        first = next(iter(fragment.strongest), None)
        leads = first and first.label == key and region.grown(1).contains(first.x, first.y)
        listed = any(each.label == key for each in fragment.strongest)
        verdict = "leads" if leads else "IS ONLY LISTED IN" if listed else "IS MISSING FROM"
        print(f"  the focus {verdict} fragment {fragment.number}, with calls {fragment.calls}")


@torch.inference_mode()
def plain_loop(path, centres, side, network, device):
    with openslide.OpenSlide(path) as slide:
        level = slide.get_best_level_for_downsample(side / 224)
        size = (round(side / slide.level_downsamples[level]),) * 2
        places = (centres - side / 2).round().astype(int).tolist()
        for start in range(0, len(places), BATCH):
            tiles = [
                slide.read_region(place, level, size).convert("RGB").resize((224, 224))
                for place in places[start : start + BATCH]
            ]
            batch = torch.from_numpy(np.stack(tiles)).to(device.name).permute(0, 3, 1, 2) / 255
            network(batch).softmax(dim=1).cpu()


def race(results, device):
    request, count = results.request, len(results.ids)
    network = resnet18(num_classes=len(results.card.outputs)).eval().to(device.name)
    side = example_view(results.card.task).side_um / request.mpp
    centres = results.shapes.centres
    plain = partial(seconds, plain_loop, request.slide, centres, side, network, device)
    own, other = (count / took for took in in_turns(partial(storing_s, request), plain))
    print(f"  {count} tiles: {own:.1f}/s; plain loop {other:.1f}/s; {own / other:.1f} times")


def main(options, folder):
    model, device = find_model(options.model), choose_device(options.device)
    task, by_class = model.card.task, unseen_by_class(options.table, model.card)
    if lacking := {options.benign, options.focus} - by_class.keys():
        raise SystemExit(
            f"{model.card.name} has seen every case of {' and '.join(sorted(lacking))} in "
            f"{options.table}; give a model that was trained without some of them."
        )
    print(f"{model.card.version} on {device.description}; {torch.get_num_threads()} threads")
    for key, pool in by_class.items():
        print(f"  {key:18}{len(pool)} images of {len({each.group for each in pool})} unseen cases")
    mosaic, regions, foci = assemble(by_class, task, options)
    verdicts = []
    for mpp in options.mpp:
        path = folder / f"mosaic-{mpp}.tif"
        scan(path, mosaic, mpp / task.mpp, mpp)
        with open_slide(path) as slide:
            request = replace(request_for(slide.info, model, None), device=options.device)
            print(f"At {mpp} µm/px, {slide.info.width} × {slide.info.height} px")
        analyse(request)
        results = read_results(request)
        called, strange = results.calls.any(axis=1).mean(), results.unfamiliar.mean()
        print(f"  {called:.0%} of the tiles have a call; {strange:.0%} are unfamiliar")
        verdicts.append(judge_regions(results, regions))
        judge_foci(results, foci)
        race(results, device)
    same = sum(len(set(said)) == 1 for said in zip(*verdicts, strict=True))
    print(f"{same} of {len(regions)} regions get the same class at every scale")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model's name or folder")
    parser.add_argument("table", type=Path, help="a table of labelled images")
    parser.add_argument("--regions", type=int, default=4, help="of each class")
    parser.add_argument("--foci", type=int, default=2)
    parser.add_argument("--benign", default="Normal")
    parser.add_argument("--focus", default="Serrated adenoma")
    parser.add_argument("--mpp", type=float, nargs="+", default=[0.25, 0.5])
    parser.add_argument("--device")
    arguments = parser.parse_args()
    arguments.model = str(find_model(arguments.model).folder)  # a lab's own is in the real home
    with tempfile.TemporaryDirectory() as home:
        os.environ["HISTOGUI_HOME"] = home
        main(arguments, Path(home))
