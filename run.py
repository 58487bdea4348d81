"""Set HistoGUI up in `.venv` beside this file, and run it.

python run.py              open the demo
python run.py test [...]   run the tests; further arguments go to pytest
python run.py lint         run ruff, mypy and the import contracts
python run.py ARGUMENT...  run `histogui ARGUMENT...`
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = 3, 14
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / "python"


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:  # this file is run by whatever Python there is
        sys.exit("HistoGUI needs Python 3.14 or later; run this file with a newer Python.")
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
    if not is_usable() and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit("Python could not make .venv; on Debian or Ubuntu, install python3-venv first.")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", ".[test,lint]"], cwd=ROOT):
        sys.exit("The installation failed, for the reason that pip gives above.")
    stamp.write_text(wanted)


def is_usable() -> bool:
    """Whether `.venv` is whole, and not left by a Python that is too old."""
    check = f"import pip, sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return bool(shutil.which(PYTHON)) and subprocess.call([PYTHON, "-c", check]) == 0


def provide_qt_libraries() -> None:
    from histogui import system_libraries  # only once this Python is known to be new enough

    if not (missing := system_libraries.missing()):
        return
    steps = system_libraries.install_commands(missing)
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    possible = all(shutil.which(program) for program in (steps[0][0], *as_root[:1]))
    if not (possible and all(subprocess.call(as_root + step) == 0 for step in steps)):
        print(system_libraries.complaint(missing), file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
