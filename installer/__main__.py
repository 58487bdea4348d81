"""`python -m installer`: build an offline installer into dist/."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from histogui import __version__
from installer.payload import NOTICES, gather
from installer.recipe import FLAVOURS, ROOT, SYSTEMS, Target
from installer.wrapping import shell_installer, windows_installer


def main() -> None:
    here = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    parser = argparse.ArgumentParser("python -m installer", description=__doc__)
    parser.add_argument("--system", choices=SYSTEMS, default=here)
    parser.add_argument("--flavour", choices=FLAVOURS, default="cpu")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    parser.add_argument("--cache", type=Path, default=ROOT / "build", help="keeps the downloads")
    given = parser.parse_args()
    if (given.system, given.flavour) == ("macos", "cuda"):
        parser.error("macOS has no CUDA; its cpu flavour uses Apple's GPU.")
    installer = build(
        Target(given.system, given.flavour), given.out.resolve(), given.cache.resolve()
    )
    print(f"{installer} ({installer.stat().st_size / 1e6:.0f} MB)")


def build(target: Target, out: Path, cache: Path) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    cache.mkdir(parents=True, exist_ok=True)
    stem = out / f"HistoGUI-{__version__}-{target}"
    wrap = windows_installer if target.system_name == "windows" else shell_installer
    with tempfile.TemporaryDirectory(dir=cache) as work:
        payload = gather(target, cache, Path(work))
        shutil.copyfile(payload / NOTICES, f"{stem}-notices.txt")
        return wrap(target, payload, stem)


if __name__ == "__main__":
    main()
