"""The folder that every system's installer unpacks and installs from, with no network."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from installer.conda import add_micromamba, runtime_packages
from installer.notices import notices
from installer.recipe import HERE, ROOT, Target
from installer.tools import run, tools_python
from installer.wheels import locked_wheels, own_wheel

NOTICES = "THIRD-PARTY-NOTICES.txt"
_ICONS = {"linux": "histogui.png", "windows": "histogui.ico", "macos": "histogui.icns"}


def gather(target: Target, cache: Path, work: Path) -> Path:
    """`conda.txt` and `wheels.txt` in it list each package with its checksum."""
    payload = work / "payload"
    (payload / "packages").mkdir(parents=True)
    python = tools_python(cache)
    packages = runtime_packages(target, cache)
    wheels = locked_wheels(target, packages, python, cache, work)
    micromamba = add_micromamba(target, cache, payload)

    archives = _add((package.archive for package in packages), payload, "#")
    lists = {
        "conda.txt": ["@EXPLICIT", *archives],
        "wheels.txt": _add([*wheels, own_wheel(python, work)], payload, " --hash=sha256:"),
        NOTICES: [notices([micromamba, *packages], wheels)],
    }
    for name, lines in lists.items():
        (payload / name).write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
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
