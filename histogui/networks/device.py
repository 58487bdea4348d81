"""Where networks run, and why there."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import torch

from histogui.allocator import reuse_freed_memory
from histogui.domain.arrays import Pixels
from histogui.domain.errors import HistoGUIError


@dataclass(frozen=True)
class Device:
    name: str
    """As torch calls it."""
    description: str
    """For the user: what it is and, for the CPU, why."""

    @property
    def is_cuda(self) -> bool:
        return self.name.startswith("cuda")

    @property
    def needs_loss_scaling(self) -> bool:
        """Older GPUs have float16 but no bfloat16, and small gradients vanish in it."""
        return self.is_cuda and not torch.cuda.is_bf16_supported(including_emulation=False)

    def mixed_precision(self) -> AbstractContextManager[object]:
        """16-bit arithmetic on CUDA and on processors that have it built in; else no change."""
        if self.is_cuda:
            return torch.autocast(
                "cuda", torch.float16 if self.needs_loss_scaling else torch.bfloat16
            )
        if self.name == "cpu" and torch.cpu._is_avx512_bf16_supported():
            return torch.autocast("cpu", torch.bfloat16)
        return nullcontext()

    def place(self, network: torch.nn.Module) -> None:
        network.to(self.name, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def pictures(self, stack: Pixels) -> torch.Tensor:
        """A stack of pictures as (n, 3, height, width) bytes, channels last in memory."""
        return torch.tensor(stack, device=self.name).permute(0, 3, 1, 2)


def choose_device(name: str | None = None) -> Device:
    """The device of that name; with none, CUDA, else MPS, else the CPU."""
    reuse_freed_memory()
    if name == "cpu":
        return Device("cpu", "CPU, as asked")
    if name not in (None, "auto"):
        try:
            return _tried(str(name))
        except (RuntimeError, AssertionError, ImportError) as error:
            raise HistoGUIError(
                f"The device {name} cannot be used ({_first_line(error)}); "
                "give cpu, cuda or mps, or leave the choice to HistoGUI."
            ) from error
    if torch.cuda.is_available():
        try:
            return _tried("cuda")
        except RuntimeError as error:
            return Device("cpu", f"CPU, since the GPU failed: {_first_line(error)}")
    if torch.backends.mps.is_available():
        return _tried("mps")
    if torch.version.cuda is None:
        return Device("cpu", "CPU, since this installation has no CUDA")
    return Device("cpu", "CPU, since no NVIDIA GPU or driver was found")


def _tried(name: str) -> Device:
    # A GPU that this build has no kernels for is "available", and fails only when it computes.
    torch.ones(1, device=name).add(1).cpu()
    return Device(name, torch.cuda.get_device_name(name) if "cuda" in name else name.upper())


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0]
