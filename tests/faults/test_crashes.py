"""A tile that kills its decoder in native code."""

import json
import subprocess
import sys

import numpy as np
import pytest

from histogui import log
from tests.analysis.slides import smear_at
from tests.faults.startup import CRASHING_DECODER, run_first
from tests.slides.drawn import write_levels

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="ctypes catches the fault there")


@pytest.fixture(autouse=True)
def crashing_decoder(tmp_path, monkeypatch):
    run_first(CRASHING_DECODER, tmp_path, monkeypatch)


def crashing_slide(path):
    return write_levels(path, np.full((1024, 1024, 3), (230, 180, 200), np.uint8), (1, 4))


def test_a_folder_loses_only_that_slide(histogui, tmp_path):
    slides, out = tmp_path / "slides", tmp_path / "out"
    smear_at(slides / "later.tif", [(30, 30)], 100, 100)
    write_levels(slides / "crashing.svs", np.zeros((256, 256, 3), np.uint8))
    code, _, told = histogui("analyze", slides, "--model", "nuclei", "--out", out)
    assert code == 1
    (line,) = (line for line in told.splitlines() if "crashing.svs" in line)
    assert "ended abruptly" in line
    assert json.loads((out / "later.json").read_bytes())["count"] == 1
    assert "crashing" not in log.path().read_text("utf-8")


def test_the_next_start_tells_of_it_and_shows_the_rest_of_the_slide(tmp_path, home, pytestconfig):
    command = [
        sys.executable,
        "-m",
        "tests.faults.viewing",
        crashing_slide(tmp_path / "crashing.svs"),
    ]

    def start():
        return subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)

    assert start().returncode < 0
    again = start()
    assert again.returncode == 0, again.stderr
    assert "crashed last time" in again.stdout
    assert "crashing.svs was open when HistoGUI crashed" in again.stdout
    assert "[128, 128, 128] [230, 180, 200]" in again.stdout
    entries = log.path().read_text("utf-8")
    assert "in read_region" in entries
    assert "crashing" not in entries
    assert str(tmp_path) not in entries
    assert (home / "crashes-1" / "dump.txt").read_bytes() == b""
