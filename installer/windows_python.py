"""Conda's packages for Windows, laid out while building.

micromamba cannot unpack there under a name with an accent, as many users' folders have. Nor is it
needed, since on Windows no program or library has its own place written into it.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from installer.conda import CondaPackage

_NEVER_RUN = (".h", ".hpp", ".cuh", ".lib", ".pdb")  # and the headers have the longest paths


def lay_out(packages: Sequence[CondaPackage], payload: Path) -> None:
    """Python itself as the folder `python`, and the rest in a zip file for it to unpack."""
    needs = {each.name: {need.split()[0] for need in each.depends} for each in packages}
    core = {"python"}
    while more := set.union(*(needs.get(name, set()) for name in core)) - core - {"pip"}:
        core |= more
    for source, place in _files(each for each in packages if each.name in core):
        target = payload / "python" / place
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    with ZipFile(
        payload / "packages" / "rest.zip", "w", ZIP_DEFLATED, strict_timestamps=False
    ) as rest:
        for source, place in _files(each for each in packages if each.name not in core):
            rest.write(source, place)


def _files(packages: Iterable[CondaPackage]) -> Iterator[tuple[Path, str]]:
    for package in packages:
        for entry in json.loads((package.unpacked / "info" / "paths.json").read_bytes())["paths"]:
            name = entry["_path"]
            if not name.endswith(_NEVER_RUN):
                # A package for any system has Python's libraries at its top.
                yield package.unpacked / name, "Lib/" * name.startswith("site-packages/") + name
