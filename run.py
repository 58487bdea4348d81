"""Set HistoGUI up in `.venv` beside this file, and run it.

python run.py              open the demo
python run.py test [...]   run the tests; further arguments go to pytest
python run.py lint         run ruff, mypy and the import contracts
python run.py ARGUMENT...  run `histogui ARGUMENT...`
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / "python"

# What Qt's wheels expect of a Linux system: the library, and its package on Debian and on Fedora.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
}


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whatever Python there is)
        sys.exit("HistoGUI needs Python 3.11 or later; run this file with a newer Python.")
    if sys.platform == "linux":
        provide_qt_libraries()
    install()
    if arguments[:1] == ["test"]:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    if arguments == ["lint"]:
        checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
        return max(subprocess.call([SCRIPTS / tool, *rest], cwd=ROOT) for tool, *rest in checks)
    return subprocess.call([PYTHON, "-m", "histogui", *(arguments or ["demo"])])


def install() -> None:
    """Once, and again whenever the dependencies may have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing HistoGUI into .venv; the first time takes some minutes.", file=sys.stderr)
    if not shutil.which("pip", path=SCRIPTS) and subprocess.call(
        [sys.executable, "-m", "venv", VENV]
    ):
        sys.exit("Python could not make .venv; on Debian or Ubuntu, install python3-venv first.")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", ".[test,lint]"], cwd=ROOT):
        sys.exit("The installation failed, for the reason that pip gives above.")
    stamp.write_text(wanted)


def provide_qt_libraries() -> None:
    missing = [packages for library, packages in QT_LIBRARIES.items() if not loads(library)]
    if not missing:
        return
    if shutil.which("dnf"):
        steps = [["dnf", "install", "-y", *sorted({fedora for _, fedora in missing})]]
    else:
        steps = [["apt-get", "update"], ["apt-get", "install", "-y", *(deb for deb, _ in missing)]]
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    possible = all(shutil.which(program) for program in (steps[0][0], *as_root[:1]))
    if not (possible and all(subprocess.call(as_root + step) == 0 for step in steps)):
        line = " && ".join(" ".join(["sudo", *step]) for step in steps)
        print(f"The window needs system libraries. Install them with:\n{line}", file=sys.stderr)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
