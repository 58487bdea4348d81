"""A model is a folder with `card.json` and `weights.safetensors`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from histogui import files
from histogui.catalog.card import CARD_FORMAT, ModelCard
from histogui.domain.errors import HistoGUIError

CARD_FILE = "card.json"
WEIGHTS_FILE = "weights.safetensors"
_SHAPES_THE_OUTPUT = {
    "task",
    "preprocessing",
    "link",
    "calibration",
    "thresholds",
    "min_confidence",
    "not_validated",
    "unfamiliar_above",
}


@dataclass(frozen=True)
class Model:
    folder: Path
    card: ModelCard

    @property
    def weights(self) -> Path:
        return self.folder / WEIGHTS_FILE


def read_model(folder: Path) -> Model:
    path = folder / CARD_FILE
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > CARD_FORMAT:
            raise HistoGUIError(f"{folder} is from a newer HistoGUI; upgrade to use this model.")
        return Model(folder, ModelCard.model_validate(fields))
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise HistoGUIError(
            f"{path} is missing or is not a model card; copy the model's folder again."
        ) from error


def bundled_models() -> list[Model]:
    return [read_model(card.parent) for card in sorted(files.BUNDLED_MODELS.glob(f"*/{CARD_FILE}"))]


def seal(card: ModelCard, folder: Path) -> ModelCard:
    """Write the card beside its weights, with a version made from both and the same in any lab."""
    digest = hashlib.sha256((folder / WEIGHTS_FILE).read_bytes())
    digest.update(card.in_another_lab().model_dump_json(include=_SHAPES_THE_OUTPUT).encode())
    sealed = card.model_copy(update={"version": f"{card.task.name}-{digest.hexdigest()[:8]}"})
    (folder / CARD_FILE).write_text(sealed.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return sealed
