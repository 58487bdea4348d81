import sys
import threading

import cv2
import pytest

from histogui import log
from histogui.cli.console import BUG_EXIT_CODE, plain_failures, say
from histogui.domain.errors import HistoGUIError, is_out_of_memory


@pytest.fixture(autouse=True)
def as_for_users(monkeypatch):
    monkeypatch.delenv("HISTOGUI_DEBUG")


def fail_over(path):
    try:
        try:
            path.read_bytes()
        except OSError as error:
            raise HistoGUIError(f"{path} is missing.") from error
    except HistoGUIError as error:
        bug = KeyError(path.stem)
        bug.add_note(f"while reading {path}")
        raise bug from error


def test_an_entry_has_the_places_and_classes_but_no_message_or_path(tmp_path):
    with pytest.raises(KeyError) as caught:
        fail_over(tmp_path / "Patient Example.svs")
    log.explain(caught.value)
    entry = log.path().read_text("utf-8")
    assert entry.index("FileNotFoundError") < entry.index("HistoGUIError") < entry.index("KeyError")
    assert "in fail_over" in entry
    assert not any(part in entry for part in ("Patient", ".svs", "/", "\\"))


def test_failures_that_are_no_bugs_are_not_logged():
    for error in HistoGUIError("No."), FileNotFoundError(2, "Missing", "a.svs"), MemoryError():
        assert "unexpected" not in log.explain(error)
    assert not log.path().exists()


def test_the_log_rotates(monkeypatch):
    monkeypatch.setattr(log, "MAX_BYTES", 500)
    for _ in range(60):
        log.explain(ValueError())
    sizes = [file.stat().st_size for file in log.path().parent.iterdir()]
    assert len(sizes) == 1 + log.OLDER_KEPT
    assert max(sizes) <= 520


def test_a_log_that_cannot_be_written_does_not_hide_the_error(home):
    (home / "logs").touch()
    assert "unexpected error" in log.explain(ValueError())


def test_a_bug_on_the_command_line_is_one_sentence_that_names_the_log(histogui, monkeypatch):
    monkeypatch.setattr("histogui.cli.predict.find_model", lambda name: {}[name])
    code, _, told = histogui("predict", "table", "--model", "Patient Example", "--out", "x.csv")
    assert (code, told.count("\n")) == (BUG_EXIT_CODE, 1)
    assert str(log.path()) in told
    assert "Patient" not in told + log.path().read_text("utf-8")


def test_so_is_one_in_a_thread(capsys):
    with plain_failures():
        thread = threading.Thread(target=lambda: 1 / 0)
        thread.start()
        thread.join()
    assert capsys.readouterr().err.count("\n") == 1
    assert "ZeroDivisionError" in log.path().read_text("utf-8")


def test_quoted_text_cannot_steer_the_terminal(capsys):
    say("a\x1b[2Jb\rc")
    assert capsys.readouterr().err == "a [2Jb c\n"


@pytest.mark.skipif(sys.maxsize < 2**60, reason="asks for more than any address space")
def test_each_librarys_way_of_running_out_of_memory_is_known():
    import numpy as np
    import torch

    def on_the_gpu():
        raise torch.OutOfMemoryError("CUDA out of memory.")

    for exhaust in (
        lambda: np.empty(2**60, np.uint8),
        lambda: torch.empty(2**58),
        lambda: cv2.resize(np.zeros((1, 1), np.uint8), (2**30, 2**30)),
        on_the_gpu,
    ):
        with pytest.raises((MemoryError, RuntimeError, cv2.error)) as caught:
            exhaust()
        assert is_out_of_memory(caught.value)
    assert not is_out_of_memory(RuntimeError("shapes do not match"))
