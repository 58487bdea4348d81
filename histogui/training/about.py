"""What a card says of its training data that no table holds."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from histogui.domain.errors import HistoGUIError


class About(BaseModel):
    """What is left out is inherited from the parent; credits and limits add to the parent's."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    stain: str | None = None
    credits: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()


def read_about(path: Path) -> About:
    try:
        return About.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (ValueError, RecursionError) as error:
        raise HistoGUIError(
            f"{path} cannot be read; it must be TOML with a stain, and lists of credits and limits."
        ) from error
