import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.task import THYROID
from histogui.examples.crop import View, cut_nuclei, example_view, frame


def circle(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], axis=1)


def ink(crop):
    return 1 - crop[..., 0] / 255


@given(mpp=st.floats(0.2, 0.7), diameter_um=st.floats(6, 16), x_um=st.floats(15, 25))
def test_a_nucleus_keeps_its_true_size_and_is_centred_at_any_scale(mpp, diameter_um, x_um):
    black = np.zeros((200, 200, 3), np.uint8)
    outline = circle(x_um / mpp, 20 / mpp, diameter_um / 2 / mpp)
    (crop,) = cut_nuclei(black, mpp, [outline], example_view(THYROID))
    assert 2 * np.sqrt(ink(crop).sum() / np.pi) * 0.16 == pytest.approx(diameter_um, rel=0.03)
    assert np.argwhere(ink(crop) > 0.5).mean(axis=0) == pytest.approx(111.5, abs=1)


def test_cutting_for_the_network_matches_framing_the_papers_crop():
    smooth = np.broadcast_to(
        np.arange(60, 180, dtype=np.uint8)[:, None, None], (120, 120, 3)
    ).copy()
    outline, view = circle(60, 60, 16), View(0.32, 64)
    (canvas,) = cut_nuclei(smooth, 0.32, [outline], example_view(THYROID))
    (direct,) = cut_nuclei(smooth, 0.32, [outline], view)
    assert np.abs(frame(canvas, 0.16, view, True) - direct.astype(int)).mean() < 1


def test_outlines_may_overhang_the_picture_or_the_canvas():
    black, view = np.zeros((300, 300, 3), np.uint8), View(0.32, 64)
    outlines = [circle(0, 0, 10), circle(-50, -50, 10), circle(150, 150, 100)]
    corner, outside, huge = map(ink, cut_nuclei(black, 0.32, outlines, view))
    assert corner.sum() == pytest.approx(np.pi * 25, rel=0.1)
    assert (outside.max(), huge.min()) == (0, 1)


@pytest.mark.parametrize("shape", [(10, 90), (33, 33), (500, 41)])
def test_any_picture_is_framed_to_the_view(shape):
    grey = np.full((*shape, 3), 90, np.uint8)
    assert (frame(grey, 0.7, View(1.0, 48)) == np.full((48, 48, 3), 90)).all()
