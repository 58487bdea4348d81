"""Weights on disk: safetensors, in half precision."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError


def stored_state(network: nn.Module) -> dict[str, torch.Tensor]:
    """Matrices and kernels in half precision. Vectors are few, and some would overflow it."""
    return {
        name: (value.half() if value.ndim > 1 else value).detach().cpu().contiguous().clone()
        for name, value in network.state_dict().items()
    }


def save_weights(network: nn.Module, path: Path) -> None:
    path.write_bytes(save(stored_state(network)))  # so that a full disk is an OSError


def load_weights(network: nn.Module, model: Model) -> None:
    model.check_weights()
    try:
        network.load_state_dict(load_file(model.weights))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise HistoGUIError(
            f"{model.weights} is missing, damaged or not the network that its card describes; "
            "copy the model's folder again."
        ) from error
