"""A model is a folder with `card.json` and `weights.safetensors`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from histogui import files
from histogui.catalog.card import CARD_FORMAT, ModelCard
from histogui.catalog.vetting import (
    MAX_CARD_BYTES,
    MAX_WEIGHTS_BYTES,
    NO_PICKLES,
    is_pickle,
    objection_to,
    pickle_among,
)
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

    def check_weights(self) -> None:
        """That they are the very file which the card was sealed with, and no pickle."""
        if not self.weights.is_file() or self.weights.stat().st_size > MAX_WEIGHTS_BYTES:
            raise HistoGUIError(
                f"{self.weights} is missing or holds over {MAX_WEIGHTS_BYTES >> 30} GB; "
                "copy the model's folder again."
            )
        with self.weights.open("rb") as file:
            if is_pickle(file.read(9)):
                raise HistoGUIError(f"{self.weights} is a pickle, {NO_PICKLES}.")
            file.seek(0)
            if self.card.weights_sha256 not in (
                None,
                hashlib.file_digest(file, "sha256").hexdigest(),
            ):
                raise HistoGUIError(
                    f"{self.weights} is damaged, or is not this card's; copy the model again."
                )


def read_model(folder: Path) -> Model:
    path = folder / CARD_FILE
    try:
        if pickle := pickle_among(entry.name for entry in folder.iterdir()):
            raise HistoGUIError(f"{folder} holds the pickle {pickle}, {NO_PICKLES}.")
        if not path.is_file() or path.stat().st_size > MAX_CARD_BYTES:
            raise ValueError("no file of a card's size")
        fields = json.loads(path.read_bytes())
        if fields["format"] > CARD_FORMAT:
            raise HistoGUIError(f"{folder} is from a newer HistoGUI; upgrade to use this model.")
        card = ModelCard.model_validate(fields)
        card.model_dump_json()  # fails on half a surrogate pair, and on settings nested too deeply
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise HistoGUIError(
            f"{path} is missing or is not a model card; copy the model's folder again."
        ) from error
    if objection := objection_to(card):
        raise HistoGUIError(f"{path} {objection}; use a model that HistoGUI has trained.")
    return Model(folder, card)


def bundled_models() -> list[Model]:
    return [read_model(card.parent) for card in sorted(files.BUNDLED_MODELS.glob(f"*/{CARD_FILE}"))]


def seal(card: ModelCard, folder: Path) -> ModelCard:
    """Write the card beside its weights, with a version made from both and the same in any lab."""
    if objection := objection_to(card):
        raise HistoGUIError(f"The new model {objection}; train it with other settings.")
    with (folder / WEIGHTS_FILE).open("rb") as weights:
        digest = hashlib.file_digest(weights, "sha256")
    of_weights = digest.hexdigest()
    digest.update(card.in_another_lab().model_dump_json(include=_SHAPES_THE_OUTPUT).encode())
    version = f"{card.task.name}-{digest.hexdigest()[:8]}"
    sealed = card.model_copy(update={"version": version, "weights_sha256": of_weights})
    (folder / CARD_FILE).write_text(sealed.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return sealed
