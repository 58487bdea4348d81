"""Results files with chosen contents, made without a slide or a network."""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from histogui.catalog.card import Architecture, ModelCard, Preprocessing
from histogui.catalog.model import Model
from histogui.domain.geometry import measure
from histogui.domain.region import Region
from histogui.domain.task import THYROID
from histogui.results.area import Area, Status, tabulate
from histogui.results.grid import Grid
from histogui.results.reader import read_results
from histogui.results.request import Request
from histogui.results.store import open_store

GRID = Grid(Region(0, 0, 3000, 2000), 1000, 1000, 0.5, 0.5)
_TURN = np.linspace(0, 2 * np.pi, 32, endpoint=False)
RING = 8 * np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def model(task=THYROID, **fields):
    card = ModelCard(
        name=task.name,
        version="v1",
        created=datetime(2025, 1, 1, tzinfo=UTC),
        task=task,
        architecture=Architecture(backbone="convnext_atto"),
        preprocessing=Preprocessing(view_px=224, input_px=64),
        **fields,
    )
    return Model(Path(task.name), card)


def request(task=THYROID, **fields):
    return Request(Path("smear.svs"), "f" * 32, 0.5, model(task, **fields))


def area(request, number, centres, probabilities=0.0, strangeness=0.0):
    """Round nuclei, 8 µm wide."""
    rings = np.reshape(centres, (-1, 1, 2)) + RING
    shape = len(rings), len(request.model.card.outputs)
    table = tabulate(
        measure(rings, request.mpp),
        np.broadcast_to(strangeness, len(rings)),
        np.broadcast_to(probabilities, shape),
    )
    return Area(number, Status.EXAMINED, table), list(rings)


def store(request, *areas, grid=GRID):
    """Add the areas, and read the request's results."""
    with open_store(request.path, create=True) as opened:
        opened.start(grid)
        opened.add(areas)
    return read_results(request)


def empty(status, *numbers):
    return [(Area.empty(number, status), []) for number in numbers]


def row(x, y, count, apart=24):
    return [(x + apart * place, y) for place in range(count)]
