"""The timm backbones that a classifier stands on."""

import json
from contextlib import suppress
from pathlib import Path

import timm
import torch
from torch import nn

from histogui.domain.errors import HistoGUIError

PRESETS = {
    "resnet-18": "resnet18.a1_in1k",
    "resnet-50": "resnet50.a1_in1k",
    "convnext-atto": "convnext_atto.d2_in1k",
    "convnext-base": "convnext_base.fb_in1k",
    "swin": "swin_base_patch4_window7_224.ms_in1k",
    "efficientnet-b3": "efficientnet_b3.ra2_in1k",
    "vit": "vit_base_patch16_224.augreg2_in21k_ft_in1k",
    "deit": "deit_base_patch16_224.fb_in1k",
}
MAX_PARAMETERS = 700_000_000


def architecture_of(source: str) -> str:
    """The bare architecture of a preset, a timm name, or a folder of timm's files."""
    if Path(source).is_dir():
        try:
            (Path(source) / "model.safetensors").stat()  # else timm would turn to a pickle
            return str(json.loads((Path(source) / "config.json").read_bytes())["architecture"])
        except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
            raise HistoGUIError(
                f"{source} is not a timm model; it needs config.json and model.safetensors."
            ) from error
    return PRESETS.get(source.lower(), source).partition(".")[0]


def create_backbone(
    architecture: str, input_px: int, weights_from: str | None = None, drop_path: float = 0
) -> nn.Module:
    """Without its head. Only a `weights_from` that is no folder leads to a download."""
    if architecture not in timm.list_models():
        raise HistoGUIError(
            f"{architecture} is not an architecture that timm knows; give one of its names "
            f"or of {', '.join(PRESETS)}."
        )
    if architecture not in map(architecture_of, PRESETS) and _size(architecture) > MAX_PARAMETERS:
        raise HistoGUIError(
            f"{architecture} has over {MAX_PARAMETERS // 10**6} million parameters; "
            "choose a smaller architecture."
        )
    name = architecture
    if weights_from is not None:
        local = Path(weights_from).is_dir()
        name = (
            f"local-dir:{weights_from}"
            if local
            else PRESETS.get(weights_from.lower(), weights_from)
        )
    try:
        backbone: nn.Module = timm.create_model(
            name,
            pretrained=weights_from is not None,
            num_classes=0,
            drop_path_rate=drop_path or None,
            img_size=input_px if takes_one_size(architecture) else None,
        )
    except (OSError, RuntimeError) as error:
        raise HistoGUIError(
            f"The weights of {weights_from} could not be fetched; connect to the internet, "
            "or give a folder with its config.json and model.safetensors."
        ) from error
    if not hasattr(backbone, "forward_intermediates"):
        raise HistoGUIError(f"{architecture} gives no feature maps for Grad-CAM; choose another.")
    return backbone


def takes_one_size(architecture: str) -> bool:
    """As a transformer does, whose positions are learnt."""
    return timm.is_model_pretrained(architecture) and getattr(
        timm.get_pretrained_cfg(architecture), "fixed_input_size", False
    )


def _size(architecture: str) -> int:
    """In parameters, found without taking memory; 0 if it cannot be built in that way."""
    with suppress(RuntimeError), torch.device("meta"):
        return sum(weights.numel() for weights in timm.create_model(architecture).parameters())
    return 0
