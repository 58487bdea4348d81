"""The packages that come as wheels: HistoGUI, and whatever it needs that conda does not bring."""

import re
from collections.abc import Sequence
from pathlib import Path

from installer.conda import CondaPackage
from installer.recipe import PYTHON, ROOT, SOURCE_ONLY, Target, requirements
from installer.tools import run

_TORCH = ("torch", "torchvision")


def own_wheel(python: Path, work: Path) -> Path:
    run(python, "-m", "uv", "build", "--quiet", "--wheel", "--out-dir", work / "wheel", ROOT)
    return next((work / "wheel").glob("*.whl"))


def locked_wheels(
    target: Target, beside: Sequence[CondaPackage], python: Path, cache: Path, work: Path
) -> list[Path]:
    """Those of the target's lock, which changes only as far as pyproject.toml demands."""
    pins = _resolve(target, beside, python, work)
    folder = cache / "wheels" / str(target)
    for pin in pins:
        if pin.partition("==")[0] in SOURCE_ONLY and pin not in _by_pin(folder):
            run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, pin)
    if lacking := [pin for pin in pins if pin not in _by_pin(folder)]:
        run(
            *(python, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"),
            *(f"--platform={tag}" for tag in target.system.wheel_tags),
            *("--python-version", PYTHON, "--dest", folder),
            *lacking,
        )
    wheels = _by_pin(folder)
    return [wheels[pin] for pin in pins]


def _resolve(target: Target, beside: Sequence[CondaPackage], python: Path, work: Path) -> list[str]:
    # uv, since pip would judge each requirement's markers by this machine and not by the target.
    brought = {name: each.version for each in beside if (name := each.wheel_name)}
    lists = {
        "wanted": requirements(),
        "fixed": [f"{name}=={brought[name]}" for name in brought if name not in _TORCH],
        # The wheels of these would bring the libraries of the other flavour.
        "left-out": [name for name in brought if name in _TORCH],
    }
    for name, lines in lists.items():
        (work / name).write_text("\n".join(lines), "utf-8")
    lock = target.lock("wheels")
    run(
        *(python, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate"),
        *("--python-version", PYTHON, "--python-platform", target.system.uv_platform),
        *("--only-binary=:all:", "--output-file", lock, work / "wanted"),
        *("--constraints", work / "fixed", "--excludes", work / "left-out"),
        *(f"--no-binary={name}" for name in SOURCE_ONLY),
        *(f"--no-emit-package={name}" for name in brought),
        env=target.assumed,
    )
    return lock.read_text("utf-8").split()


def _by_pin(folder: Path) -> dict[str, Path]:
    wheels = {}
    for wheel in folder.glob("*.whl"):
        name, version, *_ = wheel.name.split("-")
        wheels[f"{re.sub(r'[_.]+', '-', name).lower()}=={version}"] = wheel
    return wheels
