"""Where HistoGUI keeps things, and how it writes them whole or not at all."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries these two folders inside the package; a checkout has them beside it.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
BUNDLED_MODELS = _BUNDLED / "models"
RESOURCES = _BUNDLED / "resources"

_PAUSES_S = (0.02, 0.1, 0.4, 1.5) if os.name == "nt" else ()


def home() -> Path:
    """The folder of this user's settings and, unless they are moved, of all in `storage`."""
    return Path(os.environ.get("HISTOGUI_HOME") or platformdirs.user_data_dir("HistoGUI", False))


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yield a path beside `target`, which takes its place only if the block succeeds.

    The block may make a file there or, if `target` does not exist yet, a folder.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".unfinished-{uuid4().hex[:8]}{target.suffix}")
    try:
        yield draft
        _flush(draft)
        patiently(lambda: draft.replace(target))
    except Exception as error:
        _rename_in(error, str(draft), str(target))
        raise
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)


def patiently[T](change: Callable[[], T]) -> T:
    """Rename or delete. Windows refuses while a virus scanner or a reader has the file open."""
    for pause_s in _PAUSES_S:
        try:
            return change()
        except PermissionError:
            time.sleep(pause_s)
    return change()


def is_occupied(path: Path) -> bool:
    """By a file, or by a folder with something in it."""
    return path.exists() and (not path.is_dir() or any(path.iterdir()))


def set_aside(damaged: Path) -> Path:
    """Give the file a name that no earlier damaged one has, and return it."""
    return damaged.rename(damaged.with_stem(f"{damaged.stem}-damaged-{uuid4().hex[:4]}"))


def _rename_in(error: Exception, draft: str, target: str) -> None:
    """The user knows the target's name, and not the draft's."""
    if isinstance(error, OSError):
        if error.errno and str(error.filename or draft).startswith(draft):
            error.filename, error.filename2 = target, None
    elif len(error.args) == 1 and draft in str(error):
        error.args = (str(error).replace(draft, target),)


def _flush(draft: Path) -> None:
    """Else a power cut could leave the new name on an empty file, or a share report too late."""
    for path in draft.rglob("*") if draft.is_dir() else [draft]:
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file)
