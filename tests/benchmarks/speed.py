"""Analysis in a warm process: against other networks, and on more tissue.

The others are timed on their networks alone, with random weights, in 32 bits as they are published.
"""

import statistics
import time
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

import numpy as np
import timm
import torch
from torchvision.models.detection import maskrcnn_resnet50_fpn

from histogui.analysis import loaded
from histogui.analysis.run import analyse
from histogui.examples.crop import resample
from histogui.results.reader import read_results
from tests.analysis.slides import request
from tests.benchmarks.figures import Figure, ratio, under
from tests.benchmarks.mosaics import DENSE, DENSE_10, FIELD_MM2, MPP, SPARSE, fields

BATCH, ROUNDS = 32, 3
_INSTANSEG_MPP = 0.5


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def stored(mosaic, rounds=1):
    """The median seconds from the slide's file to stored results, and the number of nuclei."""
    asked, took = request(mosaic.path, "thyroid"), []
    for _ in range(rounds):
        asked.path.unlink(missing_ok=True)
        took.append(seconds(analyse, asked))
    return statistics.median(took), len(read_results(asked).ids)


@torch.inference_mode()
def network_s(network, device, stacks):
    """The median over all but the first stack of pictures, which warms it up."""
    network = network.eval().to(device.name)
    batches = [device.pictures(np.array(stack)).contiguous() / 255 for stack in stacks]
    return statistics.median([seconds(network, batch) for batch in batches][1:])


def instanseg_s_per_mm2(device):
    # That one file, since the package imports many libraries that its network does not need.
    source = Path(find_spec("instanseg").origin).parent / "utils" / "models" / "InstanSeg_UNet.py"
    spec = spec_from_file_location("instanseg_unet", source)
    spec.loader.exec_module(module := module_from_spec(spec))
    pictures = [resample(each, MPP / _INSTANSEG_MPP)[:480, :640] for each in fields()[: 1 + ROUNDS]]
    network = module.InstanSeg_UNet(3, [[2, 2, 1]])  # the defaults of its training script
    mm2 = 480 * 640 * (_INSTANSEG_MPP / 1000) ** 2
    return network_s(network, device, [[picture] for picture in pictures]) / mm2


def against_peers():
    device = loaded.device_named(None)
    yield Figure("Device", f"{device.description}; {torch.get_num_threads()} threads")
    stored(DENSE)
    took, nuclei = stored(DENSE, ROUNDS)
    ours = took / DENSE.mm2
    segmenter = loaded.segmenter(request(DENSE.path).model, None)

    def outline(pixels):
        segmenter.outline(resample(pixels, MPP / segmenter.mpp))

    outline(fields()[0])
    outlining = statistics.mean(seconds(outline, pixels) for pixels in fields()) / FIELD_MM2
    stock = maskrcnn_resnet50_fpn(weights_backbone=None, num_classes=2)
    mask_rcnn = network_s(stock, device, [[each] for each in fields()[: 1 + ROUNDS]]) / FIELD_MM2
    crops = [each[:224, :224] for each in fields()[:BATCH]]
    base = timm.create_model("convnext_base", num_classes=9)
    per_nucleus = network_s(base, device, [crops if device.is_cuda else crops[:2], crops]) / BATCH
    paper = mask_rcnn + per_nucleus * nuclei / DENSE.mm2

    def against(what, own, theirs, least):
        return ratio(what, theirs / own, f"{own:.2f} against {theirs:,.1f} s/mm²", least=least)

    yield against("File to stored results, against the paper's stack", ours, paper, 200)
    yield against("Outlines alone, against stock Mask R-CNN", outlining, mask_rcnn, 60)
    what = "Outlines alone, against InstanSeg's network"
    if find_spec("instanseg"):
        yield against(what, outlining, instanseg_s_per_mm2(device), 15)
    else:
        yield Figure(what, "not measured: instanseg-torch is not installed")


def scaling():
    stored(DENSE)
    (once, _), (tenfold, nuclei) = stored(DENSE, ROUNDS), stored(DENSE_10)
    detail = f"{DENSE.mm2:.1f} mm² in {once:.1f} s, {DENSE_10.mm2:.1f} mm² in {tenfold:.1f} s"
    yield ratio("Time for ten times the tissue", tenfold / once, detail, most=11)
    yield Figure(
        "Dense smear", f"{tenfold / DENSE_10.mm2:.2f} s/mm², {nuclei / tenfold:,.0f} nuclei/s"
    )
    if loaded.device_named(None).is_cuda:
        yield under("Dense smear on CUDA", tenfold / DENSE_10.mm2, 0.2, "s/mm²")
    took, nuclei = stored(SPARSE)
    yield Figure(f"Sparse smear of {SPARSE.mm2:.0f} mm², with {nuclei:,} nuclei", f"{took:.1f} s")
