import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.geometry import corners, match, measure, polygons
from histogui.domain.region import Region


def ellipse(x, y, major, minor, angle=0.0):
    turn = np.linspace(0, 2 * np.pi, 180, endpoint=False)
    ring = (major * np.cos(turn) + 1j * minor * np.sin(turn)) / 2 * np.exp(1j * angle)
    return np.column_stack([ring.real + x, ring.imag + y])


def square(x, side=10):
    return corners(Region(x, 0, side, side))


@given(st.floats(0, 2e5), st.floats(5, 40), st.floats(1, 3), st.floats(0, 3.2), st.booleans())
def test_an_ellipse_measures_the_same_anywhere_at_any_angle(x, minor, ratio, angle, clockwise):
    ring = ellipse(x, 7, minor * ratio, minor, angle)
    shapes = measure([square(0), ring[::-1] if clockwise else ring], mpp=0.5)
    assert shapes.centres[1] == pytest.approx([x, 7], abs=1e-4)
    assert shapes.major_um[1] == pytest.approx(minor * ratio / 2, rel=1e-3)
    assert shapes.minor_um[1] == pytest.approx(minor / 2, rel=1e-3)
    assert shapes.area_um2[1] == pytest.approx(np.pi * minor**2 * ratio / 16, rel=1e-3)


def test_circularity_of_a_circle_a_square_and_a_line():
    line = np.array([[0.0, 0], [1, 1], [2, 2]])
    shapes = measure([ellipse(0, 0, 9, 9), square(0), line], mpp=1)
    assert shapes.circularity == pytest.approx([1, np.pi / 4, 0], abs=1e-3)
    assert shapes.centres[2] == pytest.approx([1, 1])


def test_nothing_measures_and_matches_as_nothing():
    assert measure([], 1).centres.shape == (0, 2)
    assert match([], [square(0)]).shape == match([square(0)], []).shape == (0, 2)


def test_each_outline_is_matched_once_to_its_best_partner():
    pairs = match([square(2), square(0), square(50)], [square(54), square(0.5)])
    assert pairs.tolist() == [[1, 1]]
    assert match([square(50)], [square(54)], min_iou=0.4).tolist() == [[0, 0]]


def test_a_ring_that_crosses_itself_is_mended():
    (bow,) = polygons([np.array([[0.0, 0], [2, 2], [2, 0], [0, 2]])])
    assert bow.is_valid
    assert bow.area == pytest.approx(2)
