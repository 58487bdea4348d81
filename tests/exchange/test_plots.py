import io
from typing import get_args

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from histogui.catalog.library import find_model
from histogui.exchange.plots import plot_curves, plot_label, plot_smoothing, render
from histogui.stats.smoothing import Method


@pytest.mark.parametrize("method", [None, *get_args(Method)[1:]])
def test_every_smoothing_curve_rises(method):
    plot_smoothing(figure := Figure(), method, None)
    _, *curves = figure.axes[0].lines
    assert len(curves) == 2
    assert all((np.diff(curve.get_ydata()) >= 0).all() for curve in curves)


def test_the_curve_is_that_of_the_chosen_strength():
    plot_smoothing(figure := Figure(), "agreement-nonlinear", 7.5)
    assert figure.axes[0].lines[1].get_ydata()[:3] == pytest.approx(
        [0.023, 0.0642, 0.167], abs=1e-3
    )


def test_only_what_was_measured_gets_a_curve():
    plot_curves(figure := Figure(), {"Training": [{"loss": 1.0}, {"loss": 0.5}]})
    assert [axes.get_title() for axes in figure.axes] == ["Training loss"]


def test_a_label_gets_one_diagram_and_a_matrix_per_model():
    card = find_model("thyroid").card
    plot_label(figure := Figure(), card.outputs, "grooves", dict.fromkeys("ab", card.figures))
    assert [axes.get_title() for axes in figure.axes] == ["Grooves", "a", "b"]


def test_a_plot_is_rendered_at_the_screens_resolution_on_a_clear_ground():
    arguments = {"method": "none", "strength": None}
    png = render("histogui.exchange.plots:plot_smoothing", arguments, (288, 192), 2, "#ffffff")
    image = Image.open(io.BytesIO(png))
    assert (image.size, image.getpixel((0, 0))[3]) == ((576, 384), 0)
