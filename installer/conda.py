"""The packages that come from conda-forge: Python itself and, for some targets, PyTorch."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from installer.recipe import Target
from installer.tools import run

_WHEEL_NAMES = {"pytorch": "torch"}


@dataclass(frozen=True)
class CondaPackage:
    name: str
    version: str
    build: str
    licence: str
    depends: tuple[str, ...]
    archive: Path

    @property
    def unpacked(self) -> Path:
        return self.archive.with_name(f"{self.name}-{self.version}-{self.build}")

    @property
    def wheel_name(self) -> str | None:
        """The wheel that it stands in for, if it is a library of Python's."""
        for_python = any(need.split()[0] == "python" for need in self.depends)
        return _WHEEL_NAMES.get(self.name, self.name) if for_python else None


def runtime_packages(target: Target, cache: Path) -> list[CondaPackage]:
    """In the order of installing. They are those of the target's lock, which is made if need be."""
    lock = target.lock("conda")
    locked = lock.read_text("utf-8").split() if lock.exists() else []
    packages = _fetch([*target.conda_specs, *locked], target, cache)
    pins = sorted(f"{each.name}={each.version}={each.build}\n" for each in packages)
    lock.write_text("".join(pins), "utf-8", newline="\n")
    return packages


def micromamba_package(target: Target, cache: Path) -> CondaPackage:
    return next(each for each in _fetch(["micromamba"], target, cache) if each.name == "micromamba")


def _fetch(specs: Sequence[str], target: Target, cache: Path) -> list[CondaPackage]:
    root = cache / "conda"
    answer = run(
        *("micromamba", "create", "--yes", "--json", "--download-only", "--name", "unused"),
        *("--root-prefix", root, "--platform", target.system.conda_platform),
        *("--override-channels", "--channel", "conda-forge", *specs),
        env={**target.assumed, "CONDA_PKGS_DIRS": str(root / "pkgs")},
    )
    archives = _archives(root / "pkgs", target)
    return [
        CondaPackage(
            name=record["name"],
            version=record["version"],
            build=record["build"],
            licence=record["license"],
            depends=tuple(record["depends"]),
            archive=archives[record["fn"]],
        )
        for record in json.loads(answer)["actions"]["LINK"]
    ]


def _archives(folder: Path, target: Target) -> dict[str, Path]:
    """By name. micromamba keeps them by channel and platform, each beside its contents."""
    found: dict[str, Path] = {}
    for parent, folders, names in os.walk(folder):
        if Path(parent).name in (target.system.conda_platform, "noarch"):
            folders.clear()
            found |= {name: Path(parent, name) for name in names}
    return found
