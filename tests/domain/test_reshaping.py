import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from histogui.domain import reshaping
from histogui.domain.drawing import Annotation, bounds
from histogui.domain.geometry import measure

SQUARE = ((0, 0), (10, 0), (10, 10), (0, 10))
HOLE = ((2, 2), (4, 2), (4, 4), (2, 4))


def shape(kind, points, holes=()):
    return Annotation("a", "s", kind, points, holes)


@pytest.mark.parametrize(
    ("annotation", "size"),
    [
        (shape("ruler", ((0, 0), (6, 2))), 5),
        (shape("polyline", SQUARE), 30),
        (shape("rectangle", ((10, 10), (0, 0))), 100),
        (shape("ellipse", ((0, 0), (10, 10))), 25 * np.pi),
        (shape("polygon", SQUARE, (HOLE,)), 96),
    ],
)
def test_sizes_follow_pixels_that_are_not_square_and_survive_a_move(annotation, size):
    assert reshaping.size(annotation, (0.5, 2)) == pytest.approx(size)
    assert reshaping.size(reshaping.moved(annotation, (7, -3)), (0.5, 2)) == pytest.approx(size)


@settings(max_examples=40, derandomize=True)
@given(st.integers(0, 3), st.tuples(st.integers(-30, 30), st.integers(-30, 30)))
def test_dragging_a_corner_holds_the_opposite_one_still(index, to):
    changed = reshaping.with_handle(shape("ellipse", ((10, 0), (0, 10))), index, to)
    assert bounds(changed.points) == bounds([SQUARE[index - 2], to])


def test_vertices_are_added_on_the_nearest_edge_and_a_triangle_keeps_its_three():
    five = reshaping.with_vertex(shape("polygon", SQUARE), (-1, 5))
    assert five.points == (*SQUARE, (-1, 5))
    assert reshaping.without_vertex(five, 4).points == SQUARE
    assert reshaping.without_vertex(shape("polygon", SQUARE[:3]), 0).points == SQUARE[:3]


def test_a_circle_traced_on_screen_pixels_keeps_its_size_and_loses_its_steps():
    turn = np.linspace(0, 2 * np.pi, 400)
    traced = (18 * np.column_stack([np.cos(turn), np.sin(turn)])).round() / 2
    steady = measure([reshaping.steadied(traced, 0.5)], 1)
    assert measure([traced], 1).circularity[0] < 0.8 < 0.98 < steady.circularity[0]
    assert steady.area_um2[0] == pytest.approx(81 * np.pi, rel=0.03)
