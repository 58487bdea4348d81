import io
import sys

from histogui.streams import provide_streams


def test_a_process_can_write_without_a_console_and_in_any_code_page(monkeypatch):
    redirected = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", redirected)
    monkeypatch.setattr(sys, "stderr", None)
    provide_streams()
    print("κ", end="", flush=True)
    assert redirected.buffer.getvalue() == "κ".encode()
    with sys.stderr:
        assert sys.stderr.write("κ")
