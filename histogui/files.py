"""Where HistoGUI keeps things, and how it writes them whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries these two folders inside the package; a checkout has them beside it.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
BUNDLED_MODELS = _BUNDLED / "models"
RESOURCES = _BUNDLED / "resources"


def home() -> Path:
    """The folder of this user's settings, results, models and default project."""
    return Path(os.environ.get("HISTOGUI_HOME") or platformdirs.user_data_dir("HistoGUI", False))


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yield a path beside `target`, which takes its place only if the block succeeds.

    The block may make a file there or, if `target` does not exist yet, a folder.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid4().hex[:8]}-{target.name}")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)
