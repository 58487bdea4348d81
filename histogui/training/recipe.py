"""Every setting of a training run. This module is light enough for the window to import."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from histogui.stats.smoothing import Method, max_strength

TIMM, SCRATCH = "timm:", "scratch"
Loss = Literal["bce", "focal", "asl", "spa", "spa-lpr"]


class Recipe(BaseModel):
    """The defaults fine-tune the model in use on a lab's votes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    start: str | None = Field(
        None,
        description="A model to fine-tune; timm:NAME or timm:FOLDER for a backbone; scratch for "
        "a new Mask R-CNN. Default: the task's model in use, else the nearest bundled backbone.",
    )
    pretrained: bool = Field(True, description="Whether a timm backbone comes with its weights.")
    stages: PositiveInt | None = Field(None, description="Keep only so many backbone stages.")
    measurements: bool = Field(False, description="Give a new head the nucleus's shape and stain.")
    papers_head: bool = Field(False, description="Else, give it the papers' head, without peaks.")
    trim: bool = Field(False, description="Save time on the white canvas around small nuclei.")
    view_px: PositiveInt | None = Field(
        None,
        description="How much of the picture's middle is seen. Default: all, or half of a tile "
        "that is so small that it shows one cell.",
    )
    input_px: PositiveInt | None = Field(None, description="The size that it is resampled to.")

    smoothing: Method | None = Field(
        None,
        description="Default: agreement-aware for items with several readers, confidence-aware "
        "for those with one, or hard labels if they do better on validation data.",
    )
    strength: PositiveFloat | None = Field(
        None, description="The smoothing's α, Ω or Φ. Default: chosen on validation data."
    )
    confidence_epochs: PositiveInt | None = Field(
        None, description="Stop the first model, whose confidence smooths the labels, so early."
    )
    loss: Loss = Field("bce", description="For a single-label task, bce is cross-entropy.")
    weighted_sampling: bool = Field(False, description="Draw rare labels more often.")
    balance_groups: bool | None = Field(
        None, description="Let a large case count less per example. Default: where cases are few."
    )
    balance_classes: float = Field(
        0.0, ge=0, le=1, description="Single-label: weigh an example by its class's size^−this."
    )
    cutmix: bool = Field(False, description="Mix pictures that have a rare label.")
    augmentation: bool = Field(True, description="Flips, rotation, scale, colour and focus.")
    crop: float = Field(
        1.0, ge=0.25, le=1, description="Augmentation shows this share of a tile's side at a time."
    )
    colour_jitter: float = Field(1.0, ge=0, description="How much augmentation varies the stain.")

    epochs: PositiveInt = Field(16, description="The most passes over the data.")
    early_stopping: bool = Field(True, description="Keep the best epoch on validation data.")
    batch_size: int = Field(32, ge=2, description="Pictures per step.")
    learning_rate: PositiveFloat = Field(1e-3, description="AdamW's peak rate.")
    backbone_rate: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The share of that rate that the backbone gets; 0 freezes it. "
        "Default: 0 under a head with measurements, else 0.5.",
    )
    frozen_stages: int = Field(0, ge=0, description="Leave the backbone's first stages untrained.")
    weight_decay: float = Field(0.05, ge=0, description="AdamW's weight decay.")
    drop_path: float = Field(0.0, ge=0, lt=1, description="Stochastic depth.")
    decay_per_epoch: float | None = Field(
        None, gt=0, le=1, description="Multiply the rate by this each epoch. Default: cosine."
    )
    folds: int | None = Field(
        None,
        ge=1,
        description="Cross-validate over so many folds of groups; 1 holds out a single part. "
        "Default: 3 where groups are few, else 1.",
    )
    calibration: bool = Field(True, description="Calibrate on groups left out of training.")
    seed: int = Field(0, ge=0, description="The same seed gives the same model on the CPU.")

    @model_validator(mode="after")
    def _strength_in_range(self) -> Self:
        limit = max_strength(self.smoothing or "agreement-nonlinear")
        if self.strength is not None and self.smoothing != "none" and self.strength > limit:
            raise ValueError(f"the strength of {self.smoothing} is at most {limit}")
        return self


PRESETS = {
    "wei-2022": Recipe(
        start="timm:resnet-18",
        pretrained=False,
        papers_head=True,
        input_px=224,
        smoothing="agreement-nonlinear",
        strength=7.5,
        epochs=100,
        early_stopping=False,
        learning_rate=1e-3,
        backbone_rate=1,
        balance_groups=False,
        weight_decay=0,
        decay_per_epoch=0.91,
        folds=1,
        calibration=False,
    ),
    "huy-2025": Recipe(
        start="timm:convnext-base",
        papers_head=True,
        input_px=224,
        smoothing="none",
        loss="spa-lpr",
        cutmix=True,
        epochs=10,
        early_stopping=False,
        learning_rate=1e-4,
        backbone_rate=1,
        balance_groups=False,
        weight_decay=0.01,
        folds=1,
    ),
}
"""The two papers' own settings."""
