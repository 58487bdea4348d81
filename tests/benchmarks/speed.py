"""HistoGUI against the paper's stack on the same fields, both warm, in one run.

    python -m tests.benchmarks.speed [--fields N] [--device D]

The fields are those of thyroid-fields under HISTOGUI_TEST_DATA. HistoGUI is timed from the file to
stored results. The paper's stack is timed on its two networks alone, with random weights.
"""

import argparse
import csv
import os
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image
from torchvision.models.detection import maskrcnn_resnet50_fpn

from histogui.analysis import loaded
from histogui.analysis.run import analyse
from histogui.analysis.scan import request_for
from histogui.catalog.library import find_model
from histogui.examples.crop import resample
from histogui.networks.device import choose_device
from histogui.results.reader import read_results
from histogui.slides import open_slide

MPP, BATCH, ROUNDS, STOCK_FIELDS = 0.317, 32, 3, 3


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def field_paths():
    folder = Path(os.environ["HISTOGUI_TEST_DATA"]) / "thyroid-fields"
    with (folder / "labels.csv").open(encoding="utf-8") as table:
        return [folder / row["image"] for row in csv.DictReader(table) if float(row["mpp"]) == MPP]


def histogui_s(requests):
    """Per field: the median of several rounds, after one to warm up."""
    rounds = []
    for _ in range(1 + ROUNDS):
        for request in requests:
            request.path.unlink(missing_ok=True)
        rounds.append(statistics.mean(seconds(analyse, request) for request in requests))
    return statistics.median(rounds[1:])


def segmenter_s(segmenter, fields):
    def outline(pixels):
        segmenter.outline(resample(pixels, MPP / segmenter.mpp))

    return statistics.mean(seconds(outline, pixels) for pixels in fields)


@torch.inference_mode()
def paper_s(device, fields):
    """Per field for Mask R-CNN, and per nucleus for ConvNeXt-Base in full batches."""
    stock = maskrcnn_resnet50_fpn(weights_backbone=None, num_classes=2).eval().to(device.name)
    pictures = [device.pictures(pixels[None]).contiguous() / 255 for pixels in fields]
    stock(pictures[0])
    segmenting = statistics.median(seconds(stock, picture) for picture in pictures)
    base = timm.create_model("convnext_base", num_classes=9).eval().to(device.name)
    crops = torch.rand(BATCH, 3, 224, 224, device=device.name)
    base(crops)
    return segmenting, min(seconds(base, crops) for _ in range(2)) / BATCH


def main(count, device_name):
    device, paths = choose_device(device_name), field_paths()[:count]
    model, segmenter, requests = find_model("thyroid"), find_model("nuclei"), []
    for path in paths:
        with open_slide(path) as slide:
            request = request_for(slide.info, model, segmenter, MPP)
        requests.append(replace(request, device=device_name))
    fields = [np.array(Image.open(path).convert("RGB")) for path in paths]
    mm2 = statistics.mean(pixels[..., 0].size for pixels in fields) * (MPP / 1000) ** 2

    ours = histogui_s(requests)
    nuclei = statistics.mean(len(read_results(request).ids) for request in requests)
    ours_segmenting = segmenter_s(loaded.segmenter(segmenter, device_name), fields)
    segmenting, per_nucleus = paper_s(device, fields[:STOCK_FIELDS])
    paper = segmenting + nuclei * per_nucleus

    print(f"{device.description}; {torch.get_num_threads()} threads")
    print(f"{len(fields)} fields of {mm2:.3f} mm², with {nuclei:.0f} nuclei each on average")
    print(f"ConvNeXt-Base: {1 / per_nucleus:.1f} nuclei/s")
    print(f"{'per field':14}{'paper, s':>10}{'ours, s':>10}{'ours, s/mm²':>13}{'ratio':>8}")
    for stage, theirs, own in ("outlines", segmenting, ours_segmenting), ("all", paper, ours):
        print(f"{stage:14}{theirs:10.2f}{own:10.4f}{own / mm2:13.2f}{theirs / own:8.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fields", type=int, help="how many; all by default")
    parser.add_argument("--device")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["HISTOGUI_HOME"] = home
        main(options.fields, options.device)
