"""Text files as people save them."""

from pathlib import Path

from charset_normalizer import from_bytes

from histogui.domain.errors import HistoGUIError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path, max_bytes: int, remedy: str) -> str:
    """Empty if the file is not text. `remedy` ends the sentence by which a large one is refused."""
    if path.stat().st_size > max_bytes:
        raise HistoGUIError(f"{path} holds over {max_bytes >> 20} MB; {remedy}.")
    with path.open("rb") as file:
        data = file.read(max_bytes)  # a device or a pipe has no size
    return str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best() or "")
