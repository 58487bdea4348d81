import pytest

from histogui import storage
from histogui.catalog import library
from histogui.domain.errors import HistoGUIError
from histogui.storage import Storage

DAMAGED = (b"", b"[]", b'{"format": 1, "moved": {"models": "here"}, "results_cap_gb": 1}')


@pytest.mark.parametrize("content", DAMAGED)
def test_a_damaged_list_of_folders_is_never_guessed_past_in_silence(home, histogui, content):
    storage.path().write_bytes(content)
    code, _, said = histogui("analyze", "a.svs", "--model", "thyroid-lab-1", "--out", home / "out")
    assert (code, "storage.json is damaged" in said) == (1, True)
    assert "choose them again" in str(storage.recover())
    assert [path.read_bytes() for path in home.glob("storage*")] == [content]
    assert storage.in_force() == Storage()


def test_a_newer_list_is_refused_untouched():
    storage.path().write_text('{"format": 2}')
    with pytest.raises(HistoGUIError, match="newer"):
        storage.recover()
    assert storage.path().read_text() == '{"format": 2}'


def test_models_on_a_missing_drive_do_not_give_way_to_the_bundled_ones(tmp_path):
    storage.save(Storage({"models": tmp_path / "drive"}))
    with pytest.raises(HistoGUIError, match="connect its drive"):
        library.model_in_use("thyroid")
