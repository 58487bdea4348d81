"""Two models' figures on the very same held-out examples."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from histogui.catalog import library
from histogui.catalog.card import Figures
from histogui.files import written_whole


class Comparison(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    at: datetime
    source: str
    """The name of the project or table that the examples are from."""
    figures: dict[str, Figures]
    """By version."""


def save_comparison(comparison: Comparison) -> None:
    with written_whole(_path(*comparison.figures)) as draft:
        draft.write_text(comparison.model_dump_json(), encoding="utf-8")


def last_comparison(one: str, other: str) -> Comparison | None:
    """Of two versions, in either order. One that cannot be read is simply measured again."""
    try:
        return Comparison.model_validate_json(_path(one, other).read_bytes())
    except FileNotFoundError, ValueError:
        return None


def _path(*versions: str) -> Path:
    key = hashlib.sha256(repr(sorted(versions)).encode()).hexdigest()[:16]
    return library.folder() / ".comparisons" / f"{key}.json"
