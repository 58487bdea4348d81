"""The programs that a build runs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

_PYTHON_TOOLS = ("pillow", "pip>=25", "resvg-py", "uv>=0.9.8")


def run(*command: str | Path, env: Mapping[str, str] | None = None) -> str:
    """What the command printed. If it fails, the build ends."""
    if not shutil.which(command[0]):
        sys.exit(f"The build needs {command[0]}; install it and put it on the PATH.")
    done = subprocess.run(command, env={**os.environ, **(env or {})}, stdout=subprocess.PIPE)
    printed = done.stdout.decode(errors="replace")
    if done.returncode:
        sys.exit(f"{printed}\nThe build failed at: {' '.join(map(str, command))}")
    return printed


def tools_python(cache: Path) -> Path:
    """Of an environment with uv, pip and what draws the icons."""
    python = cache / "tools" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        run(sys.executable, "-m", "venv", cache / "tools")
    run(python, "-m", "pip", "install", "--quiet", *_PYTHON_TOOLS)
    return python
