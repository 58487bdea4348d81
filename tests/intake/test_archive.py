import struct
import tracemalloc
import zipfile

import pytest

from histogui.domain.errors import HistoGUIError
from histogui.intake import archive
from histogui.intake.archive import Archive

GB = 2**30


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "name", ["../a", "b/../../a", "..\\a", "/a", "C:\\a", "C:a", "\\\\b\\c\\a"]
)
def test_a_name_that_leads_outside_is_refused(tmp_path, name):
    with pytest.raises(HistoGUIError, match="outside itself"):
        Archive(zipped(tmp_path / "a.zip", {"fine": "", name: "x"}), GB)


def test_dots_within_a_name_are_fine(tmp_path):
    assert Archive(zipped(tmp_path / "a.zip", {"./a..b/c...": "x"}), GB).read("./a..b/c...") == b"x"


def test_each_limit_is_named(tmp_path, monkeypatch):
    bomb = zipped(tmp_path / "a.zip", {"a": bytes(17 * 2**20), "b": ""})
    with pytest.raises(HistoGUIError, match="200 times"):
        Archive(bomb, GB)
    with pytest.raises(HistoGUIError, match="over 16 MB"):
        Archive(bomb, 16 * 2**20)
    with pytest.raises(HistoGUIError, match="unusual way"):
        Archive(zipped(tmp_path / "b.zip", {"a": "x"}, zipfile.ZIP_BZIP2), GB)
    monkeypatch.setattr(archive, "MAX_MEMBERS", 1)
    with pytest.raises(HistoGUIError, match="over 1 files"):
        Archive(bomb, GB)


def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path):
    path, size = zipped(tmp_path / "a.zip", {"a": bytes(2**25)}), struct.pack("<I", 2**25)
    path.write_bytes(path.read_bytes().replace(size, struct.pack("<I", 10)))
    tracemalloc.start()
    with pytest.raises(HistoGUIError, match="damaged"):
        Archive(path, GB).read("a")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**21
