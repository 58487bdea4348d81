import json
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="others always have a display")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def test_the_demo_analyses_on_the_command_line_and_says_where(histogui, home):
    code, _, said = histogui("demo")
    folder = home / "sample" / "results"
    assert code == 0
    assert str(folder) in said
    assert json.loads(next(folder.glob("*.json")).read_bytes())["count"] > 500


def test_the_window_says_that_it_cannot_open(histogui):
    code, _, said = histogui("slide.svs")
    assert (code, said.count("\n")) == (1, 1)
    assert "no display" in said
