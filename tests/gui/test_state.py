"""The window's models, without a widget."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.catalog.card import Calibration, Material
from histogui.domain.region import Region
from histogui.gui.detections.drawing import Look, draw_nuclei
from histogui.gui.state.camera import Camera
from histogui.gui.state.colouring import colouring
from histogui.gui.state.lineup import Lineup, Order, line_up
from histogui.gui.state.settings import Settings
from histogui.gui.state.tiles import Tile, level_for, tiles_over
from histogui.results import wording
from histogui.results.reader import from_table
from histogui.results.wording import round_length
from tests.results import planted

BOUNDS = Region(0, 0, 100_000, 100_000)
places = st.floats(0, 100_000)
cameras = st.builds(Camera, places, places, st.floats(0.005, 16), st.just(800), st.just(600))


@given(cameras, st.floats(0.01, 100), st.floats(0, 800), st.floats(0, 600))
def test_zooming_holds_the_point_under_the_pointer(camera, factor, x, y):
    zoomed = camera.zoomed(factor, x, y, BOUNDS)
    assert zoomed.to_slide(x, y) == pytest.approx(camera.to_slide(x, y), abs=1e-6)


@given(cameras)
def test_a_few_tiles_cover_the_view_exactly(camera):
    seen = camera.region
    tiles = tiles_over(seen, level_for(1 / camera.zoom))
    pieces = filter(None, (tile.region.intersection(seen) for tile in tiles))
    assert sum(piece.area for piece in pieces) == pytest.approx(seen.area)
    assert len(tiles) <= 12
    assert all(tile.parent.region.intersection(tile.region) == tile.region for tile in tiles)


@given(st.floats(1e-3, 1e6))
def test_the_scale_bar_is_round_and_fills_much_of_its_room(longest):
    length = round_length(longest)
    assert longest / 2.5001 <= length <= longest * 1.000001
    assert f"{length:.3e}"[:5] in ("1.000", "2.000", "5.000")


@pytest.mark.parametrize(("tile", "tolerance_px"), [(Tile(-2, 22, 14), 0.3), (Tile(2, 1, 0), 2)])
def test_outlines_and_density_lie_on_their_nucleus(tile, tolerance_px):
    request, centre = planted.request(), (2870.25, 1850.5)
    results = planted.store(request, planted.area(request, 5, [centre]))
    alpha = draw_nuclei(results, Look(colouring(results, None, True), False), tile)[..., 3]
    down, across = (np.average(axis + 0.5, weights=alpha) for axis in np.indices(alpha.shape))
    step = tile.region.width / len(alpha)
    drawn = tile.region.x + across * step, tile.region.y + down * step
    assert drawn == pytest.approx(centre, abs=tolerance_px * step)


@pytest.mark.parametrize("content", [b"", b"[1]", b"\xff{", b'{"format": "one"}'])
def test_damaged_settings_are_kept_aside_and_start_afresh(tmp_path, content):
    path = tmp_path / "settings.json"
    path.write_bytes(content)
    settings = Settings(path, lambda write: write())
    (kept,) = tmp_path.iterdir()
    assert kept.name in str(settings.problem)
    settings.remembered("theme", "system").set("light")
    again = Settings(path, lambda write: write())
    assert (again.problem, again.remembered("theme", "system").value) == (None, "light")
    assert kept.read_bytes() == content


def test_a_setting_of_the_wrong_kind_gives_way_to_its_default(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"format": 1, "recent": [1], "sizes": {"left": null}, "theme": 3}')
    settings = Settings(path, lambda write: write())
    for key, default in {"recent": [], "sizes": {}, "theme": "system"}.items():
        assert settings.remembered(key, default).value == default


def test_newer_settings_are_reported_and_left_alone(tmp_path):
    path, content = tmp_path / "settings.json", b'{"format": 2, "theme": "dark"}'
    path.write_bytes(content)
    settings = Settings(path, lambda write: write())
    theme = settings.remembered("theme", "system")
    assert theme.value == "system"
    theme.set("light")
    assert "settings.json" in str(settings.problem)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "3,491 nuclei from 75 unseen cases or fields (Giemsa); not checked on your material."),
        ({"local": True}, "75 unseen cases or fields of your own material."),
        ({"same_slides": True}, "the same slides that it learnt from"),
    ],
)
def test_calibration_names_its_material(fields, said):
    material = Material(items=3491, groups=75, **fields)
    calibration = Calibration(slopes=(), intercepts=(), material=material)
    assert said in wording.calibration(planted.model(calibration=calibration, stain="Giemsa").card)
    assert wording.calibration(planted.model().card).startswith("Not calibrated")


_nuclei = st.sets(st.integers(0, 5))


@given(before=_nuclei, after=_nuclei, seed=st.integers(0, 9))
def test_a_lineup_holds_its_order_as_items_come_and_go(before, after, seed):
    def reading(ids):
        table = np.zeros((len(ids), 16), np.float32)
        return from_table(planted.request(), planted.GRID, {}, np.array(sorted(ids), int), table)

    shuffled = Order("Any", lambda found, _: np.random.default_rng(seed).permutation(found.asked))
    held = line_up((None, reading(before)), shuffled, (), Lineup())
    lineup = line_up((None, reading(after)), shuffled, (), held)
    was, now = ([each.at(n).id for n in range(len(each))] for each in (held, lineup))
    assert sorted(now) == sorted(after)
    assert now[: len(before & after)] == [item for item in was if item in after]
