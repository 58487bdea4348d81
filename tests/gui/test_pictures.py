import gc
import threading
import weakref

import numpy as np
import pytest

from histogui.domain.errors import HistoGUIError
from histogui.gui.background import Background
from histogui.gui.pictures import PictureCache, to_image


@pytest.fixture
def background(qapp):
    background = Background()
    yield background
    background.close()


def grey(shade):
    assert threading.current_thread() is not threading.main_thread()
    return to_image(np.full((256, 256, 3), shade, np.uint8))


def test_the_cache_keeps_the_latest_within_its_budget(background, qtbot):
    cache = PictureCache(background, 1, lambda: None)
    cache.reset(grey)
    for start in range(0, 20, 2):
        cache.want([start, start + 1])
        qtbot.waitUntil(lambda: not cache.busy)
    assert cache.size_bytes == 1 << 20
    assert cache.get(0) is None
    assert cache.get(19).pixelColor(0, 0).red() == 19


def test_a_view_that_is_larger_than_the_budget_is_not_made_over_and_over(background, qtbot):
    cache = PictureCache(background, 1, lambda: None)
    cache.reset(grey)
    cache.want(range(8))
    qtbot.waitUntil(lambda: not cache.busy)
    cache.want(range(8))
    assert not cache.busy


def test_a_result_is_freed_without_the_garbage_collector(background, qtbot):
    references = []
    gc.disable()
    try:
        background.read(lambda: np.ones(9), lambda made: references.append(weakref.ref(made)))
        qtbot.waitUntil(lambda: bool(references) and references[0]() is None)
    finally:
        gc.enable()


def test_a_picture_from_before_a_reset_is_not_kept(background, qtbot):
    cache = PictureCache(background, 1, lambda: None)
    cache.reset(lambda _: grey(1))
    cache.want(["a"])
    cache.reset(lambda _: grey(2))
    cache.want(["b"])
    qtbot.waitUntil(lambda: not cache.busy)
    assert cache.get("a") is None


def test_a_picture_that_fails_is_reported_once(background, qtbot):
    def refuse(key):
        raise HistoGUIError("No.")

    failures = []
    background.failed.listen(failures.append)
    cache = PictureCache(background, 1, lambda: None)
    cache.reset(refuse)
    for _ in range(3):
        cache.want(["a"])
        qtbot.waitUntil(lambda: not cache.busy)
    assert len(failures) == 1
