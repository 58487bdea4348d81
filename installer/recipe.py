"""What goes into an installer, for each system and flavour. The rest comes from pyproject.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HERE = ROOT / "installer"

PYTHON = "3.14"
"""conda-forge's PyTorch, which two of the installers need, has no build for 3.15 yet."""
GLIBC_MINOR = 34  # what Qt's wheels need
MACOS_MAJOR = 14
CUDA = "13.0"
FLAVOURS = ("cpu", "cuda")
ASSOCIATED = ("svs", "ndpi", "mrxs", "scn", "bif", "czi", "vms", "vmu", "svslide", "qptiff")
"""Suffixes that only slides have. TIFF, JPEG and DICOM stay with the programs that open them."""
SOURCE_ONLY = ("grad-cam",)
"""Published without a wheel. They are pure Python, so one built here serves every system."""

_FOR_DEVELOPERS = ("test", "lint")


@dataclass(frozen=True)
class System:
    conda_platform: str
    uv_platform: str
    wheel_tags: tuple[str, ...]
    assumed: Mapping[str, str]
    """The oldest machine to be served, in the variables that tell the solvers so."""
    wheel_flavour: str
    """The flavour of PyTorch's ordinary wheel there. The other one comes from conda-forge."""
    extras: tuple[str, ...] = ()


SYSTEMS = {
    "linux": System(
        "linux-64",
        f"x86_64-manylinux_2_{GLIBC_MINOR}",
        (
            *(f"manylinux_2_{minor}_x86_64" for minor in range(GLIBC_MINOR, 4, -1)),
            "manylinux2014_x86_64",
        ),
        {"CONDA_OVERRIDE_GLIBC": f"2.{GLIBC_MINOR}", "CONDA_OVERRIDE_LINUX": "5.14"},
        "cuda",
        # Qt needs these, many desktops lack them, and adding them there takes an administrator.
        ("xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm"),
    ),
    "windows": System(
        "win-64", "x86_64-pc-windows-msvc", ("win_amd64",), {"CONDA_OVERRIDE_WIN": "10"}, "cpu"
    ),
    "macos": System(
        "osx-arm64",
        "aarch64-apple-darwin",
        (f"macosx_{MACOS_MAJOR}_0_arm64",),
        dict.fromkeys(("CONDA_OVERRIDE_OSX", "MACOSX_DEPLOYMENT_TARGET"), f"{MACOS_MAJOR}.0"),
        "cpu",
    ),
}


@dataclass(frozen=True)
class Target:
    system_name: str
    flavour: str

    def __str__(self) -> str:
        return f"{self.system_name}-{self.flavour}"

    @property
    def system(self) -> System:
        return SYSTEMS[self.system_name]

    @property
    def conda_specs(self) -> tuple[str, ...]:
        specs = (f"python={PYTHON}", "pip", *self.system.extras)
        if self.flavour == self.system.wheel_flavour:
            return specs
        return (*specs, f"pytorch=*={self.flavour}*", f"torchvision=*={self.flavour}*")

    @property
    def assumed(self) -> dict[str, str]:
        return {**self.system.assumed, "CONDA_OVERRIDE_CUDA": CUDA * (self.flavour == "cuda")}

    def lock(self, kind: str) -> Path:
        return HERE / "locks" / f"{self}.{kind}.txt"


def requirements() -> list[str]:
    """HistoGUI's own, with every optional feature, since nothing can be added offline."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    optional = (need for name in extras if name not in _FOR_DEVELOPERS for need in extras[name])
    return [*project["dependencies"], *optional]
