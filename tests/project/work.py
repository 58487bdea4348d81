"""Small pieces of human work for tests."""

import numpy as np

from histogui.domain.task import THYROID
from histogui.domain.vote import Circumstances
from histogui.project import voting
from histogui.project.patches import Patch, plan_patch

CHECK = Circumstances("random", model_visible=False, others_visible=False, model="v1")
BLIND = Circumstances("least certain", model_visible=False, others_visible=False, model="v1")
INFORMED = Circumstances("browsing", model="v1")


def square(x, y=100, side=20):
    return np.array([[x, y], [x + side, y], [x + side, y + side], [x, y + side]], float)


def item(project, x=100, slide="s", task=THYROID, analysis="", outline=None):
    outline = square(x) if outline is None else outline
    pixels = np.random.default_rng(int(x)).integers(0, 256, (16, 16, 3), np.uint8)
    patch = Patch.of(plan_patch(task, outline, 0.5).region, pixels)
    return voting.new_item(project, task, slide, outline, 0.5, patch, analysis)


def vote(project, x=100, how=CHECK, slide="s", reader=None, analysis="", **answers):
    if reader:
        project.read_as(reader)
    target = item(project, x, slide, analysis=analysis)
    return voting.cast(project, THYROID, [target], answers or {"grooves": "present"}, how)[0]
