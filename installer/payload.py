"""The folder that every system's installer unpacks and installs from, with no network."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from installer.conda import micromamba_package, runtime_packages
from installer.notices import notices
from installer.recipe import HERE, ROOT, Target
from installer.tools import run, tools_python
from installer.wheels import locked_wheels, own_wheel
from installer.windows_python import lay_out

NOTICES = "THIRD-PARTY-NOTICES.txt"
_ICONS = {"linux": "histogui.png", "windows": "histogui.ico", "macos": "histogui.icns"}


def gather(target: Target, cache: Path, work: Path) -> Path:
    """The lists in it give each package's checksum, which is compared before it is installed."""
    payload = work / "payload"
    (payload / "packages").mkdir(parents=True)
    python = tools_python(cache)
    packages = runtime_packages(target, cache)
    wheels = locked_wheels(target, packages, python, cache, work)
    if target.system_name == "windows":
        lay_out(packages, payload)
    else:
        archives = _add((package.archive for package in packages), payload, "#")
        _write(payload / "conda.txt", ["@EXPLICIT", *archives])
        packages.append(micromamba_package(target, cache))
        shutil.copy(packages[-1].unpacked / "bin" / "micromamba", payload)
    every_wheel = [*wheels, own_wheel(python, work)]
    _write(payload / "wheels.txt", _add(every_wheel, payload, " --hash=sha256:"))
    _write(payload / NOTICES, [notices(packages, wheels)])
    icon = payload / _ICONS[target.system_name]
    run(python, "-P", HERE / "icons.py", ROOT / "resources" / "histogui.svg", icon)
    return payload


def _add(files: Iterable[Path], payload: Path, before_checksum: str) -> list[str]:
    lines = []
    for path in files:
        shutil.copyfile(path, payload / "packages" / path.name)
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        lines.append(f"./packages/{path.name}{before_checksum}{checksum}")
    return lines


def _write(path: Path, lines: list[str]) -> None:
    path.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
