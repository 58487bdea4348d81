"""Analysis in a warm process: against other networks, and on more tissue.

The others are timed on their networks alone, with random weights, in 32 bits as they are published.
"""

import statistics
import subprocess
import time
from functools import partial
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

BATCH, ROUNDS = 32, 5
_INSTANSEG_MPP = 0.5


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def in_turns(*contenders):
    """The median of the seconds that each gives. They are warm, and take turns.

    A machine's speed drifts from minute to minute, which would otherwise end up in the ratios.
    """
    rounds = [[each() for each in contenders] for _ in range(1 + ROUNDS)]
    return [statistics.median(took) for took in zip(*rounds[1:], strict=True)]


def storing_s(asked):
    """From the slide's file to stored results."""
    asked.path.unlink(missing_ok=True)
    return seconds(analyse, asked)


def count(asked):
    return len(read_results(asked).ids)


def timer_of(network, device, pictures):
    network = torch.inference_mode()(network.eval().to(device.name))
    return partial(seconds, network, device.pictures(np.array(pictures)).contiguous() / 255)


def instanseg():
    # That one file, since the package imports many libraries that its network does not need.
    source = Path(find_spec("instanseg").origin).parent / "utils" / "models" / "InstanSeg_UNet.py"
    spec = spec_from_file_location("instanseg_unet", source)
    spec.loader.exec_module(module := module_from_spec(spec))
    return module.InstanSeg_UNet(3, [[2, 2, 1]])  # the defaults of its training script


def against_peers():
    device = loaded.device_named(None)
    yield Figure("Device", f"{device.description}; {torch.get_num_threads()} threads")
    dense = request(DENSE.path, "thyroid")
    segmenter = loaded.segmenter(dense.outliner, None)

    def outline_all():
        for pixels in fields():
            segmenter.outline(resample(pixels, MPP / segmenter.mpp))

    stock = maskrcnn_resnet50_fpn(weights_backbone=None, num_classes=2)
    base = timm.create_model("convnext_base", num_classes=9)
    contenders = [
        partial(storing_s, dense),
        partial(seconds, outline_all),
        timer_of(stock, device, fields()[:1]),
        timer_of(base, device, [each[:224, :224] for each in fields()[:BATCH]]),
    ]
    if find_spec("instanseg"):
        picture = resample(fields()[0], MPP / _INSTANSEG_MPP)[:480, :640]
        contenders.append(timer_of(instanseg(), device, [picture]))
    ours_s, outlines_s, field_s, batch_s, *instanseg_s = in_turns(*contenders)
    ours, outlining = ours_s / DENSE.mm2, outlines_s / (len(fields()) * FIELD_MM2)
    mask_rcnn = field_s / FIELD_MM2
    paper = mask_rcnn + batch_s / BATCH * count(dense) / DENSE.mm2

    def against(what, own, theirs, least):
        return ratio(what, theirs / own, f"{own:.2f} against {theirs:,.1f} s/mm²", least=least)

    yield against("File to stored results, against the paper's stack", ours, paper, 200)
    yield against("Outlines alone, against stock Mask R-CNN", outlining, mask_rcnn, 60)
    what = "Outlines alone, against InstanSeg's network"
    if instanseg_s:
        mm2 = 480 * 640 * (_INSTANSEG_MPP / 1000) ** 2
        yield against(what, outlining, instanseg_s[0] / mm2, 15)
    else:
        yield Figure(what, "not measured: instanseg-torch is not installed")


def gpu_use(work):
    """The share of the time in which a kernel ran, as the driver samples it."""
    query = "nvidia-smi --query-gpu=utilization.gpu,memory.used --format=csv,noheader,nounits -i 0"
    with subprocess.Popen([*query.split(), "--loop-ms=100"], stdout=subprocess.PIPE) as watcher:
        work()
        watcher.terminate()
        busy, mib = np.loadtxt(watcher.stdout.readlines()[:-1], delimiter=",").T
    return Figure("GPU use meanwhile", f"{busy.mean():.0f}% of the time, {mib.max():,.0f} MiB")


def scaling():
    dense, dense_10, sparse = (request(each.path, "thyroid") for each in (DENSE, DENSE_10, SPARSE))
    once, tenfold = in_turns(partial(storing_s, dense), partial(storing_s, dense_10))
    detail = f"{DENSE.mm2:.1f} mm² in {once:.1f} s, {DENSE_10.mm2:.1f} mm² in {tenfold:.1f} s"
    yield ratio("Time for ten times the tissue", tenfold / once, detail, most=11)
    per_mm2, per_s = tenfold / DENSE_10.mm2, count(dense_10) / tenfold
    yield Figure("Dense smear", f"{per_mm2:.2f} s/mm², {per_s:,.0f} nuclei/s")
    if loaded.device_named(None).is_cuda:
        yield under("Dense smear on CUDA", per_mm2, 0.2, "s/mm²")
        yield gpu_use(partial(storing_s, dense_10))
    took = storing_s(sparse)
    what = f"Sparse smear of {SPARSE.mm2:.0f} mm², with {count(sparse):,} nuclei"
    yield Figure(what, f"{took:.1f} s")
